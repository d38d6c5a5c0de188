/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_TIMING_H
#define __PERF_DATA_PROFILE_TIMING_H

#include "touch.h"

/* Set @is_contended where CPUs use the line at the same time, not in turn.  0 or -ENOMEM. */
int line_histories__judge_timing(struct line_history *histories, size_t nr);
/* Whether chance, which expects so many meetings, would hardly give as few as were @seen. */
bool timing__is_too_rare(double seen, double chance);

#endif /* __PERF_DATA_PROFILE_TIMING_H */
