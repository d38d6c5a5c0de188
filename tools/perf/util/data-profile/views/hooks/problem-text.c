// SPDX-License-Identifier: GPL-2.0
/* The words for what is wrong with a binary's files. */
#include <errno.h>
#include <linux/string.h>

#include "util/debug.h"
#include "util/strbuf.h"
#include "util/typeinfo/source.h"
#include "problem-text.h"

/* What is wrong with the file whose path comes before it. */
static void add_predicate(struct strbuf *sb, int cause, const char *detail)
{
	char buf[STRERR_BUFSIZE];

	switch (cause) {
	case ENOENT:
		strbuf_addstr(sb, "is missing");
		break;
	case OBJFILE_NOT_ELF:
		strbuf_addstr(sb, "is not a valid ELF file");
		break;
	case OBJFILE_CUT_SHORT:
	case OBJFILE_KCORE_CUT_SHORT:
	case OBJFILE_KALLSYMS_CUT_SHORT:
		strbuf_addstr(sb, "is cut short");
		break;
	case OBJFILE_BAD_COMPRESSION:
		strbuf_addstr(sb, "cannot be decompressed");
		break;
	case OBJFILE_OTHER_ARCH:
		strbuf_addf(sb, "is for another architecture than 64-bit little-endian %s", detail);
		break;
	case OBJFILE_OTHER_BUILD:
		strbuf_addstr(sb, "is not the build that was recorded");
		break;
	case OBJFILE_NO_CODE_SECTIONS:
		strbuf_addstr(sb, "has no sections with code");
		break;
	case OBJFILE_BAD_SECTION:
		strbuf_addf(sb, "has a section, %s, that cannot be decompressed", detail);
		break;
	case OBJFILE_UNKNOWN_COMPRESSION:
		strbuf_addf(sb, "has a section, %s, whose compression this perf was built without",
			    detail);
		break;
	case OBJFILE_BAD_DWARF:
		strbuf_addf(sb, "has DWARF that cannot be read: %s", detail);
		break;
	case OBJFILE_SUPPLEMENTARY:
		strbuf_addstr(sb, "went through dwz with --dwarf-5, which elfutils cannot follow");
		break;
	case OBJFILE_LINES_ONLY:
		strbuf_addstr(sb, "has DWARF with no types, as -g1 and -gline-tables-only make it");
		break;
	case OBJFILE_BTF_CORRUPT:
		strbuf_addstr(sb, "is cut short, corrupt, made for another kernel or too new for this perf (-v says more)");
		break;
	case OBJFILE_BTF_NO_BASE:
		strbuf_addstr(sb, "builds on the kernel's, which is not to be had");
		break;
	case OBJFILE_BTF_OTHER_KERNEL:
		strbuf_addstr(sb, "was made for another kernel");
		break;
	default:
		strbuf_addf(sb, "cannot be read: %s", str_error_r(cause, buf, sizeof(buf)));
	}
}

static void add_cause(struct strbuf *sb, const struct objfile_problem *problem)
{
	strbuf_addf(sb, "%s ", problem->path ?: "A file");
	add_predicate(sb, problem->cause, problem->detail ?: "?");
}

static void word_lost_code(struct strbuf *sb, struct objfile *binary,
			   const struct objfile_problem *problem)
{
	/* Commands differ in their options, so a remedy names one that has it. */
	const char *remedy = "\nPut the recorded file there, add it with 'perf buildid-cache -a FILE', or use 'perf report --symfs DIR'.";

	if (objfile__is_kernel(binary) && !objfile__module_name(binary))
		remedy = "\nAdd the recorded kernel's vmlinux with 'perf buildid-cache -a FILE', or use 'perf report -k FILE'.\nWithout one, report as root where that kernel runs, or use 'perf record --kcore'.";
	else if (problem->cause == OBJFILE_OTHER_ARCH || problem->cause == ENOMEM)
		remedy = "";

	switch (problem->cause) {
	case OBJFILE_GENERATED:
		strbuf_addstr(sb, "Code made at run time, by a JIT compiler or for BPF, has no data types.");
		return;
	case OBJFILE_NO_VMLINUX:
		strbuf_addstr(sb, "The kernel's vmlinux was not found");
		break;
	case OBJFILE_NO_VDSO:
		strbuf_addf(sb, "The recorded kernel's %s was not found", objfile__name(binary));
		remedy = "\nRun 'perf archive' on the machine that recorded, and unpack the archive here.";
		break;
	default:
		add_cause(sb, problem);
	}
	strbuf_addf(sb, ", so its samples have no data types.%s", remedy);
}

