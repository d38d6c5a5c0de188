// SPDX-License-Identifier: GPL-2.0
/* The one place of an access, and the pointer that is stored there. */
#include "../idiom.h"

/* Add what an access shows by leaving the objects that are known. */
static void find_holders(struct typeflow *flow, struct typeflow_value address, u32 width, u32 insn,
			 struct flow_places *set)
{
	const struct flow_place *inner = NULL;

	flow__gather(flow, address, insn, set);
	for (u32 i = 0; i < set->nr; i++) {
		const struct flow_place *place = &set->at[i];
		u64 size = dtype__size(place->type);

		if (place->stride || !flow_place__is_aggregate(place) || (u64)place->offset >= size)
			continue;
		if (size > MAX_NODE_SIZE)
			return;
		if (!inner || size > dtype__size(inner->type))
			inner = place;
	}

	for (u32 i = 0, nr = set->nr; i < nr; i++)
		idioms__run(outside, flow, &set->at[i], width, inner, set);
}

/* Clang picks the left or right child of a tree by picking one of two offsets. */
static bool split_choice(struct typeflow *flow, struct typeflow_value address,
			 struct typeflow_value choices[2])
{
	const struct ssa_def *sum = flow__def(flow, address), *select;
	struct typeflow_value base = sum->base == 1 ? sum->a : sum->b;
	struct typeflow_value index = sum->base == 1 ? sum->b : sum->a;

	if (sum->kind != SSA_SUM || !sum->base || address.scale != 1)
		return false;

	select = flow__def(flow, index);
	if (select->kind == SSA_NARROW)
		select = flow__def(flow, select->a);
	if (select->kind != SSA_SELECT || !typeflow__is_constant(select->a) ||
	    !typeflow__is_constant(select->b))
		return false;

	choices[0] = typeflow__plus(base, address.offset + (u64)select->a.offset * index.scale);
	choices[1] = typeflow__plus(base, address.offset + (u64)select->b.offset * index.scale);
	return true;
}

static enum data_access_result locate(struct typeflow *flow, struct typeflow_value address,
				      u32 width, u32 insn, struct flow_place *place)
{
	enum data_access_result result;
	struct flow_places set;

	find_holders(flow, address, width, insn, &set);
	result = flow_places__choose(&set, width, place);

	/* The places that lost may still show which variant of an enum is there. */
	for (u32 i = 0; result == DATA_ACCESS_TYPED && width && i < set.nr; i++) {
		const struct dtype_clue clue = {
			set.at[i].type, set.at[i].variable, set.at[i].offset
		};

		if ((!set.at[i].guess || idioms[set.at[i].guess]->may_pick_variant) &&
		    clue.type != place->type)
			place->type = dtype__narrow(place->type, place->offset, &clue);
	}
	return result;
}

static bool are_in_one_array(const struct flow_place places[2])
{
	u64 stride = magnitude(places[0].offset - places[1].offset), size;
	u64 first = places[0].offset, second = places[1].offset;

	return dtype__same(places[0].type, places[1].type) &&
	       (!stride || (dtype__index(places[0].type, &first, stride, &size) &&
			    dtype__index(places[1].type, &second, stride, &size) &&
			    first == second));
}

/* Of an access to one of two members, all that is sure is a type that both have. */
static bool locate_either(struct typeflow *flow, struct typeflow_value address, u32 width, u32 insn,
			  struct flow_place *place)
{
	struct typeflow_value choices[2];
	struct flow_place places[2];
	struct dtype_leaf leaves[2];

	if (!width || !split_choice(flow, address, choices))
		return false;

	for (int i = 0; i < 2; i++) {
		if (locate(flow, choices[i], width, insn, &places[i]) ||
		    !flow_place__is_aggregate(&places[i]))
			return false;
		dtype__leaf_at(places[i].type, places[i].offset, width, &leaves[i]);
	}
	if (are_in_one_array(places) || !leaves[0].is_exact ||
	    !dtype__same(leaves[0].type, leaves[1].type))
		return false;

	*place = (struct flow_place) {
		.type = leaves[0].type, .source = SOURCE_DEFINITION,
		.guess = places[0].guess ?: places[1].guess,
	};
	return true;
}

enum data_access_result flow__locate(struct typeflow *flow, struct typeflow_value address,
				     u32 width, u32 insn, struct flow_place *place)
{
	if (locate_either(flow, address, width, insn, place))
		return DATA_ACCESS_TYPED;
	return locate(flow, address, width, insn, place);
}

static struct dtype *pointer_at(struct typeflow *flow, struct typeflow_value address, u32 insn,
				struct flow_place *holder)
{
	struct flow_places set;
	struct dtype_leaf leaf;

	find_holders(flow, address, sizeof(u64), insn, &set);
	if (flow_places__choose(&set, sizeof(u64), holder) != DATA_ACCESS_TYPED)
		return NULL;

	dtype__leaf_at(holder->type, holder->offset, sizeof(u64), &leaf);

	/* A part may know which member of a union this is, and a copy what a void pointer is. */
	for (u32 i = 0; i < set.nr && !leaf.pointer; i++) {
		const struct flow_place *part = &set.at[i];

		if (!part->is_doubtful && part->type != holder->type &&
		    (part->source == SOURCE_OBJECT || flow_place__compare(holder, part, 0) > 0) &&
		    (part->source >= SOURCE_VARIABLE || flow_place__contains(holder, part)))
			dtype__leaf_at(part->type, part->offset, sizeof(u64), &leaf);
		if (leaf.pointer)
			flow_place__rest_on(holder, part->guess);
	}
	return leaf.pointer;
}

/* The type of the pointer that is stored at @address. */
struct dtype *flow__pointer_at(struct typeflow *flow, struct typeflow_value address, u32 insn,
			       struct flow_place *holder)
{
	struct typeflow_value choices[2];
	struct dtype *first, *second;
	u8 guess;

	if (!split_choice(flow, address, choices))
		return pointer_at(flow, address, insn, holder);

	first = pointer_at(flow, choices[0], insn, holder);
	if (!first)
		return NULL;

	guess = holder->guess;
	second = pointer_at(flow, choices[1], insn, holder);
	flow_place__rest_on(holder, guess);
	return second && dtype__same(dtype__pointee(first), dtype__pointee(second)) ? first : NULL;
}
