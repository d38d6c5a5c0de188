/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_OUTPUT_H
#define __PERF_DATA_PROFILE_OUTPUT_H

#include "view.h"

struct perf_data;

/* A @path of "-" is. */
bool data_output__is_stdout(const char *path);

/* These tell the user of any error that they return. */
int data_output__check(const char *path, const struct data_view *view, struct perf_data *recording);
/* A regular file appears whole or not at all.  If the view is empty, there is none. */
int data_output__write(const char *path, const struct data_view *view,
		       const struct view_context *context);

#endif /* __PERF_DATA_PROFILE_OUTPUT_H */
