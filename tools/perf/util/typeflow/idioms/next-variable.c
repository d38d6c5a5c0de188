// SPDX-License-Identifier: GPL-2.0
/*
 *	long counts[100];
 *	counts[i - 1]
 *	for (p = counts + 100; p-- > counts;)
 *
 * Both start outside the array, in whatever variable lies beside it.  An index that
 * counts up from one step before an array, or a loop that counts down from its end,
 * walks that array.  Not if the variable before is a short array of the same step,
 * whose a[i + 1] is as likely.
 */
#include "../idiom.h"

#define SHORT_ARRAY	8

static bool is_in_short_array(struct typeflow *flow, struct typeflow_value address,
			      const struct flow_place *model, u32 insn)
{
	struct flow_places here;

	flow_places__init(&here);
	flow__add_variables(flow, address, 0, model, insn, &here);
	for (u32 i = 0; i < here.nr; i++) {
		struct dtype *plain = dtype__plain(here.at[i].type);

		if (plain->kind == DTYPE_ARRAY &&
		    dtype__size(dtype__target(plain)) == model->stride &&
		    plain->size <= (u64)SHORT_ARRAY * model->stride)
			return true;
	}
	return false;
}

/* True if an array starts a step after @address, so that the variable at it is not meant. */
static bool add_array_ahead(struct typeflow *flow, struct typeflow_value address,
			  const struct flow_place *model, u32 insn, struct flow_places *set)
{
	struct flow_places ahead;
	bool found = false;

	flow_places__init(&ahead);
	if (model->stride && !model->is_falling)
		flow__add_variables(flow, address, model->stride, model, insn, &ahead);

	for (u32 i = 0; i < ahead.nr; i++) {
		struct flow_place settled = ahead.at[i];

		if (settled.offset >= 0 || dtype__plain(settled.type)->is_opaque ||
		    flow_place__settle(&settled, 0) != DATA_ACCESS_TYPED)
			continue;

		found = true;
		flow_place__rest_on(&ahead.at[i], DATA_GUESS_NEXT_VARIABLE);
		if (!is_in_short_array(flow, address, model, insn))
			flow_places__add(set, &ahead.at[i]);
	}
	return found;
}

/* How far below its start a loop's value is after one turn, if it counts down. */
static s64 step_down(struct typeflow *flow, const struct ssa_def *def)
{
	struct phi_input input;

	for_each_phi_input(flow, def, true, &input) {
		if (input.closes_loop && flow__def(flow, input.value) == def)
			return input.value.offset < 0 ? input.value.offset : 0;
	}
	return 0;
}

/* A loop that counts down starts one past its array, so look at where its first turn is. */
static bool start_at_end(struct typeflow *flow, const struct ssa_def *def,
			 const struct phi_input *input, struct flow_places *set)
{
	s64 step = input->value.ssa <= TYPEFLOW_FRAME ? step_down(flow, def) : 0;
	struct phi_input last = *input;

	if (!step)
		return false;

	last.value = typeflow__plus(input->value, step);
	flow__input_places(flow, &last, set);
	for (u32 i = 0; i < set->nr; i++) {
		if (dtype__plain(set->at[i].type)->kind != DTYPE_ARRAY)
			return false;
		set->at[i].offset -= (u64)step;
		if ((u64)set->at[i].offset >= dtype__size(set->at[i].type))
			flow_place__rest_on(&set->at[i], DATA_GUESS_NEXT_VARIABLE);
	}
	return set->nr;
}

const struct idiom next_variable_idiom = {
	.name		= "next_variable",
	.meaning	= "an index starts just outside a variable that is an array",
	.replace_input	= start_at_end,
	.other_variable	= add_array_ahead,
};
