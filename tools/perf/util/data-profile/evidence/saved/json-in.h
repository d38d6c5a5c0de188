/* SPDX-License-Identifier: GPL-2.0 */
/*
 * JSON is read where it lies: a value is a pointer into a text that has been
 * checked.  NULL stands for a missing value, and every function takes it.
 */
#ifndef __PERF_DATA_PROFILE_JSON_IN_H
#define __PERF_DATA_PROFILE_JSON_IN_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/compiler.h>
#include <linux/types.h>

#define JSON_MAX_DEPTH	64
#define JSON_MAX_SIZE	(1UL << 30)

/* @text has @size bytes and a NUL, and is to be freed.  @error says why a step has failed. */
struct json_in {
	char		*text;
	size_t		size;
	const char	*top, *last_key;
	char		error[200];
};

/* Whether a file that starts with this byte is meant to be JSON. */
bool json_in__starts(int byte);

/* Read all of @fd, and then check it.  Each returns 0 or a negative errno. */
int json_in__read(struct json_in *in, int fd);
int json_in__check(struct json_in *in);
/* Set @in->error, unless it is set.  Returns -EINVAL. */
int json_in__fail(struct json_in *in, const char *format, ...) __printf(2, 3);

/* The member of an object; NULL also if it is null. */
const char *json_in__get(const char *object, const char *key);
const char *json_in__first(const char *array);
/* After an element comes the next one, and after the value of a member, the next key. */
const char *json_in__next(const char *value);
const char *json_in__first_key(const char *object);
const char *json_in__value(const char *key);

#define json_in__for_each(element, array)			\
	for (const char *element = json_in__first(array); element;	\
	     element = json_in__next(element))

/* Whether @value is the string @text, with no escapes. */
bool json_in__is(const char *value, const char *text);
/* An integer from 0 to UINT64_MAX, or a string with one in hexadecimal; or true or false. */
bool json_in__integer(const char *value, u64 *number);
/* These give 0, or NULL, for a value of another kind.  A string is to be freed. */
double json_in__real(const char *value);
char *json_in__string(const char *value);

#endif /* __PERF_DATA_PROFILE_JSON_IN_H */
