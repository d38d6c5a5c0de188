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
#include "idioms.h"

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
bool idiom__next_variable(struct typeflow *flow, struct typeflow_value address,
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

/* @set is of the address @step below the start of a loop.  Make it that of the start. */
void idiom__end_of_variable(struct flow_places *set, s64 step)
{
	for (u32 i = 0; i < set->nr; i++) {
		if (dtype__plain(set->at[i].type)->kind != DTYPE_ARRAY)
			set->nr = 0;
		set->at[i].offset += step;
		if ((u64)set->at[i].offset >= dtype__size(set->at[i].type))
			flow_place__rest_on(&set->at[i], DATA_GUESS_NEXT_VARIABLE);
	}
}
