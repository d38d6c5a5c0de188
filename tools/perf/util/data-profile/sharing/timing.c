// SPDX-License-Identifier: GPL-2.0
/*
 * Tell CPUs that fight over a line from CPUs that take turns with it.
 *
 * A thousand objects may each get only a few samples, far apart, whether
 * threads pick them at random or hand them down a queue.  So the lines of one
 * type are judged together.  CPUs that do not wait for each other meet on a
 * line within a short time as often as chance has it, and in either order.
 * After a hand-off nobody comes for a while, or the same side always comes
 * second.  A line that is seen to change hands often needs no such proof, but
 * is cleared if each change follows a pause.
 */
#include <math.h>
#include <linux/log2.h>
#include <linux/zalloc.h>

#include "../profile.h"
#include "touch.h"

/* A line is busy if it is seen to change hands this often, at this mean distance. */
#define BUSY_CHANGES		16
#define BUSY_GAP_NS		100000
/* Timestamps are too coarse for less. */
#define MIN_WINDOW_NS		2000
/* A count of meetings must reach this fraction of what it would be by chance. */
#define CHANCE_FRACTION		4
/* Meetings follow a pause if chance would so keep away from it less often than this. */
#define PAUSE_BY_CHANCE		0.01
/* Lines must come back to a CPU this often, and once for this many lines. */
#define MIN_RETURNS		4
#define LINES_PER_RETURN	16
/* Or two instructions must swap their order as often, and once in this many meetings. */
#define MEETINGS_PER_SWAP	8
/* A sweep has this many lines, a wait in this many touches, and at most this between changes. */
#define SWEEP_LINES		16
#define SWEEP_TOUCHES_PER_WAIT	8
#define SWEEP_GAP_NS		20000000
/* Writes to parts of a type that lie this far apart are judged apart. */
#define PART_SIZE		64
/* Episodes of under 8 touches, under 64, and more. */
#define NR_DENSITIES		3

/* A test looks at the time in which chance gives @expected meetings, and wants @least of them. */
static const struct test {
	double	expected;
	double	least;
	double	max_ns;
} near_test = { 8, 1, 20000 }, order_test = { 24, 4, 200000 };

/**
 * struct timing_pool - episodes of one family with about as many touches
 * @pairs: of touches that conflict, in episodes that might lie anywhere from @first to @last
 * @pairs_per_ns: the same for the others, each over its own length
 * @length: the sum of theirs
 * @returns: changes of hands after an episode's first
 * @swaps: close meetings of two instructions that have also met the other way round
 * @near: meetings in the window of near_test
 * @near_by_code: the same, by whether the lower instruction came first
 * @busy_chance: of busy lines, the close changes of hands by chance; @near has those seen
 * @by_thread: meetings in the window of order_test, by whether the lower thread id came first
 * @by_code: the same for the lower instruction
 */
struct timing_pool {
	struct timing_family *family;
	bool	is_busy;
	u64	first, last;
	u64	pairs;
	double	pairs_per_ns;
	u64	nr_episodes;
	u64	nr_touches, nr_paid;
	u64	length;
	u64	returns;
	bool	shares_bytes;
	u64	swaps;
	u64	near;
	double	near_by_code[2];
	double	busy_chance;
	double	by_thread[2];
	double	by_code[2];
};

/**
 * struct timing_family - the episodes in which one part of one type is written
 * @pools: by density, and then the same for busy lines
 * @closest: the least time between two touches that conflict, on lines that are not busy
 */
struct timing_family {
	struct timing_pool	pools[2 * NR_DENSITIES];
	u64			closest;
};

static bool conflicts(const struct touch *a, const struct touch *b)
{
	return (a->is_write || b->is_write) && touch__is_foreign(a, b);
}

static bool overlaps(const struct touch *a, const struct touch *b)
{
	return a->address < b->address + (b->site->access.width ?: 1) &&
	       b->address < a->address + (a->site->access.width ?: 1);
}

static u64 length(const struct episode *episode)
{
	return episode->at[episode->nr - 1].time - episode->at[0].time;
}

/* Of hands, between two touches that are at most @ns apart. */
static u32 count_changes(const struct episode *episode, u64 ns)
{
	u32 changes = 0;

	for (const struct touch *a = episode->at; a + 1 < episode->at + episode->nr; a++)
		changes += touch__is_foreign(a, a + 1) && a[1].time - a->time <= ns;
	return changes;
}

