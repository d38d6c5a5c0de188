// SPDX-License-Identifier: GPL-2.0
/*
 * Give each symbol a meaning, to a fixed point.
 *
 * Forwards, a load has its member's type, a call its result's, and a merge what
 * its inputs share; a loop is first assumed to keep the type that enters it.
 * Backwards, a value has the type that it is passed, returned or stored as.
 * That may type more loads, so the two alternate.
 */
#include <string.h>
#include <linux/kernel.h>
#include "flow.h"

#define MAX_ALTERNATIONS	4
#define MAX_ROUNDS		48
/* A loop's value that changes its meaning this often has none. */
#define MAX_CHANGES		12

static struct dtype *function_behind(struct typeflow *flow, const struct call *call)
{
	struct flow_places set;

	flow__gather(flow, call->target, call->insn, &set);
	for (u32 i = 0; i < set.nr; i++) {
		struct dtype *type = dtype__plain(set.at[i].type);

		if (type->kind == DTYPE_FUNCTION && !set.at[i].offset && !set.at[i].is_doubtful)
			return type;
	}
	return NULL;
}

static void find_convention(struct typeflow *flow, const struct call *call,
			    struct typeflow_convention *convention)
{
	struct dtype *function = call->callee ? call->callee->type : function_behind(flow, call);

	memset(convention, 0, sizeof(*convention));
	if (function)
		call->abi->place(function, convention);
	/* A clone, or Rust, may return a struct in a way of its own. */
	if (call->callee && !call->callee->follows_abi && function &&
	    dtype__is_aggregate(dtype__plain(dtype__target(function))))
		memset(convention->results, 0, sizeof(convention->results));
	if (call->callee && !call->callee->follows_abi)
		memset(convention->arguments, 0, sizeof(convention->arguments));
}

static struct call *call_of(struct typeflow *flow, const struct ssa_def *result)
{
	return &flow->calls.at[flow->steps[result->insn].call];
}

static void define(struct ssa_def *result, struct dtype *type)
{
	struct flow_place place = flow_place__behind(type, SOURCE_DEFINITION);

	if (place.type) {
		result->meaning = MEANS_POINTER;
		result->place = place;
	}
}

static void evaluate_sum(struct typeflow *flow, const struct ssa_def *def,
			 struct ssa_def *result)
{
	struct flow_place a = flow__number(flow, def->a), b = flow__number(flow, def->b);
	const struct ssa_def *left = flow__def(flow, def->a);
	const struct ssa_def *right = flow__def(flow, def->b);
	bool a_points = flow__is_pointer(flow, def->a);
	bool b_points = flow__is_pointer(flow, def->b);

	result->place.offset = (u64)a.offset + b.offset;
	result->place.stride = stride_of_sum(a.stride, b.stride);
	result->place.is_falling = a.is_falling && b.is_falling;
	result->from_bits = left->from_bits || right->from_bits;
	if (left->meaning == MEANS_CONSTANTS && right->meaning == MEANS_CONSTANTS)
		result->meaning = MEANS_CONSTANTS;

	/* The difference of two pointers is a number. */
	if (a_points && !b_points && !flow__is_pointer(flow, typeflow__value(def->b.ssa, 0)))
		result->base = 1;
	if (b_points && !a_points && !flow__is_pointer(flow, typeflow__value(def->a.ssa, 0)))
		result->base = 2;
}

static void evaluate(struct typeflow *flow, struct ssa_def *def, bool with_loops,
		     struct ssa_def *result)
{
	struct typeflow_convention convention;
	struct flow_place holder;

	switch (def->kind) {
	case SSA_NARROW:
		result->place = flow__number(flow, def->a);
		result->place.offset = (s32)result->place.offset;
		break;
	case SSA_SUM:
		evaluate_sum(flow, def, result);
		break;
	case SSA_UNTAG:
		result->base = flow__is_pointer(flow, def->a);
		break;
	case SSA_SELECT:
	case SSA_PHI:
		flow__merge(flow, def, with_loops, result);
		break;
	case SSA_LOAD:
		define(result, flow__pointer_at(flow, def->a, def->insn, &holder));
		break;
	case SSA_RESULT:
		find_convention(flow, call_of(flow, def), &convention);
		define(result, convention.results[def->index]);
		def->declared = def->declared ?: convention.results[def->index];
		break;
	default:
		break;
	}
}

