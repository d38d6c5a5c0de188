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

static struct type *function_behind(struct typeflow *flow, const struct call *call)
{
	struct place_set set;

	flow__places(flow, call->target, call->insn, &set);
	for (u32 i = 0; i < set.nr; i++) {
		struct type *type = type__plain(set.at[i].type);

		if (type->kind == TYPE_FUNCTION && !set.at[i].offset && !set.at[i].is_doubtful)
			return type;
	}
	return NULL;
}

static void find_convention(struct typeflow *flow, const struct call *call,
			    struct typeflow_convention *convention)
{
	struct type *function = call->callee ? call->callee->type : function_behind(flow, call);

	memset(convention, 0, sizeof(*convention));
	if (function)
		flow->input->arch->place_parameters(function, convention);
	/* A clone, or Rust, may return a struct in a way of its own. */
	if (call->callee && !call->callee->follows_abi && function &&
	    type__is_aggregate(type__plain(type__target(function))))
		memset(convention->results, 0, sizeof(convention->results));
	if (call->callee && !call->callee->follows_abi)
		memset(convention->arguments, 0, sizeof(convention->arguments));
}

static struct call *call_of(struct typeflow *flow, const struct symbol_info *result)
{
	return &flow->calls.at[flow->steps[result->insn].call];
}

static void define(struct symbol_info *result, struct type *type)
{
	struct place place = place__behind(type, SOURCE_DEFINITION);

	if (place.type) {
		result->meaning = MEANS_POINTER;
		result->place = place;
	}
}

static void evaluate_sum(struct typeflow *flow, const struct symbol_info *symbol,
			 struct symbol_info *result)
{
	struct place a = flow__number(flow, symbol->a), b = flow__number(flow, symbol->b);
	const struct symbol_info *left = flow__symbol(flow, symbol->a);
	const struct symbol_info *right = flow__symbol(flow, symbol->b);
	bool a_points = flow__is_pointer(flow, symbol->a);
	bool b_points = flow__is_pointer(flow, symbol->b);

	result->place.offset = (u64)a.offset + b.offset;
	result->place.stride = stride_of_sum(a.stride, b.stride);
	result->place.is_falling = a.is_falling && b.is_falling;
	result->from_bits = left->from_bits || right->from_bits;
	if (left->meaning == MEANS_CONSTANTS && right->meaning == MEANS_CONSTANTS)
		result->meaning = MEANS_CONSTANTS;

	/* The difference of two pointers is a number. */
	if (a_points && !b_points && !flow__is_pointer(flow, typeflow__symbol(symbol->b.symbol, 0)))
		result->base = 1;
	if (b_points && !a_points && !flow__is_pointer(flow, typeflow__symbol(symbol->a.symbol, 0)))
		result->base = 2;
}

static void evaluate(struct typeflow *flow, struct symbol_info *symbol, bool with_loops,
		     struct symbol_info *result)
{
	struct typeflow_convention convention;
	struct place holder;

	switch (symbol->kind) {
	case SYMBOL_NARROW:
		result->place = flow__number(flow, symbol->a);
		result->place.offset = (s32)result->place.offset;
		break;
	case SYMBOL_SUM:
		evaluate_sum(flow, symbol, result);
		break;
	case SYMBOL_UNTAG:
		result->base = flow__is_pointer(flow, symbol->a);
		break;
	case SYMBOL_SELECT:
	case SYMBOL_MERGE:
		flow__merge(flow, symbol, with_loops, result);
		break;
	case SYMBOL_LOAD:
		define(result, flow__pointer_at(flow, symbol->a, symbol->insn, &holder));
		break;
	case SYMBOL_RESULT:
		find_convention(flow, call_of(flow, symbol), &convention);
		define(result, convention.results[symbol->index]);
		symbol->declared = symbol->declared ?: convention.results[symbol->index];
		break;
	default:
		break;
	}
}

