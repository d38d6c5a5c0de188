// SPDX-License-Identifier: GPL-2.0
/* Solve each sampled function once, keep its answers and drop the rest. */
#include <errno.h>
#include <inttypes.h>
#include <linux/zalloc.h>
#include "function.h"
#include "solution.h"

#define MAX_BYTES		(4U << 20)
#define MAX_RANGES		4096
/* A switch in a case of a switch is found one trace later. */
#define MAX_SWITCH_DEPTH	16
#define MIN_FOR_OWN_ENGINE	32
#define MAX_KEPT_INSNS		16384

static const struct typeflow_scope scope = {
	.variable_at	= access_scope__variable_at,
	.callee_at	= access_scope__callee_at,
	.struct_named	= access_scope__struct_named,
};

static bool has_sane_ranges(const struct access_function *function, u64 address)
{
	bool holds = false;

	for (u32 i = 0; i < function->described.nr_ranges; i++) {
		const struct typeinfo_range *range = &function->described.ranges[i];

		if ((range->start | range->end) % function->solver->arch->insn_alignment ||
		    range->start >= range->end)
			return false;
		holds |= address >= range->start && address < range->end;
	}
	return holds;
}

/* Code with no types is followed all the same, as its callers may have some. */
static enum data_access_result describe(struct access_function *function, u64 address)
{
	struct access_solver *solver = function->solver;
	const struct objfile_symbol *symbol = objfile__symbol_at(solver->binary, address);
	struct typeinfo_function *described = &function->described;
	struct typeinfo *info = solver->info;
	int err = info ? info->ops->function(info, address, described) : -ENOENT;

	if (!err && has_sane_ranges(function, address)) {
		function->info = info;
		return DATA_ACCESS_TYPED;
	}

	if (!err)
		typeinfo_function__exit(described);
	*described = (struct typeinfo_function) { .ranges = zalloc(sizeof(*described->ranges)) };
	if (!described->ranges || err == -ENOMEM)
		function->err = -ENOMEM;
	if (described->ranges && symbol && symbol->is_function) {
		described->ranges->start = symbol->start;
		described->ranges->end = symbol->start +
					 (symbol->size & -(u64)solver->arch->insn_alignment);
		described->nr_ranges = 1;
		if (!has_sane_ranges(function, address))
			described->nr_ranges = 0;
	}

	if (err == -ENOTSUP)
		return DATA_ACCESS_FORTRAN;
	if (err == -ENOEXEC || (info && objfile__is_assembly(solver->binary, address)))
		return DATA_ACCESS_ASSEMBLY;
	return DATA_ACCESS_NO_DEBUG_INFO;
}

static int compare_addresses(const void *a, const void *b)
{
	return compare_numbers(*(const u64 *)a, *(const u64 *)b);
}

static bool is_wanted(const struct access_function *function, const struct typeflow_insn *insn)
{
	const struct access_addresses *wanted = &function->wanted;

	return !wanted->nr ||
	       (insn->has_access && bsearch(&insn->address, wanted->at, wanted->nr, sizeof(u64),
					    compare_addresses));
}

/* The trace alone tells a saved register or a canary. */
static bool needs_types(struct access_function *function, struct typeflow *flow)
{
	for (u32 i = 0; i < function->nr_real; i++) {
		if (is_wanted(function, access_function__insn(function, i)) &&
		    !typeflow__is_classified(flow, i))
			return true;
	}
	return false;
}

static int run(struct access_function *function, struct typeflow *flow)
{
	bool adopted = false;

	for (int depth = 0; !function->err; depth++) {
		int err = typeflow__trace(flow);

		if (err)
			return err;
		if (depth == MAX_SWITCH_DEPTH)
			break;
		if (access_function__follow_switches(function, flow))
			continue;
		if (adopted || !access_function__adopt_orphans(function, flow))
			break;
		adopted = true;
	}
	if (function->err || !needs_types(function, flow))
		return function->err;
	return typeflow__infer(flow);
}

