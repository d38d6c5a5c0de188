/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_JSON_OUT_H
#define __PERF_DATA_PROFILE_JSON_OUT_H

#include <stdbool.h>
#include <stdio.h>
#include <linux/types.h>

/* Errors are left in @file.  A key is NULL for an element of an array. */
struct json_out {
	FILE	*file;
	int	depth;
	bool	needs_comma;
};

/* Before a value that the caller writes itself. */
void json_out__start(struct json_out *out, const char *key);
/* @bracket is '{' or '[' to open, '}' or ']' to close. */
void json_out__open(struct json_out *out, const char *key, char bracket);
void json_out__close(struct json_out *out, char bracket);
/* Any bytes; NULL gives null. */
void json_out__string(struct json_out *out, const char *key, const char *value);
void json_out__number(struct json_out *out, const char *key, u64 value);
/* With nine significant digits; null if it is not finite. */
void json_out__real(struct json_out *out, const char *key, double value);
void json_out__bool(struct json_out *out, const char *key, bool value);

#endif /* __PERF_DATA_PROFILE_JSON_OUT_H */
