// SPDX-License-Identifier: GPL-2.0
/* An order of a struct's members, with gaps: its layout, and how far it is from today's. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "order.h"

int order__init(struct order *order, const struct shape *shape)
{
	*order = (struct order) {
		.shape		= shape,
		.units		= calloc(shape->nr_units, sizeof(*order->units)),
		.gaps		= calloc(shape->nr_units + 1, sizeof(*order->gaps)),
		.pads		= calloc(shape->nr_units + 1, sizeof(*order->pads)),
		.offsets	= calloc(shape->nr_units, sizeof(*order->offsets)),
		.size		= shape->type->size,
		.alignment	= shape->alignment,
		.align_to	= shape->line_size,
	};
	if (!order->units || !order->gaps || !order->pads || !order->offsets)
		return -ENOMEM;

	for (u32 i = 0; i < shape->nr_units; i++) {
		order->units[i] = i;
		order->offsets[i] = shape->units[i].offset;
	}
	return 0;
}

void order__exit(struct order *order)
{
	zfree(&order->units);
	zfree(&order->gaps);
	zfree(&order->pads);
	zfree(&order->offsets);
}

void order__copy(struct order *to, const struct order *from)
{
	memcpy(to->units, from->units, from->shape->nr_units * sizeof(*to->units));
	memcpy(to->gaps, from->gaps, (from->shape->nr_units + 1) * sizeof(*to->gaps));
	to->aligns = from->aligns;
}

int order__compare(const struct order *a, const struct order *b)
{
	for (u32 i = 0; i < a->shape->nr_units; i++) {
		if (a->units[i] != b->units[i])
			return a->units[i] - b->units[i];
	}
	return memcmp(a->gaps, b->gaps, a->shape->nr_units + 1);
}

u32 order__position(const struct order *order, u32 unit)
{
	u32 position = 0;

	while (order->units[position] != unit)
		position++;
	return position;
}

void order__move(struct order *order, u32 from, u32 to)
{
	u16 *units = order->units, unit = units[from];

	if (from < to)
		memmove(units + from, units + from + 1, (to - from) * sizeof(*units));
	else
		memmove(units + to + 1, units + to, (from - to) * sizeof(*units));
	units[to] = unit;
}

static u64 nr_lines(const struct shape *shape, u64 offset, u64 size)
{
	return DIV_ROUND_UP(offset % shape->line_size + size, shape->line_size);
}

/* The kernel asserts the size of a group, and the group is there to span few lines. */
static bool keeps_group(const struct shape *shape, const struct shape_unit *group, u64 offset,
			u64 size)
{
	return size <= group->size &&
	       nr_lines(shape, offset, size) <= nr_lines(shape, group->offset, group->size);
}

static bool can_be_aligned(const struct shape *shape, u32 index)
{
	const struct shape_unit *unit = &shape->units[index];
	const struct dtype_slot *slot = &shape->slots[unit->first];

	return !unit->is_placed && !unit->is_group && !(unit->is_header && index) &&
	       shape->members[unit->first].name && !slot->is_bitfield && !slot->is_overlaid;
}

static bool allows_gap(const struct order *order, u32 index)
{
	const struct shape *shape = order->shape;
	const struct shape_unit *unit = &shape->units[index];

	/* The struct itself is aligned only if its first member cannot be. */
	if (order__is_aligned(order, index))
		return index < shape->nr_units ? can_be_aligned(shape, index) :
						 !can_be_aligned(shape, order->units[0]);
	if (index == shape->nr_units)
		return !unit[-1].is_open;
	/* In a header, a gap would make the struct start differently. */
	return !unit->is_placed && !unit->is_header && !shape->slots[unit->first].is_overlaid;
}

/* Leave the gap before the unit at @index, or at the end.  *@end is in bits. */
static bool leave_gap(struct order *order, u32 index, u64 *end)
{
	u64 line = order->shape->line_size, step = min_t(u64, order->shape->alignment, line);
	u64 from = DIV_ROUND_UP(*end, 8), to = ALIGN(from, line);

	order->pads[index] = 0;
	if (order->gaps[index] == GAP_NONE)
		return true;

	/* The object may start at any step of a line, and so may the step that @from ends. */
	if (order->gaps[index] == GAP_APART)
		to = ALIGN(from, step) + line - step;
	if (order__is_aligned(order, index)) {
		to = ALIGN(from, (u64)order->align_to);
		order->alignment = max(order->alignment, order->align_to);
	} else {
		order->pads[index] = to - from;
	}
	*end = 8 * to;
	return allows_gap(order, index);
}

/**
 * struct precedence - the highest units so far that no lower one of some kinds may follow
 * @runs_code: when it is made or destroyed; such a unit keeps its place among all that own
 * @owns: memory, or runs code
 */
