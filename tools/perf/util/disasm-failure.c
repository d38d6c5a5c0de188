// SPDX-License-Identifier: GPL-2.0
/* Tell the user why a function has no listing. */
#include <elf.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "addr_location.h"
#include "annotate.h"
#include "debug.h"
#include "disasm.h"
#include "disasm-failure.h"
#include "disasm-objdump.h"
#include "dso.h"
#include "map.h"
#include "symbol.h"
#include "thread.h"

static __thread char message[1024];

static __printf(1, 2) void say(const char *fmt, ...)
{
	size_t len = strlen(message);
	va_list ap;

	va_start(ap, fmt);
	vscnprintf(message + len, sizeof(message) - len, fmt, ap);
	va_end(ap);
}

static bool is_linked(enum perf_disassembler library __maybe_unused)
{
#ifdef HAVE_LIBLLVM_SUPPORT
	if (library == PERF_DISASM_LLVM)
		return true;
#endif
#ifdef HAVE_LIBCAPSTONE_SUPPORT
	if (library == PERF_DISASM_CAPSTONE)
		return true;
#endif
	return false;
}

static void explain_library(struct annotate_args *args, enum perf_disassembler library, int err)
{
	char buf[128];

	if (!is_linked(library))
		say("this perf was built without it");
	else if (args->options->objdump_path)
		say("not used together with %s", args->options->objdump_path);
	else if (err == ENOENT || err == ENODATA)
		say("the file does not hold the function's code; is it cut short, or only debug info?");
	else if (err > 0)
		say("%s", str_error_r(err, buf, sizeof(buf)));
	else
		say("cannot decode the function as %s", args->arch->name);
}

static void explain_objdump(struct annotate_args *args)
{
	char *objdump = disasm__find_objdump(args);

	if (objdump)
		say("'%s' failed or listed no code; -v shows the command", objdump);
	else
		say("none for arm64 is in PATH; install binutils-aarch64-linux-gnu, set CROSS_COMPILE or use --objdump");
	free(objdump);
}

static bool has_own_message(int err)
{
	return err >= __SYMBOL_ANNOTATE_ERRNO__START && err < __SYMBOL_ANNOTATE_ERRNO__END;
}

int disasm_failure__note(struct annotate_args *args, const char *filename, const int *errors)
{
	const struct annotation_options *options = args->options;
	struct dso *dso = map__dso(args->ms->map);
	int err = SYMBOL_ANNOTATE_ERRNO__NO_LISTING;

	message[0] = '\0';
	say("No disassembler could list it from %s:\n", dso__long_name(dso));
	if (dso__binary_type(dso) != DSO_BINARY_TYPE__BPF_PROG_INFO && access(filename, R_OK)) {
		say("  cannot read %s: %m\n", filename);
		return err;
	}

	for (size_t i = 0; i < ARRAY_SIZE(options->disassemblers) && errors[i]; i++) {
		say("  %s: ", perf_disassembler__strs[options->disassemblers[i]]);
		if (options->disassemblers[i] == PERF_DISASM_OBJDUMP)
			explain_objdump(args);
		else
			explain_library(args, options->disassemblers[i], errors[i]);
		say("\n");
		if (has_own_message(errors[i]))
			err = errors[i];
	}
	return err;
}

int disasm_failure__note_compressed(struct annotate_args *args, const char *filename)
{
	char buf[128] = "";

	dso__strerror_load(map__dso(args->ms->map), buf, sizeof(buf));
	scnprintf(message, sizeof(message), "Cannot decompress %s: %s\n", filename, buf);
	return SYMBOL_ANNOTATE_ERRNO__NO_LISTING;
}

const char *disasm_failure__message(void)
{
	return message;
}

void disasm_failure__warn_no_symbols(struct addr_location *al)
{
	struct dso *dso = al->map ? map__dso(al->map) : NULL;
	const char *cause = "it is stripped, cut short or not the file that was recorded";
	char path[PATH_MAX], buf[128];

	if (!dso || dso__annotate_warned(dso) || dso__has_symbols(dso) ||
	    dso__long_name(dso)[0] != '/' || is_perf_pid_map_name(dso__long_name(dso)) ||
	    thread__e_machine(al->thread, /*machine=*/NULL, /*e_flags=*/NULL) != EM_AARCH64)
		return;

	dso__set_annotate_warned(dso);
	__symbol__join_symfs(path, sizeof(path), dso__long_name(dso));
	if (access(path, R_OK))
		cause = str_error_r(errno, buf, sizeof(buf));
	pr_warning("Couldn't annotate %s, which gave no symbols: %s\n", path, cause);
}
