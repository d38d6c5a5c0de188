/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_ORDER_H
#define __PERF_DATA_PROFILE_ADVICE_ORDER_H

#include "shape.h"

enum order_gap {
	GAP_NONE,
	GAP_TO_LINE,	/* up to a whole number of lines from the struct's start */
	GAP_APART,	/* so wide that no line holds both sides, wherever the struct starts */
	NR_GAPS,
};

/**
 * struct order - the units of a shape in some order, and the layout that gives
 * @units: their indexes, first to last
 * @gaps: enum order_gap before each unit, by its index; and one more, for the struct's end
 * @aligns: GAP_TO_LINE is an alignment, of the unit or of the whole struct, and no padding
 * @align_to: that alignment
 * @pads: the bytes of padding for each of @gaps.  order__lay_out() sets this and the rest.
 * @offsets: by unit
 */
struct order {
	const struct shape	*shape;
	u16			*units;
	u8			*gaps;
	bool			aligns;
	u32			align_to;
	u32			*pads;
	u64			*offsets;
	u64			size;
	u32			alignment;
};

/* The declared order, with today's layout.  0 or -ENOMEM; either way, call order__exit(). */
int order__init(struct order *order, const struct shape *shape);
void order__exit(struct order *order);
/* All but its layout. */
void order__copy(struct order *to, const struct order *from);
/* That comes first which keeps the declared order for longer, and then has its gaps later. */
int order__compare(const struct order *a, const struct order *b);

static inline bool order__is_aligned(const struct order *order, u32 unit)
{
	return order->aligns && order->gaps[unit] == GAP_TO_LINE;
}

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
