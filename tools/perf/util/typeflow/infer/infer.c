// SPDX-License-Identifier: GPL-2.0
/*
 * Give each definition a meaning, to a fixed point.
 *
 * Forwards, a load has its member's type, a call its result's, and a phi what
 * its inputs share; a loop is first assumed to keep the type that enters it.
 * Backwards, a value has the type that it is passed, returned or stored as.
 * That may type more loads, so the two alternate.
 */
#include <linux/kernel.h>
#include "../idiom.h"

#define MAX_ALTERNATIONS	4
#define MAX_ROUNDS		48
/* A loop's value that changes its meaning this often has none. */
#define MAX_CHANGES		12

static struct call *call_of(struct typeflow *flow, const struct ssa_def *result)
{
	return &flow->calls.at[flow->steps[result->insn].call];
}

static void define(struct ssa_def *result, struct dtype *type, enum data_guess guess)
{
	struct flow_place place = flow_place__behind(type, SOURCE_DEFINITION);

	if (place.type) {
		result->meaning = MEANS_POINTER;
		result->place = place;
		result->place.guess = guess;
	}
}

/* The difference of two pointers is a number. */
static bool subtracts_pointer(struct typeflow *flow, struct typeflow_value term)
{
	return term.scale < 0 && flow__is_pointer(flow, typeflow__value(term.ssa, 0));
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

	if (a_points && !b_points && !subtracts_pointer(flow, def->b))
		result->base = 1;
	if (b_points && !a_points && !subtracts_pointer(flow, def->a))
		result->base = 2;
}

static void evaluate(struct typeflow *flow, struct ssa_def *def, bool with_loops,
		     struct ssa_def *result)
{
	struct typeflow_convention convention;
	struct flow_place holder;
	enum data_guess guess;
	struct dtype *pointer;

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
		flow__evaluate_phi(flow, def, with_loops, result);
		break;
	case SSA_LOAD:
		pointer = flow__pointer_at(flow, def->a, def->insn, &holder);
		if (pointer)
			define(result, pointer, holder.guess);
		break;
	case SSA_RESULT:
		guess = flow__convention(flow, call_of(flow, def), &convention);
		define(result, convention.results[def->index], guess);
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
	case SSA_LOW_BITS:
		return false;
	case SSA_SELECT:
	case SSA_PHI:
		return !def->evaluated || flow__phi_is_stale(flow, def);
	case SSA_RESULT:
		return !def->evaluated ||
		       flow__def(flow, call_of(flow, def)->target)->changed >
		       def->evaluated;
	case SSA_LOAD:
		return def->size == sizeof(u64) &&
		       (!def->evaluated || flow__changed_at(flow, def->a) > def->evaluated);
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

enum round {
	ROUND_OPTIMISTIC,	/* a loop's phi has only the inputs that enter the loop */
	ROUND_CHECKING,		/* it has all */
	ROUND_LAST,		/* there is no fixed point, so it has no meaning */
};

/* True if a loop may need another round. */
static bool update(struct typeflow *flow, struct ssa_def *def, enum round round)
{
	struct ssa_def result = { .place.stride = 1 };
	bool in_loop = is_loop_value(flow, def);
	bool optimistic = in_loop && round == ROUND_OPTIMISTIC;
	bool changed;

	if (!(in_loop && round == ROUND_LAST) && !is_stale(flow, def))
		return false;

	if (optimistic)
		def->nr_changes = 0;
	if (!in_loop || (round != ROUND_LAST && def->nr_changes < MAX_CHANGES))
		evaluate(flow, def, !optimistic, &result);

	changed = result.meaning != def->meaning || result.base != def->base ||
		  result.place.type != def->place.type ||
		  result.outer.type != def->outer.type ||
		  result.place.offset != def->place.offset ||
		  result.place.stride != def->place.stride;
	def->nr_changes += changed && in_loop;
	/* Doubt that goes round a loop stays, or it might come and go for ever. */
	if (in_loop && !optimistic && !changed)
		flow_place__rest_on(&result.place, def->place.guess);
	changed |= !result.place.guess != !def->place.guess;
	def->meaning = result.meaning;
	def->place = result.place;
	def->outer = result.outer;
	def->base = result.base;
	def->from_bits = result.from_bits;

	/* Leave it stale, so that the next round brings in the edges that close its loop. */
	def->evaluated = optimistic ? 0 : ++flow->clock;
	/* Lookups go through a sum or a mask to its operands. */
	if (changed || def->kind == SSA_SUM || def->kind == SSA_UNTAG)
		def->changed = ++flow->clock;
	return optimistic || changed;
}

static bool run_round(struct typeflow *flow, enum round round)
{
	bool again = false, has_loop = false;

	/* But for loops, a definition is made only from older ones. */
	vector__for_each(&flow->defs, def) {
		has_loop |= is_loop_value(flow, def);
		again |= update(flow, def, round) && has_loop;
	}
	return again;
}

static void run_forwards(struct typeflow *flow)
{
	bool again = run_round(flow, ROUND_OPTIMISTIC);

	for (int round = 0; again && round < MAX_ROUNDS; round++)
		again = run_round(flow, ROUND_CHECKING);
	if (again)
		run_round(flow, ROUND_LAST);
}

static void find_lowest_used(struct typeflow *flow)
{
	s64 lowest = flow__entry_sp(flow).offset;

	vector__for_each(&flow->accesses, access) {
		u8 control = flow__insn(flow, access->insn)->control;

		/* A call pushes its return address below the frame. */
		if (control != TYPEFLOW_CALL && control != TYPEFLOW_CALL_INDIRECT &&
		    typeflow__is_based_on(flow, access->address, TYPEFLOW_FRAME))
			lowest = min(lowest, access->address.offset);
	}
	vector__for_each(&flow->taken, offset)
		lowest = min(lowest, *offset);
	vector__for_each(&flow->locals, local)
		lowest = min(lowest, local->start);
	flow->lowest_used = lowest;
}

static void define_parameters(struct typeflow *flow)
{
	const struct call self = {
		.callee = &flow->input->function->prototype, .abi = flow->input->abi,
	};
	struct typeflow_convention convention;

	if (flow->task)
		define(&flow->defs.at[TYPEFLOW_TASK], dtype__pointer_to(flow->task), DATA_PROVEN);
	flow__convention(flow, &self, &convention);
	for_each_reg(reg, self.abi->arguments) {
		struct ssa_def *def = &flow->defs.at[TYPEFLOW_ENTRY + reg];

		def->declared = convention.arguments[reg];
		define(def, def->declared, DATA_PROVEN);
	}
}

int typeflow__infer(struct typeflow *flow)
{
	const struct typeflow_runtime *runtime = flow->input->abi->runtime;
	u32 since = 0;

	flow__find_dominators(flow);
	if (flow->input->abi->rival_home_size)
		find_lowest_used(flow);
	define_parameters(flow);
	idioms__run(start, flow);
	if (runtime)
		runtime->add_facts(flow);
	flow__read_locations(flow);

	run_forwards(flow);
	for (int i = 0; i < MAX_ALTERNATIONS; i++) {
		u32 now = ++flow->clock;

		if (!flow__learn_from_uses(flow, since))
			break;
		since = now;
		run_forwards(flow);
	}
	idioms__run(finish, flow);
	return flow->err;
}
