/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_ACCESS_PATHS_H
#define __PERF_DATA_ACCESS_PATHS_H

#include "../data-access.h"

#define DATA_PATHS_MAX_PLACES	64

/*
 * Bit j of @excludes[i] is set if no single pass through the function that holds @frame,
 * or round one of its loops, runs both @ips[i] and @ips[j].  0 or -ENOMEM.
 */
int data_access__find_exclusive(const struct arch *arch, const struct data_access_frame *frame,
				const u64 *ips, u32 nr, u64 *excludes);

#endif /* __PERF_DATA_ACCESS_PATHS_H */
