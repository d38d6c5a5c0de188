// SPDX-License-Identifier: GPL-2.0
/* Solve each sampled function once, keep its answers and drop the rest. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "solve.h"

#define MAX_INSNS		(1U << 20)
#define MAX_RANGES		4096
/* A switch in a case of a switch is found one trace later. */
#define MAX_SWITCH_DEPTH	16
#define MIN_FOR_OWN_ENGINE	32
#define MAX_KEPT_INSNS		16384

struct kept_answer {
	/* The instruction's index, and below it the register. */
	u64			key;
	struct typeflow_answer	answer;
};

struct solved_range {
	struct rb_node		node;
	struct typeinfo_range	range;
	struct a64_solution	*solution;
};

struct a64_solution {
	DECLARE_VECTOR(answers, struct kept_answer);
	/* Why the function has no types; DATA_ACCESS_TYPED if it has. */
	u8				result;
	bool				is_recursive;
	u32				nr_ranges, nr_linked;
	struct solved_range		ranges[];
};

const struct typeflow_arch arm64_typeflow = {
	.sp		   = A64_SP,
	.fp		   = A64_FP,
	.insn_size	   = A64_INSN_SIZE,
	.update_insn_state = update_insn_state_arm64,
	.place_parameters  = a64_place_parameters,
	.variable_at	   = a64_variable_at,
	.array_at	   = a64_kernel__array_at,
};

static bool has_sane_ranges(const struct typeinfo_function *described, u64 address)
{
	bool holds = false;

	for (u32 i = 0; i < described->nr_ranges; i++) {
		const struct typeinfo_range *range = &described->ranges[i];

		if ((range->start | range->end) % A64_INSN_SIZE || range->start >= range->end)
			return false;
		holds |= address >= range->start && address < range->end;
	}
	return holds;
}

/* Code with no types is followed all the same, as its callers may have some. */
static enum data_access_result describe(struct a64_binary *owner, u64 address,
					struct typeinfo_function *described)
{
	const struct objfile_symbol *symbol = objfile__symbol_at(owner->binary, address);
	struct typeinfo *info = owner->info;
	int err = info ? info->ops->function(info, address, described) : -ENOENT;

	if (!err && has_sane_ranges(described, address))
		return DATA_ACCESS_TYPED;

	if (!err)
		typeinfo_function__exit(described);
	*described = (struct typeinfo_function) { .ranges = zalloc(sizeof(*described->ranges)) };
	if (described->ranges) {
		described->nr_ranges = 1;
		if (symbol && symbol->is_function)
			*described->ranges = (struct typeinfo_range) {
				symbol->start, symbol->start + (symbol->size & -A64_INSN_SIZE)
			};
		if (!has_sane_ranges(described, address))
			described->nr_ranges = 0;
	}

	if (err == -ENOEXEC || (info && objfile__is_assembly(owner->binary, address)))
		return DATA_ACCESS_ASSEMBLY;
	return DATA_ACCESS_NO_DEBUG_INFO;
}

static int run(struct a64_function *function, struct typeflow *flow)
{
	bool adopted = false;
	int err = 0;

	for (int depth = 0; !err; depth++) {
		function->input.insns = function->insns.at;
		function->input.nr_insns = function->insns.nr;
		err = function->err ?:
		      typeflow__trace(flow, function->edges.at, function->edges.nr);
		if (err || depth == MAX_SWITCH_DEPTH)
			break;
		if (a64_follow_switches(function, flow))
			continue;
		if (adopted || !a64_adopt_orphans(function, flow))
			break;
		adopted = true;
	}
	return err ?: typeflow__infer(flow);
}

static u64 answer_key(u32 index, u8 reg)
{
	return (u64)index << 4 | reg;
}

static int keep(struct a64_solution *solution, u32 index, u8 reg,
		const struct typeflow_answer *answer)
{
	struct kept_answer *kept = vector__push(&solution->answers);

	if (!kept)
		return -ENOMEM;
	*kept = (struct kept_answer) { answer_key(index, reg), *answer };
	return 0;
}

static int keep_answers(struct a64_function *function, struct typeflow *flow,
			struct a64_solution *solution)
{
	struct typeflow_answer answer;
	int err = 0;

	for (u32 i = 0; i < function->nr_real && !err; i++) {
		u8 op = function->code.at[i].insn.op;

		if (op == A64_MEMORY) {
			typeflow__answer(flow, i, &answer);
			err = keep(solution, i, A64_ACCESS, &answer);
		}
		for (u8 reg = 0; op == A64_BL && reg < TYPEFLOW_NR_ARGUMENTS && !err; reg++) {
			if (function->insns.at[i].reads & A64_REG(reg) &&
			    typeflow__argument(flow, i, reg, &answer))
				err = keep(solution, i, reg, &answer);
		}
	}
	vector__trim(&solution->answers);
	return err;
}

static bool is_too_large(const struct typeinfo_function *described)
{
	u64 nr = 0;

	for (u32 i = 0; i < described->nr_ranges && nr <= MAX_INSNS; i++)
		nr += (described->ranges[i].end - described->ranges[i].start) / A64_INSN_SIZE;
	return nr > MAX_INSNS || described->nr_ranges > MAX_RANGES;
}

static int solve(struct a64_function *function, struct a64_solution *solution)
{
	struct a64_binary *owner = function->owner;
	int err;

	function->input = (struct typeflow_input) {
		.arch = &arm64_typeflow, .ctx = function, .function = &function->described,
	};
	err = is_too_large(&function->described) ? -E2BIG : a64_read_function(function);
	if (err)
		return err;
	if (objfile__is_kernel(function->owner->binary))
		a64_kernel__prepare(function);

	solution->is_recursive = function->is_recursive;
	owner->engine = owner->engine ?: typeflow__new();
	if (!owner->engine)
		return -ENOMEM;

	typeflow__start(owner->engine, &function->input);
	err = run(function, owner->engine) ?: keep_answers(function, owner->engine, solution);

	/* Many libraries with a sample or two each should not all keep one. */
	if (++owner->nr_solved < MIN_FOR_OWN_ENGINE || function->nr_real > MAX_KEPT_INSNS) {
		typeflow__delete(owner->engine);
		owner->engine = NULL;
	}
	return err;
}

