/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SELECT_H
#define __PERF_DATA_PROFILE_SELECT_H

#include "profile.h"

struct data_selection;
struct evlist;
struct evsel;

/*
 * The types that the user asked for, hottest first, by their share of @only or,
 * if that is NULL, their greatest share of any event.  The array ends in NULL
 * and is to be freed.
 */
struct data_type **data_selection__types(const struct data_selection *selection,
					 struct evlist *evlist, struct evsel *only);

/* False, with an error that names @option, if the samples are of another architecture. */
bool data_selection__is_possible(struct evlist *evlist, const char *option);

/* The size of a cache line on the machine that was recorded. */
u32 data_line_size(struct evlist *evlist);

#endif /* __PERF_DATA_PROFILE_SELECT_H */
