/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_PROBLEM_H
#define __PERF_BINARY_PROBLEM_H

#include <stdbool.h>
#include <linux/compiler.h>

struct objfile;

/* What a problem costs a binary. */
enum objfile_loss {
	OBJFILE_LOST_CODE,
	OBJFILE_LOST_DWARF,
	OBJFILE_LOST_BTF,
	OBJFILE_LOST_SOME_TYPES,
	OBJFILE_LOST_DOWNLOAD,
};

/* Why.  A lower number is an errno.  The comments say what the detail is. */
enum objfile_cause {
	OBJFILE_NOT_ELF = 10000,
	OBJFILE_CUT_SHORT,
	OBJFILE_BAD_COMPRESSION,
	OBJFILE_OTHER_ARCH,		/* the name of the one that is wanted */
	OBJFILE_OTHER_BUILD,
	OBJFILE_NO_CODE_SECTIONS,
	OBJFILE_GENERATED,
	OBJFILE_NO_VMLINUX,
	OBJFILE_NO_VDSO,
	OBJFILE_KCORE_CUT_SHORT,
	OBJFILE_KALLSYMS_CUT_SHORT,
	OBJFILE_NO_DEBUG_INFO,

	OBJFILE_BAD_SECTION,		/* its name */
	OBJFILE_UNKNOWN_COMPRESSION,	/* the name of the section */
	OBJFILE_BAD_DWARF,		/* what is wrong */
	OBJFILE_SUPPLEMENTARY,
	OBJFILE_LINES_ONLY,
	OBJFILE_UNIT_LINES_ONLY,	/* the name of the unit */
	OBJFILE_DAMAGED,		/* what is wrong */
	OBJFILE_NO_SPLIT_FILE,		/* its name */

	OBJFILE_NO_LIBBPF,
	OBJFILE_BTF_CORRUPT,
	OBJFILE_BTF_NO_BASE,
	OBJFILE_BTF_OTHER_KERNEL,

	OBJFILE_WARNING,		/* the text that objfile__warn() was given */
};

/**
 * struct objfile_problem - why a binary has no types, or fewer
 * @cause: an enum objfile_cause or an errno; 0 if there is no problem
 * @path: of the file at fault
 * @kind: tells apart the warnings of different formats
 * @has_more: others differ from it only in @path or @detail
 * @is_told: for whoever shows it to the user
 */
struct objfile_problem {
	int			cause;
	enum objfile_loss	loss;
	char			*path;
	char			*detail;
	const void		*kind;
	bool			has_more;
	bool			is_told;
};

/* Fill in @problem, unless it has a cause already. */
void objfile_problem__set(struct objfile_problem *problem, int cause, const char *path,
			  const char *detail);
void objfile_problem__clear(struct objfile_problem *problem);

/* Keep a problem with its binary.  A NULL @path is that of its types.  Any thread may call. */
void objfile__note(struct objfile *binary, enum objfile_loss loss, int cause, const char *path,
		   const char *detail);
/* The same for a problem that a higher layer words itself. */
void objfile__warn(struct objfile *binary, const char *fmt, ...) __printf(2, 3);
/* Returns how many have been noted.  No other thread may be at work. */
int objfile__problems(struct objfile *binary, struct objfile_problem **problems);

#endif /* __PERF_BINARY_PROBLEM_H */
