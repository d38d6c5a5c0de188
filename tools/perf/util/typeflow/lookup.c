// SPDX-License-Identifier: GPL-2.0
/* Gather all that is known of a value at one instruction. */
#include <linux/kernel.h>
#include "idioms/idioms.h"

/* Additions of an index that lie between an address and its pointer. */
#define MAX_CHAIN	64
#define SHORT_ARRAY	8

/* @value as an offset plus an unknown multiple of a stride. */
struct flow_place flow__number(struct typeflow *flow, struct typeflow_value value)
{
	const struct ssa_def *def = flow__def(flow, value);
	struct flow_place number = { .offset = value.offset };

	if (typeflow__is_constant(value))
		return number;

	number.is_falling = value.scale < 0 || def->place.is_falling;
	if (def->meaning == MEANS_POINTER) {
		number.stride = stride_of_sum(magnitude(value.scale), 0);
	} else {
		number.offset += (u64)def->place.offset * value.scale;
		number.stride = stride_of_sum(magnitude(value.scale) * def->place.stride, 0);
	}
	return number;
}

bool flow__is_pointer(struct typeflow *flow, struct typeflow_value value)
{
	const struct ssa_def *def = flow__def(flow, value);

	for (u32 at = def->first_fact; at != TYPEFLOW_NONE; at = flow->facts.at[at].next) {
		if (flow->facts.at[at].scale == value.scale)
			return true;
	}
	return value.scale == 1 &&
	       (def->meaning == MEANS_POINTER || def->base ||
		value.ssa == TYPEFLOW_IMAGE || value.ssa == TYPEFLOW_FRAME);
}

/* A lookup on its way from an address down to the pointer that it was made from. */
struct query {
	struct typeflow_value	value;
	struct flow_places	*set;
	u32			stride;
	u32			insn;
	bool			is_falling;
	bool			is_masked;
};

static struct flow_place shifted(const struct query *query, const struct flow_place *place)
{
	struct flow_place result = *place;
	u64 size = dtype__size(place->type);

	result.offset = (u64)result.offset + query->value.offset;
	/* A step over whole objects does not blur a step within one. */
	if (query->stride && size && result.stride % size == 0)
		result.stride = 0;
	result.stride = stride_of_sum(result.stride, query->stride);
	result.is_outgoing = false;
	result.is_falling |= query->is_falling;
	if (query->is_masked)
		result.source = SOURCE_GUESS;
	return result;
}

/* What was said last before the access counts most, then what is said first after it. */
static u32 recency(struct typeflow *flow, const struct fact *fact, u32 insn)
{
	u32 block = flow__block_of(flow, fact->insn);
	u32 depth = min(fact->place.recency, 63U);
	u32 distance;

	if (block != flow__block_of(flow, insn))
		distance = 1024 * min(flow__block_of(flow, insn) - block, 8191U) + 1023 -
			   min(fact->insn - flow->blocks[block].first, 1023U);
	else if (fact->insn <= insn)
		distance = min(insn - fact->insn, 1023U);
	else
		distance = (1U << 23) + min(fact->insn - insn, 1023U);
	return ((1U << 24) - distance) << 6 | depth;
}

static bool is_plausible(const struct query *query, const struct fact *fact,
			 const struct flow_place *place)
{
	/* All variables share these two symbols, and an object is no array. */
	if (query->value.ssa == TYPEFLOW_IMAGE || query->value.ssa == TYPEFLOW_FRAME ||
	    place->source == SOURCE_OBJECT)
		return fact->scale == query->value.scale &&
		       (u64)place->offset < dtype__size(place->type);
	return fact->scale == query->value.scale;
}

static void add_facts(struct typeflow *flow, const struct query *query, bool dominating)
{
	u32 block = flow__block_of(flow, query->insn);
	const struct fact *fact;

	for (u32 at = flow__def(flow, query->value)->first_fact; at != TYPEFLOW_NONE;
	     at = fact->next) {
		struct flow_place place;
		u32 there;

		fact = &flow->facts.at[at];
		there = flow__block_of(flow, fact->insn);
		if (flow__dominates(flow, there, block) != dominating ||
		    (fact->place.is_outgoing && there < block))
			continue;

		place = shifted(query, &fact->place);
		if (!is_plausible(query, fact, &place))
			continue;

		if (dominating) {
			place.recency = recency(flow, fact, query->insn);
		} else {
			enum flow_path path;

			if (!flow_places__may_gain(query->set, &place))
				continue;
			path = flow__leads_to(flow, min(block, there), max(block, there));
			if (path == PATH_NEVER)
				continue;
			place.is_doubtful |= path != PATH_ALWAYS || there < block;
		}
		flow_places__add(query->set, &place);
	}
}

