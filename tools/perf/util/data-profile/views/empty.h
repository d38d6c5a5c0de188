/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_EMPTY_H
#define __PERF_DATA_PROFILE_EMPTY_H

struct evidence;

/* Each of these tells the user why there is nothing to show. */

void data_empty__no_such_type(const struct evidence *evidence, const char *name);
/* No type has samples, or none has @min_percent of them. */
void data_empty__no_types(const struct evidence *evidence, float min_percent);

#endif /* __PERF_DATA_PROFILE_EMPTY_H */