static int keep_fragment(struct access_function *function, struct typeflow *flow,
		       const struct typeflow_insn *site, struct access_solution *solution)
{
	const struct typeflow_insn *copy = access_function__insn(function, site->target);
	struct typeflow_answer answer;
	int err = 0;

	for (u32 n = 0; !copy[n].links_fragment && !err; n++) {
		if (!copy[n].has_access)
			continue;
		typeflow__answer(flow, site->target + n, &answer);
		err = access_solution__add(solution, site->address + site->length - 1,
					   ACCESS_OF_INSN + 1 + n, &answer);
	}
	return err;
}

static int keep_callback(struct typeflow *flow, u32 insn, struct access_solution *solution)
{
	struct typeflow_callback callback, *kept;

	if (!typeflow__callback(flow, insn, &callback))
		return 0;

	kept = vector__push(&solution->callbacks);
	if (kept)
		*kept = callback;
	return kept ? 0 : -ENOMEM;
}

static int keep_answers(struct access_function *function, struct typeflow *flow,
			struct access_solution *solution)
{
	struct typeflow_answer answer;
	int err = 0;

	for (u32 i = 0; i < function->nr_real && !err; i++) {
		const struct typeflow_insn *insn = access_function__insn(function, i);

		if (!is_wanted(function, insn))
			continue;
		if (insn->has_access) {
			typeflow__answer(flow, i, &answer);
			if (insn->is_frame_op)
				answer = (struct typeflow_answer) {
					.result = DATA_ACCESS_STACK_OP, .parameter = -1,
				};
			err = access_solution__add(solution, insn->address, ACCESS_OF_INSN,
						   &answer);
		}
		if (insn->has_second_access && !err) {
			typeflow__second_answer(flow, i, &answer);
			err = access_solution__add(solution, insn->address, SECOND_ACCESS_OF_INSN,
						   &answer);
		}
		err = err ?: keep_callback(flow, i, solution);
		if (insn->links_fragment)
			err = keep_fragment(function, flow, insn, solution);
		for_each_reg(reg, insn->control == TYPEFLOW_CALL ? insn->reads : 0) {
			if (!err && typeflow__argument(flow, i, reg, &answer))
				err = access_solution__add(solution,
							   insn->address + insn->length - 1, reg,
							   &answer);
		}
	}
	solution->takes_void_pointer = typeflow__takes_void_pointer(flow);
	vector__trim(&solution->answers);
	return err ?: function->err;
}

/* Each of the others that share the code is solved too, by its prototype alone. */
static int keep_shared(struct access_function *function, struct typeflow *flow,
		       struct access_solution *solution)
{
	const struct typeinfo_function own = function->described;
	struct access_solution shared = { .answers = solution->answers };
	int err = 0;

	solution->answers = (typeof(solution->answers)) {};
	function->described.nr_locations = 0;
	function->described.nr_unlocated = 0;
	for (u32 i = 0; i < own.nr_folded && !err; i++) {
		function->described.prototype = own.folded[i];
		solution->answers.nr = 0;
		typeflow__start(flow, &function->input);
		err = typeflow__trace(flow) ?: typeflow__infer(flow) ?:
		      keep_answers(function, flow, solution);
		access_solution__share(&shared, solution);
	}
	free(solution->answers.at);
	solution->answers = shared.answers;
	function->described = own;
	return err;
}

static bool is_too_large(const struct typeinfo_function *described)
{
	u64 size = 0;

	for (u32 i = 0; i < described->nr_ranges && size <= MAX_BYTES; i++)
		size += min_t(u64, described->ranges[i].end - described->ranges[i].start,
			      UINT32_MAX);
	return size > MAX_BYTES || described->nr_ranges > MAX_RANGES;
}