/* Add the variables that lie @ahead of the address, as places of the address. */
static void add_objects(struct typeflow *flow, const struct query *query, s64 ahead,
			struct flow_places *set)
{
	struct typeflow_input *input = flow->input;
	struct typeinfo_variable variable;
	struct flow_place place = {
		.stride = query->stride, .source = SOURCE_OBJECT, .is_falling = query->is_falling,
	};

	if (query->value.ssa == TYPEFLOW_FRAME) {
		flow__add_locals(flow, query->value.offset, ahead, &place, query->insn, set);
	} else if (input->scope->variable_at(input, (u64)query->value.offset + ahead, &variable)) {
		place.type = variable.type;
		place.variable = variable.name;
		place.offset = query->value.offset - variable.address;
		flow_places__add(set, &place);
	}
}

/* Then a[i + 1] is as likely as b[i - 1]. */
static bool ends_short_array(struct typeflow *flow, const struct query *query)
{
	struct flow_places here;

	here.nr = 0;
	add_objects(flow, query, 0, &here);
	for (u32 i = 0; i < here.nr; i++) {
		struct dtype *plain = dtype__plain(here.at[i].type);

		if (plain->kind == DTYPE_ARRAY &&
		    dtype__size(dtype__target(plain)) == query->stride &&
		    plain->size <= (u64)SHORT_ARRAY * query->stride)
			return true;
	}
	return false;
}

/* The offset of a[i - 1] lies before its array, in whatever variable comes before that. */
static bool add_next_array(struct typeflow *flow, const struct query *query)
{
	struct flow_places ahead;
	bool found = false;

	ahead.nr = 0;
	add_objects(flow, query, query->stride, &ahead);
	for (u32 i = 0; i < ahead.nr; i++) {
		struct flow_place settled = ahead.at[i];

		if (settled.offset >= 0 || dtype__plain(settled.type)->is_opaque ||
		    flow_place__settle(&settled, 0) != DATA_ACCESS_TYPED)
			continue;

		found = true;
		if (!ends_short_array(flow, query))
			flow_places__add(query->set, &ahead.at[i]);
	}
	return found;
}

static void add_definition(struct typeflow *flow, const struct query *query)
{
	const struct ssa_def *def = flow__def(flow, query->value);

	if (query->value.ssa == TYPEFLOW_IMAGE || query->value.ssa == TYPEFLOW_FRAME) {
		if (!query->stride || query->is_falling || !add_next_array(flow, query))
			add_objects(flow, query, 0, query->set);
	} else if (def->meaning == MEANS_POINTER) {
		struct flow_place place = shifted(query, &def->place);

		flow_places__add(query->set, &place);
		place = shifted(query, &def->outer);
		if (place.type && !dtype__holds(def->place.type,
						(u64)def->place.offset + query->value.offset))
			flow_places__add(query->set, &place);
	}
}

/* From a sum or a masked pointer to the pointer; false at the end of the chain. */
static bool step_to_base(struct typeflow *flow, struct query *query)
{
	const struct ssa_def *def = flow__def(flow, query->value);
	s64 offset = query->value.offset;

	if (query->value.scale != 1 || !def->base)
		return false;

	if (def->kind == SSA_SUM) {
		struct flow_place index = flow__number(flow, def->base == 1 ? def->b : def->a);

		offset = (u64)offset + index.offset;
		query->stride = stride_of_sum(query->stride, index.stride);
		query->is_falling |= index.is_falling;
	} else {
		query->is_masked = true;
	}
	query->value = typeflow__plus(def->base == 1 ? def->a : def->b, offset);
	return true;
}

static void add_fixed_array(struct typeflow *flow, const struct query *query)
{
	struct flow_place place = flow__number(flow, query->value);

	if (!idiom__page_array(flow, query->value, &place))
		return;

	place.stride = stride_of_sum(place.stride, query->stride);
	flow_places__add(query->set, &place);
}

void flow__gather(struct typeflow *flow, struct typeflow_value value, u32 insn,
		  struct flow_places *set)
{
	struct query query = { .value = value, .set = set, .insn = insn };