struct precedence {
	u32	section, runs_code, owns;
	bool	is_bitfield;
};

static bool may_follow(struct precedence *last, const struct shape *shape, u32 index)
{
	const struct shape_unit *unit = &shape->units[index];
	const struct dtype_member_origin *origin = &shape->origins[unit->first];
	bool is_bitfield = shape->slots[unit->first].is_bitfield;

	/* Runs of bitfields side by side are one memory location, so writers race. */
	if (unit->section < last->section || (is_bitfield && last->is_bitfield) ||
	    (origin->has_destructor && index < last->owns) ||
	    (origin->owns_memory && index < last->runs_code))
		return false;

	last->section = unit->section;
	last->is_bitfield = is_bitfield;
	if (origin->has_destructor)
		last->runs_code = index;
	if (origin->has_destructor || origin->owns_memory)
		last->owns = max(last->owns, index);
	return true;
}

bool order__lay_out(struct order *order, u64 *bits)
{
	const struct shape *shape = order->shape;
	struct precedence last = {};
	u64 end = 0;

	for (u32 i = 0; i < shape->nr_kept; i++) {
		if (order__position(order, shape->kept[i][0]) >
		    order__position(order, shape->kept[i][1]))
			return false;
	}

	order->alignment = shape->alignment;
	for (u32 i = 0; i < shape->nr_units; i++) {
		u32 index = order->units[i];
		const struct shape_unit *unit = &shape->units[index];
		u64 *offset = &order->offsets[index];

		if (!may_follow(&last, shape, index) || !leave_gap(order, index, &end))
			return false;

		for (u32 m = unit->first; m < unit->first + unit->nr_members; m++) {
			const struct dtype_slot *slot = &shape->slots[m];
			bool is_fixed = unit->is_placed || slot->is_overlaid;
			u64 bit = is_fixed ? dtype_member__bit(&shape->members[m]) :
					     dtype_slot__place(slot, end);

			if (m == unit->first)
				*offset = bit / 8;
			if (bits)
				bits[m] = bit;
			if (slot->bits || !is_fixed)
				end = bit + slot->bits;
		}
		if (unit->is_group && !keeps_group(shape, unit, *offset, end / 8 - *offset))
			return false;
	}
	if (!leave_gap(order, shape->nr_units, &end))
		return false;

	order->size = ALIGN(DIV_ROUND_UP(end, 8), (u64)order->alignment);
	return true;
}

u64 order__holes(const struct order *order, u32 *nr_holes)
{
	const struct shape *shape = order->shape;
	u64 bytes = 0;

	*nr_holes = 0;
	for (u32 i = 0; i < shape->nr_units; i++) {
		u64 end = 0;

		for (u32 j = 0; j < shape->nr_units; j++) {
			if (order->offsets[j] < order->offsets[i])
				end = max(end, order->offsets[j] + shape->units[j].size);
		}
		if (shape->units[i].size && order->offsets[i] > end) {
			bytes += order->offsets[i] - end;
			++*nr_holes;
		}
	}
	return bytes;
}

/* What need not move is a longest rising subsequence. */
u32 order__nr_moved(const struct order *order)
{
	u16 least_end[SHAPE_MAX_MEMBERS];
	u32 longest = 0;

	for (u32 i = 0; i < order->shape->nr_units; i++) {
		u32 length = longest;

		while (length && least_end[length - 1] > order->units[i])
			length--;
		least_end[length] = order->units[i];
		longest += length == longest;
	}
	return order->shape->nr_units - longest;
}

int order__find_moved(const struct order *order, bool *moved)
{
	const struct shape *shape = order->shape;
	struct { u32 weight; int before; } *kept = calloc(shape->nr_units, sizeof(*kept));
	int last = 0;

	if (!kept)
		return -ENOMEM;

	for (int i = 0; i < (int)shape->nr_units; i++) {
		const struct shape_unit *unit = &shape->units[order->units[i]];

		kept[i].before = -1;
		for (int j = 0; j < i; j++) {
			if (order->units[j] < order->units[i] && kept[j].weight > kept[i].weight) {
				kept[i].weight = kept[j].weight;
				kept[i].before = j;
			}
		}
		kept[i].weight += unit->stays ? 4 * SHAPE_MAX_MEMBERS :
				  4 * unit->nr_members - moved[order->units[i]];
		if (kept[i].weight > kept[last].weight)
			last = i;
	}

	memset(moved, true, shape->nr_units * sizeof(*moved));
	for (; last >= 0; last = kept[last].before)
		moved[order->units[last]] = false;
	free(kept);
	return 0;
}