static bool is_stale(struct typeflow *flow, const struct symbol_info *symbol)
{
	switch (symbol->kind) {
	case SYMBOL_UNKNOWN:
	case SYMBOL_INTEGER:
		return false;
	case SYMBOL_SELECT:
	case SYMBOL_MERGE:
		return !symbol->evaluated || flow__merge_is_stale(flow, symbol);
	case SYMBOL_RESULT:
		return !symbol->evaluated ||
		       flow__symbol(flow, call_of(flow, symbol)->target)->changed >
		       symbol->evaluated;
	case SYMBOL_LOAD:
		if (symbol->size != sizeof(u64))
			return false;
		fallthrough;
	default:
		return !symbol->evaluated ||
		       flow__symbol(flow, symbol->a)->changed > symbol->evaluated ||
		       flow__symbol(flow, symbol->b)->changed > symbol->evaluated;
	}
}

static bool is_loop_value(struct typeflow *flow, const struct symbol_info *symbol)
{
	return symbol->kind == SYMBOL_MERGE &&
	       flow->blocks[flow__block_of(flow, symbol->insn)].is_loop_head;
}

enum round { ROUND_HOPEFUL, ROUND_CHECKING, ROUND_LAST };

/* True if a loop may need another round. */
static bool update(struct typeflow *flow, struct symbol_info *symbol, enum round round)
{
	struct symbol_info result = { .place.stride = 1 };
	bool in_loop = is_loop_value(flow, symbol);
	bool hopeful = in_loop && round == ROUND_HOPEFUL;
	bool changed;

	if (!(in_loop && round == ROUND_LAST) && !is_stale(flow, symbol))
		return false;

	if (hopeful)
		symbol->nr_changes = 0;
	if (!in_loop || (round != ROUND_LAST && symbol->nr_changes < MAX_CHANGES))
		evaluate(flow, symbol, !hopeful, &result);

	changed = result.meaning != symbol->meaning || result.base != symbol->base ||
		  result.place.type != symbol->place.type ||
		  result.outer.type != symbol->outer.type ||
		  result.place.offset != symbol->place.offset ||
		  result.place.stride != symbol->place.stride;
	symbol->meaning = result.meaning;
	symbol->place = result.place;
	symbol->outer = result.outer;
	symbol->base = result.base;
	symbol->from_bits = result.from_bits;
	symbol->nr_changes += changed && in_loop;

	/* A hope is still to be checked. */
	symbol->evaluated = hopeful ? 0 : ++flow->clock;
	/* Lookups go through a sum or a mask to its operands. */
	if (changed || symbol->kind == SYMBOL_SUM || symbol->kind == SYMBOL_UNTAG)
		symbol->changed = ++flow->clock;
	return hopeful || changed;
}

