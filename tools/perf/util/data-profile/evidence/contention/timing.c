// SPDX-License-Identifier: GPL-2.0
/*
 * Tell threads that fight over a line from threads that hand it on, by one test.
 *
 * Two touches meet if they conflict and lie close in time.  Threads that fight pay no heed to
 * each other, so they meet as often as they would if each thread's times were shifted at
 * random, and in either order.  After a hand-off nobody comes for a while, or the same side
 * always comes second.
 *
 * A thousand objects may each get only a few samples, so the lines in which one part of one
 * type is written are tested together.
 */
#include <math.h>
#include <linux/log2.h>
#include <linux/zalloc.h>

#include "timing.h"

/* Timestamps are too coarse for less.  Each further window is twice as long. */
#define MIN_WINDOW_NS	2000
#define NR_WINDOWS	5
/* Where chance expects this many meetings, it gives none once in a thousand times. */
#define SURE_CHANCE	7

/* Of one history, this many writes give pairs enough, and more would be slow. */
#define MAX_WRITES	16

/* Whether the lower thread id came first or second, and the same for the lower instruction. */
#define NR_ORDERS	4

/**
 * struct line_pool - lines that are tested together
 * @first: the time of their first touch, and @last that of their last
 * @pairs: the touches that conflict, in histories that might lie anywhere between those times
 * @chance: by window, the meetings that shifted times would give the other histories
 * @met: by the shortest window that holds them, and by order
 * @closest: by order, the least time between two touches that conflict, plus 1
 * @switches: how often the next sample in a line is of the other side, which shifted times
 *	would make @chance_switches
 * @shares_bytes: in some line, one thread uses what another writes
 */
struct line_pool {
	u64	window_ns;
	u64	first, last;
	double	pairs;
	double	chance[NR_WINDOWS];
	double	met[NR_WINDOWS][NR_ORDERS];
	u64	closest[NR_ORDERS];
	double	switches, chance_switches;
	u64	nr_lines;
	bool	shares_bytes, is_filtered;
};

/* The timers of two CPUs keep their distance, so they meet only in a window of their interval. */
static u64 shortest_window(const struct evidence_sampler *sampler)
{
	u64 interval = 0;

	if (sampler->measures_time && !sampler->count.with_latency)
		interval = sampler->busy_ns / sampler->count.samples;
	return max_t(u64, MIN_WINDOW_NS, interval + interval / 4);
}

/* Lines with about as many touches, so that a hot one does not speak for those handed on. */
static long pool_key(const struct line_history *history)
{
	u64 type = 0, part = 0;

	/* The choice must not depend on who came first. */
	line_history__for_each(history, touch) {
		if (touch->use.ref.type)
			type = max(type, dtype__signature(touch->use.ref.type));
		if (touch->use.ref.type && touch->use.is_write)
			part = max(part, touch->use.site->access.offset / 64);
	}
	return evidence__mix(evidence__mix(type + part, history->at->event),
			     ilog2(history->end - history->at) / 3);
}

static void add_pair(struct line_pool *pool, const struct touch *a, const struct touch *b)
{
	u64 lag = b->time - a->time, ip_a = a->use.site->ip, ip_b = b->use.site->ip;
	int window = lag > pool->window_ns ? ilog2((lag - 1) / pool->window_ns) + 1 : 0;
	/* One instruction that meets itself counts half for each order. */
	int halves[] = { a->tid < b->tid, a->tid <= b->tid, 2 + (ip_a < ip_b), 2 + (ip_a <= ip_b) };

	for (size_t i = 0; i < ARRAY_SIZE(halves); i++) {
		u64 *closest = &pool->closest[halves[i]];

		*closest = min(*closest ?: lag + 1, lag + 1);
		if (window < NR_WINDOWS)
			pool->met[window][halves[i]] += 0.5;
	}
}

/* Two times that are drawn from a span T lie within w in one order with the chance w / T. */
static double by_chance(const struct line_pool *pool, int window, u64 first, u64 last)
{
	return fmin((pool->window_ns << window) / (last - first + 1.0), 0.5);
}