static bool is_stale(struct typeflow *flow, const struct ssa_def *def)
{
	switch (def->kind) {
	case SSA_UNKNOWN:
	case SSA_INTEGER:
		return false;
	case SSA_SELECT:
	case SSA_PHI:
		return !def->evaluated || flow__merge_is_stale(flow, def);
	case SSA_RESULT:
		return !def->evaluated ||
		       flow__def(flow, call_of(flow, def)->target)->changed >
		       def->evaluated;
	case SSA_LOAD:
		if (def->size != sizeof(u64))
			return false;
		fallthrough;
	default:
		return !def->evaluated ||
		       flow__def(flow, def->a)->changed > def->evaluated ||
		       flow__def(flow, def->b)->changed > def->evaluated;
	}
}

static bool is_loop_value(struct typeflow *flow, const struct ssa_def *def)
{
	return def->kind == SSA_PHI &&
	       flow->blocks[flow__block_of(flow, def->insn)].is_loop_head;
}

enum round { ROUND_HOPEFUL, ROUND_CHECKING, ROUND_LAST };

/* True if a loop may need another round. */
static bool update(struct typeflow *flow, struct ssa_def *def, enum round round)
{
	struct ssa_def result = { .place.stride = 1 };
	bool in_loop = is_loop_value(flow, def);
	bool hopeful = in_loop && round == ROUND_HOPEFUL;
	bool changed;

	if (!(in_loop && round == ROUND_LAST) && !is_stale(flow, def))
		return false;

	if (hopeful)
		def->nr_changes = 0;
	if (!in_loop || (round != ROUND_LAST && def->nr_changes < MAX_CHANGES))
		evaluate(flow, def, !hopeful, &result);

	changed = result.meaning != def->meaning || result.base != def->base ||
		  result.place.type != def->place.type ||
		  result.outer.type != def->outer.type ||
		  result.place.offset != def->place.offset ||
		  result.place.stride != def->place.stride;
	def->meaning = result.meaning;
	def->place = result.place;
	def->outer = result.outer;
	def->base = result.base;
	def->from_bits = result.from_bits;
	def->nr_changes += changed && in_loop;

	/* A hope is still to be checked. */
	def->evaluated = hopeful ? 0 : ++flow->clock;
	/* Lookups go through a sum or a mask to its operands. */
	if (changed || def->kind == SSA_SUM || def->kind == SSA_UNTAG)
		def->changed = ++flow->clock;
	return hopeful || changed;
}

static bool run_round(struct typeflow *flow, enum round round)
{
	bool again = false, has_loop = false;

	/* But for loops, a symbol is made only from older ones. */
	vector__for_each(&flow->defs, def) {
		has_loop |= is_loop_value(flow, def);
		again |= update(flow, def, round) && has_loop;
	}
	return again;
}

static void run_forwards(struct typeflow *flow)
{
	bool again = run_round(flow, ROUND_HOPEFUL);

	for (int round = 0; again && round < MAX_ROUNDS; round++)
		again = run_round(flow, ROUND_CHECKING);
	if (again)
		run_round(flow, ROUND_LAST);
}

/* @value is used as a @type.  True if that is news. */
static bool learn(struct typeflow *flow, struct typeflow_value value, struct dtype *type,
		  enum flow_source source, u32 insn)
{
	struct flow_place place = flow_place__behind(type, source);
	const struct ssa_def *def = flow__def(flow, value);

	if (!place.type || typeflow__is_constant(value))
		return false;

	/* Bytes may be anything, and the binary's own variables speak for themselves. */
	if (source == SOURCE_USE && value.ssa <= TYPEFLOW_FRAME &&
	    !flow_place__is_aggregate(&place))
		return false;
	if (def->meaning == MEANS_POINTER && value.scale == 1) {
		struct flow_place known = def->place;

		known.offset = (u64)known.offset + value.offset;
		if (flow_place__contains(&known, &place) &&
		    !dtype__plain(known.type)->is_declaration &&
		    dtype__plain(known.type)->kind != DTYPE_UNION)
			return false;
	}
	return flow__add_fact(flow, value, place, insn);
}

static bool learn_from_access(struct typeflow *flow, const struct access *access, u32 since)
{
	bool added = false;

	if (access->result || (since && flow__def(flow, access->address)->changed <= since))
		return false;

	for (u32 i = 0; i < access->nr_transfers; i++) {
		const struct transfer *transfer = &access->transfers[i];
		struct dtype *pointer;
		struct flow_place holder;

		if (transfer->size != sizeof(u64) || typeflow__is_constant(transfer->value))
			continue;

		pointer = flow__pointer_at(flow, typeflow__plus(access->address, transfer->offset),
					   access->insn, &holder);
		if (pointer && !holder.is_doubtful)
			added |= learn(flow, transfer->value, pointer,
				       access->address.ssa == TYPEFLOW_FRAME ? SOURCE_VARIABLE :
										  SOURCE_USE,
				       access->insn);
	}
	return added;
}

