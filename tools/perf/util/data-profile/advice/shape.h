/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_SHAPE_H
#define __PERF_DATA_PROFILE_ADVICE_SHAPE_H

#include "util/typeinfo/spell/slots.h"
#include "../evidence/usage/rows.h"
#include "plan.h"

#define SHAPE_MAX_MEMBERS	2048
#define SHAPE_MAX_RULES		16
#define SHAPE_MAX_SIZE		(1ULL << 32)

/**
 * struct shape_unit - members that move as one: a run of bitfields, a group, or just one
 * @first: the index of its first member
 * @section: no unit leaves its section, so one that is alone in it is a fence
 * @stays: why it is not to be moved, or NULL.  Others may pass it, unless it is a fence.
 * @is_placed: its offset is not the ABI's rule for members: a base, the vtable pointer
 * @is_header: code may cast to the members up to it
 * @is_group: from __cacheline_group_begin() to its end
 * @is_open: it is or ends in a flexible array
 */
struct shape_unit {
	u32		first, nr_members;
	u32		section;
	u64		offset, size;
	const char	*stays;
	bool		is_placed, is_header, is_group, is_open;
};

/**
 * struct shape - a struct, as far as its layout may change
 * @slots: of each of @members, as are @origins
 * @units: in the order of their declarations
 * @kept: pairs of units that keep their order, as the source has asked
 * @refusal: why no other layout is safe, or NULL
 * @why_header: for the units that are in one
 */
struct shape {
	const struct evidence_declaration	*declaration;
	struct dtype				*type;
	const struct dtype_member		*members;
	struct dtype_slot			*slots;
	struct dtype_member_origin		*origins;
	struct shape_unit			*units;
	u32					nr_members, nr_units;
	u32					alignment, line_size;
	u16					kept[SHAPE_MAX_RULES][2];
	u32					nr_kept;
	const char				*refusal;
	char					*why_header;
};

/*
 * A member that is aligned to a line parts what its author meant to keep apart.  Only with
 * @knows_sharing may others pass it.  0 or -ENOMEM; either way, call shape__exit().
 */
int shape__init(struct shape *shape, const struct evidence *evidence,
		const struct evidence_declaration *declaration, bool knows_sharing);
void shape__exit(struct shape *shape);

/* False if that forbids nothing new, or there are too many rules. */
bool shape__add_rule(struct shape *shape, const struct source_rule *rule);

/* The unit that holds the byte at @offset, or -1. */
int shape__unit_at(const struct shape *shape, u64 offset);
/* The name of its first member; for an anonymous one, of the first that has a name in it. */
const char *shape__unit_name(const struct shape *shape, u32 unit);

#endif /* __PERF_DATA_PROFILE_ADVICE_SHAPE_H */
