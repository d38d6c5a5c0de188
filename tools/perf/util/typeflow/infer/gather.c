// SPDX-License-Identifier: GPL-2.0
/* Gather all that is known of a value at one instruction. */
#include <linux/kernel.h>
#include "../idiom.h"

/* Additions of an index that lie between an address and its pointer. */
#define MAX_CHAIN	64

/* A lookup on its way from an address down to the pointer that it was made from. */
struct query {
	struct typeflow_value	value;
	struct flow_places	*set;
	u32			stride;
	u32			insn;
	bool			is_falling;
	bool			is_masked;
};

static inline struct flow_place shifted(const struct query *query, const struct flow_place *place)
{
	struct flow_place result = *place;
	u64 size = query->stride ? dtype__size(place->type) : 0;

	result.offset = (u64)result.offset + query->value.offset;
	/* A step over whole objects does not blur a step within one. */
	if (size && result.stride % size == 0)
		result.stride = 0;
	if (query->stride || result.stride > INT32_MAX)
		result.stride = stride_of_sum(result.stride, query->stride);
	result.is_outgoing = false;
	result.is_falling |= query->is_falling;
	if (query->is_masked && !idioms__any(changed_bits, &result))
		result.type = NULL;
	return result;
}

/* The last fact before the access counts most, and then the first fact after it. */
static u32 recency(struct typeflow *flow, const struct fact *fact, u32 insn)
{
	u32 block = fact->block;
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

static bool is_plausible(const struct query *query, const struct fact *fact)
{
	const struct flow_place *place = &fact->place;

	/* All static variables share one definition, and an object is no array. */
	if (query->value.ssa == TYPEFLOW_IMAGE ||
	    (place->source == SOURCE_OBJECT && !query->is_masked))
		return fact->scale == query->value.scale &&
		       (u64)place->offset + query->value.offset < dtype__size(place->type);
	return fact->scale == query->value.scale;
}

/* @place is said in block @said, which does not dominate @block.  Whether it counts there. */
static bool bears_on(struct typeflow *flow, u32 said, u32 block, struct flow_place *place)
{
	enum flow_path path = flow__leads_to(flow, min(block, said), max(block, said));

	if (path == PATH_ALWAYS && said > block)
		return true;
	return path != PATH_NEVER && idioms__any(partial_fact, place);
}

/* The facts that dominate the access go first, as they often make the others needless. */
static void add_facts(struct typeflow *flow, const struct query *query)
{
	u32 block = flow__block_of(flow, query->insn), nr_others = 0;
	const struct fact *fact, *others[MAX_FACTS];
	struct flow_place place;

	for (u32 at = flow__def(flow, query->value)->first_fact; at != TYPEFLOW_NONE;
	     at = fact->next) {
		fact = &flow->facts.at[at];
		if ((fact->place.is_outgoing && fact->block < block) || !is_plausible(query, fact))
			continue;

		if (!flow__dominates(flow, fact->block, block)) {
			others[nr_others++] = fact;
			continue;
		}
		place = shifted(query, &fact->place);
		place.recency = recency(flow, fact, query->insn);
		flow_places__add(query->set, &place);
	}

	for (u32 i = 0; i < nr_others; i++) {
		place = shifted(query, &others[i]->place);
		if (flow_places__may_gain(query->set, &place) &&
		    bears_on(flow, others[i]->block, block, &place))
			flow_places__add(query->set, &place);
	}
}

static void add_variables(struct typeflow *flow, const struct query *query)
{
	struct flow_place model = {
		.stride = query->stride, .source = SOURCE_OBJECT, .is_falling = query->is_falling,
	};

	if (idioms__any(other_variable, flow, query->value, &model, query->insn, query->set))
		return;
	if (query->value.ssa == TYPEFLOW_IMAGE ||
	    !idioms__any(stack_slot, flow, query->value, &model, query->insn, query->set))
		flow__add_variables(flow, query->value, 0, &model, query->insn, query->set);
}

static void add_definition(struct typeflow *flow, const struct query *query)
{
	const struct ssa_def *def = flow__def(flow, query->value);

	if (query->value.ssa == TYPEFLOW_IMAGE || query->value.ssa == TYPEFLOW_FRAME) {
		add_variables(flow, query);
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

	if (!idioms__any(number, flow, query->value, &place))
		return;

	place.stride = stride_of_sum(place.stride, query->stride);
	flow_places__add(query->set, &place);
}

void flow__gather(struct typeflow *flow, struct typeflow_value value, u32 insn,
		  struct flow_places *set)
{
	struct query query = { .value = value, .set = set, .insn = insn };

	flow_places__init(set);
	for (int depth = 0; depth < MAX_CHAIN; depth++) {
		if (query.value.scale == 1)
			add_definition(flow, &query);
		if (flow__def(flow, query.value)->nr_facts)
			add_facts(flow, &query);
		if (!step_to_base(flow, &query))
			break;
	}
	add_fixed_array(flow, &query);
}
