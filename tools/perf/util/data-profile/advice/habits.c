// SPDX-License-Identifier: GPL-2.0
/*
 * Follow the samples for what their counts do not say: how many objects a type
 * has, where in a line they start, and which fields of one object the same
 * thread uses.  Verdicts on sharing know only of fields that are in one line
 * now; this tells which would fight if they were.  Memory does not grow with the
 * samples.
 */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <linux/bitmap.h>
#include <linux/zalloc.h>

#include "util/sample.h"
#include "../input/sample.h"
#include "habits.h"

#define RECENT_BITS	16
#define SEEN_BITS	15
#define MAX_PAIRS	(1 << 18)
#define MAX_OBJECTS	1e9
/* Objects that lie apart at random are still a whole number apart up to half of the time. */
#define IN_ARRAY	0.75

/* A thread that migrates is still one, and so are the tasks that take turns on a CPU. */
struct actor {
	u32	tid, cpu;
};

/* The last sample on an object.  @use is twice the offset, plus 1 for a write. */
struct recent {
	u64		object;
	u32		use;
	struct actor	actor;
};

struct pair_count {
	u64	nr, nr_apart;
};

/*
 * @seen has a bit for the hash of each object; @pairs goes from two uses to their count.
 * Of @nr_steps from one object to another, @nr_whole_steps were a multiple of the size.
 */
struct type_record {
	struct actor	first, first_atomic;
	bool		has_atomic, has_threads, has_atomic_threads;
	u64		starts[MODEL_STARTS];
	u64		nr_samples, last_start, nr_steps, nr_whole_steps;
	unsigned long	*seen;
	struct hashmap	pairs;
};

struct data_habits {
	struct hashmap	types;
	struct recent	*recent;
	size_t		nr_pairs;
	u64		last_time, last_address;
	int		last_event;
};

static size_t hash_number(long key, void *ctx __maybe_unused)
{
	return key ^ key >> 29;
}

