/* SPDX-License-Identifier: GPL-2.0 */
/* The brackets in the name of a generic type. */
#ifndef __PERF_TYPEINFO_SPELLING_H
#define __PERF_TYPEINFO_SPELLING_H

#include <stdbool.h>
#include <linux/types.h>

/* A part of a name, which does not end in a NUL. */
struct spelling {
	const char	*text;
	int		length;
};

/*
 * *@at is the '<' or ',' before a template argument.  Give that argument, and move
 * to the ',' or '>' after it.  False at a '>', or if the brackets do not match.
 */
bool spelling__next_argument(const char **at, struct spelling *argument);
/* The one with this index, in the list that starts at @open. */
bool spelling__argument(const char *open, u32 index, struct spelling *argument);

/* Put ".." for template arguments, the innermost first, until @name is no longer than @length. */
void spelling__drop_arguments(char *name, int length);

#endif /* __PERF_TYPEINFO_SPELLING_H */
