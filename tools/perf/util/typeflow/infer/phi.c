// SPDX-License-Identifier: GPL-2.0
/* Where paths meet, keep what they agree on. */
#include <string.h>
#include "../idiom.h"

static void merge_numbers(struct typeflow *flow, const struct ssa_def *def, bool with_loops,
			  struct ssa_def *result)
{
	struct flow_place *all = &result->place;
	bool is_first = true;
	struct phi_input input;

	result->meaning = MEANS_CONSTANTS;
	for_each_phi_input(flow, def, with_loops, &input) {
		struct flow_place number = flow__number(flow, input.value);

		if (is_first)
			*all = number;
		all->is_falling |= number.is_falling || number.offset < all->offset;
		all->stride = stride_of_sum(stride_of_sum(all->stride, number.stride),
					    magnitude((u64)all->offset - number.offset));
		if (!flow__is_constant(flow, input.value))
			result->meaning = MEANS_NUMBER;
		is_first = false;
	}
}

static bool is_better(const struct flow_place *a, const struct flow_place *b)
{
	bool a_inside = dtype__holds(a->type, a->offset);
	bool b_inside = dtype__holds(b->type, b->offset);

	if (flow_place__is_aggregate(a) == flow_place__is_aggregate(b) && a_inside != b_inside &&
	    !flow_place__contains(a, b) && !flow_place__contains(b, a))
		return a_inside;
	return flow_place__compare(a, b, 0) > 0;
}

/* Narrow each of @agreed to what @other has too. */
static void intersect(struct flow_places *agreed, const struct flow_places *other, bool is_step)
{
	u32 nr = 0;

	for (u32 i = 0; i < agreed->nr; i++) {
		struct flow_place best = {};

		for (u32 n = 0; n < other->nr; n++) {
			struct flow_place both = agreed->at[i];

			if (flow_place__meet(&both, &other->at[n], is_step) &&
			    (!best.type || is_better(&both, &best)))
				best = both;
		}
		if (best.type)
			agreed->at[nr++] = best;
	}
	agreed->nr = nr;
}

static bool merge_pointers(struct typeflow *flow, const struct ssa_def *def,
			   bool with_loops, struct flow_place *result)
{
	struct flow_places agreed, other;
	bool has_pointer = false;
	struct phi_input input;

	flow_places__init(&agreed);
	for_each_phi_input(flow, def, with_loops, &input) {
		/* NULL and error codes point to nothing, so they contradict nothing. */
		if (flow__is_constant(flow, input.value))
			continue;

		if (!idioms__any(replace_input, flow, def, &input, &other))
			flow__input_places(flow, &input, &other);
		if (other.is_incomplete)
			return false;
		has_pointer |= other.nr;
		idioms__run(extend_input, flow, &input, &other);

		if (agreed.nr)
			intersect(&agreed, &other, input.closes_loop &&
				  flow__def(flow, input.value)->kind != SSA_LOAD);
		else
			memcpy(&agreed, &other, offsetof(struct flow_places, at[other.nr]));
		if (!agreed.nr)
			return false;
	}
	/* What a heuristic adds to an input counts only if a real pointer bears it out. */
	if (!has_pointer)
		return false;

	*result = agreed.at[0];
	for (u32 i = 1; i < agreed.nr; i++) {
		if (is_better(&agreed.at[i], result))
			*result = agreed.at[i];
	}
	flow_places__weigh(&agreed, result);
	result->source = result->source == SOURCE_HINT ? SOURCE_HINT : SOURCE_DEFINITION;
	result->recency = 0;
	result->is_doubtful = false;
	return true;
}

/* Sets the meaning and places of @result. */
void flow__evaluate_phi(struct typeflow *flow, struct ssa_def *def, bool with_loops,
			struct ssa_def *result)
{
	if (merge_pointers(flow, def, with_loops, &result->place)) {
		result->meaning = MEANS_POINTER;
		idioms__run(merged, flow, def, with_loops, result);
	} else {
		merge_numbers(flow, def, with_loops, result);
	}
}

bool flow__phi_is_stale(struct typeflow *flow, const struct ssa_def *def)
{
	struct phi_input input;

	for_each_phi_input(flow, def, true, &input) {
		if (flow__def(flow, input.value)->changed > def->evaluated)
			return true;
	}
	return false;
}
