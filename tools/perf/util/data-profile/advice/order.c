// SPDX-License-Identifier: GPL-2.0
/* An order of a struct's members: its layout, and how far it is from the present one. */
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "order.h"

int order__init(struct order *order, const struct shape *shape)
{
	*order = (struct order) {
		.shape		= shape,
		.units		= calloc(shape->nr_units, sizeof(*order->units)),
		.starts_line	= calloc(shape->nr_units, sizeof(*order->starts_line)),
		.offsets	= calloc(shape->nr_units, sizeof(*order->offsets)),
	};
	if (!order->units || !order->starts_line || !order->offsets) {
		order__exit(order);
		return -ENOMEM;
	}

	for (u32 i = 0; i < shape->nr_units; i++)
		order->units[i] = i;
	order__lay_out(order, NULL);
	return 0;
}

void order__exit(struct order *order)
{
	zfree(&order->units);
	zfree(&order->starts_line);
	zfree(&order->offsets);
}

void order__copy(struct order *to, const struct order *from)
{
	u32 nr = from->shape->nr_units;

	memcpy(to->units, from->units, nr * sizeof(*to->units));
	memcpy(to->starts_line, from->starts_line, nr * sizeof(*to->starts_line));
	memcpy(to->offsets, from->offsets, nr * sizeof(*to->offsets));
	to->is_aligned = from->is_aligned;
	to->size = from->size;
	to->alignment = from->alignment;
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

bool order__lay_out(struct order *order, u64 *bits)
{
	const struct shape *shape = order->shape;
	bool after_bitfield = false;
	u32 section = 0;
	u64 end = 0;

	order->alignment = max(shape->alignment, order->is_aligned ? shape->line_size : 1);

	for (u32 i = 0; i < shape->nr_units; i++) {
		u32 index = order->units[i];
		const struct shape_unit *unit = &shape->units[index];
		u64 *offset = &order->offsets[index];

		/* Runs of bitfields side by side are one memory location, so writers race. */
		if (unit->section < section ||
		    (shape->slots[unit->first].is_bitfield && after_bitfield) ||
		    (order->starts_line[index] && !shape__can_align(shape, index)))
			return false;
		section = unit->section;
		after_bitfield = shape->slots[unit->first].is_bitfield;

		if (order->starts_line[index]) {
			order->alignment = max(order->alignment, shape->line_size);
			end = ALIGN(end, 8ULL * shape->line_size);
		}

		for (u32 m = unit->first; m < unit->first + unit->nr_members; m++) {
			u64 bit = unit->is_placed ? dtype_member__bit(&shape->members[m]) :
						    dtype_slot__place(&shape->slots[m], end);

			if (m == unit->first)
				*offset = bit / 8;
			if (bits)
				bits[m] = bit;
			if (shape->slots[m].bits || !unit->is_placed)
				end = bit + shape->slots[m].bits;
		}
		if (unit->is_group && !keeps_group(shape, unit, *offset, end / 8 - *offset))
			return false;
	}

	order->size = ALIGN(DIV_ROUND_UP(end, 8), (u64)order->alignment);
	return true;
}

u64 order__holes(const struct order *order, u32 *nr_holes)
{
	u64 bytes = 0, end = 0;

	*nr_holes = 0;
	for (u32 i = 0; i < order->shape->nr_units; i++) {
		u32 unit = order->units[i];

		if (order->offsets[unit] > end) {
			bytes += order->offsets[unit] - end;
			++*nr_holes;
		}
		end = max(end, order->offsets[unit] + order->shape->units[unit].size);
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
