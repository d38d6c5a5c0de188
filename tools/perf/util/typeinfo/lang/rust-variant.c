// SPDX-License-Identifier: GPL-2.0
/*
 * The variants of a Rust enum overlap, so an offset alone names no field.  What
 * else is known of an address may fit only some of them.
 */
#include <string.h>
#include "rust.h"
#include "../layout.h"

#define MAX_NESTING	32

/* "Rect { high, .. } => *high": a variable that is bound to a field has its name. */
static bool has_field(struct dtype *variant, u64 offset, const struct dtype_clue *clue)
{
	const struct dtype_member *member;

	for (u32 nr = dtype__members(variant, &member); clue->variable && nr--; member++) {
		if (member->offset == offset && member->name &&
		    !strcmp(member->name, clue->variable))
			return true;
	}
	return false;
}

static bool fits(struct dtype *plain, const struct dtype_member *member, u64 offset,
		 const struct dtype_clue *clue)
{
	struct dtype *variant = dtype__plain(dtype__member_type(plain, member));
	u64 start = offset - clue->offset;

	if (!member->is_variant || !dtype__is_aggregate(variant) ||
	    !dtype__contains(variant, start, clue->type))
		return false;
	return dtype__is_aggregate(dtype__plain(clue->type)) || has_field(variant, start, clue);
}

static struct dtype *narrow(struct dtype *type, u64 offset, const struct dtype_clue *clue,
			    int depth);

/* @plain, or a copy in which the member that holds @offset is narrowed. */
static struct dtype *narrow_member(struct dtype *plain, u64 offset, const struct dtype_clue *clue,
				   int depth)
{
	const struct dtype_member *members;
	struct dtype *old = NULL, *new, *copy;
	u32 at = dtype__members(plain, &members);

	while (!old && at--) {
		if (offset - members[at].offset < dtype__member_size(plain, &members[at]))
			old = dtype__member_type(plain, &members[at]);
	}
	new = old ? narrow(old, offset - members[at].offset, clue, depth + 1) : NULL;
	copy = new == old ? NULL : quirk__copy(plain);
	if (!copy || !quirk__edit(copy, 0))
		return plain;

	copy->members[at].type = new;
	return copy;
}

static struct dtype *narrow_variants(struct dtype *plain, u64 offset, const struct dtype_clue *clue)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(plain, &members), nr_fit = 0;
	struct dtype *copy;

	for (u32 i = 0; i < nr; i++)
		nr_fit += fits(plain, &members[i], offset, clue);
	copy = nr_fit && nr_fit < nr ? quirk__copy(plain) : NULL;
	if (!copy || !quirk__edit(copy, 0))
		return plain;

	copy->nr_members = 0;
	for (u32 i = 0; i < nr; i++) {
		if (fits(plain, &members[i], offset, clue))
			copy->members[copy->nr_members++] = members[i];
	}
	return copy;
}

static struct dtype *narrow(struct dtype *type, u64 offset, const struct dtype_clue *clue,
			    int depth)
{
	struct dtype *plain = dtype__plain(type), *narrowed = plain;

	if (!dtype__is_aggregate(plain) || depth == MAX_NESTING)
		return type;

	if (plain->has_variants)
		narrowed = narrow_variants(plain, offset, clue);
	if (plain->kind == DTYPE_STRUCT || narrowed->nr_members == 1)
		narrowed = narrow_member(narrowed, offset, clue, depth);
	return narrowed == plain ? type : narrowed;
}

struct dtype *rust__narrow(struct dtype *type, u64 offset, const struct dtype_clue *clue)
{
	return narrow(type, offset, clue, 0);
}
