// SPDX-License-Identifier: GPL-2.0
/*
 *	struct entry *entry = (struct entry *)workspace + i;
 *	((struct entry *)workspace)->key
 *
 * If base + i * size is a struct of that size, then base is an array of them.  Not
 * for a step of one byte, nor for one that is no multiple of the struct's size.
 */
#include "../idiom.h"

static bool type_base(struct typeflow *flow, const struct ssa_def *sum)
{
	bool a_is_base = sum->base ? sum->base == 1 : !typeflow__is_integer(flow, sum->a);
	struct typeflow_value base = a_is_base ? sum->a : sum->b;
	struct flow_place index = flow__number(flow, a_is_base ? sum->b : sum->a);
	bool added = false;

	if (base.scale != 1 || base.ssa < TYPEFLOW_ENTRY || index.stride < 2)
		return false;

	for (u32 at = sum->first_fact; at != TYPEFLOW_NONE; at = flow->facts.at[at].next) {
		struct fact fact = flow->facts.at[at];

		if (fact.scale != 1 || !flow_place__is_aggregate(&fact.place) ||
		    index.stride % (dtype__size(fact.place.type) ?: UINT64_MAX))
			continue;

		fact.place.source = SOURCE_HINT;
		fact.place.is_doubtful = true;
		flow_place__rest_on(&fact.place, DATA_GUESS_INDEXED_BASE);
		added |= flow__add_fact(flow, base, fact.place, sum->insn);
	}
	return added;
}

static bool learn_from_sum(struct typeflow *flow, u32 ssa, u32 since)
{
	const struct ssa_def *def = &flow->defs.at[ssa];

	return def->kind == SSA_SUM && !since && type_base(flow, def);
}

const struct idiom indexed_base_idiom = {
	.name		= "indexed_base",
	.meaning	= "an element that is indexed from it has that type",
	.learn_from_def	= learn_from_sum,
};
