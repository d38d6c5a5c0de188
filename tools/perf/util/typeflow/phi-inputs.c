// SPDX-License-Identifier: GPL-2.0
/* The values that a phi or a select may be, and what is known of each. */
#include "flow.h"

/* Those that close a loop come last.  False past the end. */
bool flow__phi_input(struct typeflow *flow, const struct ssa_def *def, u32 n,
		     struct phi_input *input)
{
	u32 number = flow__block_of(flow, def->insn);
	const struct block *block = &flow->blocks[number];

	*input = (struct phi_input) { .value = n ? def->b : def->a, .insn = def->insn };
	if (def->kind == SSA_SELECT)
		return n < 2;
	if (block->is_root && !n--)
		return true;
	if (n >= block->nr_preds)
		return false;

	input->value = flow__value_in(flow, block, n, def->index);
	input->insn = flow->blocks[block->preds[n]].last;
	input->closes_loop = block->preds[n] >= number;
	return true;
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
