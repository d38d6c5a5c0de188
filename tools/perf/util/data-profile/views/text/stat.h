/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_VIEWS_STAT_H
#define __PERF_DATA_PROFILE_VIEWS_STAT_H

#include "../group.h"
#include "../views.h"

#define DATA_INFERENCE_NOTE	"Inferred: these samples are imprecise, so each is charged to the access just before it."

/* --type-stat and --insn-stat, if they are asked for. */
void data_stat__print(const struct data_views *views, const struct event_group *group);
/* One line of comment, if any sample was charged to another instruction than its own. */
void data_stat__tell_of_inference(const struct evidence *evidence);

#endif /* __PERF_DATA_PROFILE_VIEWS_STAT_H */
