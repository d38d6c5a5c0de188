/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_CHOOSE_H
#define __PERF_DATA_PROFILE_SOURCE_CHOOSE_H

struct advice_report;

/*
 * Put first, for each struct, the best plan that its source allows, and fill in the patches.
 * @prefix and @prefix_strip are those options, or NULL.  0 or -ENOMEM.
 */
int source__choose_plans(struct advice_report *report, const char *prefix,
			 const char *prefix_strip);

#endif /* __PERF_DATA_PROFILE_SOURCE_CHOOSE_H */