static bool equal_numbers(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

struct data_habits *data_habits__new(void)
{
	struct data_habits *habits = zalloc(sizeof(*habits));

	if (habits) {
		hashmap__init(&habits->types, hash_number, equal_numbers, NULL);
		habits->recent = calloc(1 << RECENT_BITS, sizeof(*habits->recent));
		if (!habits->recent)
			zfree(&habits);
	}
	return habits;
}

void data_habits__delete(struct data_habits *habits)
{
	struct hashmap_entry *type, *pair;
	size_t i, j;

	if (!habits)
		return;

	hashmap__for_each_entry(&habits->types, type, i) {
		struct type_record *record = type->pvalue;

		hashmap__for_each_entry(&record->pairs, pair, j)
			free(pair->pvalue);
		hashmap__clear(&record->pairs);
		free(record->seen);
		free(record);
	}
	hashmap__clear(&habits->types);
	free(habits->recent);
	free(habits);
}

static bool are_apart(struct actor a, struct actor b)
{
	return a.tid != b.tid && (a.cpu != b.cpu || a.cpu == (u32)-1);
}

static struct type_record *findnew_record(struct data_habits *habits, const struct data_type *dt,
					  struct actor actor)
{
	struct type_record *record;

	if (hashmap__find(&habits->types, dt, &record))
		return record;

	record = zalloc(sizeof(*record));
	if (!record || hashmap__add(&habits->types, dt, record)) {
		free(record);
		return NULL;
	}
	hashmap__init(&record->pairs, hash_number, equal_numbers, NULL);
	record->first = actor;
	return record;
}

static int count_pair(struct data_habits *habits, struct type_record *record,
		      const struct recent *a, const struct recent *b)
{
	long key = (u64)min(a->use, b->use) << 32 | max(a->use, b->use);
	struct pair_count *count;

	if (!hashmap__find(&record->pairs, key, &count)) {
		if (habits->nr_pairs == MAX_PAIRS)
			return 0;

		count = zalloc(sizeof(*count));
		if (!count || hashmap__add(&record->pairs, key, count)) {
			free(count);
			return -ENOMEM;
		}
		habits->nr_pairs++;
	}
	count->nr++;
	count->nr_apart += are_apart(a->actor, b->actor);
	return 0;
}

/* The finalizer of SplitMix64: addresses in an array are too regular to count by. */
static u64 scramble(u64 x)
{
	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ULL;
	x = (x ^ x >> 27) * 0x94d049bb133111ebULL;
	return x ^ x >> 31;
}

static int add_address(struct data_habits *habits, struct type_record *record,
		       const struct data_sample *s, struct actor actor)
{
	const struct data_access *access = &s->site->access;
	u32 line_size = data_profile__line_size(data_type__of(s->site->adt)->profile);
	u64 start = s->raw->addr - access->offset, size = s->site->adt->self.size;
	u64 space = s->raw->cpumode == PERF_RECORD_MISC_USER ? s->raw->pid : 0;
	struct recent *before, now = {
		.object	= scramble(start + scramble(s->site->adt->signature + space)),
		.use	= 2 * access->offset + (access->kind != DATA_ACCESS_LOAD),
		.actor	= actor,
	};
	int err;

	record->seen = record->seen ?: bitmap_zalloc(1 << SEEN_BITS);
	if (!record->seen)
		return -ENOMEM;

	if (record->nr_samples++ && start != record->last_start) {
		record->nr_steps++;
		record->nr_whole_steps += start % size == record->last_start % size;
	}
	record->last_start = start;
	record->starts[start % line_size / max(line_size / MODEL_STARTS, 1U)]++;
	__set_bit(now.object >> (64 - SEEN_BITS), record->seen);

	before = &habits->recent[now.object % (1 << RECENT_BITS)];
	err = before->object == now.object ? count_pair(habits, record, before, &now) : 0;
	*before = now;
	return err;
}

int data_habits__add(struct data_habits *habits, const struct data_sample *s)
{
	const struct data_access *access = &s->site->access;
	const struct perf_sample *sample = s->raw;
	struct actor actor = { sample->tid, sample->cpu };
	u64 size = s->site->adt->self.size;
	struct type_record *record;
	bool is_repeat;

	if (!s->site->adt->type || !size || s->is_branch || access->kind == DATA_ACCESS_PREFETCH)
		return 0;

	record = findnew_record(habits, data_type__of(s->site->adt), actor);
	if (!record)
		return -ENOMEM;

	record->has_threads |= are_apart(record->first, actor);
	if (access->kind == DATA_ACCESS_ATOMIC) {
		if (!record->has_atomic)
			record->first_atomic = actor;
		record->has_atomic = true;
		record->has_atomic_threads |= are_apart(record->first_atomic, actor);
	}

	/* One access can be a sample of several events. */
	is_repeat = s->event != habits->last_event && sample->time == habits->last_time &&
		    sample->addr == habits->last_address;
	habits->last_event = s->event;
	habits->last_time = sample->time;
	habits->last_address = sample->addr;

	/* An index into a member hides where the object starts. */
	if (!sample->addr || is_repeat || access->stride % size || access->offset >= INT32_MAX)
		return 0;
	return add_address(habits, record, s, actor);
}

/* Of n objects, s samples find n * (1 - exp(-s / n)).  The same holds for bits and objects. */
static double count_objects(const struct type_record *record)
{
	double bits = 1 << SEEN_BITS, low = 1, high = MAX_OBJECTS;
	double found = -bits * log(1 - bitmap_weight(record->seen, 1 << SEEN_BITS) / bits);

	while (high > 1.01 * low) {
		double middle = sqrt(low * high);

		if (-middle * expm1(record->nr_samples / -middle) < found)
			low = middle;
		else
			high = middle;
	}
	return low;
}

static void add_pair(const struct habit_pair *pair, void *ctx)
{
	struct pair_count *sum = ctx;

	sum->nr += pair->nr;
	sum->nr_apart += pair->nr_apart;
}

void data_habits__of_type(struct data_habits *habits, const struct data_type *dt,
			  struct type_habits *result)
{
	struct pair_count sum = {};
	struct type_record *record;

	*result = (struct type_habits){};
	if (!hashmap__find(&habits->types, dt, &record))
		return;

	result->has_threads = record->has_threads;
	result->has_atomic_threads = record->has_atomic_threads;
	if (!record->nr_samples)
		return;

	for (int i = 0; i < MODEL_STARTS; i++)
		result->starts[i] = 1.0 * record->starts[i] / record->nr_samples;
	result->nr_objects = count_objects(record);
	result->is_spaced = record->nr_whole_steps < IN_ARRAY * record->nr_steps;
	data_habits__visit_pairs(habits, dt, add_pair, &sum);
	result->apart = sum.nr ? 1.0 * sum.nr_apart / sum.nr : 0;
}

void data_habits__visit_pairs(struct data_habits *habits, const struct data_type *dt,
			      void (*visit)(const struct habit_pair *pair, void *ctx), void *ctx)
{
	struct type_record *record;
	struct hashmap_entry *entry;
	size_t bucket;

	if (!hashmap__find(&habits->types, dt, &record))
		return;

	hashmap__for_each_entry(&record->pairs, entry, bucket) {
		const struct pair_count *count = entry->pvalue;
		u32 a = (u64)entry->key >> 32, b = entry->key;

		visit(&(struct habit_pair){ { a / 2, b / 2 }, { a % 2, b % 2 }, count->nr,
					    count->nr_apart }, ctx);
	}
}
