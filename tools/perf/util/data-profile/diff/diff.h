/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_DIFF_H
#define __PERF_DATA_PROFILE_DIFF_H

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <subcmd/parse-options.h>
#include <linux/compiler.h>

#define DATA_DIFF_MAX_NAMES	256

/**
 * struct data_diff - what perf diff was asked of data types
 * @names: of the types to compare; with none, the hot ones are
 * @threshold: percent, as it was typed; it makes the comparison a gate
 * @time: the spans of the two recordings, parted by a colon
 */
struct data_diff {
	bool		enabled;
	char		*names[DATA_DIFF_MAX_NAMES];
	int		nr_names;
	const char	*threshold;
	const char	*cpus;
	const char	*time;
	bool		force;
};

#define OPTS_DATA_DIFF(diff)								\
	OPT_CALLBACK_OPTARG(0, "data-type", diff, NULL, "name",				\
			    "Compare data types and their fields, by name",		\
			    data_diff__parse_name),					\
	OPT_STRING(0, "type-threshold", &(diff)->threshold, "percent",			\
		   "Exit with 1 if data types got worse, from this share on")

#ifdef HAVE_LIBDW_SUPPORT
int data_diff__parse_name(const struct option *opt, const char *list, int unset);
/* Compare the files that @argv names.  Returns the exit status, and frees the names. */
int data_diff__run(const struct data_diff *diff, int argc, const char **argv);
#else
static inline int data_diff__parse_name(const struct option *opt, const char *list __maybe_unused,
					int unset)
{
	((struct data_diff *)opt->value)->enabled = !unset;
	return 0;
}

static inline int data_diff__run(const struct data_diff *diff __maybe_unused,
				 int argc __maybe_unused, const char **argv __maybe_unused)
{
	fputs("Error: Data type profiling is disabled due to missing DWARF support\n", stderr);
	return -ENOTSUP;
}
#endif

#endif /* __PERF_DATA_PROFILE_DIFF_H */
