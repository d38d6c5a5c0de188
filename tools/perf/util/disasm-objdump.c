// SPDX-License-Identifier: GPL-2.0
/* Look for an arm64 objdump only when its turn comes, as the libraries need none. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include "../arch/common.h"
#include "annotate.h"
#include "disasm.h"
#include "disasm-objdump.h"
#include "env.h"
#include "machine.h"
#include "maps.h"
#include "thread.h"

char *disasm__find_objdump(struct annotate_args *args)
{
	struct thread *thread = args->ms->thread;
	struct perf_env *env = thread ? maps__machine(thread__maps(thread))->env : NULL;

	if (args->options->objdump_path)
		return strdup(args->options->objdump_path);
	if (env && perf_env__e_machine(env, /*e_flags=*/NULL) == EM_AARCH64)
		return perf_env__find_objdump(env);
	return strdup("objdump");
}

static bool can_run(struct annotate_args *args, enum perf_disassembler disassembler)
{
	char *objdump = disassembler == PERF_DISASM_OBJDUMP ? disasm__find_objdump(args) : NULL;
	bool found = objdump;

	free(objdump);
#ifdef HAVE_LIBLLVM_SUPPORT
	found |= disassembler == PERF_DISASM_LLVM;
#endif
	return found;
}

bool disasm__has_fallback(struct annotate_args *args)
{
	const struct annotation_options *options = args->options;
	bool is_later = false;

	for (size_t i = 0; i < ARRAY_SIZE(options->disassemblers); i++) {
		if (is_later && can_run(args, options->disassemblers[i]))
			return true;
		is_later |= options->disassemblers[i] == options->disassembler_used;
	}
	return false;
}
