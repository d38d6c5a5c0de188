/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_LINES_H
#define __PERF_TYPEINFO_LINES_H

#include <linux/types.h>

struct objfile;

/* The source file of the code at @address, or NULL.  It lives as long as @binary. */
const char *objfile__source_line(struct objfile *binary, u64 address, unsigned int *line);

/*
 * Like objfile__source_line(), but for code that was inlined from the system's
 * headers, the innermost call that is outside them.  NULL if there is none.
 */
const char *objfile__own_caller(struct objfile *binary, u64 address, unsigned int *line);

#endif /* __PERF_TYPEINFO_LINES_H */