/* Once an access has left a node for its owner, the node itself is in that owner too. */
static bool learn_owner(struct typeflow *flow, const struct access *access)
{
	const struct ssa_def *node = flow__def(flow, access->address);
	struct flow_place owner = node->outer;
	s64 offset = access->address.offset;

	if (!owner.type || access->address.scale != 1 ||
	    dtype__holds(node->place.type, (u64)node->place.offset + offset) ||
	    !dtype__holds(owner.type, (u64)owner.offset + offset))
		return false;

	owner.is_doubtful = false;
	return flow__add_fact(flow, typeflow__value(access->address.ssa, 0), owner,
			      access->insn);
}

static bool learn_from_call(struct typeflow *flow, const struct call *call, u32 since)
{
	struct typeflow_convention convention;
	bool added = false;

	if (since && flow__def(flow, call->target)->changed <= since)
		return false;

	find_convention(flow, call, &convention);
	if (call->is_return && !call->callee->follows_abi)
		return false;

	for_each_reg(reg, call->regs) added |= learn(flow, flow__argument(flow, call, reg),
						     call->is_return ? convention.results[reg] :
								       convention.arguments[reg],
						     SOURCE_USE, call->insn);
	return added;
}

/* If base + i * size is a T, then base is an array of them. */
static bool learn_from_index(struct typeflow *flow, const struct ssa_def *sum)
{
	bool a_is_base = sum->base ? sum->base == 1 : !typeflow__is_integer(flow, sum->a);
	struct typeflow_value base = a_is_base ? sum->a : sum->b;
	struct flow_place index = flow__number(flow, a_is_base ? sum->b : sum->a);
	bool added = false;

	if (base.scale != 1 || base.ssa < TYPEFLOW_ENTRY || index.stride < 2)
		return false;

	for (u32 at = sum->first_fact; at != TYPEFLOW_NONE; at = flow->facts.at[at].next) {
		struct fact fact = flow->facts.at[at];

		if (fact.scale != 1 || !flow_place__is_aggregate(&fact.place) ||
		    index.stride % (dtype__size(fact.place.type) ?: UINT64_MAX))
			continue;

		fact.place.source = SOURCE_GUESS;
		fact.place.is_doubtful = true;
		added |= flow__add_fact(flow, base, fact.place, sum->insn);
	}
	return added;
}

/* Only what changed after @since can teach anything new. */
static bool run_backwards(struct typeflow *flow, u32 since)
{
	bool added = false;

	vector__for_each(&flow->accesses, access) {
		added |= learn_from_access(flow, access, since);
		added |= learn_owner(flow, access);
	}
	vector__for_each(&flow->calls, call)
		added |= learn_from_call(flow, call, since);

	for (u32 i = flow->defs.nr; i--;) {
		const struct ssa_def *def = &flow->defs.at[i];

		if (def->kind == SSA_SUM && def->nr_facts && !since)
			added |= learn_from_index(flow, def);
		if ((def->kind == SSA_PHI || def->kind == SSA_SELECT) &&
		    def->nr_facts && def->changed > since &&
		    (def->meaning != MEANS_POINTER || !flow_place__is_aggregate(&def->place)))
			added |= flow__spread_back(flow, i);
	}
	return added;
}

static void define_parameters(struct typeflow *flow)
{
	const struct call self = {
		.callee = &flow->input->function->prototype, .abi = flow->input->abi,
	};
	struct typeflow_convention convention;

	if (flow->task)
		define(&flow->defs.at[TYPEFLOW_TASK], dtype__pointer_to(flow->task));
	find_convention(flow, &self, &convention);
	for_each_reg(reg, self.abi->arguments) {
		struct ssa_def *def = &flow->defs.at[TYPEFLOW_ENTRY + reg];

		def->declared = convention.arguments[reg];
		define(def, def->declared);
	}
}

int typeflow__infer(struct typeflow *flow)
{
	u32 since = 0;

	flow__find_dominators(flow);
	define_parameters(flow);
	flow__read_locations(flow);

	run_forwards(flow);
	for (int i = 0; i < MAX_ALTERNATIONS; i++) {
		u32 now = ++flow->clock;

		if (!run_backwards(flow, since))
			break;
		since = now;
		run_forwards(flow);
	}
	flow__find_arrays(flow);
	return flow->err;
}