static void word_no_debug_info(struct strbuf *sb, struct objfile *binary)
{
	const char *remedy = "Install its debug package, or build it with -g.";
	const char *lacks = "debug info";

	if (type_source == TYPE_SOURCE_BTF) {
		lacks = "BTF";
		remedy = "Leave out --type-source=btf to use DWARF where there is some.";
	} else if (objfile__is_kernel(binary) && type_source == TYPE_SOURCE_DWARF) {
		lacks = "DWARF";
		remedy = "Install its debug package, or leave out --type-source=dwarf to use BTF.";
	} else if (objfile__is_kernel(binary)) {
		lacks = "debug info, neither DWARF nor BTF";
		remedy = "Install its debug package, or run a kernel with CONFIG_DEBUG_INFO_BTF.";
	}
	strbuf_addf(sb, "%s has no %s, so its samples have no data types.\n%s",
		    objfile__name(binary), lacks, remedy);
}

static void word_lost_dwarf(struct strbuf *sb, struct objfile *binary,
			    const struct objfile_problem *problem)
{
	if (problem->cause == OBJFILE_NO_DEBUG_INFO) {
		word_no_debug_info(sb, binary);
		return;
	}

	add_cause(sb, problem);
	if (objfile__source(binary)->kind)
		strbuf_addstr(sb, ".\nBTF is used instead.");
	else
		strbuf_addstr(sb, ".\nThe samples that need it have no data types. Install or build the recorded version's debug info anew.");
}

static void word_lost_btf(struct strbuf *sb, const struct objfile_problem *problem)
{
	if (problem->cause == OBJFILE_NO_LIBBPF) {
		strbuf_addstr(sb, "This perf cannot read BTF, as it was built without libbpf");
	} else {
		strbuf_addstr(sb, "The BTF in ");
		add_cause(sb, problem);
	}
	strbuf_addstr(sb, ".\nThe samples that need it have no data types. Install the kernel's debug package, or use 'perf record --kcore'.");
}

static void word_lost_types(struct strbuf *sb, const struct objfile_problem *problem)
{
	const char *path = problem->path ?: "A file", *detail = problem->detail ?: "?";
	const char *more = problem->has_more ? " (and there is more of the kind)" : "";

	switch (problem->cause) {
	case OBJFILE_WARNING:
		strbuf_addf(sb, "%s: %s%s", path, detail, more);
		break;
	case OBJFILE_DAMAGED:
		strbuf_addf(sb, "%s: its DWARF is damaged (%s), so some types are missing", path,
			    detail);
		break;
	case OBJFILE_NO_SPLIT_FILE:
		strbuf_addf(sb, "%s: its split DWARF file '%s' is missing%s; put it back where it was built, or it or a .dwp package beside the binary",
			    path, detail, more);
		break;
	case OBJFILE_UNIT_LINES_ONLY:
		strbuf_addf(sb, "%s: the DWARF of '%s' has no types, as -g1 and -gline-tables-only make it%s.\nBuild that with -g.",
			    path, detail, more);
		break;
	default:
		add_cause(sb, problem);
		strbuf_addf(sb, "%s, so some samples have no data types.", more);
		if (problem->cause == OBJFILE_KCORE_CUT_SHORT ||
		    problem->cause == OBJFILE_KALLSYMS_CUT_SHORT)
			strbuf_addstr(sb, "\nCopy or record it again.");
	}
}

static void word_lost_download(struct strbuf *sb, const struct objfile_problem *problem)
{
	char buf[STRERR_BUFSIZE];

	strbuf_addf(sb, "debuginfod brought no debug info for %s: ", problem->path ?: "a file");
	if (problem->cause == ECANCELED) {
		strbuf_addstr(sb, "the download was skipped");
	} else if (problem->cause == ETIME) {
		strbuf_addstr(sb, "the server took too long, and is asked for no more");
	} else if (problem->cause < OBJFILE_NOT_ELF) {
		strbuf_addstr(sb, str_error_r(problem->cause, buf, sizeof(buf)));
	} else {
		strbuf_addstr(sb, "the server's file ");
		add_predicate(sb, problem->cause, "code");
	}
	strbuf_addstr(sb, ".");
}

char *problem_text(struct objfile *binary, const struct objfile_problem *problem)
{
	struct strbuf sb = STRBUF_INIT;

	switch (problem->loss) {
	case OBJFILE_LOST_CODE:
		word_lost_code(&sb, binary, problem);
		break;
	case OBJFILE_LOST_DWARF:
		word_lost_dwarf(&sb, binary, problem);
		break;
	case OBJFILE_LOST_BTF:
		word_lost_btf(&sb, problem);
		break;
	case OBJFILE_LOST_DOWNLOAD:
		word_lost_download(&sb, problem);
		break;
	case OBJFILE_LOST_SOME_TYPES:
	default:
		word_lost_types(&sb, problem);
	}
	if (sb.len)
		objfile__hide_control_characters(sb.buf);
	return strbuf_detach(&sb, NULL);
}
