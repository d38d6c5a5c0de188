/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_CHOOSE_EVENT_H
#define __PERF_DATA_PROFILE_CHOOSE_EVENT_H

#include <stdbool.h>

struct evlist;
struct option;
struct record_opts;

/* Call before perf record's @options are parsed, so that --no-kcore and its like are seen. */
void data_record__watch_options(struct option *options);

/*
 * Fill in what the user left open: the events, if @evlist has none, and what a sample carries.
 * @output is the argument of -o, or NULL.  Returns 0, or a negative errno.
 */
int data_record__configure(struct evlist *evlist, struct record_opts *opts, const char *output,
			   bool switches_output);

#endif /* __PERF_DATA_PROFILE_CHOOSE_EVENT_H */