/* One side is a writer's, and all other threads are the other. */
static void add_switches(struct line_pool *pool, const struct line_history *history)
{
	const struct touch *writer = history->at;
	double nr[2] = {};

	while (!writer->use.is_write)
		writer++;
	line_history__for_each(history, touch) {
		bool side = touch__is_foreign(touch, writer), is_first = touch == history->at;

		nr[side] += is_first || !touch__is_one_sample(touch, touch - 1);
		pool->switches += !is_first && side != touch__is_foreign(touch - 1, writer);
	}
	pool->chance_switches += 2 * nr[0] * nr[1] / (nr[0] + nr[1]);
}

static void add_history(struct line_pool *pool, const struct line_history *history)
{
	u64 first = history->at->time, last = history->end[-1].time;
	u32 nr_writes = 0, step;
	double pairs = 0;

	line_history__for_each(history, touch)
		nr_writes += touch->use.is_write;
	step = DIV_ROUND_UP(nr_writes, MAX_WRITES);

	line_history__for_each(history, write) {
		if (!write->use.is_write || nr_writes-- % step)
			continue;

		line_history__for_each(history, other) {
			if (touch__is_foreign(write, other) &&
			    (!other->use.is_write || other > write)) {
				add_pair(pool, min(write, other), max(write, other));
				pairs++;
			}
		}
	}

	for (int i = 0; history->is_cut && i < NR_WINDOWS; i++)
		pool->chance[i] += pairs * by_chance(pool, i, first, last);
	pool->pairs += history->is_cut ? 0 : pairs;
	pool->first = min(pool->first ?: first, first);
	pool->last = max(pool->last, last);
	pool->shares_bytes |= !!history->shared;
	pool->nr_lines++;
	add_switches(pool, history);
}

/* Threads are never quite independent, so what is @seen may fall to a quarter of @chance. */
bool timing__is_too_rare(double seen, double chance)
{
	return chance >= SURE_CHANCE + 4 * seen;
}

static double least_of(const double *by_order)
{
	return fmin(fmin(by_order[0], by_order[1]), fmin(by_order[2], by_order[3]));
}

static bool is_contended(const struct line_pool *pool)
{
	/*
	 * If each thread has bytes of its own, nothing is handed on, and the line only has to
	 * keep coming back.  That takes longer if the threads sweep many.  A filter hides the
	 * accesses that follow a miss, which may be to the other thread's bytes.
	 */
	bool is_wasted = !pool->shares_bytes && !pool->is_filtered;
	double longest = pool->window_ns << (NR_WINDOWS - 1), met[NR_ORDERS] = {}, pause;

	for (int order = 0; order < NR_ORDERS; order++) {
		if (!pool->closest[order] ||
		    pool->closest[order] > longest * (is_wasted ? pool->nr_lines : 1))
			return false;
	}
	if (is_wasted)
		return !timing__is_too_rare(pool->switches, pool->chance_switches);

	for (int i = 0; i < NR_WINDOWS; i++) {
		double chance = pool->chance[i] +
				pool->pairs * by_chance(pool, i, pool->first, pool->last);

		for (int order = 0; order < NR_ORDERS; order++)
			met[order] += pool->met[i][order];
		if (timing__is_too_rare(least_of(met), chance))
			return false;
	}

	/* Shifted meetings would be spread over the window, and not leave its start empty. */
	pause = min(pool->closest[0], pool->closest[1]);
	return pause <= pool->window_ns ||
	       (met[0] + met[1]) * -log1p(-pause / (longest + 1)) < SURE_CHANCE;
}

int line_histories__judge_timing(struct line_history *histories, size_t nr)
{
	struct hashmap_entry *entry;
	struct line_pool *pool;
	struct hashmap pools;
	size_t bucket;
	int err = 0;

	hashmap__init_by_number(&pools);
	for (size_t i = 0; i < nr; i++) {
		long key = pool_key(&histories[i]);

		if (!hashmap__find(&pools, key, &pool)) {
			pool = zalloc(sizeof(*pool));
			if (!pool || hashmap__add(&pools, key, pool)) {
				free(pool);
				err = -ENOMEM;
				break;
			}
			pool->window_ns = shortest_window(histories[i].sampler);
			pool->is_filtered = evidence_sampler__is_filtered(histories[i].sampler);
		}
		add_history(pool, &histories[i]);
	}
	for (size_t i = 0; i < nr && !err; i++) {
		hashmap__find(&pools, pool_key(&histories[i]), &pool);
		histories[i].is_contended = is_contended(pool);
	}

	hashmap__for_each_entry(&pools, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&pools);
	return err;
}
