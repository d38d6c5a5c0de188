/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SHARING_TOUCH_H
#define __PERF_DATA_PROFILE_SHARING_TOUCH_H

#include "objects.h"

/* No more touches than this are weighed against each other. */
#define EPISODE_MAX	256

/**
 * struct touch - a sample with a data address, while it waits to be judged
 * @line: its number in @space; or its physical one, with @is_physical
 * @ref: what was known of the object at the time
 * @cpu: its thread's id if the recording has no CPUs
 * @is_paid: it waited for the line, as far as the sample can tell
 */
struct touch {
	u64			line;
	u64			time;
	struct memory_space	*space;
	u64			address;
	const struct data_site	*site;
	struct object_ref	ref;
	u32			cpu;
	s32			tid;
	u32			latency;
	bool			is_physical;
	bool			is_write;
	bool			is_paid;
};

/**
 * struct episode - touches of one line that follow each other in time
 * @is_cut: the batch has more of that line
 * @is_costly: they waited for it for a real part of their time
 * @pool: timing.c's
 */
struct episode {
	const struct touch	*at;
	u32			nr;
	bool			is_cut;
	bool			is_costly;
	bool			is_contended;
	struct timing_pool	*pool;
};

/* A thread that has moved does not fight itself.  Every CPU's idle task has the id 0. */
static inline bool touch__is_foreign(const struct touch *a, const struct touch *b)
{
	return a->cpu != b->cpu && (a->tid != b->tid || a->tid <= 0);
}

/* Set @is_contended in those in which CPUs use the line at the same time, not in turn. */
int episodes__judge_timing(struct episode *episodes, size_t nr);

#endif /* __PERF_DATA_PROFILE_SHARING_TOUCH_H */
