/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SELECT_H
#define __PERF_DATA_PROFILE_SELECT_H

#include "input/profile.h"

struct data_selection;
struct evsel;
struct sharing_verdict;

/* The first name of the comma-separated *@list, to be freed; NULL after the last. */
char *data_selection__next(const char **list);

/* Whether @wanted is the full or short name of a type, abridged or not, or a glob for either. */
bool data_selection__matches_names(const char *wanted, const char *name, const char *short_name);

/*
 * The outermost of @type and its parts around *@offset that @wanted is a name or a
 * glob for, or NULL.  *@offset is then in that.
 */
struct dtype *data_selection__find_part(const char *wanted, struct dtype *type, u64 *offset);

/*
 * After the last sample and before rows are collapsed, these add what @wanted names
 * to the types that a selection with a name has.  False if that is nothing.
 */
bool data_selection__add(struct data_profile *profile, const char *wanted);
/* A type that was hit inside others takes its samples from those that are not selected. */
bool data_selection__add_parts(struct data_profile *profile, const char *wanted);

bool data_selection__has(const struct data_selection *selection, const struct data_type *dt);

/* By its share, and by the type of either side. */
bool data_selection__has_verdict(const struct data_selection *selection,
				 const struct sharing_verdict *verdict);

/*
 * The types that the user asked for, hottest first, by their share of @only or,
 * if that is NULL, their greatest share of any event.  The array ends in NULL
 * and is to be freed.
 */
struct data_type **data_selection__types(const struct data_selection *selection,
					 struct data_profile *profile, struct evsel *only);

#endif /* __PERF_DATA_PROFILE_SELECT_H */