static bool run_round(struct typeflow *flow, enum round round)
{
	bool again = false, has_loop = false;

	/* But for loops, a symbol is made only from older ones. */
	vector__for_each(&flow->symbols, symbol) {
		has_loop |= is_loop_value(flow, symbol);
		again |= update(flow, symbol, round) && has_loop;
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
static bool learn(struct typeflow *flow, struct typeflow_value value, struct type *type,
		  enum place_source source, u32 insn)
{
	struct place place = place__behind(type, source);
	const struct symbol_info *symbol = flow__symbol(flow, value);

	if (!place.type || typeflow__is_constant(value))
		return false;

	/* Bytes may be anything, and the binary's own variables speak for themselves. */
	if (source == SOURCE_USE && value.symbol <= TYPEFLOW_FRAME && !place__is_aggregate(&place))
		return false;
	if (symbol->meaning == MEANS_POINTER && value.scale == 1) {
		struct place known = symbol->place;

		known.offset = (u64)known.offset + value.offset;
		if (place__contains(&known, &place) && !type__plain(known.type)->is_declaration &&
		    type__plain(known.type)->kind != TYPE_UNION)
			return false;
	}
	return flow__add_fact(flow, value, place, insn);
}

static bool learn_from_access(struct typeflow *flow, const struct access *access, u32 since)
{
	bool added = false;

	if (access->result || (since && flow__symbol(flow, access->address)->changed <= since))
		return false;

	for (u32 i = 0; i < access->nr_transfers; i++) {
		const struct transfer *transfer = &access->transfers[i];
		struct type *pointer;
		struct place holder;

		if (transfer->size != sizeof(u64) || typeflow__is_constant(transfer->value))
			continue;

		pointer = flow__pointer_at(flow, typeflow__plus(access->address, transfer->offset),
					   access->insn, &holder);
		if (pointer && !holder.is_doubtful)
			added |= learn(flow, transfer->value, pointer,
				       access->address.symbol == TYPEFLOW_FRAME ? SOURCE_VARIABLE :
										  SOURCE_USE,
				       access->insn);
	}
	return added;
}

/* Once an access has left a node for its owner, the node itself is in that owner too. */
static bool learn_owner(struct typeflow *flow, const struct access *access)
{
	const struct symbol_info *node = flow__symbol(flow, access->address);
	struct place owner = node->outer;
	s64 offset = access->address.offset;

	if (!owner.type || access->address.scale != 1 ||
	    type__holds(node->place.type, (u64)node->place.offset + offset) ||
	    !type__holds(owner.type, (u64)owner.offset + offset))
		return false;

	owner.is_doubtful = false;
	return flow__add_fact(flow, typeflow__symbol(access->address.symbol, 0), owner,
			      access->insn);
}

static bool learn_from_call(struct typeflow *flow, const struct call *call, u32 since)
{
	struct typeflow_convention convention;
	bool added = false;

	if (since && flow__symbol(flow, call->target)->changed <= since)
		return false;

	find_convention(flow, call, &convention);
	if (call->is_return)
		return call->callee->follows_abi &&
		       learn(flow, call->arguments[0], convention.results[0], SOURCE_USE,
			     call->insn);

	for (int i = 0; i < TYPEFLOW_NR_ARGUMENTS; i++)
		added |= learn(flow, call->arguments[i], convention.arguments[i], SOURCE_USE,
			       call->insn);
	return added;
}

/* If base + i * size is a T, then base is an array of them. */
static bool learn_from_index(struct typeflow *flow, const struct symbol_info *sum)
{
	bool a_is_base = sum->base ? sum->base == 1 : !typeflow__is_integer(flow, sum->a);
	struct typeflow_value base = a_is_base ? sum->a : sum->b;
	struct place index = flow__number(flow, a_is_base ? sum->b : sum->a);
	bool added = false;

	if (base.scale != 1 || base.symbol < TYPEFLOW_ENTRY || index.stride < 2)
		return false;

	for (u32 at = sum->first_fact; at != TYPEFLOW_NONE; at = flow->facts.at[at].next) {
		struct fact fact = flow->facts.at[at];

		if (fact.scale != 1 || !place__is_aggregate(&fact.place) ||
		    index.stride % (type__size(fact.place.type) ?: UINT64_MAX))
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

	for (u32 i = flow->symbols.nr; i--;) {
		const struct symbol_info *symbol = &flow->symbols.at[i];

		if (symbol->kind == SYMBOL_SUM && symbol->nr_facts && !since)
			added |= learn_from_index(flow, symbol);
		if ((symbol->kind == SYMBOL_MERGE || symbol->kind == SYMBOL_SELECT) &&
		    symbol->nr_facts && symbol->changed > since &&
		    (symbol->meaning != MEANS_POINTER || !place__is_aggregate(&symbol->place)))
			added |= flow__spread_back(flow, i);
	}
	return added;
}

static void define_parameters(struct typeflow *flow)
{
	const struct call self = { .callee = &flow->input->function->prototype };
	struct typeflow_convention convention;

	if (flow->input->task)
		define(&flow->symbols.at[TYPEFLOW_TASK], type__pointer_to(flow->input->task));
	find_convention(flow, &self, &convention);
	for (int i = 0; i < TYPEFLOW_NR_ARGUMENTS; i++) {
		struct symbol_info *symbol = &flow->symbols.at[TYPEFLOW_ENTRY + i];

		symbol->declared = convention.arguments[i];
		define(symbol, symbol->declared);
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
