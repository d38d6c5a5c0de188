// SPDX-License-Identifier: GPL-2.0
/* What the TUI needs beyond the record: the samples of each instruction, by thread. */
#include <errno.h>
#include <stdlib.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "util/map_symbol.h"
#include "util/sample.h"
#include "util/thread.h"
#include "threads.h"

/* Both hold every count: the second as a multimap, by site. */
struct data_threads {
	struct hashmap	counts;
	struct hashmap	by_site;
};

static size_t count_hash(long key, void *ctx __maybe_unused)
{
	const struct data_thread_count *tc = (void *)key;

	return (size_t)tc->site * 31 + thread__tid(tc->thread);
}

static bool count_equal(long key1, long key2, void *ctx __maybe_unused)
{
	const struct data_thread_count *a = (void *)key1, *b = (void *)key2;

	return a->site == b->site && a->event == b->event &&
	       thread__tid(a->thread) == thread__tid(b->thread);
}

int data_threads__add(struct data_threads **threads, const struct data_sample *s)
{
	struct data_thread_count *tc, key = { s->site, s->ms->thread, s->event, {} };

	if (!*threads) {
		*threads = zalloc(sizeof(**threads));
		if (!*threads)
			return -ENOMEM;
		hashmap__init(&(*threads)->counts, count_hash, count_equal, NULL);
		hashmap__init_by_number(&(*threads)->by_site);
	}

	if (!hashmap__find(&(*threads)->counts, &key, &tc)) {
		tc = memdup(&key, sizeof(key));
		if (!tc || hashmap__add(&(*threads)->counts, tc, tc)) {
			free(tc);
			return -ENOMEM;
		}
		tc->thread = thread__get(key.thread);
		if (hashmap__append(&(*threads)->by_site, tc->site, tc))
			return -ENOMEM;
	}
	data_count__add(&tc->count, &s->count);
	return 0;
}

void data_threads__delete(struct data_threads *threads)
{
	struct hashmap_entry *entry;
	size_t bucket;

	if (!threads)
		return;

	hashmap__for_each_entry((&threads->counts), entry, bucket) {
		thread__put(((struct data_thread_count *)entry->pvalue)->thread);
		free(entry->pvalue);
	}
	hashmap__clear(&threads->counts);
	hashmap__clear(&threads->by_site);
	free(threads);
}

struct data_count data_threads__sum(struct data_threads *threads, const struct data_site *site,
				    int event)
{
	struct data_count sum = {};
	struct hashmap_entry *entry;

	hashmap__for_each_key_entry((&threads->by_site), entry, (long)site) {
		struct data_thread_count *tc = entry->pvalue;

		data_count__add(&sum, tc->event == event ? &tc->count : NULL);
	}
	return sum;
}

static int tid_cmp(const void *a, const void *b)
{
	const struct data_thread_count *x = a, *y = b;

	return compare_numbers(thread__tid(x->thread), thread__tid(y->thread));
}

static int heat_cmp(const void *a, const void *b)
{
	const struct data_thread_count *x = a, *y = b;

	return compare_numbers(y->count.period, x->count.period) ?: tid_cmp(a, b);
}

int data_threads__rank(struct data_threads *threads, const struct data_site *const *sites,
		       size_t nr_sites, int event, struct data_thread_count **ranked)
{
	DECLARE_VECTOR(all, struct data_thread_count) = {};
	struct hashmap_entry *entry;
	size_t nr = 0;

	for (size_t i = 0; threads && i < nr_sites; i++) {
		hashmap__for_each_key_entry((&threads->by_site), entry, (long)sites[i]) {
			struct data_thread_count *tc = entry->pvalue;

			if (tc->event == event && !vector__reserve(&all, all.nr + 1))
				all.at[all.nr++] = *tc;
		}
	}

	vector__sort(&all, tid_cmp);
	vector__for_each(&all, tc) {
		if (nr && !tid_cmp(&all.at[nr - 1], tc))
			data_count__add(&all.at[nr - 1].count, &tc->count);
		else
			all.at[nr++] = *tc;
	}
	all.nr = nr;
	vector__sort(&all, heat_cmp);
	*ranked = all.at;
	return nr;
}
