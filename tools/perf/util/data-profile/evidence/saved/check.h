/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_CHECK_H
#define __PERF_DATA_PROFILE_CHECK_H

#include "../evidence.h"

/* Each returns NULL if all is well, or else what is wrong, as in "has no name". */
const char *evidence__check_type(const struct dtype *type);
const char *evidence__check_row(enum evidence_table_id table, const void *row);

#endif /* __PERF_DATA_PROFILE_CHECK_H */