	set->nr = 0;
	for (int depth = 0; depth < MAX_CHAIN; depth++) {
		if (query.value.scale == 1)
			add_definition(flow, &query);
		if (flow__def(flow, query.value)->nr_facts) {
			add_facts(flow, &query, true);
			add_facts(flow, &query, false);
		}
		if (!step_to_base(flow, &query))
			break;
	}
	add_fixed_array(flow, &query);
}

/* Add what an access shows by leaving the objects that are known. */
static void find_holders(struct typeflow *flow, struct typeflow_value address, u32 width, u32 insn,
			 struct flow_places *set)
{
	const struct flow_place *inner = NULL;
	struct flow_place outer;

	flow__gather(flow, address, insn, set);
	for (u32 i = 0; i < set->nr; i++) {
		const struct flow_place *place = &set->at[i];
		u64 size = dtype__size(place->type);

		if (place->stride || !flow_place__is_aggregate(place) || (u64)place->offset >= size)
			continue;
		if (size > MAX_NODE_SIZE)
			return;
		if (!inner || size > dtype__size(inner->type))
			inner = place;
	}

	for (u32 i = 0, nr = set->nr; i < nr; i++) {
		if ((!inner && flow__find_header(flow, &set->at[i], width, &outer)) ||
		    flow__find_container(flow, &set->at[i], width, inner, &outer))
			flow_places__add(set, &outer);
		if (!inner && flow->arrayed.nr)
			flow__assume_array(flow, &set->at[i]);
	}
}

enum data_access_result flow__locate(struct typeflow *flow, struct typeflow_value address,
				     u32 width, u32 insn, struct flow_place *place)
{
	struct flow_places set;

	find_holders(flow, address, width, insn, &set);
	return flow_places__choose(&set, width, place);
}

static struct dtype *pointer_at(struct typeflow *flow, struct typeflow_value address, u32 insn,
				struct flow_place *holder)
{
	struct flow_places set;
	struct dtype_leaf leaf;

	find_holders(flow, address, sizeof(u64), insn, &set);
	if (flow_places__choose(&set, sizeof(u64), holder) != DATA_ACCESS_TYPED)
		return NULL;

	dtype__leaf_at(holder->type, holder->offset, sizeof(u64), &leaf);

	/* A part may know which member of a union this is, and a copy what a void pointer is. */
	for (u32 i = 0; i < set.nr && !leaf.pointer; i++) {
		const struct flow_place *part = &set.at[i];

		if (!part->is_doubtful && part->type != holder->type &&
		    (part->source == SOURCE_OBJECT || flow_place__compare(holder, part, 0) > 0) &&
		    (part->source >= SOURCE_VARIABLE || flow_place__contains(holder, part)))
			dtype__leaf_at(part->type, part->offset, sizeof(u64), &leaf);
	}
	return leaf.pointer;
}

/* Clang picks the left or right child of a tree by picking one of two offsets. */
static bool split_choice(struct typeflow *flow, struct typeflow_value address,
			 struct typeflow_value choices[2])
{
	const struct ssa_def *sum = flow__def(flow, address), *select;
	struct typeflow_value base = sum->base == 1 ? sum->a : sum->b;
	struct typeflow_value index = sum->base == 1 ? sum->b : sum->a;

	if (sum->kind != SSA_SUM || !sum->base || address.scale != 1)
		return false;

	select = flow__def(flow, index);
	if (select->kind == SSA_NARROW)
		select = flow__def(flow, select->a);
	if (select->kind != SSA_SELECT || !typeflow__is_constant(select->a) ||
	    !typeflow__is_constant(select->b))
		return false;

	choices[0] = typeflow__plus(base, address.offset + (u64)select->a.offset * index.scale);
	choices[1] = typeflow__plus(base, address.offset + (u64)select->b.offset * index.scale);
	return true;
}

/* The type of the pointer that is stored at @address. */
struct dtype *flow__pointer_at(struct typeflow *flow, struct typeflow_value address, u32 insn,
			       struct flow_place *holder)
{
	struct typeflow_value choices[2];
	struct dtype *first, *second;

	if (!split_choice(flow, address, choices))
		return pointer_at(flow, address, insn, holder);

	first = pointer_at(flow, choices[0], insn, holder);
	second = pointer_at(flow, choices[1], insn, holder);
	return first && second && dtype__same(dtype__pointee(first), dtype__pointee(second)) ?
	       first : NULL;
}
