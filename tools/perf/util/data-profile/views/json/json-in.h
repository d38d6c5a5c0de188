/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_JSON_IN_H
#define __PERF_DATA_PROFILE_JSON_IN_H

#include <stdbool.h>
#include <stddef.h>

#define JSON_MAX_DEPTH	512

/*
 * JSON is read where it lies: a value is a pointer into a text that has been
 * checked.  NULL stands for a missing value, and every function takes it.
 */

/* Read a file into *@text, its top value, which is to be freed.  -EINVAL if it is not JSON. */
int json_in__load(const char *path, char **text);

/* The member of an object; NULL also if it is null. */
const char *json_in__get(const char *object, const char *key);
const char *json_in__first(const char *array);
const char *json_in__next(const char *element);

#define json_in__for_each(element, object, key)					\
	for (const char *element = json_in__first(json_in__get(object, key));	\
	     element; element = json_in__next(element))

/* Of a member.  These give 0, or NULL, if it is of another kind.  A string is to be freed. */
double json_in__number(const char *object, const char *key);
char *json_in__string(const char *object, const char *key);

#endif /* __PERF_DATA_PROFILE_JSON_IN_H */
