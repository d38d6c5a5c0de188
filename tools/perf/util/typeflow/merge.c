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
	return typeflow__is_constant(value) ||
	       flow__symbol(flow, value)->meaning == MEANS_CONSTANTS;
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
		all->is_falling |= number.is_falling || number.offset < all->offset;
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

/*
 * A word that was read from a struct, less a tag in its low bits, such as a
 * page's compound head or a tree node's parent.  Gives the struct, as a link.
 */
static bool is_tagged_link(struct typeflow *flow, const struct input *input, struct place *link,
			   u64 *word_offset)
{
	const struct symbol_info *symbol = flow__symbol(flow, input->value);
	s64 offset = input->value.offset;
	struct type_leaf leaf;

	if (input->value.scale != 1)
		return false;
	if (symbol->kind == SYMBOL_UNTAG)
		symbol = flow__symbol(flow, symbol->a);
	else if (offset < 0 && offset > -4)
		offset = 0;
	else
		return false;

	if (symbol->kind != SYMBOL_LOAD ||
	    flow__locate(flow, symbol->a, sizeof(u64), symbol->insn, link) ||
	    !place__is_aggregate(link))
		return false;

	type__leaf_at(link->type, link->offset, sizeof(u64), &leaf);
	*word_offset = link->offset;
	link->offset = offset;
	return leaf.is_exact;
}

/* The struct that the word is in, and each struct within that which holds it. */
static void add_links(struct typeflow *flow, const struct input *input, struct place_set *set)
{
	struct place link;
	u64 offset;

	if (!is_tagged_link(flow, input, &link, &offset))
		return;
	for (int depth = 0; depth < MAX_PLACES && place__is_aggregate(&link); depth++) {
		place_set__add(set, &link);
		link.type = type__descend(link.type, &offset);
	}
}

/* How far below its start a loop's value is after one turn, if it counts down. */
static s64 step_down(struct typeflow *flow, const struct symbol_info *symbol)
{
	struct input input;

	for_each_input(flow, symbol, true, &input) {
		if (input.closes_loop && flow__symbol(flow, input.value) == symbol)
			return input.value.offset < 0 ? input.value.offset : 0;
	}
	return 0;
}

/* A loop that counts down starts one past its array, where another variable may be. */
static void start_places(struct typeflow *flow, const struct symbol_info *symbol,
			 struct input input, struct place_set *set)
{
	s64 step = input.value.symbol <= TYPEFLOW_FRAME ? step_down(flow, symbol) : 0;

	input.value = typeflow__plus(input.value, step);
	input_places(flow, &input, set);
	for (u32 i = 0; i < set->nr; i++) {
		if (step && type__plain(set->at[i].type)->kind != TYPE_ARRAY)
			set->nr = 0;
		set->at[i].offset -= step;
	}
	if (step && !set->nr) {
		input.value = typeflow__plus(input.value, -(u64)step);
		input_places(flow, &input, set);
	}
}

static bool merge_pointers(struct typeflow *flow, const struct symbol_info *symbol,
			   bool with_loops, struct place *result)
{
	struct place_set agreed, other;
	bool has_pointer = false;
	struct input input;

	agreed.nr = 0;
	for_each_input(flow, symbol, with_loops, &input) {
		/* NULL and error codes point to nothing, so they contradict nothing. */
		if (is_constant(flow, input.value))
			continue;

		start_places(flow, symbol, input, &other);
		has_pointer |= other.nr;
		if (!other.nr || input.value.offset & 3)
			add_links(flow, &input, &other);

		if (agreed.nr)
			intersect(&agreed, &other, input.closes_loop &&
				  flow__symbol(flow, input.value)->kind != SYMBOL_LOAD);
		else
			memcpy(&agreed, &other, offsetof(struct place_set, at[other.nr]));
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
static void find_outer(struct typeflow *flow, const struct symbol_info *symbol, bool with_loops,
		       struct symbol_info *result)
{
	struct place_set set;
	struct input input;

	if (type__size(result->place.type) > MAX_NODE_SIZE || !place__is_aggregate(&result->place))
		return;

	for_each_input(flow, symbol, with_loops, &input) {
		const struct place *inherited = &flow__symbol(flow, input.value)->outer;

		flow__places(flow, input.value, input.insn, &set);
		if (inherited->type && set.nr < MAX_PLACES) {
			set.at[set.nr] = *inherited;
			set.at[set.nr++].offset += input.value.offset;
		}
		for (u32 i = 0; i < set.nr; i++) {
			const struct place *outer = &set.at[i];

			/* The head of a list is in another struct than its entries. */
			if ((input.value.symbol < TYPEFLOW_ENTRY + TYPEFLOW_NR_REGS &&
			     outer->offset <= input.value.offset) ||
			    outer->source == SOURCE_OBJECT ||
			    type__same(outer->type, result->place.type) ||
			    !place__contains(outer, &result->place))
				continue;
			if (result->outer.type && !place__same(outer, &result->outer)) {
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
void flow__merge(struct typeflow *flow, struct symbol_info *symbol, bool with_loops,
		 struct symbol_info *result)
{
	if (merge_pointers(flow, symbol, with_loops, &result->place)) {
		result->meaning = MEANS_POINTER;
		find_outer(flow, symbol, with_loops, result);
	} else {
		merge_numbers(flow, symbol, with_loops, result);
	}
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
			guess.is_outgoing = true;
			if (!guess.is_doubtful && (!known.nr || place__is_aggregate(&guess)))
				added |= flow__add_fact(flow, input.value, guess, input.insn);
		}
	}
	return added;
}
