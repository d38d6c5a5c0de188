/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SORT_TYPE_H
#define __PERF_SORT_TYPE_H

#include <stdbool.h>

/* Whether setup_sorting() is going to add type, typeoff or typecln. */
bool sort__has_type_key(void);

#endif /* __PERF_SORT_TYPE_H */
