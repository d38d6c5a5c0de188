// SPDX-License-Identifier: GPL-2.0
/*
 * Follow the samples for what their counts do not say: how many objects a struct has, where
 * in a line they start, and which instructions different threads run on one object.  Fights
 * are only between fields that share a line now; the turns tell which would fight if they did.
 * Memory does not grow with the samples.
 */
#include <linux/zalloc.h>

#include "../../fields/field.h"
#include "collectors.h"

#define NR_LATEST	(1 << 16)
#define MAX_TURNS	(1 << 16)
/* Objects are counted anew after this many, as those of long ago are in no cache. */
#define MAX_COUNTED	(1 << 17)
/*
 * Fewer objects that are seen twice do not bound the number of all.  Behind a latency filter, an
 * object that stays in the cache is seen once at most.
 */
#define FEW_TWICE	8
/* Then there may be up to so many times the objects that were counted. */
#define MOST_UNSEEN	64

/* A recent access to @object, which is a hash. */
struct latest {
	u64			object;
	const struct data_site	*site;
	s32			tid;
	u32			cpu;
};

struct turn {
	const struct data_site	*sites[2];
	u64			nr, nr_apart;
};

/*
 * @seen: how many objects some CPU was seen on, and on how many just once and twice.
 * @lowest and @highest are the starts of the outermost objects.
 */
struct population {
	struct evidence_population	row;
	u64				seen[3], lowest, highest;
	u32				nr_cpus;
};

/**
 * struct populations - what is known so far
 * @by_type: a struct population for each signature
 * @counts: the samples of each CPU on each object, by a hash of the two
 * @last_starts: of the object of each type that each CPU was last seen on
 * @turns: a struct turn for each hash of two sites
 */
struct populations {
	struct evidence_copier	*copier;
	u32			line_size;
	u64			nr_samples;
	struct hashmap		by_type, counts, last_starts, turns;
	struct latest		latest[NR_LATEST];
};

struct populations *populations__new(struct evidence_copier *copier, u32 line_size)
{
	struct populations *all = zalloc(sizeof(*all));

	if (all) {
		all->copier = copier;
		all->line_size = line_size;
		hashmap__init_by_number(&all->by_type);
		hashmap__init_by_number(&all->counts);
		hashmap__init_by_number(&all->last_starts);
		hashmap__init_by_number(&all->turns);
	}
	return all;
}

static void free_values(struct hashmap *map)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(map, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(map);
}

static void forget(struct populations *all)
{
	free_values(&all->by_type);
	free_values(&all->turns);
	hashmap__clear(&all->counts);
	hashmap__clear(&all->last_starts);
}

void populations__delete(struct populations *all)
{
	if (all)
		forget(all);
	free(all);
}

/* Zeroed if it is new.  NULL if memory is short. */
static void *findnew(struct hashmap *map, long key, size_t size)
{
	void *value;

	if (hashmap__find(map, key, &value))
		return value;

	value = zalloc(size);
	if (value && hashmap__add(map, key, value))
		zfree(&value);
	return value;
}

/*
 * Chao's estimator (1984) adds the objects that no sample fell on, from how many were seen
 * once and twice.  A few hot objects among many cold ones do not mislead it.  There are no
 * more than fit between the lowest and the highest.
 */
static void finish_counting(struct populations *all)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&all->by_type, entry, bucket) {
		struct population *population = entry->pvalue;
		u64 *seen = population->seen, unseen = seen[1] * (seen[1] - 1) / (2 * seen[2] + 2);
		struct evidence_population *row = &population->row;
		u64 span = population->highest - population->lowest;

		row->most_objects = max(span / (dtype__size(row->type) ?: 1) + 1,
					DIV_ROUND_UP(seen[0], population->nr_cpus));
		row->nr_objects = max(row->nr_objects, min(row->most_objects,
				      DIV_ROUND_UP(seen[0] + unseen, population->nr_cpus)));
		if (seen[2] >= FEW_TWICE || seen[1] <= FEW_TWICE * (seen[2] + 1))
			row->most_objects = row->nr_objects;
		row->most_objects = clamp(row->most_objects, row->nr_objects,
					  MOST_UNSEEN * row->nr_objects);
		memset(seen, 0, sizeof(population->seen));
	}
	hashmap__clear(&all->counts);
}

static int count_object(struct populations *all, struct population *population, long key)
{
	long before = 0;

	if (hashmap__size(&all->counts) == MAX_COUNTED)
		finish_counting(all);

	hashmap__find(&all->counts, key, &before);
	population->seen[0] += before == 0;
	population->seen[1] += (before == 0) - (before == 1);
	population->seen[2] += (before == 1) - (before == 2);
	return hashmap__set(&all->counts, key, before + 1, NULL, NULL) ? -ENOMEM : 0;
}

