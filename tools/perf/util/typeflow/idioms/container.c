// SPDX-License-Identifier: GPL-2.0
/*
 *	struct area *area = container_of(node, struct area, node);	// optimized out
 *	area->start
 *
 * An access that leaves an embedded struct is in its container, if just one of the
 * function's optimized-out pointers points to a struct that holds it, in just one
 * way that has a member there.  Not if two fit.
 */
#include "../idiom.h"

static bool has_member_for(const struct flow_place *place, u32 width,
			   const struct flow_place *inner)
{
	struct dtype_leaf leaf;

	if (inner)
		return flow_place__contains(place, inner);

	dtype__leaf_at(place->type, place->offset, width, &leaf);
	return leaf.type && dtype__size(leaf.type) <= width;
}

/* Counts the ways in which @outer holds @part and has a member where that is accessed. */
static int count_fits(struct dtype *outer, const struct flow_place *part, u32 width,
		      const struct flow_place *inner, struct flow_place *found)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(outer, &members);
	int count = 0;

	for (u32 i = 0; i < nr; i++) {
		struct dtype *type = dtype__member_type(outer, &members[i]);
		struct flow_place place = {
			.type = outer,
			.offset = members[i].offset + part->offset,
			.guess = DATA_GUESS_CONTAINER,
			.is_doubtful = !inner || inner->is_doubtful,
		};

		if ((u64)place.offset >= outer->size ||
		    !(members[i].name ? dtype__same(type, part->type) :
					dtype__contains(type, 0, part->type)))
			continue;

		if (has_member_for(&place, width, inner)) {
			*found = place;
			count++;
		}
	}
	return count;
}

/* If the access leaves @part but is known to be in @inner, the container must hold both. */
static void add_container(struct typeflow *flow, struct flow_place *part, u32 width,
			  const struct flow_place *inner, struct flow_places *set)
{
	const struct typeinfo_function *function = flow->input->function;
	struct flow_place place;
	int count = 0;

	if (part->is_doubtful || part->stride || part->source == SOURCE_OBJECT ||
	    !flow_place__is_aggregate(part) || (u64)part->offset < dtype__size(part->type))
		return;

	for (u32 i = 0; i < function->nr_unlocated && count < 2; i++)
		count += count_fits(function->unlocated[i], part, width, inner, &place);
	if (count == 1)
		flow_places__add(set, &place);
}

const struct idiom container_idiom = {
	.name		= "container",
	.meaning	= "one optimized-out pointer fits as the container",
	.outside	= add_container,
};
