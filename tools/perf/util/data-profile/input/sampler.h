/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SAMPLER_H
#define __PERF_DATA_PROFILE_SAMPLER_H

#include "count.h"

struct evsel;
struct perf_sample;

/* In cycles: a miss that has no latency, and a line that nobody has seen to change hands. */
#define DATA_ASSUMED_MISS	100

/**
 * struct data_sampler - what made the samples of an event
 * @name: "Arm SPE", "PEBS", "IBS", "cpu-clock", "cycles", "loads and stores", or else that of
 *	the event.  The costs of two events add up only if this is the same.
 * @interval: of a trace, the operations between two records, which periods leave out; else 1
 * @min_latency: it was told to drop faster accesses
 * @measures_time: its period is nanoseconds or cycles, and so a cost by itself
 * @sees_shared_memory: it has physical addresses, or the mappings of data
 * @hides_store_misses: a store that misses has no level at all
 */
struct data_sampler {
	const char	*name;
	u64		interval;
	u32		min_latency;
	bool		measures_time;
	bool		sees_shared_memory;
	bool		hides_store_misses;
};

/* Whether an access waited for its line, as far as its own sample can tell. */
enum data_wait {
	DATA_WAIT_NONE,
	DATA_WAIT_SURE,
	/* A slow first level hit: it may have waited for the refill of an earlier miss. */
	DATA_WAIT_SLOW_HIT,
	/* Time was spent on it, which may be no more than a hit takes. */
	DATA_WAIT_TIME,
};

void data_sampler__init(struct data_sampler *sampler, struct evsel *evsel);
/* As far as the @name of an event and the @command that recorded it can tell. */
void data_sampler__of_name(struct data_sampler *sampler, const char *name, const char *command);

/* Set @count to that of @sample alone. */
enum data_wait data_sampler__measure(const struct data_sampler *sampler,
				     const struct perf_sample *sample, bool is_write,
				     struct data_count *count);

#endif /* __PERF_DATA_PROFILE_SAMPLER_H */
