/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_RUNS_H
#define __PERF_DATA_PROFILE_ADVICE_RUNS_H

#include "survey.h"

/* Counts that differ by less than this factor may be of accesses that run equally often. */
#define RUNS_ALIKE	1.3

/**
 * struct access - an instruction that touches the type
 * @site: it or, if it has no samples, another in its function
 * @function: that it is in; that of @view may be a caller
 * @place: in the function of @view, its address or that of the call that leads to it; or 0
 * @path: tells the ways through that function apart
 * @weight: how often it runs, relative to the others of its visit
 * @misses: negative if not known
 * @cost: of its misses; its samples if that is not known
 */
struct access {
	const struct data_site	*site;
	struct object_view	view;
	struct symbol		*function;
	u64			ip, place;
	u64			offset;
	u32			stride, path;
	u16			width;
	bool			is_write;
	double			weight, samples, misses, cost;
};

/* The accesses from @first on that make up a visit, the most frequent first. */
struct run {
	struct access		*first;
	size_t			nr;
	double			samples, misses, cost;
};

/* The costliest run is first, and those with no samples are last. */
struct runs {
	DECLARE_VECTOR(accesses, struct access);
	DECLARE_VECTOR(list, struct run);
};

/* 0 or -ENOMEM.  Either way, call runs__exit(). */
int runs__init(struct runs *runs, const struct survey *survey, struct data_type *dt);
void runs__exit(struct runs *runs);

#endif /* __PERF_DATA_PROFILE_ADVICE_RUNS_H */
