/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_HOOKS_DIFF_H
#define __PERF_DATA_PROFILE_HOOKS_DIFF_H

#include <errno.h>
#include <stdio.h>
#include "inputs.h"

/**
 * struct data_diff - what perf diff was asked of data types
 * @names: the list of types to compare; if NULL, the hot ones are
 * @threshold: percent, as it was typed; it makes the comparison a gate
 * @inputs: its time has the spans of the two recordings, parted by a colon
 */
struct data_diff {
	bool			enabled;
	char			*names;
	const char		*threshold;
	struct data_inputs	inputs;
};

#ifdef HAVE_LIBDW_SUPPORT
int data_diff__parse_name(const struct option *opt, const char *list, int unset);
/* Compare the files that @argv names.  Returns the exit status, and frees the names. */
int data_diff__run(struct data_diff *diff, int argc, const char **argv);
#else
static inline int data_diff__parse_name(const struct option *opt, const char *list __maybe_unused,
					int unset)
{
	((struct data_diff *)opt->value)->enabled = !unset;
	return 0;
}

static inline int data_diff__run(struct data_diff *diff __maybe_unused, int argc __maybe_unused,
				 const char **argv __maybe_unused)
{
	fputs("Error: Data type profiling is disabled due to missing DWARF support\n", stderr);
	return -ENOTSUP;
}
#endif

#endif /* __PERF_DATA_PROFILE_HOOKS_DIFF_H */
