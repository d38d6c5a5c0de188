/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_MODEL_H
#define __PERF_DATA_PROFILE_ADVICE_MODEL_H

#include "order.h"

/* The hottest that are modelled.  The cost of the rest is taken as fixed. */
#define MODEL_MAX_USES		96
#define MODEL_MAX_VISITS	48

/* Where in a line an object starts is kept in this many steps. */
#define MODEL_STARTS		16

/* In cycles.  Only their ratios matter, and only where the recording has no latency. */
#define MODEL_HIT		4
#define MODEL_PEER		100
#define MODEL_MEMORY		200

/**
 * struct model_use - some bytes of a unit, as read or as written
 * @offset: in the unit
 * @rate: its samples
 */
struct model_use {
	u32	unit;
	u32	offset, width;
	bool	is_write;
	double	rate;
};

/**
 * struct model_visit - what one function touches of one object
 * @name: of the function
 * @rate: how often, in samples of an access that is made once each time
 * @cost: of its misses
 * @misses: in one visit; negative if not known
 * @other_lines: those in large arrays, which no order changes
 * @touches: by falling @chance, that of being made in a visit; @rate is in samples
 * @scattered: model__calibrate() sets this, 0 to 1, and the rest
 */
struct model_visit {
	const char	*name;
	double		rate;
	double		cost;
	double		misses;
	double		other_lines;
	struct model_touch {
		u32	use;
		float	chance, rate;
	}		touches[MODEL_MAX_USES];
	u32		nr_touches;

	double		scattered;
	double		lines, footprint;
};

#define model_visit__for_each_touch(visit, pos)			\
	for (const struct model_touch *pos = (visit)->touches;	\
	     pos < (visit)->touches + (visit)->nr_touches; pos++)

/**
 * struct model - the traffic of one struct, from which any order's cost follows
 * @whole: all of @uses as one visit.  Functions that run one after the other
 *	share the lines that the first one fetched.  Its cost is that of the visits
 *	that are left out.
 * @apart: the chance that two uses of one object are by different threads
 * @starts: the share of objects at each step of a line; all 0 if not known
 * @starts_by_luck: another run or build may well put them elsewhere
 * @is_few: so few objects that their size does not matter
 * @from_malloc: many objects that seem to come from an allocator that ignores their alignment
 * @room: how many times their present footprint the caches would hold
 * @from_memory: the share of the lines that are touched which no cache held
 * @held: the share of them that a cache is known to have held from an earlier visit
 * @fixed: the cost that no order changes
 * @contention: that of lines that bounce because of one object
 * @neighbours: that of lines that bounce between an object and what lies beside it
 * @bounces: of the present order; model__calibrate() sets this and the rest
 * @pressure: the lines of a cache that each object takes from others
 * @total: its cost
 */
struct model {
	const struct shape	*shape;
	struct model_use	uses[MODEL_MAX_USES];
	struct model_visit	visits[MODEL_MAX_VISITS], whole;
	u32			nr_uses, nr_visits;
	float			apart[MODEL_MAX_USES][MODEL_MAX_USES];
	double			starts[MODEL_STARTS];
	bool			starts_by_luck, is_few, from_malloc;
	double			room, from_memory, held;
	double			fixed, contention, neighbours;

	double			bounces, pressure, total;
	bool			can_bounce;
};

/**
 * struct model_cost - what an order is expected to cost
 * @lines: touched in a visit, by its index
 * @nr_contended: lines of an object that take a real part of the present bounces
 */
struct model_cost {
	double	total;
	double	misses, contention, growth;
	double	lines[MODEL_MAX_VISITS];
	double	nr_contended;
};

/* Measure the @present order, so that its cost comes out as what was seen. */
void model__calibrate(struct model *model, const struct order *present);
void model__cost(const struct model *model, const struct order *order, struct model_cost *cost);

/* A function that visits several objects is shown by its costliest visit. */
static inline bool model__is_first_of_function(const struct model *model, u32 visit)
{
	for (u32 i = 0; i < visit; i++) {
		if (model->visits[i].name == model->visits[visit].name)
			return false;
	}
	return true;
}

/* A measure of the work of model__cost(). */
u32 model__effort(const struct model *model);

#endif /* __PERF_DATA_PROFILE_ADVICE_MODEL_H */
