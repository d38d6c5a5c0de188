// SPDX-License-Identifier: GPL-2.0
/*
 * The alignment of a type.  DWARF states it only where the source did, and BTF
 * never.  Neither marks a packed struct.  The rest follows from the members and
 * from where the compiler put them.
 */
#include <linux/align.h>
#include <linux/kernel.h>
#include "dtype.h"

/* No ABI aligns a scalar further, unless it is asked to. */
#define MAX_NATURAL	16
#define MAX_INFERRED	(64U << 10)

static u32 alignment_of(struct dtype *type, int depth);

static u32 member_alignment(struct dtype *plain, const struct dtype_member *member, u32 packing,
			    int depth)
{
	u32 natural = alignment_of(dtype__member_type(plain, member), depth + 1);

	/* An attribute can lower a member's alignment only if the member is packed too. */
	if (member->alignment && (packing || member->offset % natural))
		return member->alignment;
	return max(member->alignment, packing ? min(natural, packing) : natural);
}

enum fit { FIT_NONE, FIT_WITH_GAPS, FIT_EXACT };

/* How well "#pragma pack(@packing)" explains the layout, and the alignment that it gives. */
static enum fit try_packing(struct dtype *plain, u32 packing, int depth, u32 *alignment)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(plain, &members);
	enum fit fit = FIT_EXACT;
	u64 end = 0;

	*alignment = 1;
	for (const struct dtype_member *member = members; nr--; member++) {
		u32 own = member_alignment(plain, member, packing, depth);

		*alignment = max(*alignment, own);
		if (!member->bit_size && member->offset % own)
			return FIT_NONE;
		if (member->offset > ALIGN(end, own))
			fit = FIT_WITH_GAPS;
		end = max(end, member->offset + dtype__member_size(plain, member));
	}
	if (plain->size % *alignment)
		return FIT_NONE;
	return plain->size > ALIGN(end, *alignment) && !plain->stated_alignment ? FIT_WITH_GAPS :
										  fit;
}

/* The least alignment that moves @end up to @offset in a type of @size; 0 if none does. */
static u32 alignment_for_gap(u64 end, u64 offset, u64 size)
{
	for (u32 alignment = 2; alignment <= MAX_INFERRED && !(size % alignment); alignment *= 2) {
		if (ALIGN(end, alignment) == offset)
			return alignment;
	}
	return 0;
}

/* A gap wider than the next member needs is taken for an attribute on that member. */
static void infer_attributes(struct dtype *plain, int depth)
{
	u64 end = 0;

	for (u32 i = 0; i < plain->nr_members; i++) {
		struct dtype_member *member = &plain->members[i];

		if (!member->bit_size &&
		    member->offset > ALIGN(end, member_alignment(plain, member, 0, depth)))
			member->alignment = alignment_for_gap(end, member->offset, plain->size);
		plain->alignment = max(plain->alignment, member->alignment);
		end = max(end, member->offset + dtype__member_size(plain, member));
	}
	if (plain->size > ALIGN(end, plain->alignment))
		plain->stated_alignment = alignment_for_gap(end, plain->size, plain->size);
}

static void align_aggregate(struct dtype *plain, int depth)
{
	u32 alignment;

	if (try_packing(plain, 0, depth, &alignment) != FIT_NONE) {
		plain->alignment = alignment;
		if (plain->omits_alignment)
			infer_attributes(plain, depth);
		return;
	}

	plain->packing = 1;
	for (u32 packing = 1; packing < MAX_NATURAL; packing *= 2) {
		if (try_packing(plain, packing, depth, &alignment) == FIT_EXACT) {
			plain->packing = packing;
			plain->alignment = alignment;
			break;
		}
	}
}

static u32 alignment_of(struct dtype *type, int depth)
{
	if (!type || depth == DTYPE_MAX_DEPTH)
		return 1;
	if (type->alignment)
		return type->alignment;

	/* This ends a cycle. */
	type->alignment = 1;
	if (type->is_declaration && dtype__plain(type) != type)
		type->alignment = alignment_of(dtype__plain(type), depth + 1);
	else if (dtype__is_aggregate(type))
		align_aggregate(type, depth);
	else if (type->kind == DTYPE_TYPEDEF || type->kind == DTYPE_ARRAY)
		type->alignment = alignment_of(dtype__target(type), depth + 1);
	else if (type->size && !type->is_opaque)
		type->alignment = min_t(u64, (type->size & -type->size) >> type->is_pair,
					MAX_NATURAL) ?: 1;

	type->alignment = type->stated_alignment ?: type->alignment;
	return type->alignment;
}

u32 dtype__alignment(struct dtype *type)
{
	return alignment_of(type, 0);
}

u32 dtype__member_alignment(struct dtype *plain, const struct dtype_member *member)
{
	u32 packing = dtype__packing(plain);

	return member_alignment(plain, member, packing, 0);
}

u32 dtype__packing(struct dtype *plain)
{
	dtype__alignment(plain);
	return plain->packing;
}
