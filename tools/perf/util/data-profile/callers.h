/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_CALLERS_H
#define __PERF_DATA_PROFILE_CALLERS_H

#include "util/data-access.h"

struct arch;
struct perf_sample;

/*
 * Ask about the instruction at @self with the callers that @sample, which may
 * be NULL, has recorded.  False if they add nothing.
 */
bool callers__find_access(const struct arch *arch, const struct data_access_frame *self,
			  struct perf_sample *sample, struct data_access *access);

#endif /* __PERF_DATA_PROFILE_CALLERS_H */
