/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_SHAPE_H
#define __PERF_DATA_PROFILE_ADVICE_SHAPE_H

#include <string.h>
#include "util/typeinfo/spell/slots.h"

#define SHAPE_MAX_MEMBERS	2048
#define SHAPE_MAX_SIZE		(1ULL << 32)

/**
 * struct shape_unit - members that move as one: a run of bitfields, a group, or just one
 * @first: the index of its first member
 * @section: no unit leaves its section, so one that is alone in it is a fence
 * @stays: why it is not to be moved, or NULL.  Others may pass it, unless it is a fence.
 * @is_placed: its offset is not the ABI's rule for members: a base, the vtable pointer
 * @is_header: code may cast to the members up to it
 * @is_group: from __cacheline_group_begin() to its end
 */
struct shape_unit {
	u32		first, nr_members;
	u32		section;
	u64		offset, size;
	const char	*stays;
	bool		is_placed;
	bool		is_header;
	bool		is_group;
};

/**
 * struct shape - a struct, as far as its order may change
 * @slots: of each of @members
 * @refusal: why no order is safe, or NULL
 */
struct shape {
	struct dtype			*type;
	const struct dtype_member	*members;
	struct dtype_slot		*slots;
	struct shape_unit		*units;
	u32				nr_members, nr_units;
	u32				alignment;
	u32				line_size;
	const char			*refusal;
};

/*
 * A member that is aligned to a line parts what its author meant to keep apart.
 * Only with @knows_sharing may others pass it.
 */
int shape__init(struct shape *shape, struct dtype *plain, u32 line_size, bool knows_sharing);
void shape__exit(struct shape *shape);

/* The index of the last unit with bytes that starts at or before @offset. */
u32 shape__unit_at(const struct shape *shape, u64 offset);

/* Whether its first member can be given the alignment of a line, and lacks it. */
bool shape__can_align(const struct shape *shape, u32 unit);

/* False for a base and the vtable pointer, which no declaration of a member stands for. */
bool shape__is_field(const struct shape *shape, u32 member);

#endif /* __PERF_DATA_PROFILE_ADVICE_SHAPE_H */
