/* SPDX-License-Identifier: GPL-2.0 */
/* The views, for the table in views.c. */
#ifndef __PERF_DATA_PROFILE_VIEWS_LIST_H
#define __PERF_DATA_PROFILE_VIEWS_LIST_H

#include "view.h"

extern const struct data_view summary_view, layout_view, sharing_view, advice_view;
extern const struct data_view patch_view, json_view, page_view, pprof_view;

#endif /* __PERF_DATA_PROFILE_VIEWS_LIST_H */
