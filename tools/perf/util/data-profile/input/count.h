/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_COUNT_H
#define __PERF_DATA_PROFILE_COUNT_H

#include <stdbool.h>
#include <linux/types.h>

/**
 * struct data_count - a sum of samples
 * @samples: how many, which says only how sure the other figures are
 * @period: the events that they stand for
 * @cost: the time that they stand for, or else the cycles of all the accesses that they do
 * @with_level: samples that say where the data came from
 * @misses: those of them that the first level cache did not serve
 * @from_peers: those of them that another CPU's cache did
 * @with_latency: samples that have a weight
 * @latency: the sum of their weights
 * @latency_squares: and of the weights' squares
 * @guessed: samples whose answer rests on a heuristic
 * @inferred: imprecise samples, which were charged to the access before them
 * @after_store: those of them that may have waited for an earlier store instead
 *
 * All are integers, so that a sum is the same in any order.
 */
struct data_count {
	u64	samples;
	u64	period;
	u64	cost;
	u64	with_level;
	u64	misses;
	u64	from_peers;
	u64	with_latency;
	u64	latency;
	u64	latency_squares;
	u64	guessed;
	u64	inferred;
	u64	after_store;
};

/* A damaged period or weight must not wrap a sum around. */
static inline u64 add_saturated(u64 a, u64 b)
{
	return __builtin_add_overflow(a, b, &a) ? ~0ULL : a;
}

static inline u64 multiply_saturated(u64 a, u64 b)
{
	return __builtin_mul_overflow(a, b, &a) ? ~0ULL : a;
}

/* @count may be NULL. */
void data_count__add(struct data_count *sum, const struct data_count *count);

/* In percent, by period; by samples if the recording has no periods. */
double data_count__share(const struct data_count *part, const struct data_count *whole);
/* In percent of the cost, if @whole has latencies; else data_count__share(). */
double data_count__heat(const struct data_count *part, const struct data_count *whole);

static inline bool data_count__has_latency(const struct data_count *count)
{
	return 2 * count->with_latency > count->samples;
}

static inline bool data_count__is_mostly_guessed(const struct data_count *count)
{
	return 2 * count->guessed > count->samples;
}

#endif /* __PERF_DATA_PROFILE_COUNT_H */
