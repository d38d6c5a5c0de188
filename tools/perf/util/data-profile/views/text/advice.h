/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_VIEWS_ADVICE_H
#define __PERF_DATA_PROFILE_VIEWS_ADVICE_H

#include "../view.h"

/* Nothing, unless it is a struct. */
int data_advice__write(FILE *file, const struct view_context *context,
		       const struct selected_type *type);

/* The session's struct for @type, or NULL if it can get no advice. */
struct data_type *data_advice__live_type(const struct view_context *context,
					 const struct selected_type *type);

#endif /* __PERF_DATA_PROFILE_VIEWS_ADVICE_H */
