/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_TOUCH_H
#define __PERF_DATA_PROFILE_TOUCH_H

#include "../../input/objects.h"
#include "../../input/profile.h"
#include "../evidence.h"

/**
 * struct touch - an access to a line, while it waits to be judged
 * @use: with no space, it is a guess, and its address is its offset in its type
 * @line: tells its line from the others of its @space
 * @space: the id of the address space; 0 for a physical line, and for a guess
 * @event: the first of its sampler's
 * @cpu: its thread's id if the recording has no CPUs
 * @weight: the period of its sample
 * @cost: of the @nr_waits samples that it stands for, if it waited
 */
struct touch {
	struct data_use	use;
	u64		line;
	u64		time;
	u64		weight, cost;
	u32		space;
	u32		event;
	u32		cpu;
	s32		tid;
	u32		latency, nr_waits;
	u32		sequence;
};

/**
 * struct line_history - touches of one line that follow each other in time
 * @is_cut: the batch has more of that line
 * @shared: a bit for each 64th of the line that one thread writes and another uses
 */
struct line_history {
	struct touch		*at, *end;
	struct evidence_sampler	*sampler;
	u64			shared;
	bool			is_cut;
	bool			is_contended;
};

#define line_history__for_each(history, pos) \
	for (struct touch *pos = (history)->at; pos < (history)->end; pos++)

/* A thread that has moved does not fight itself.  Every CPU's idle task has the id 0. */
static inline bool touch__is_foreign(const struct touch *a, const struct touch *b)
{
	return a->cpu != b->cpu && (a->tid != b->tid || a->tid <= 0);
}

static inline bool touch__is_one_sample(const struct touch *a, const struct touch *b)
{
	return a->time == b->time && a->cpu == b->cpu;
}

#endif /* __PERF_DATA_PROFILE_TOUCH_H */