static int solve(struct access_function *function, struct access_solution *solution)
{
	const struct typeinfo_prototype *prototype = &function->described.prototype;
	struct access_solver *solver = function->solver;
	int err;

	function->input = (struct typeflow_input) {
		.arch		= solver->arch,
		.abi		= solver->arch->abi_of(prototype, prototype),
		.scope		= &scope,
		.binary		= solver->binary,
		.got		= solver->got,
		.function	= &function->described,
	};
	err = is_too_large(&function->described) ? -E2BIG : access_function__decode(function);
	if (err)
		return err;

	access_function__link(function);
	access_function__copy_fragments(function);
	access_function__add_patches(function);
	access_function__link_landing_pads(function);
	solution->is_recursive = function->is_recursive;
	solver->engine = solver->engine ?: typeflow__new();
	if (!solver->engine)
		return -ENOMEM;

	typeflow__start(solver->engine, &function->input);
	err = run(function, solver->engine) ?: keep_answers(function, solver->engine, solution) ?:
	      keep_shared(function, solver->engine, solution);
	if (!err && !solution->graph.insns.nr)
		err = access_graph__keep(&solution->graph, function);

	/* Many libraries with a sample or two each should not all keep one. */
	if (++solver->nr_solved < MIN_FOR_OWN_ENGINE || function->nr_real > MAX_KEPT_INSNS) {
		typeflow__delete(solver->engine);
		solver->engine = NULL;
	}
	return err;
}

static void refuse(struct objfile *binary, struct access_solution *solution, int err)
{
	u64 entry = access_solution__entry(solution);
	const struct objfile_symbol *symbol = objfile__symbol_at(binary, entry);
	const char *name = symbol ? symbol->name : "?";

	solution->answers.nr = 0;
	solution->result = DATA_ACCESS_NOT_SOLVED;
	if (err == -EIO) {
		solution->result = DATA_ACCESS_NO_CODE;
		objfile__warn(binary, "its debug info puts a function at %#" PRIx64
			      ", where there is no code", entry);
	} else if (err == -E2BIG) {
		solution->result = DATA_ACCESS_TOO_LARGE;
		objfile__warn(binary,
			      "function '%s' is too large to analyse (the limit is %u MiB of code)",
			      name, MAX_BYTES >> 20);
	} else if (err == -ELOOP) {
		objfile__warn(binary, "the values in the loops of function '%s' did not settle",
			      name);
	} else {
		objfile__warn(binary, "memory ran out while function '%s' was analysed", name);
	}
}

/* @solution is NULL, or a partial one to fill. */
static const struct access_solution *solve_at(struct access_solver *solver, u64 address,
					      struct access_solution *solution,
					      struct access_addresses wanted)
{
	static const struct access_solution assembly = { .result = DATA_ACCESS_ASSEMBLY };
	static const struct access_solution no_debug_info = { .result = DATA_ACCESS_NO_DEBUG_INFO };
	static const struct access_solution no_memory = { .result = DATA_ACCESS_NOT_SOLVED };
	struct access_function function = { .solver = solver, .wanted = wanted };
	u8 result = describe(&function, address);

	if (!function.described.nr_ranges && !function.err) {
		typeinfo_function__exit(&function.described);
		return result == DATA_ACCESS_ASSEMBLY ? &assembly : &no_debug_info;
	}

	if (!solution && function.described.nr_ranges)
		solution = access_solver__add_solution(solver, &function.described);
	if (solution) {
		int err;

		solution->answers.nr = solution->callbacks.nr = 0;
		err = function.err ?: solve(&function, solution);
		solution->partial_at = wanted.nr && !err ? address : 0;
		solution->result = result;
		if (err)
			refuse(solver->binary, solution, err);
	}

	typeinfo_function__exit(&function.described);
	free(function.input.insns.at);
	free(function.input.range_starts);
	free(function.input.edges.at);
	return solution ?: &no_memory;
}

const struct access_solution *access_solver__solve(struct access_solver *solver, u64 address)
{
	struct access_solution *solution = access_solver__find_solution(solver, address);

	if (solution && !solution->partial_at)
		return solution;
	return solve_at(solver, solution ? solution->partial_at : address, solution,
			(struct access_addresses) {});
}

const struct access_solution *access_solver__solve_access(struct access_solver *solver,
							  u64 address)
{
	struct access_solution *solution = access_solver__find_solution(solver, address);

	return solution && access_solution__has_access(solution, address) ?
	       solution : access_solver__solve(solver, address);
}

void access_solver__prepare(struct access_solver *solver, u64 address,
			    const struct access_addresses *wanted)
{
	if (!access_solver__find_solution(solver, address))
		solve_at(solver, address, NULL, *wanted);
}
