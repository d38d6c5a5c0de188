/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SELECT_H
#define __PERF_DATA_PROFILE_SELECT_H

#include "profile.h"

struct data_selection;
struct evsel;
struct sharing_verdict;

/* Whether the user means the type called @name.  Every view asks this.  NULL means any. */
bool data_selection__matches(const char *wanted, const char *name);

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
