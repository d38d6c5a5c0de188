// SPDX-License-Identifier: GPL-2.0
/*
 *	announce(std::string("start"));
 *	Builder edit;			// in scope all along, and in the string's slot
 *
 * Of the objects that share a stack slot, a load reads the one that was last
 * pointed to, and a store fills the one that is pointed to next.  With no such
 * pointer, the slot is its variable's, even out of scope: compilers move code.
 * Not for a C variable that is passed as another struct, which is a cast.
 *
 * A language that moves_values does so through temporaries that nothing describes, in
 * the slots of its variables.  There a slot keeps its type until it is overwritten.
 */
#include "../../typeinfo/language.h"
#include "../idiom.h"

/* Instructions that a value is followed for, each way. */
#define MAX_RUN		64
/* How much of the frame a callee is taken to use, from an address that it is passed. */
#define ARGUMENT_SIZE	64

static bool moves_values(const struct dtype *type)
{
	return type && dtype__language(type)->moves_values;
}

static bool reaches(struct typeflow_value address, u32 size, s64 offset)
{
	return typeflow__is_at(address, TYPEFLOW_FRAME) && (u64)offset - address.offset < size;
}

static bool touches(struct typeflow *flow, u32 insn, s64 offset)
{
	u32 index = flow->steps[insn].access;

	return index != TYPEFLOW_NONE &&
	       reaches(flow->accesses.at[index].address, flow->accesses.at[index].width, offset);
}

static bool overwrites(struct typeflow *flow, u32 insn, s64 offset)
{
	return touches(flow, insn, offset) && flow__insn(flow, insn)->access == DATA_ACCESS_STORE;
}

static bool passes(struct typeflow *flow, u32 insn, s64 offset)
{
	const struct call *call;

	if (flow->steps[insn].call == TYPEFLOW_NONE)
		return false;

	call = &flow->calls.at[flow->steps[insn].call];
	for_each_reg(reg, call->regs) {
		if (reaches(flow__argument(flow, call, reg), ARGUMENT_SIZE, offset))
			return true;
	}
	return false;
}

static bool is_described(struct typeflow *flow, struct typeflow_value address, u32 insn)
{
	return flow__has_local(flow, address.offset, insn) ||
	       flow__has_live_object(flow, address.offset, insn);
}

enum run { RUN_DESCRIBED, RUN_ENDS, RUN_LOST };

static enum run run_backwards(struct typeflow *flow, struct typeflow_value address, u32 *at)
{
	for (int n = 0; n < MAX_RUN; n++) {
		const struct block *block = &flow->blocks[flow__block_of(flow, *at)];

		if (overwrites(flow, *at, address.offset) || passes(flow, *at, address.offset))
			return RUN_ENDS;
		if (*at == block->first && block->nr_preds != 1)
			break;

		*at = *at == block->first ? flow->blocks[block->preds[0]].last : *at - 1;
		if (is_described(flow, address, *at))
			return RUN_DESCRIBED;
	}
	return RUN_LOST;
}

static enum run run_forwards(struct typeflow *flow, struct typeflow_value address, u32 *at)
{
	for (int n = 0; n < MAX_RUN; n++) {
		const struct block *block = &flow->blocks[flow__block_of(flow, *at)];

		if (*at == block->last && block->nr_succs == 1)
			*at = flow->blocks[block->succs[0]].first;
		else if (flow__insn(flow, *at)->falls_through && *at + 1 < flow->input->insns.nr)
			++*at;
		else
			break;

		if (overwrites(flow, *at, address.offset))
			return RUN_ENDS;
		if (is_described(flow, address, *at))
			return RUN_DESCRIBED;
		if (passes(flow, *at, address.offset))
			return RUN_ENDS;
	}
	return RUN_LOST;
}

/*
 * The instruction to ask about the frame @address that @insn touches, or TYPEFLOW_NONE
 * if that holds a temporary.  *@guess is set if the answer there will be one.
 */
static u32 find_witness(struct typeflow *flow, struct typeflow_value address, u32 insn,
			enum data_guess *guess)
{
	u32 earlier = insn, later = insn;
	enum run before, after;

	if (!moves_values(flow->input->function->prototype.type) ||
	    !touches(flow, insn, address.offset) || is_described(flow, address, insn))
		return insn;

	before = run_backwards(flow, address, &earlier);
	if (before == RUN_DESCRIBED)
		return earlier;
	after = run_forwards(flow, address, &later);
	if (after == RUN_DESCRIBED)
		return later;

	*guess = DATA_GUESS_SHARED_SLOT;
	return before == RUN_ENDS && after == RUN_ENDS ? TYPEFLOW_NONE : insn;
}

static bool accept_out_of_scope(const struct typeinfo_location *location, struct flow_place *place)
{
	place->is_doubtful = true;
	flow_place__rest_on(place, DATA_GUESS_SHARED_SLOT);
	return location->is_scoped || flow_place__is_aggregate(place);
}

static bool are_one_object(const struct flow_place *a, const struct flow_place *b)
{
	return flow_place__owns(a, b) || flow_place__contains(b, a);
}

/* Take in @other if it is the same object; else note that the slot is shared. */
static void widen(struct flow_place *object, const struct flow_place *other, bool *is_shared)
{
	if (!other->type || (object->type && flow_place__owns(object, other)))
		return;

	if (!object->type || flow_place__owns(other, object) ||
	    (!flow_place__is_aggregate(object) && flow_place__is_aggregate(other)))
		*object = *other;
	else
		*is_shared |= flow_place__is_aggregate(other);
}

