/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SCRIPT_H
#define __PERF_DATA_PROFILE_SCRIPT_H

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <linux/compiler.h>

struct addr_location;
struct hashmap;
struct perf_sample;
struct perf_session;

/* As the sort keys type and typeoff print them.  @typeoff is to be freed. */
struct data_names {
	const char	*type;
	char		*typeoff;
};

#ifdef HAVE_LIBDW_SUPPORT

/* Ask for types, before the samples are read. */
int data_script__prepare(struct perf_session *session);
/* False if nobody has asked. */
bool data_script__names(struct perf_sample *sample, struct addr_location *al,
			struct data_names *names);

/* Add a sample to *@stacks, which starts as NULL.  Then print them, and free it. */
int data_script__fold(struct hashmap **stacks, struct perf_sample *sample, struct addr_location *al,
		      int max_stack);
int data_script__print_folded(struct hashmap *stacks, FILE *file);

#else /* HAVE_LIBDW_SUPPORT */

static inline int data_script__prepare(struct perf_session *session __maybe_unused)
{
	fputs("Error: Data type profiling is disabled due to missing DWARF support\n", stderr);
	return -ENOTSUP;
}

static inline bool data_script__names(struct perf_sample *sample __maybe_unused,
				      struct addr_location *al __maybe_unused,
				      struct data_names *names __maybe_unused)
{
	return false;
}

static inline int data_script__fold(struct hashmap **stacks __maybe_unused,
				    struct perf_sample *sample __maybe_unused,
				    struct addr_location *al __maybe_unused,
				    int max_stack __maybe_unused)
{
	return 0;
}

static inline int data_script__print_folded(struct hashmap *stacks __maybe_unused,
					    FILE *file __maybe_unused)
{
	return 0;
}

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_DATA_PROFILE_SCRIPT_H */
