// SPDX-License-Identifier: GPL-2.0
/* Work back from where a compiler put a member to the declaration that made it do so. */
#include <linux/kernel.h>
#include "slots.h"

static u64 bits_of(struct dtype *plain, const struct dtype_member *member)
{
	if (member->is_base)
		return 8 * dtype__member_size(plain, member);
	return member->bit_size ?: 8 * dtype__size(dtype__member_type(plain, member));
}

bool dtype_slot__init(struct dtype_slot *slot, struct dtype *plain, u32 index)
{
	const struct dtype_member *member;
	u64 end = 0, bit, gap;
	struct dtype *type;

	dtype__members(plain, &member);
	member += index;
	type = dtype__member_type(plain, member);
	bit = dtype_member__bit(member);
	if (index && plain->kind == DTYPE_STRUCT)
		end = dtype_member__bit(member - 1) + bits_of(plain, member - 1);

	*slot = (struct dtype_slot) {
		.bits		= bits_of(plain, member),
		.alignment	= dtype__member_alignment(plain, member),
		.is_bitfield	= member->bit_size,
	};
	/* GCC repeats on a member the alignment of its type. */
	if (member->alignment > (dtype__packing(plain) ?: dtype__alignment(type)))
		slot->stated_alignment = member->alignment;
	if (slot->is_bitfield && !dtype__packing(plain))
		slot->unit = 8 * dtype__alignment(type);

	if (!dtype__plain(type) || dtype__plain(type)->is_declaration)
		return false;

	if (slot->is_bitfield && bit > dtype_slot__place(slot, end)) {
		gap = bit - end;
		if (slot->unit && bit == ALIGN(end, (u64)slot->unit))
			slot->starts_unit = true;
		else if (gap < 8 * dtype__size(type) && (!slot->unit || gap <= bit % slot->unit))
			slot->padding = gap;
	}
	return bit == dtype_slot__place(slot, end);
}
