/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_ACCESS_PATHS_H
#define __PERF_DATA_ACCESS_PATHS_H

#include "../data-access.h"

#define DATA_PATHS_MAX_PLACES	64

/**
 * struct data_paths - chances in one pass through a function, or round one of its loops
 * @alone: that each place runs, if every branch goes either way equally often
 * @with: [i][j] is that of place j if place i runs: 1 if it must, and 0 in another arm.  It is
 *	small if only place i is in a loop, as place j then runs in just one of the rounds.
 * @entry: the same of the function's entry
 *
 * All are 0 for a place that was not found, and in a function that is too large.
 */
struct data_paths {
	double	alone[DATA_PATHS_MAX_PLACES];
	double	entry[DATA_PATHS_MAX_PLACES];
	double	with[DATA_PATHS_MAX_PLACES][DATA_PATHS_MAX_PLACES];
};

/* @ips are places in the function that holds @frame.  0 or -ENOMEM. */
int data_access__find_paths(const struct arch *arch, const struct data_access_frame *frame,
			    const u64 *ips, u32 nr, struct data_paths *paths);

#endif /* __PERF_DATA_ACCESS_PATHS_H */