static int add_object(struct populations *all, const struct data_sample *s,
		      const struct data_use *use, u64 object)
{
	u64 signature = dtype__signature(use->ref.type), size = dtype__size(use->ref.type);
	struct population *population = findnew(&all->by_type, signature, sizeof(*population));
	u64 start = use->address - use->ref.offset;
	struct evidence_population *row;
	long last = 0;

	if (!population ||
	    hashmap__set(&all->last_starts, evidence__mix(signature, s->cpu), start, NULL, &last))
		return -ENOMEM;

	row = &population->row;
	row->type = row->type ?: use->ref.type;
	population->lowest = row->samples++ ? min(population->lowest, start) : start;
	population->highest = max(population->highest, start);
	row->unallocated += use->ref.variable || use->site->access.storage != DATA_ANYWHERE;
	row->starts[start % all->line_size * EVIDENCE_NR_STARTS / all->line_size]++;
	population->nr_cpus += !last;
	if (last && start != (u64)last) {
		row->steps++;
		row->whole_steps += size && start % size == (u64)last % size;
		row->steps_up += start > (u64)last;
	}
	return count_object(all, population, evidence__mix(object, s->cpu));
}

static int add_turn(struct populations *all, const struct latest *a, const struct latest *b)
{
	bool is_swapped = a->site->ip > b->site->ip;
	const struct data_site *first = (is_swapped ? b : a)->site;
	const struct data_site *second = (is_swapped ? a : b)->site;
	long key = evidence__mix(evidence__mix(0, (uintptr_t)first), (uintptr_t)second);
	struct turn *turn;

	if (hashmap__size(&all->turns) == MAX_TURNS && !hashmap__find(&all->turns, key, NULL))
		return 0;

	turn = findnew(&all->turns, key, sizeof(*turn));
	if (!turn)
		return -ENOMEM;

	turn->sites[0] = first;
	turn->sites[1] = second;
	turn->nr++;
	/* A thread that migrates is still one, and so are the tasks that take turns on a CPU. */
	turn->nr_apart += a->cpu != b->cpu && (a->tid != b->tid || a->tid <= 0);
	return 0;
}

/* An index hides where its object starts, so its line stands in; with no address, its type. */
static u64 object_of(const struct populations *all, const struct data_use *use)
{
	if (!use->space)
		return evidence__mix(0, dtype__signature(use->site->access.type));
	if (use->ref.offset == OFFSET_UNKNOWN || !use->ref.type)
		return evidence__mix(use->space->id, ~(use->address / all->line_size));
	return evidence__mix(evidence__mix(use->space->id, dtype__signature(use->ref.type)),
			     use->address - use->ref.offset);
}

static bool is_to_struct(const struct data_use *use)
{
	const struct data_access *access = &use->site->access;

	return access->result == DATA_ACCESS_TYPED && access->kind != DATA_ACCESS_PREFETCH &&
	       dtype__is_aggregate(data_field__element(access->type));
}

int populations__add(struct populations *all, const struct data_sample *s)
{
	u64 draw = evidence__mix(0, ++all->nr_samples) >> 32, last_object = 0;
	const struct data_use *kept = &s->uses[draw / 2 % s->nr_uses];
	struct latest keep = {};
	int err = 0;

	for (const struct data_use *use = s->uses; use < s->uses + s->nr_uses && !err; use++) {
		struct latest now = { 0, use->site, s->tid, s->cpu };

		if (!is_to_struct(use))
			continue;

		now.object = object_of(all, use);
		if (all->latest[now.object % NR_LATEST].object == now.object)
			err = add_turn(all, &all->latest[now.object % NR_LATEST], &now);
		if (use == kept || !keep.site)
			keep = now;

		if (use->space && use->ref.type && use->ref.offset != OFFSET_UNKNOWN &&
		    now.object != last_object)
			err = err ?: add_object(all, s, use, now.object);
		last_object = now.object;
	}

	/* Timers on two CPUs fire in strict turns, so that the latest sample is never one's own. */
	if (keep.site && (draw % 2 || all->latest[keep.object % NR_LATEST].object != keep.object))
		all->latest[keep.object % NR_LATEST] = keep;
	return err;
}

static int flush_turns(struct populations *all)
{
	struct hashmap_entry *entry;
	bool has_threads = false;
	size_t bucket;

	hashmap__for_each_entry(&all->turns, entry, bucket)
		has_threads |= !!((struct turn *)entry->pvalue)->nr_apart;

	hashmap__for_each_entry(&all->turns, entry, bucket) {
		const struct turn *turn = entry->pvalue;
		struct evidence_turn row = { .nr = turn->nr, .nr_apart = turn->nr_apart };

		if (!has_threads)
			break;

		row.sites[0] = evidence_copier__site(all->copier, turn->sites[0]);
		row.sites[1] = evidence_copier__site(all->copier, turn->sites[1]);
		if (!row.sites[0] || !row.sites[1] ||
		    !evidence__add(all->copier->evidence, EVIDENCE_TURNS, &row))
			return -ENOMEM;
	}
	return 0;
}

int populations__flush(struct populations *all)
{
	struct hashmap_entry *entry;
	int err = flush_turns(all);
	size_t bucket;

	finish_counting(all);
	hashmap__for_each_entry(&all->by_type, entry, bucket) {
		struct evidence_population *row = entry->pvalue;

		err = err ?: evidence_copier__type(all->copier, &row->type);
		if (!err && row->type &&
		    !evidence__add(all->copier->evidence, EVIDENCE_POPULATIONS, row))
			err = -ENOMEM;
	}
	forget(all);
	return err;
}
