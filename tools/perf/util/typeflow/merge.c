// SPDX-License-Identifier: GPL-2.0
/* Where paths meet, keep what they agree on. */
#include <string.h>
#include "flow.h"

/* One of the values that a merge or a select may be. */
struct input {
	struct typeflow_value	value;
	u32			insn;
	bool			closes_loop;
};

/* Those that close a loop come last.  False past the end. */
static bool get_input(struct typeflow *flow, const struct ssa_def *def, u32 n,
		      struct input *input)
{
	u32 number = flow__block_of(flow, def->insn);
	const struct block *block = &flow->blocks[number];

	*input = (struct input) { .value = n ? def->b : def->a, .insn = def->insn };
	if (def->kind == SSA_SELECT)
		return n < 2;
	if (block->is_root && !n--)
		return true;
	if (n >= block->nr_preds)
		return false;

	input->value = flow__value_out(flow, block->preds[n], def->index);
	input->insn = flow->blocks[block->preds[n]].last;
	input->closes_loop = block->preds[n] >= number;
	return true;
}

#define for_each_input(flow, def, with_loops, input)					\
	for (u32 __n = 0; get_input(flow, def, __n, input) &&				\
			  ((with_loops) || !(input)->closes_loop); __n++)

static bool is_constant(struct typeflow *flow, struct typeflow_value value)
{
	return typeflow__is_constant(value) ||
	       flow__def(flow, value)->meaning == MEANS_CONSTANTS;
}

static void merge_numbers(struct typeflow *flow, const struct ssa_def *def, bool with_loops,
			  struct ssa_def *result)
{
	struct flow_place *all = &result->place;
	bool is_first = true;
	struct input input;

	result->meaning = MEANS_CONSTANTS;
	for_each_input(flow, def, with_loops, &input) {
		struct flow_place number = flow__number(flow, input.value);

		if (is_first)
			*all = number;
		all->is_falling |= number.is_falling || number.offset < all->offset;
		all->stride = stride_of_sum(stride_of_sum(all->stride, number.stride),
					    magnitude((u64)all->offset - number.offset));
		if (!is_constant(flow, input.value))
			result->meaning = MEANS_NUMBER;
		is_first = false;
	}
}

/* Doubtful places count only if nothing better is known, and they agree. */
static void input_places(struct typeflow *flow, const struct input *input, struct flow_places *set)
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

/*
 * A word that was read from a struct, less a tag in its low bits, such as a
 * page's compound head or a tree node's parent.  Gives the struct, as a link.
 */
static bool is_tagged_link(struct typeflow *flow, const struct input *input,
			   struct flow_place *link, u64 *word_offset)
{
	const struct ssa_def *def = flow__def(flow, input->value);
	s64 offset = input->value.offset;
	struct dtype_leaf leaf;

	if (input->value.scale != 1)
		return false;
	if (def->kind == SSA_UNTAG)
		def = flow__def(flow, def->a);
	else if (offset < 0 && offset > -4)
		offset = 0;
	else
		return false;

	if (def->kind != SSA_LOAD ||
	    flow__locate(flow, def->a, sizeof(u64), def->insn, link) ||
	    !flow_place__is_aggregate(link))
		return false;

	dtype__leaf_at(link->type, link->offset, sizeof(u64), &leaf);
	*word_offset = link->offset;
	link->offset = offset;
	return leaf.is_exact;
}

/* The struct that the word is in, and each struct within that which holds it. */
static void add_links(struct typeflow *flow, const struct input *input, struct flow_places *set)
{
	struct flow_place link;
	u64 offset;

	if (!is_tagged_link(flow, input, &link, &offset))
		return;
	for (int depth = 0; depth < MAX_PLACES && flow_place__is_aggregate(&link); depth++) {
		flow_places__add(set, &link);
		link.type = dtype__descend(link.type, &offset);
	}
}

/* How far below its start a loop's value is after one turn, if it counts down. */
static s64 step_down(struct typeflow *flow, const struct ssa_def *def)
{
	struct input input;

	for_each_input(flow, def, true, &input) {
		if (input.closes_loop && flow__def(flow, input.value) == def)
			return input.value.offset < 0 ? input.value.offset : 0;
	}
	return 0;
}

/* A loop that counts down starts one past its array, where another variable may be. */
static void start_places(struct typeflow *flow, const struct ssa_def *def,
			 struct input input, struct flow_places *set)
{
	s64 step = input.value.ssa <= TYPEFLOW_FRAME ? step_down(flow, def) : 0;

