/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_VIEWS_STAT_H
#define __PERF_DATA_PROFILE_VIEWS_STAT_H

#include "../group.h"
#include "../views.h"

/* --type-stat and --insn-stat, if they are asked for. */
void data_stat__print(const struct data_views *views, const struct event_group *group);

#endif /* __PERF_DATA_PROFILE_VIEWS_STAT_H */
