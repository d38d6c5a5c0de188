// SPDX-License-Identifier: GPL-2.0
/* Where paths meet, keep what they agree on. */
#include "flow.h"

/* One of the values that a merge or a select may be. */
struct input {
	struct typeflow_value	value;
	u32			insn;
	bool			closes_loop;
};

/* Those that close a loop come last.  False past the end. */
static bool get_input(struct typeflow *flow, const struct symbol_info *symbol, u32 n,
		      struct input *input)
{
	u32 number = flow__block_of(flow, symbol->insn);
	const struct block *block = &flow->blocks[number];

	*input = (struct input) { .value = n ? symbol->b : symbol->a, .insn = symbol->insn };
	if (symbol->kind == SYMBOL_SELECT)
		return n < 2;
	if (block->is_root && !n--)
		return true;
	if (n >= block->nr_preds)
		return false;

	input->value = flow__value_out(flow, block->preds[n], symbol->index);
	input->insn = flow->blocks[block->preds[n]].last;
	input->closes_loop = block->preds[n] >= number;
	return true;
}

#define for_each_input(flow, symbol, with_loops, input)					\
	for (u32 __n = 0; get_input(flow, symbol, __n, input) &&			\
			  ((with_loops) || !(input)->closes_loop); __n++)

static bool is_constant(struct typeflow *flow, struct typeflow_value value)
{
	return typeflow__is_constant(value) || flow__symbol(flow, value)->meaning == MEANS_CONSTANTS;
}

static void merge_numbers(struct typeflow *flow, const struct symbol_info *symbol, bool with_loops,
			  struct symbol_info *result)
{
	struct place *all = &result->place;
	bool is_first = true;
	struct input input;

	result->meaning = MEANS_CONSTANTS;
	for_each_input(flow, symbol, with_loops, &input) {
		struct place number = flow__number(flow, input.value);

		if (is_first)
			*all = number;
		all->stride = stride_of_sum(stride_of_sum(all->stride, number.stride),
					    magnitude((u64)all->offset - number.offset));
		if (!is_constant(flow, input.value))
			result->meaning = MEANS_NUMBER;
		is_first = false;
	}
}

/* Doubtful places count only if nothing better is known, and they agree. */
static void input_places(struct typeflow *flow, const struct input *input, struct place_set *set)
{
	const struct place *guess = NULL;
	bool has_aggregate = false, in_conflict = false;
	struct place kept;
	u32 nr = 0;

	flow__places(flow, input->value, input->insn, set);
	for (u32 i = 0; i < set->nr; i++) {
		const struct place *place = &set->at[i];

		if (!place->is_doubtful) {
			has_aggregate |= place__is_aggregate(place);
			set->at[nr++] = *place;
			continue;
		}
		in_conflict |= guess && !place__compare(place, guess, 0);
		if (!guess || place__compare(place, guess, 0) > 0) {
			kept = *place;
			guess = &kept;
		}
	}
	if (guess && !has_aggregate && !in_conflict)
		set->at[nr++] = kept;
	set->nr = nr;
}

static bool is_better(const struct place *a, const struct place *b)
{
	bool a_inside = type__holds(a->type, a->offset), b_inside = type__holds(b->type, b->offset);

	if (place__is_aggregate(a) == place__is_aggregate(b) && a_inside != b_inside &&
	    !place__contains(a, b) && !place__contains(b, a))
		return a_inside;
	return place__compare(a, b, 0) > 0;
}

/* Narrow each of @agreed to what @other has too. */
static void intersect(struct place_set *agreed, const struct place_set *other, bool is_step)
{
	u32 nr = 0;

	for (u32 i = 0; i < agreed->nr; i++) {
		struct place best = {};

		for (u32 n = 0; n < other->nr; n++) {
			struct place both = agreed->at[i];

			if (place__meet(&both, &other->at[n], is_step) &&
			    (!best.type || is_better(&both, &best)))
				best = both;
		}
		if (best.type)
			agreed->at[nr++] = best;
	}
	agreed->nr = nr;
}

static bool merge_pointers(struct typeflow *flow, const struct symbol_info *symbol,
			   bool with_loops, struct place *result)
{
	struct typeflow_value previous = LOST;
	struct place_set agreed, other;
	struct input input;

	agreed.nr = 0;
	for_each_input(flow, symbol, with_loops, &input) {
		/* NULL and error codes point to nothing, so they contradict nothing. */
		if (is_constant(flow, input.value))
			continue;
		if (input.value.symbol == TYPEFLOW_LOST)
			return false;

		if (previous.symbol == TYPEFLOW_LOST) {
			input_places(flow, &input, &agreed);
		} else {
			input_places(flow, &input, &other);
			intersect(&agreed, &other, input.closes_loop &&
				  flow__symbol(flow, input.value)->kind != SYMBOL_LOAD);
		}
		if (!agreed.nr)
			return false;
		previous = input.value;
	}
	if (!agreed.nr)
		return false;

	*result = agreed.at[0];
	for (u32 i = 1; i < agreed.nr; i++) {
		if (is_better(&agreed.at[i], result))
			*result = agreed.at[i];
	}
	result->source = result->source == SOURCE_GUESS ? SOURCE_GUESS : SOURCE_DEFINITION;
	result->recency = 0;
	result->is_doubtful = false;
	return true;
}

/* Sets the meaning and place of @result. */
void flow__merge(struct typeflow *flow, struct symbol_info *symbol, bool with_loops,
		 struct symbol_info *result)
{
	if (merge_pointers(flow, symbol, with_loops, &result->place))
		result->meaning = MEANS_POINTER;
	else
		merge_numbers(flow, symbol, with_loops, result);
}

bool flow__merge_is_stale(struct typeflow *flow, const struct symbol_info *symbol)
{
	struct input input;

	for_each_input(flow, symbol, true, &input) {
		if (flow__symbol(flow, input.value)->changed > symbol->evaluated)
			return true;
	}
	return false;
}

/* What is known of a merged value is a fair guess at the inputs of which nothing is. */
bool flow__spread_back(struct typeflow *flow, u32 number)
{
	const struct symbol_info *symbol = &flow->symbols.at[number];
	struct input input = { typeflow__symbol(number, 0), symbol->insn, false };
	struct place_set set, known;
	bool added = false;

	input_places(flow, &input, &set);
	for_each_input(flow, symbol, true, &input) {
		bool has_aggregate = false;

		if (is_constant(flow, input.value) || input.value.symbol == number)
			continue;

		input_places(flow, &input, &known);
		for (u32 i = 0; i < known.nr; i++)
			has_aggregate |= place__is_aggregate(&known.at[i]);

		for (u32 i = 0; i < set.nr && !has_aggregate; i++) {
			struct place guess = set.at[i];

			guess.source = SOURCE_GUESS;
			if (!guess.is_doubtful && (!known.nr || place__is_aggregate(&guess)))
				added |= flow__add_fact(flow, input.value, guess, input.insn);
		}
	}
	return added;
}