static struct timing_pool *findnew_pool(struct hashmap *families, const struct episode *episode,
					bool is_busy)
{
	struct timing_family *family;
	u64 type = 0, part = 0;

	/* The choice must not depend on who came first. */
	for (const struct touch *touch = episode->at; touch < episode->at + episode->nr; touch++) {
		if (touch->ref.type)
			type = max(type, dtype__signature(touch->ref.type));
		if (touch->ref.type && touch->is_write)
			part = max(part, touch->site->access.offset / PART_SIZE);
	}

	if (!hashmap__find(families, type + part, &family)) {
		family = zalloc(sizeof(*family));
		if (!family || hashmap__add(families, type + part, family)) {
			free(family);
			return NULL;
		}
		family->closest = UINT64_MAX;
		for (size_t i = 0; i < ARRAY_SIZE(family->pools); i++) {
			family->pools[i].family = family;
			family->pools[i].is_busy = i >= NR_DENSITIES;
			family->pools[i].first = UINT64_MAX;
		}
	}
	return &family->pools[is_busy * NR_DENSITIES + ilog2(episode->nr) / 3];
}

/* At a mean distance g, two touches in a row lie within w with a chance of over w / (w + g). */
static void count_busy(struct timing_pool *pool, const struct episode *episode, u32 changes)
{
	double gap = 1.0 * length(episode) / episode->nr;

	for (const struct touch *a = episode->at; a + 1 < episode->at + episode->nr; a++)
		pool->shares_bytes |= conflicts(a, a + 1) && overlaps(a, a + 1);
	pool->near += count_changes(episode, MIN_WINDOW_NS);
	pool->busy_chance += changes * MIN_WINDOW_NS / (MIN_WINDOW_NS + gap);
}

static void count_pairs(struct timing_pool *pool, const struct episode *episode)
{
	const struct touch *end = episode->at + episode->nr;
	u64 pairs = 0;

	for (const struct touch *a = episode->at; a < end; a++) {
		for (const struct touch *b = a + 1; b < end; b++) {
			if (conflicts(a, b)) {
				pairs++;
				pool->shares_bytes |= overlaps(a, b);
			}
		}
	}

	if (episode->is_cut)
		pool->pairs_per_ns += (double)pairs / (length(episode) ?: 1);
	else
		pool->pairs += pairs;
	pool->first = min(pool->first, episode->at[0].time);
	pool->last = max(pool->last, end[-1].time);
}

/* Two times drawn from a span T lie within a short w of each other with the chance 2w/T. */
static double meetings_per_ns(const struct timing_pool *pool)
{
	return 2 * (pool->pairs_per_ns + (double)pool->pairs / (pool->last - pool->first ?: 1));
}

static u64 window(const struct timing_pool *pool, const struct test *test)
{
	double ns = test->expected / meetings_per_ns(pool);

	ns = min(ns, test->max_ns);
	return max_t(double, ns, MIN_WINDOW_NS);
}

/* How many meetings in the window of @test there would be by chance. */
static double by_chance(const struct timing_pool *pool, const struct test *test)
{
	return meetings_per_ns(pool) * min(window(pool, test), (pool->last - pool->first) / 2);
}

static void count_order(double by_order[2], u64 first, u64 second)
{
	by_order[first < second] += 0.5;
	by_order[first <= second] += 0.5;
}

/* @leads has, for each two instructions, how much more often the lower one came first. */
static int count_swap(struct timing_pool *pool, struct hashmap *leads, u64 first, u64 second)
{
	long key = ((uintptr_t)pool + min(first, second)) * 0x9e3779b97f4a7c15ULL +
		   max(first, second);
	long lead = 0, step = compare_numbers(second, first);

	hashmap__find(leads, key, &lead);
	pool->swaps += lead * step < 0;
	return hashmap__set(leads, key, lead + step, NULL, NULL);
}

static int count_meetings(struct timing_pool *pool, struct hashmap *leads,
			  const struct episode *episode)
{
	const struct touch *end = episode->at + episode->nr;
	u64 near = window(pool, &near_test), within = window(pool, &order_test);

	for (const struct touch *a = episode->at; a < end; a++) {
		for (const struct touch *b = a + 1; b < end && b->time - a->time <= within; b++) {
			if (!conflicts(a, b))
				continue;
			pool->family->closest = min(pool->family->closest, b->time - a->time);
			if (b->time - a->time <= near) {
				pool->near++;
				count_order(pool->near_by_code, a->site->ip, b->site->ip);
			}
			count_order(pool->by_thread, a->tid, b->tid);
			count_order(pool->by_code, a->site->ip, b->site->ip);
			if (b->time - a->time <= MIN_WINDOW_NS &&
			    count_swap(pool, leads, a->site->ip, b->site->ip))
				return -ENOMEM;
		}
	}
	return 0;
}

static double meetings(const struct timing_pool *pool)
{
	return pool->by_thread[0] + pool->by_thread[1];
}

static bool is_enough(double seen, double expected, const struct test *test)
{
	return seen >= test->least && CHANCE_FRACTION * seen >= expected;
}

/*
 * Threads that sweep one array may keep their distance, and never meet.  But if each
 * has bytes of its own, nothing is handed over, and every change of hands is wasted.
 */
