/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_TEXT_H
#define __PERF_DATA_PROFILE_TEXT_H

#include <stdbool.h>
#include <linux/compiler.h>
#include <linux/types.h>

struct dtype;

/* A name from a binary may hold any byte. */

#define DATA_TEXT_INVALID 0xfffd

/* The UTF-8 character at *@text, or DATA_TEXT_INVALID for a byte that starts none. */
u32 data_text__next(const char **text);

static inline bool data_text__is_control(u32 c)
{
	return c < 0x20 || (c >= 0x7f && c < 0xa0);
}

/* C and C++ keep such names for their own libraries. */
static inline bool data_text__is_reserved(const char *name)
{
	return name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'));
}

/* Put '?' for whatever a terminal might obey rather than show. */
void data_text__make_printable(char *text);
/* The same in a copy, to be freed. */
char *data_text__printable(const char *text);
/* The same for printf(), which then cannot end a line. */
void data_text__print(const char *format, ...) __printf(1, 2);

/* As programmers write it or, with -v, in full.  It may not be printable. */
const char *data_text__type_name(struct dtype *type);
/* Past "struct " and the like. */
const char *data_text__bare(const char *name);

/* Columns on a terminal, never too few. */
int data_text__width(const char *text);

#define DATA_TEXT_FIT_SIZE(width) (4 * (width) + 1)

/*
 * Printable and at most @width wide, with ".." for its template arguments and then
 * for its middle if need be.  Returns its width.
 */
int data_text__fit(char *buf, const char *text, int width);

#endif /* __PERF_DATA_PROFILE_TEXT_H */
