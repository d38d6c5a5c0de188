// SPDX-License-Identifier: GPL-2.0
/* The values that a phi or a select may be, and what is known of each. */
#include "../flow.h"

static void add_input(struct typeflow *flow, struct typeflow_value value, u32 insn,
		      bool closes_loop)
{
	struct phi_input *input = flow__push(flow, &flow->phi_inputs);

	if (input)
		*input = (struct phi_input) { value, insn, closes_loop };
}

/* Each round asks for them again, and the states are slow to read. */
void flow__list_inputs(struct typeflow *flow, struct ssa_def *def)
{
	u32 number = flow__block_of(flow, def->insn);
	const struct block *block = &flow->blocks[number];

	def->first_input = flow->phi_inputs.nr;
	if (def->kind == SSA_SELECT || block->is_root)
		add_input(flow, def->a, def->insn, false);
	if (def->kind == SSA_SELECT)
		add_input(flow, def->b, def->insn, false);
	for (u32 n = 0; def->kind != SSA_SELECT && n < block->nr_preds; n++)
		add_input(flow, flow__value_in(flow, block, n, def->index),
			  flow->blocks[block->preds[n]].last, block->preds[n] >= number);
	def->nr_inputs = flow->phi_inputs.nr - def->first_input;
}

bool flow__is_constant(struct typeflow *flow, struct typeflow_value value)
{
	return typeflow__is_constant(value) ||
	       flow__def(flow, value)->meaning == MEANS_CONSTANTS;
}

/* Doubtful places count only if nothing better is known, and they agree. */
void flow__input_places(struct typeflow *flow, const struct phi_input *input,
			struct flow_places *set)
{
	const struct flow_place *guess = NULL;
	bool has_aggregate = false, in_conflict = false;
	struct flow_place kept;
	u32 nr = 0;

	flow__gather(flow, input->value, input->insn, set);
	for (u32 i = 0; i < set->nr; i++) {
		const struct flow_place *place = &set->at[i];

		if (!place->is_doubtful) {
			has_aggregate |= flow_place__is_aggregate(place);
			set->at[nr++] = *place;
			continue;
		}
		in_conflict |= guess && !flow_place__compare(place, guess, 0);
		if (!guess || flow_place__compare(place, guess, 0) > 0) {
			kept = *place;
			guess = &kept;
		}
	}
	if (guess && !has_aggregate && !in_conflict)
		set->at[nr++] = kept;
	set->nr = nr;
}