static void refuse(struct a64_binary *owner, struct a64_solution *solution, int err)
{
	u64 entry = a64_solution__entry(solution);
	const struct objfile_symbol *symbol = objfile__symbol_at(owner->binary, entry);

	solution->answers.nr = 0;
	solution->result = err == -EIO ? DATA_ACCESS_NO_CODE : DATA_ACCESS_TOO_LARGE;
	if (err == -EIO)
		objfile__warn(owner->binary, "its debug info puts a function at %#" PRIx64
			      ", where there is no code", entry);
	else
		objfile__warn(owner->binary,
			      "function '%s' is too large to analyse (the limit is %u instructions)",
			      symbol ? symbol->name : "?", MAX_INSNS);
}

static int compare_address(const void *key, const struct rb_node *node)
{
	const struct typeinfo_range *range = &rb_entry(node, struct solved_range, node)->range;
	u64 address = *(const u64 *)key;

	return address < range->start ? -1 : address >= range->end;
}

static bool range_less(struct rb_node *a, const struct rb_node *b)
{
	return rb_entry(a, struct solved_range, node)->range.start <
	       rb_entry(b, struct solved_range, node)->range.start;
}

static struct a64_solution *new_solution(struct a64_binary *owner,
					 const struct typeinfo_function *described)
{
	struct a64_solution *solution;

	solution = zalloc(sizeof(*solution) + described->nr_ranges * sizeof(*solution->ranges));
	if (!solution)
		return NULL;

	solution->nr_ranges = described->nr_ranges;
	solution->nr_linked = described->nr_ranges;
	for (u32 i = 0; i < described->nr_ranges; i++) {
		solution->ranges[i].range = described->ranges[i];
		solution->ranges[i].solution = solution;
		rb_add(&solution->ranges[i].node, &owner->solved, range_less);
	}
	return solution;
}

bool a64_is_solved(struct a64_binary *owner, u64 address)
{
	return rb_find(&address, &owner->solved, compare_address);
}

void a64_move_solutions(struct a64_binary *from, struct a64_binary *to)
{
	struct rb_node *node;

	while ((node = rb_first(&from->solved))) {
		struct solved_range *solved = rb_entry(node, struct solved_range, node);
		struct a64_solution *solution = solved->solution;

		rb_erase(node, &from->solved);
		if (to && !a64_is_solved(to, solved->range.start)) {
			rb_add(node, &to->solved, range_less);
		} else if (!--solution->nr_linked) {
			free(solution->answers.at);
			free(solution);
		}
	}
}

const struct a64_solution *a64_solution(struct a64_binary *owner, u64 address)
{
	static const struct a64_solution assembly = { .result = DATA_ACCESS_ASSEMBLY };
	static const struct a64_solution no_debug_info = { .result = DATA_ACCESS_NO_DEBUG_INFO };
	struct rb_node *node = rb_find(&address, &owner->solved, compare_address);
	struct a64_function function = { .owner = owner };
	struct a64_solution *solution = NULL;
	u8 result;

	if (node)
		return rb_entry(node, struct solved_range, node)->solution;

	result = describe(owner, address, &function.described);
	function.info = result == DATA_ACCESS_TYPED ? owner->info : NULL;
	if (function.described.nr_ranges)
		solution = new_solution(owner, &function.described);
	if (solution) {
		int err = solve(&function, solution);

		solution->result = result;
		if (err)
			refuse(owner, solution, err);
	}

	typeinfo_function__exit(&function.described);
	free(function.code.at);
	free(function.insns.at);
	free(function.edges.at);
	return solution ?: result == DATA_ACCESS_ASSEMBLY ? &assembly : &no_debug_info;
}

u64 a64_solution__entry(const struct a64_solution *solution)
{
	return solution->nr_ranges ? solution->ranges[0].range.start : OBJFILE_NO_ADDRESS;
}

bool a64_solution__is_recursive(const struct a64_solution *solution)
{
	return solution->is_recursive;
}

static const struct typeflow_answer *find_answer(const struct a64_solution *solution, u64 address,
						 u8 reg)
{
	u32 first = 0;

	for (u32 i = 0; i < solution->nr_ranges; i++) {
		const struct typeinfo_range *range = &solution->ranges[i].range;

		if (address >= range->start && address < range->end) {
			u64 key = answer_key(first + (address - range->start) / A64_INSN_SIZE, reg);
			size_t rank = vector__rank(&solution->answers, key, key);

			if (!rank || solution->answers.at[rank - 1].key != key)
				break;
			return &solution->answers.at[rank - 1].answer;
		}
		first += (range->end - range->start) / A64_INSN_SIZE;
	}
	return NULL;
}

void a64_solution__answer(const struct a64_solution *solution, u64 address, u8 reg,
			  struct typeflow_answer *answer)
{
	const struct typeflow_answer *kept = find_answer(solution, address, reg);

	*answer = kept ? *kept :
		  (struct typeflow_answer) { .result = DATA_ACCESS_NO_INSN, .parameter = -1 };

	/* Nothing says that such code follows the conventions that types rest on. */
	if (solution->result != DATA_ACCESS_TYPED) {
		answer->result = solution->result;
		answer->type = NULL;
		answer->variable = NULL;
	}
}
