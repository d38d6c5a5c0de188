/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_STAT_H
#define __PERF_DATA_PROFILE_STAT_H

#include "profile.h"

/* One word for enum data_access_result, as --type-stat and the JSON have it. */
const char *data_result__name(enum data_access_result result);

#endif /* __PERF_DATA_PROFILE_STAT_H */
