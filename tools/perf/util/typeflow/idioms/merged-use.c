// SPDX-License-Identifier: GPL-2.0
/*
 *	if (!cached) {
 *		raw = malloc(size);
 *		((long *)raw)[1] = 0;
 *	}
 *	struct table *table = cached ?: raw;
 *
 * What is known of a phi holds for its inputs, on the way to it.  Not for an input
 * that has a struct of its own, which may be a part of the other or a cast of it.
 */
#include "../idiom.h"

static bool type_inputs(struct typeflow *flow, u32 number, u32 since)
{
	const struct ssa_def *def = &flow->defs.at[number];
	struct phi_input input = { typeflow__value(number, 0), def->insn, false };
	struct flow_places set, known;
	bool added = false;

	if ((def->kind != SSA_PHI && def->kind != SSA_SELECT) || def->changed <= since ||
	    (def->meaning == MEANS_POINTER && flow_place__is_aggregate(&def->place)))
		return false;

	flow__input_places(flow, &input, &set);
	for_each_phi_input(flow, def, true, &input) {
		bool has_aggregate = false;

		if (flow__is_constant(flow, input.value) || input.value.ssa == number)
			continue;

		flow__input_places(flow, &input, &known);
		for (u32 i = 0; i < known.nr; i++)
			has_aggregate |= flow_place__is_aggregate(&known.at[i]);

		for (u32 i = 0; i < set.nr && !has_aggregate; i++) {
			struct flow_place guess = set.at[i];

			guess.source = SOURCE_HINT;
			guess.is_outgoing = true;
			flow_place__rest_on(&guess, DATA_GUESS_MERGED_USE);
			if (!guess.is_doubtful && (!known.nr || flow_place__is_aggregate(&guess)))
				added |= flow__add_fact(flow, input.value, guess, input.insn);
		}
	}
	return added;
}

const struct idiom merged_use_idiom = {
	.name		= "merged_use",
	.meaning	= "it is later merged into a value of that type",
	.learn_from_def	= type_inputs,
};