static bool is_wasteful_sweep(const struct timing_pool *pool)
{
	return !pool->shares_bytes && pool->nr_episodes >= SWEEP_LINES &&
	       2 * pool->returns >= pool->nr_episodes &&
	       SWEEP_TOUCHES_PER_WAIT * pool->nr_paid >= pool->nr_touches &&
	       pool->length / (pool->returns + pool->nr_episodes) <= SWEEP_GAP_NS;
}

/* By chance, meetings are spread evenly over their window.  Hand-offs leave its start empty. */
static bool follows_pause(const struct timing_family *family)
{
	double near = 1, far = 1, pause = family->closest;

	for (const struct timing_pool *pool = family->pools; pool < family->pools + NR_DENSITIES;
	     pool++) {
		if (!meetings(pool))
			continue;
		near *= pow(1 - pause / window(pool, &near_test), pool->near);
		far *= pow(1 - pause / window(pool, &order_test), meetings(pool));
	}
	return pause > MIN_WINDOW_NS && min(near, far) < PAUSE_BY_CHANCE;
}

/* Whether there were chances enough to meet for too few meetings, or one order, to tell. */
static bool is_cleared(const struct timing_pool *pool)
{
	double chance = pool->busy_chance;

	if (pool->pairs || pool->pairs_per_ns) {
		if (pool->near >= near_test.expected &&
		    (!pool->near_by_code[0] || !pool->near_by_code[1]))
			return true;
		chance = by_chance(pool, &near_test);
	}
	return chance + 0.5 >= near_test.expected && CHANCE_FRACTION * pool->near < chance;
}

/* With few samples the window is wide, and takes in hand-offs that a sharper test saw through. */
static bool is_overruled(const struct timing_pool *pool)
{
	for (size_t i = 0; i < ARRAY_SIZE(pool->family->pools); i++) {
		const struct timing_pool *other = &pool->family->pools[i];

		if (is_cleared(other) &&
		    (other->is_busy || window(other, &near_test) < window(pool, &near_test)))
			return true;
	}
	return false;
}

/* A line that is handed on does not come back.  One that is fought over briefly is not seen to. */
static bool goes_both_ways(const struct timing_pool *pool)
{
	return (pool->returns >= MIN_RETURNS &&
		pool->returns >= pool->nr_episodes / LINES_PER_RETURN) ||
	       (pool->swaps >= MIN_RETURNS && pool->swaps >= pool->near / MEETINGS_PER_SWAP);
}

static bool is_contended(const struct timing_pool *pool)
{
	double each;

	if (is_wasteful_sweep(pool))
		return true;
	if (is_cleared(pool))
		return false;
	if (pool->is_busy)
		return true;

	each = max(meetings(pool), by_chance(pool, &order_test)) / 2;
	for (int i = 0; i < 2; i++) {
		if (!is_enough(pool->by_thread[i], each, &order_test) ||
		    !is_enough(pool->by_code[i], each, &order_test))
			return false;
	}
	return is_enough(pool->near, by_chance(pool, &near_test), &near_test) &&
	       goes_both_ways(pool) && !follows_pause(pool->family) && !is_overruled(pool);
}

static int add_episode(struct hashmap *families, struct episode *episode)
{
	u32 changes = count_changes(episode, UINT64_MAX);
	bool is_busy = changes >= BUSY_CHANGES && length(episode) / changes <= BUSY_GAP_NS;
	struct timing_pool *pool;

	if (!changes)
		return 0;

	pool = findnew_pool(families, episode, is_busy);
	if (!pool)
		return -ENOMEM;

	episode->pool = pool;
	pool->returns += changes - 1;
	pool->length += length(episode);
	pool->nr_touches += episode->nr;
	pool->nr_episodes++;
	for (const struct touch *touch = episode->at; touch < episode->at + episode->nr; touch++)
		pool->nr_paid += touch->is_paid;

	if (is_busy)
		count_busy(pool, episode, changes);
	else
		count_pairs(pool, episode);
	return 0;
}

int episodes__judge_timing(struct episode *episodes, size_t nr)
{
	struct hashmap families, leads;
	struct hashmap_entry *entry;
	size_t bucket;
	int err = 0;

	hashmap__init_by_number(&families);
	hashmap__init_by_number(&leads);
	for (size_t i = 0; i < nr && !err; i++)
		err = add_episode(&families, &episodes[i]);
	for (size_t i = 0; i < nr && !err; i++) {
		if (episodes[i].pool && !episodes[i].pool->is_busy)
			err = count_meetings(episodes[i].pool, &leads, &episodes[i]);
	}
	for (size_t i = 0; i < nr; i++) {
		episodes[i].is_contended = episodes[i].pool && is_contended(episodes[i].pool);
		episodes[i].pool = NULL;
	}

	hashmap__for_each_entry(&families, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&families);
	hashmap__clear(&leads);
	return err;
}
