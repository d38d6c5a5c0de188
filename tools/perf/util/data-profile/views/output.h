/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_OUTPUT_H
#define __PERF_DATA_PROFILE_OUTPUT_H

#include <stdbool.h>
#include "view.h"

struct perf_data;

/**
 * struct data_output - the file of a view
 * @path: "-" is standard output
 * @option: that gave it
 * @format: as in "it is not JSON"
 * @has_format: whether a regular file is of it, so that it may be replaced
 */
struct data_output {
	const char	*path;
	const char	*option;
	const char	*format;
	bool		(*has_format)(const char *path);
};

bool data_output__is_stdout(const struct data_output *output);

/* These tell the user of any error that they return. */
int data_output__check(const struct data_output *output, struct perf_data *recording);
/* A regular file appears whole or not at all. */
int data_output__write(const struct data_output *output, data_view__write_t *write,
		       struct data_profile *profile, const struct data_selection *selection);

#endif /* __PERF_DATA_PROFILE_OUTPUT_H */
