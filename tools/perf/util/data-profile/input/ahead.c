// SPDX-License-Identifier: GPL-2.0
/*
 * Samples come in no order and one at a time, while debug info is read fastest in
 * order and by several threads.  So once a profile proves to be spread over a file,
 * solve the addresses that are to come in it all at once.
 */
#include <stdlib.h>
#include <linux/zalloc.h>

#include "util/data-profile.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/hist.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "ahead.h"
#include "sample.h"
#include "skid.h"

/* An annotation of one function never gets this far. */
#define MIN_FUNCTION_CHANGES	16

static size_t hash_name(long key, void *ctx __maybe_unused)
{
	return str_hash((const char *)key);
}

static bool equal_names(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

struct data_ahead *data_ahead__new(void)
{
	struct data_ahead *ahead = zalloc(sizeof(*ahead));

	if (ahead)
		hashmap__init(&ahead->files, hash_name, equal_names, NULL);
	return ahead;
}

void data_ahead__delete(struct data_ahead *ahead)
{
	struct hashmap_entry *entry;
	size_t bucket;

	if (!ahead)
		return;

	hashmap__for_each_entry(&ahead->files, entry, bucket) {
		struct ahead_file *file = entry->pvalue;

		free(file->ips.at);
		free(file->name);
		free(file);
	}
	hashmap__clear(&ahead->files);
	free(ahead);
}

/* One that is the same before and after the symbols are loaded. */
const char *data_ahead__name(struct map *map)
{
	struct dso *dso = map__dso(map);

	if (!dso__kernel(dso))
		return dso__long_name(dso);
	return dso__is_kmod(dso) ? dso__short_name(dso) : "";
}

struct ahead_file *data_ahead__find(struct data_ahead *ahead, struct map *map)
{
	const char *name = data_ahead__name(map);
	struct ahead_file *file = NULL;

	hashmap__find(&ahead->files, name, &file);
	return file;
}

struct ahead_file *data_ahead__findnew(struct data_ahead *ahead, const char *name)
{
	struct ahead_file *file;

	if (hashmap__find(&ahead->files, name, &file))
		return file;

	file = zalloc(sizeof(*file));
	if (!file)
		return NULL;

	file->name = strdup(name);
	if (!file->name || hashmap__add(&ahead->files, file->name, file)) {
		free(file->name);
		zfree(&file);
	}
	return file;
}

static int compare_with_range(const void *key, const void *ip)
{
	const u64 *range = key;

	return *(const u64 *)ip < range[0] ? 1 : -(*(const u64 *)ip >= range[1]);
}

bool ahead_file__has_samples(void *ctx, u64 start, u64 end)
{
	const struct ahead_file *file = ctx;
	u64 range[] = { start, end };

	return file && file->ips.nr &&
	       bsearch(range, file->ips.at, file->ips.nr, sizeof(u64), compare_with_range);
}

static enum data_expectation expectation_of(const struct data_profile *profile,
					    const struct perf_sample *raw)
{
	if (profile->follows_skid && skid__applies(profile->arch, raw->evsel, raw))
		return DATA_EXPECT_NEARBY;
	return profile->ahead->has_more ? DATA_EXPECT_MORE : DATA_EXPECT_THESE;
}

static void announce(struct data_profile *profile, struct ahead_file *file,
		     const struct data_sample *s)
{
	struct map *map = s->ms->map;
	size_t nr = 0;

	vector__for_each(&file->ips, ip) {
		if (!dso__kernel(map__dso(map)))
			nr++;
		else if (*ip >= map__start(map) && *ip < map__end(map))
			file->ips.at[nr++] = map__map_ip(map, *ip);
	}
	file->ips.nr = nr;
	file->is_announced = true;
	data_access__expect(profile->arch, s->ms, file->ips.at, nr,
			    expectation_of(profile, s->raw));
}

void data_ahead__sample(struct data_profile *profile, const struct data_sample *s)
{
	struct map_symbol *ms = s->ms;
	struct ahead_file *file;

	if (!profile->ahead || !ms->map || s->filtered)
		return;

	file = symbol_conf.sym_list ? NULL : data_ahead__find(profile->ahead, ms->map);
	if (!file || file->is_announced || (ms->sym && ms->sym == file->last))
		return;

	/* Each section of vmlinux but .text has a map of its own, with few of the samples. */
	file->last = ms->sym;
	if (++file->nr_changes > MIN_FUNCTION_CHANGES && (*file->name || __map__is_kernel(ms->map)))
		announce(profile, file, s);
}
