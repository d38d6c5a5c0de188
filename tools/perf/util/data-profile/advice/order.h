/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_ORDER_H
#define __PERF_DATA_PROFILE_ADVICE_ORDER_H

#include "shape.h"

/**
 * struct order - the units of a shape in some order, and the layout that gives
 * @units: their indexes, first to last
 * @starts_line: by unit: it is given the alignment of a cache line
 * @is_aligned: so is the struct, whether or not a unit is
 * @offsets: by unit.  order__lay_out() sets this and the rest.
 */
struct order {
	const struct shape	*shape;
	u16			*units;
	bool			*starts_line;
	bool			is_aligned;
	u64			*offsets;
	u64			size;
	u32			alignment;
};

/* The present order, laid out. */
int order__init(struct order *order, const struct shape *shape);
void order__exit(struct order *order);
void order__copy(struct order *to, const struct order *from);

u32 order__position(const struct order *order, u32 unit);
void order__move(struct order *order, u32 from, u32 to);

/*
 * Place the members as a compiler would; if not NULL, @bits gets the first bit
 * of each.  False if the order breaks something that must stay.
 */
bool order__lay_out(struct order *order, u64 *bits);

/* The bytes between members; the padding at the end is not counted. */
u64 order__holes(const struct order *order, u32 *nr_holes);

/* The fewest units that have to be moved to get this order. */
u32 order__nr_moved(const struct order *order);
/*
 * Set which, by unit.  Where there is a choice, they are those that may move, have
 * few members, and are set in @moved already.  0 or -ENOMEM.
 */
int order__find_moved(const struct order *order, bool *moved);

#endif /* __PERF_DATA_PROFILE_ADVICE_ORDER_H */