	input.value = typeflow__plus(input.value, step);
	input_places(flow, &input, set);
	for (u32 i = 0; i < set->nr; i++) {
		if (step && dtype__plain(set->at[i].type)->kind != DTYPE_ARRAY)
			set->nr = 0;
		set->at[i].offset -= step;
	}
	if (step && !set->nr) {
		input.value = typeflow__plus(input.value, -(u64)step);
		input_places(flow, &input, set);
	}
}

static bool merge_pointers(struct typeflow *flow, const struct ssa_def *def,
			   bool with_loops, struct flow_place *result)
{
	struct flow_places agreed, other;
	bool has_pointer = false;
	struct input input;

	agreed.nr = 0;
	for_each_input(flow, def, with_loops, &input) {
		/* NULL and error codes point to nothing, so they contradict nothing. */
		if (is_constant(flow, input.value))
			continue;

		start_places(flow, def, input, &other);
		has_pointer |= other.nr;
		if (!other.nr || input.value.offset & 3)
			add_links(flow, &input, &other);

		if (agreed.nr)
			intersect(&agreed, &other, input.closes_loop &&
				  flow__def(flow, input.value)->kind != SSA_LOAD);
		else
			memcpy(&agreed, &other, offsetof(struct flow_places, at[other.nr]));
		if (!agreed.nr)
			return false;
	}
	/* A link is only a guess, which a real pointer must bear out. */
	if (!has_pointer)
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

/*
 * Paths may agree on a list or tree node while only some know what it is in.
 * That is a guess, and good only for an access that leaves the node.
 */
static void find_outer(struct typeflow *flow, const struct ssa_def *def, bool with_loops,
		       struct ssa_def *result)
{
	struct flow_places set;
	struct input input;

	if (dtype__size(result->place.type) > MAX_NODE_SIZE ||
	    !flow_place__is_aggregate(&result->place))
		return;

	for_each_input(flow, def, with_loops, &input) {
		const struct flow_place *inherited = &flow__def(flow, input.value)->outer;

		flow__gather(flow, input.value, input.insn, &set);
		if (inherited->type && set.nr < MAX_PLACES) {
			set.at[set.nr] = *inherited;
			set.at[set.nr++].offset += input.value.offset;
		}
		for (u32 i = 0; i < set.nr; i++) {
			const struct flow_place *outer = &set.at[i];

			/* The head of a list is in another struct than its entries. */
			if ((input.value.ssa < TYPEFLOW_ENTRY + TYPEFLOW_NR_REGS &&
			     outer->offset <= input.value.offset) ||
			    outer->source == SOURCE_OBJECT ||
			    dtype__same(outer->type, result->place.type) ||
			    !flow_place__contains(outer, &result->place))
				continue;
			if (result->outer.type && !flow_place__same(outer, &result->outer)) {
				result->outer.type = NULL;
				return;
			}
			result->outer = *outer;
			result->outer.source = SOURCE_GUESS;
			result->outer.is_doubtful = true;
		}
	}
}

/* Sets the meaning and places of @result. */
void flow__merge(struct typeflow *flow, struct ssa_def *def, bool with_loops,
		 struct ssa_def *result)
{
	if (merge_pointers(flow, def, with_loops, &result->place)) {
		result->meaning = MEANS_POINTER;
		find_outer(flow, def, with_loops, result);
	} else {
		merge_numbers(flow, def, with_loops, result);
	}
}

bool flow__merge_is_stale(struct typeflow *flow, const struct ssa_def *def)
{
	struct input input;

	for_each_input(flow, def, true, &input) {
		if (flow__def(flow, input.value)->changed > def->evaluated)
			return true;
	}
	return false;
}

/* What is known of a merged value is a fair guess at the inputs of which nothing is. */
bool flow__spread_back(struct typeflow *flow, u32 number)
{
	const struct ssa_def *def = &flow->defs.at[number];
	struct input input = { typeflow__value(number, 0), def->insn, false };
	struct flow_places set, known;
	bool added = false;

	input_places(flow, &input, &set);
	for_each_input(flow, def, true, &input) {
		bool has_aggregate = false;

		if (is_constant(flow, input.value) || input.value.ssa == number)
			continue;

		input_places(flow, &input, &known);
		for (u32 i = 0; i < known.nr; i++)
			has_aggregate |= flow_place__is_aggregate(&known.at[i]);

		for (u32 i = 0; i < set.nr && !has_aggregate; i++) {
			struct flow_place guess = set.at[i];

			guess.source = SOURCE_GUESS;
			guess.is_outgoing = true;
			if (!guess.is_doubtful && (!known.nr || flow_place__is_aggregate(&guess)))
				added |= flow__add_fact(flow, input.value, guess, input.insn);
		}
	}
	return added;
}
