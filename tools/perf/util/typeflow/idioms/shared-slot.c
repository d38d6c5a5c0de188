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
 * Rust moves values through temporaries that nothing describes, in the slots of its
 * variables.  There a value is what is said of its slot until it is overwritten.
 */
#include "idioms.h"

/* Instructions that a value is followed for, each way. */
#define MAX_RUN		64
/* How much of the frame a callee is taken to use, from an address that it is passed. */
#define ARGUMENT_SIZE	64

static bool is_rust(struct typeflow *flow)
{
	struct dtype *function = flow->input->function->prototype.type;

	return function && function->language == DTYPE_LANG_RUST;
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
	const struct flow_place model = { .source = SOURCE_OBJECT };
	struct flow_places variables;
	struct flow_tenants tenants;

	flow_places__init(&variables);
	flow__add_variables(flow, address, 0, &model, insn, &variables);
	for (u32 i = 0; i < variables.nr; i++) {
		if (!variables.at[i].is_doubtful)
			return true;
	}
	flow__find_tenants(flow, address.offset, 0, insn, &tenants);
	return tenants.during.type;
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
u32 idiom__slot_witness(struct typeflow *flow, struct typeflow_value address, u32 insn,
			enum data_guess *guess)
{
	u32 earlier = insn, later = insn;
	enum run before, after;

	if (!is_rust(flow) || !touches(flow, insn, address.offset) ||
	    is_described(flow, address, insn))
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

/* For a variable that is not said to be in its slot at the access.  False to leave it out. */
bool idiom__out_of_scope(const struct typeinfo_location *location, struct flow_place *place)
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
static void widen(struct flow_place *tenant, const struct flow_place *other, bool *is_shared)
{
	if (!other->type || (tenant->type && flow_place__owns(tenant, other)))
		return;

	if (!tenant->type || flow_place__owns(other, tenant) ||
	    (!flow_place__is_aggregate(tenant) && flow_place__is_aggregate(other)))
		*tenant = *other;
	else
		*is_shared |= flow_place__is_aggregate(other);
}

static struct flow_place pick_tenant(const struct flow_tenants *tenants, bool is_load)
{
	struct flow_place tenant = !is_load && tenants->is_imminent ? tenants->after :
								      tenants->during;
	bool is_shared = false;

	widen(&tenant, &tenants->during, &is_shared);
	if (is_shared)
		flow_place__rest_on(&tenant, DATA_GUESS_SHARED_SLOT);
	widen(&tenant, is_load ? &tenants->before : &tenants->after, &is_shared);
	widen(&tenant, is_load ? &tenants->after : &tenants->before, &is_shared);
	if (is_shared && !tenants->during.type)
		flow_place__rest_on(&tenant, DATA_GUESS_SHARED_SLOT);
	return tenant;
}

/* Whether the variable is there, but is used as storage for @tenant or cast to it. */
static bool may_house(const struct flow_place *variable, const struct flow_place *tenant)
{
	struct dtype_leaf leaf;

	if (!dtype__plain(tenant->type)->is_class && !dtype__plain(variable->type)->is_class)
		return true;

	dtype__leaf_at(variable->type, variable->offset, 1, &leaf);
	return leaf.in_bytes && variable->offset >= tenant->offset &&
	       variable->offset - tenant->offset + dtype__size(tenant->type) <=
	       dtype__size(variable->type);
}

/* Plain data has no constructor that would show when an inner scope's turn is. */
static bool borrows_slot(const struct flow_place *inner, const struct flow_place *outer)
{
	return !inner->is_doubtful && inner->recency > outer->recency &&
	       !dtype__plain(inner->type)->is_class && !dtype__plain(outer->type)->is_class;
}

/* Whether a Rust variable is in scope here, and none that is could be @tenant. */
static bool is_elsewhere(const struct flow_place *tenant, const struct flow_places *variables)
{
	bool has_other = false;

	for (u32 i = 0; tenant->type->language == DTYPE_LANG_RUST && i < variables->nr; i++) {
		if (variables->at[i].is_doubtful)
			continue;
		if (are_one_object(&variables->at[i], tenant))
			return false;
		has_other = true;
	}
	return has_other;
}

/* Add @variables, those of a slot, to @set, but for those that @tenants show not to be there. */
void idiom__shared_slot(const struct flow_places *variables, const struct flow_tenants *tenants,
			bool is_load, struct flow_places *set)
{
	struct flow_place tenant = pick_tenant(tenants, is_load);
	const struct flow_place *named = NULL;

	if (tenant.type && !is_load && !tenants->during.type && !tenants->is_imminent &&
	    is_elsewhere(&tenant, variables))
		tenant = (struct flow_place) {};

	for (u32 i = 0; tenant.type && i < variables->nr; i++) {
		if (are_one_object(&variables->at[i], &tenant))
			named = &variables->at[i];
	}

	for (u32 i = 0; i < variables->nr; i++) {
		struct flow_place variable = variables->at[i];

		if (!flow_place__is_aggregate(&tenant)) {
			/* A pointer to a scalar shows nothing of what that is in. */
		} else if (are_one_object(&variable, &tenant)) {
			variable.is_doubtful = false;
			if (tenant.guess || flow_place__same(&variable, &tenant))
				variable.guess = tenant.guess;
		} else if (named && !tenants->during.type && borrows_slot(&variable, named)) {
			flow_place__rest_on(&variable, DATA_GUESS_SHARED_SLOT);
			flow_place__rest_on(&tenant, DATA_GUESS_SHARED_SLOT);
		} else if (named || !may_house(&variable, &tenant)) {
			if (!variable.is_doubtful && !tenants->during.type && !named)
				flow_place__rest_on(&tenant, DATA_GUESS_SHARED_SLOT);
			continue;
		}
		flow_places__add(set, &variable);
	}
	if (tenant.type)
		flow_places__add(set, &tenant);
}
