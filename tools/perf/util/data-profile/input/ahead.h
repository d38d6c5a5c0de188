/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_AHEAD_H
#define __PERF_DATA_PROFILE_AHEAD_H

#include "util/binary/vector.h"
#include "util/hashmap.h"

struct data_profile;
struct data_sample;
struct map;
struct perf_session;
struct symbol;

/**
 * struct ahead_file - the samples that are to come in one file
 * @ips: each once, in order; in a kernel or module as it ran, else as offsets in the file
 * @last: the function of the latest sample that has come
 * @nr_changes: how often that was another than the one before
 */
struct ahead_file {
	char			*name;
	u64			samples;
	DECLARE_VECTOR(ips, u64);
	const struct symbol	*last;
	int			nr_changes;
	bool			is_announced;
	bool			wants_download;
};

/**
 * struct data_ahead - what the start of a recording holds
 * @files: struct ahead_file by name
 * @has_more: other addresses will be asked about too: those of later samples, or of callers
 * @nr_downloads: how many of them still want a download
 */
struct data_ahead {
	struct hashmap		files;
	u64			samples;
	bool			has_more;
	int			nr_downloads;
};

/* ahead.c */
struct data_ahead *data_ahead__new(void);
void data_ahead__delete(struct data_ahead *ahead);
const char *data_ahead__name(struct map *map);
struct ahead_file *data_ahead__find(struct data_ahead *ahead, struct map *map);
struct ahead_file *data_ahead__findnew(struct data_ahead *ahead, const char *name);
/* For struct data_sampled_code.  @file may be NULL. */
bool ahead_file__has_samples(void *file, u64 start, u64 end);
/* Before each sample is asked about. */
void data_ahead__sample(struct data_profile *profile, const struct data_sample *s);

/* prepass.c: NULL if there are no samples that can have types. */
struct data_ahead *data_ahead__prepass(struct perf_session *session);

/* download.c */
#ifdef HAVE_DEBUGINFOD_SUPPORT
void data_ahead__plan_downloads(struct data_ahead *ahead);
void data_ahead__download(struct data_profile *profile, const struct data_sample *s);
#else
static inline void data_ahead__plan_downloads(struct data_ahead *ahead __maybe_unused)
{
}

static inline void data_ahead__download(struct data_profile *profile __maybe_unused,
					const struct data_sample *s __maybe_unused)
{
}
#endif

#endif /* __PERF_DATA_PROFILE_AHEAD_H */
