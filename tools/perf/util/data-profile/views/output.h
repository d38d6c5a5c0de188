/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_OUTPUT_H
#define __PERF_DATA_PROFILE_OUTPUT_H

#include "view.h"

/* Have @write fill the file at @path, or standard output for "-".  It tells of any error. */
int data_output__write(const char *path, const char *option, data_view__write_t *write,
		       struct data_profile *profile, const struct data_selection *selection);

#endif /* __PERF_DATA_PROFILE_OUTPUT_H */
