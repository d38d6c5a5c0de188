/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_VIEWS_ADVISED_H
#define __PERF_DATA_PROFILE_VIEWS_ADVISED_H

#include "../advice/advice.h"
#include "view.h"

/* The advice that views show for @selection.  0 or -ENOMEM; then call advice_report__exit(). */
int view_context__advise(const struct view_context *context, const struct data_selection *selection,
			 struct advice_report *report);

#endif /* __PERF_DATA_PROFILE_VIEWS_ADVISED_H */
