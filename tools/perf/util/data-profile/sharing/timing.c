// SPDX-License-Identifier: GPL-2.0
/*
 * Tell CPUs that fight over a line from CPUs that take turns with it.
 *
 * A busy line shows the fight by itself.  But a thousand objects may each get
 * only a few samples, far apart, whether threads pick them at random or hand
 * them down a queue.  So the lines of one type are judged together.  CPUs that
 * do not wait for each other meet on a line within a short time as often as
 * chance has it, and in either order.  After a hand-off nobody comes for a
 * while, or the same side always comes second.
 */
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
/* Lines must come back to a CPU this often, and once for this many lines. */
#define MIN_RETURNS		4
#define LINES_PER_RETURN	16
/* A sweep has this many lines, a wait in this many touches, and at most this between changes. */
#define SWEEP_LINES		16
#define SWEEP_TOUCHES_PER_WAIT	8
#define SWEEP_GAP_NS		20000000

/* A test looks at the time in which chance gives @expected meetings, and wants @least of them. */
static const struct test {
	double	expected;
	double	least;
	double	max_ns;
} near_test = { 8, 2, 20000 }, order_test = { 24, 4, 200000 };

/**
 * struct timing_pool - episodes of one type with about as many touches
 * @pairs: of touches that conflict, in episodes that might lie anywhere from @first to @last
 * @pairs_per_ns: the same for the others, each over its own length
 * @length: the sum of theirs
 * @returns: changes of hands after an episode's first
 * @near: meetings in the window of near_test
 * @by_thread: those in that of order_test, by whether the lower thread id came first
 * @by_code: the same for the lower instruction
 */
struct timing_pool {
	u64	first, last;
	u64	pairs;
	double	pairs_per_ns;
	u64	nr_episodes;
	u64	nr_touches, nr_paid;
	u64	length;
	u64	returns;
	bool	shares_bytes;
	u64	near;
	double	by_thread[2];
	double	by_code[2];
};

static bool conflicts(const struct touch *a, const struct touch *b)
{
	return (a->is_write || b->is_write) && touch__is_foreign(a, b);
}

static u64 length(const struct episode *episode)
{
	return episode->at[episode->nr - 1].time - episode->at[0].time;
}

static u32 count_changes(const struct episode *episode)
{
	u32 changes = 0;

	for (u32 i = 1; i < episode->nr; i++)
		changes += touch__is_foreign(&episode->at[i - 1], &episode->at[i]);
	return changes;
}

static struct timing_pool *findnew_pool(struct hashmap *pools, const struct episode *episode)
{
	struct timing_pool *pool;
	u64 key = 0;

	/* The choice must not depend on who came first. */
	for (u32 i = 0; i < episode->nr; i++) {
		if (episode->at[i].ref.type)
			key = max(key, dtype__signature(episode->at[i].ref.type));
	}
	key += ilog2(episode->nr) / 3;
	if (hashmap__find(pools, key, &pool))
		return pool;

	pool = zalloc(sizeof(*pool));
	if (!pool || hashmap__add(pools, key, pool)) {
		free(pool);
		return NULL;
	}
	pool->first = UINT64_MAX;
	return pool;
}

static void count_pairs(struct timing_pool *pool, const struct episode *episode)
{
	const struct touch *end = episode->at + episode->nr;
	u64 pairs = 0;

	for (const struct touch *a = episode->at; a < end; a++) {
		pool->nr_paid += a->is_paid;
		for (const struct touch *b = a + 1; b < end; b++) {
			if (conflicts(a, b)) {
				pairs++;
				pool->shares_bytes |= a->address == b->address;
			}
		}
	}

	if (episode->is_cut)
		pool->pairs_per_ns += (double)pairs / (length(episode) ?: 1);
	else
		pool->pairs += pairs;
	pool->first = min(pool->first, episode->at[0].time);
	pool->last = max(pool->last, end[-1].time);
	pool->length += length(episode);
	pool->nr_touches += episode->nr;
	pool->nr_episodes++;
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

static void count_meetings(struct timing_pool *pool, const struct episode *episode)
{
	const struct touch *end = episode->at + episode->nr;
	u64 near = window(pool, &near_test), within = window(pool, &order_test);

	for (const struct touch *a = episode->at; a < end; a++) {
		for (const struct touch *b = a + 1; b < end && b->time - a->time <= within; b++) {
			if (!conflicts(a, b))
				continue;
			pool->near += b->time - a->time <= near;
			count_order(pool->by_thread, a->tid, b->tid);
			count_order(pool->by_code, a->site->ip, b->site->ip);
		}
	}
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

static bool is_contended(const struct timing_pool *pool)
{
	double seen = pool->by_thread[0] + pool->by_thread[1];
	double each = max(seen, by_chance(pool, &order_test)) / 2;

	if (is_wasteful_sweep(pool))
		return true;

	for (int i = 0; i < 2; i++) {
		if (!is_enough(pool->by_thread[i], each, &order_test) ||
		    !is_enough(pool->by_code[i], each, &order_test))
			return false;
	}
	return is_enough(pool->near, by_chance(pool, &near_test), &near_test) &&
	       pool->returns >= MIN_RETURNS &&
	       pool->returns >= pool->nr_episodes / LINES_PER_RETURN;
}

int episodes__judge_timing(struct episode *episodes, size_t nr)
{
	struct hashmap_entry *entry;
	struct hashmap pools;
	size_t bucket;
	int err = 0;

	hashmap__init_by_number(&pools);
	for (struct episode *episode = episodes; episode != episodes + nr; episode++) {
		u32 changes = count_changes(episode);

		episode->is_contended = changes >= BUSY_CHANGES &&
					length(episode) / changes <= BUSY_GAP_NS;
		if (episode->is_contended || !changes)
			continue;

		episode->pool = findnew_pool(&pools, episode);
		if (!episode->pool) {
			err = -ENOMEM;
			break;
		}
		episode->pool->returns += changes - 1;
		count_pairs(episode->pool, episode);
	}

	for (size_t i = 0; i < nr; i++) {
		if (episodes[i].pool)
			count_meetings(episodes[i].pool, &episodes[i]);
	}
	for (size_t i = 0; i < nr; i++) {
		if (episodes[i].pool)
			episodes[i].is_contended = is_contended(episodes[i].pool);
		episodes[i].pool = NULL;
	}

	hashmap__for_each_entry(&pools, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&pools);
	return err;
}
