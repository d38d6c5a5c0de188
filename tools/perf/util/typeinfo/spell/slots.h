/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_SLOTS_H
#define __PERF_TYPEINFO_SLOTS_H

#include <linux/align.h>
#include "../dtype.h"

/**
 * struct dtype_slot - what the ABI needs to know to place a member anywhere
 * @bits: its size
 * @padding: the width of an unnamed bitfield before it, which debug info leaves out
 * @unit: of a bitfield, the size in bits of the storage unit that it may not straddle
 * @alignment: in bytes
 * @stated_alignment: the same, if an attribute of the member itself asks for it; else 0
 * @starts_unit: an unnamed bitfield of no width comes before it
 * @is_overlaid: it is empty, and lies in another member
 */
struct dtype_slot {
	u64	bits;
	u32	padding;
	u32	unit;
	u32	alignment;
	u32	stated_alignment;
	bool	is_bitfield;
	bool	starts_unit;
	bool	is_overlaid;
};

/* The bit at which it starts, if the members before it end at @bit. */
static inline u64 dtype_slot__place(const struct dtype_slot *slot, u64 bit)
{
	if (!slot->is_bitfield)
		return ALIGN(bit, 8ULL * slot->alignment);

	if (slot->unit && bit % slot->unit + slot->padding > slot->unit)
		bit = ALIGN(bit, (u64)slot->unit);
	bit += slot->padding;
	if (slot->starts_unit || (slot->unit && bit % slot->unit + slot->bits > slot->unit))
		return ALIGN(bit, (u64)slot->unit);
	return bit;
}

static inline u64 dtype_member__bit(const struct dtype_member *member)
{
	return member->offset * 8 + member->first_bit;
}

/* Of the member at @index.  False if that does not explain where the compiler put it. */
bool dtype_slot__init(struct dtype_slot *slot, struct dtype *plain, u32 index);

#endif /* __PERF_TYPEINFO_SLOTS_H */