static struct flow_place pick_live_object(const struct live_objects *live, bool is_load)
{
	struct flow_place object = !is_load && live->is_imminent ? live->after :
								      live->during;
	bool is_shared = false;

	widen(&object, &live->during, &is_shared);
	if (is_shared)
		flow_place__rest_on(&object, DATA_GUESS_SHARED_SLOT);
	widen(&object, is_load ? &live->before : &live->after, &is_shared);
	widen(&object, is_load ? &live->after : &live->before, &is_shared);
	if (is_shared && !live->during.type)
		flow_place__rest_on(&object, DATA_GUESS_SHARED_SLOT);
	return object;
}

/* Whether the variable is there, but is used as storage for @object or cast to it. */
static bool may_house(const struct flow_place *variable, const struct flow_place *object)
{
	struct dtype_leaf leaf;

	if (!dtype__plain(object->type)->is_class && !dtype__plain(variable->type)->is_class)
		return true;

	/* A wrapper is cast to and from the type that it wraps. */
	if (moves_values(variable->type) && !variable->is_doubtful &&
	    variable->offset == object->offset &&
	    dtype__size(variable->type) == dtype__size(object->type))
		return true;

	dtype__leaf_at(variable->type, variable->offset, 1, &leaf);
	return leaf.in_bytes && variable->offset >= object->offset &&
	       variable->offset - object->offset + dtype__size(object->type) <=
	       dtype__size(variable->type);
}

/* Plain data has no constructor that would show when an inner scope's turn is. */
static bool borrows_slot(const struct flow_place *inner, const struct flow_place *outer)
{
	return !inner->is_doubtful && inner->recency > outer->recency &&
	       !dtype__plain(inner->type)->is_class && !dtype__plain(outer->type)->is_class;
}

/* Whether some variable of the slot is in scope here, and none of those could be @object. */
static bool is_elsewhere(const struct flow_place *object, const struct flow_places *variables)
{
	bool has_other = false;

	for (u32 i = 0; moves_values(object->type) && i < variables->nr; i++) {
		if (variables->at[i].is_doubtful)
			continue;
		if (are_one_object(&variables->at[i], object))
			return false;
		has_other = true;
	}
	return has_other;
}

/* Add @variables, those of a slot, to @set, but for those that @live shows not to be there. */
static void add_likeliest(const struct flow_places *variables, const struct live_objects *live,
			bool is_load, struct flow_places *set)
{
	struct flow_place object = pick_live_object(live, is_load);
	const struct flow_place *named = NULL;

	if (object.type && !is_load && !live->during.type && !live->is_imminent &&
	    is_elsewhere(&object, variables))
		object = (struct flow_place) {};

	for (u32 i = 0; object.type && i < variables->nr; i++) {
		if (are_one_object(&variables->at[i], &object))
			named = &variables->at[i];
	}

	for (u32 i = 0; i < variables->nr; i++) {
		struct flow_place variable = variables->at[i];

		if (!flow_place__is_aggregate(&object)) {
			/* A pointer to a scalar shows nothing of what that is in. */
		} else if (are_one_object(&variable, &object)) {
			variable.is_doubtful = false;
			if (object.guess || flow_place__same(&variable, &object))
				variable.guess = object.guess;
		} else if (named && !live->during.type && borrows_slot(&variable, named)) {
			flow_place__rest_on(&variable, DATA_GUESS_SHARED_SLOT);
			flow_place__rest_on(&object, DATA_GUESS_SHARED_SLOT);
		} else if (named || !may_house(&variable, &object)) {
			if (!variable.is_doubtful && !live->during.type && !named)
				flow_place__rest_on(&object, DATA_GUESS_SHARED_SLOT);
			continue;
		}
		flow_places__add(set, &variable);
	}
	if (object.type)
		flow_places__add(set, &object);
}

static bool add_slot_objects(struct typeflow *flow, struct typeflow_value address,
			     const struct flow_place *model, u32 insn, struct flow_places *set)
{
	bool is_load = flow__insn(flow, insn)->has_access &&
		       flow__insn(flow, insn)->access == DATA_ACCESS_LOAD;
	enum data_guess guess = DATA_PROVEN;
	u32 first = set->nr, witness = find_witness(flow, address, insn, &guess);
	struct flow_places variables;
	struct live_objects live;

	if (witness == TYPEFLOW_NONE)
		return true;

	flow_places__init(&variables);
	flow__add_variables(flow, address, 0, model, witness, &variables);
	flow__find_live_objects(flow, address.offset, model->stride, witness, &live);
	live.is_imminent &= witness == insn;
	add_likeliest(&variables, &live, is_load, set);
	for (u32 i = first; i < set->nr; i++)
		flow_place__rest_on(&set->at[i], guess);
	return true;
}

/* A slot that is guessed to hold a pointer does not, if only a part of that is moved. */
static bool splits_pointer(const struct flow_place *place, u32 width)
{
	struct dtype_leaf leaf;

	if (!width || width >= sizeof(u64))
		return false;

	dtype__leaf_at(place->type, place->offset, width, &leaf);
	return leaf.pointer && !leaf.is_exact;
}

const struct idiom shared_slot_idiom = {
	.name		= "shared_slot",
	.meaning	= "of the objects that share a stack slot, the likeliest",
	.out_of_scope	= accept_out_of_scope,
	.stack_slot	= add_slot_objects,
	.is_refuted	= splits_pointer,
};
