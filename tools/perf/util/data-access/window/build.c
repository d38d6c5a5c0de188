// SPDX-License-Identifier: GPL-2.0
/* From a sampled instruction, and perhaps its caller, to its window. */
#include <linux/zalloc.h>
#include "../../disasm.h"
#include "../position.h"
#include "../solution.h"
#include "path.h"

struct window_builder *window_builder__new(const struct arch *arch)
{
	struct window_builder *builder = zalloc(sizeof(*builder));

	if (builder)
		builder->arch = arch->typeflow;
	return builder;
}

void window_builder__delete(struct window_builder *builder)
{
	if (!builder)
		return;

	free(builder->formulas.terms.at);
	free(builder->replay.set.terms.at);
	free(builder);
}

/* NULL if there is none; *@result then says why. */
static const struct graph_node *find_sampled(struct window_builder *builder,
					     const struct data_access_frame *frame, u8 *result)
{
	struct access_position at;

	builder->err = 0;
	*result = access_position__locate(&at, builder->arch, frame, 0);
	builder->solver = at.solver;
	return *result ? NULL : window_builder__node_at(builder, at.address, result);
}

/*
 * A tail call or a leaf leaves return addresses around that are another function's.
 * Until a recursive function has a frame, so does the activation before.
 */
static const struct graph_node *find_call(struct window_builder *builder,
					  const struct graph_node *sampled, s64 distance)
{
	u64 address = sampled->insn.address + distance - builder->arch->call_length;
	struct access_solver *solver = builder->solver;
	struct typeflow_insn insn;
	u8 result;

	if (sampled->solution->is_recursive || !access_solver__read_insn(solver, address, &insn) ||
	    insn.control != TYPEFLOW_CALL ||
	    builder->arch->follow_stubs(solver->binary, insn.target) !=
	    access_solution__entry(sampled->solution))
		return NULL;
	return window_builder__node_at(builder, address, &result);
}

bool window_builder__is_caller(struct window_builder *builder,
			       const struct data_access_frame *frame, s64 distance)
{
	u8 result;
	const struct graph_node *sampled = find_sampled(builder, frame, &result);

	return sampled && find_call(builder, sampled, distance);
}

int data_window__build(struct data_window *window, struct window_builder *builder,
		       const struct data_access_frame *frame, const struct window_request *request)
{
	struct path_step sample = { .address = FORMULA_LOST };
	u8 result;

	sample.node = find_sampled(builder, frame, &result);
	if (!sample.node) {
		window->result = result;
		return builder->err;
	}

	if (request->caller) {
		sample.calls[0] = find_call(builder, sample.node, request->caller);
		sample.depth = !!sample.calls[0];
	}
	window->address = sample.node->insn.address;
	builder->window = window;
	builder->request = request;
	builder->inputs = request->regs | (u64)request->has_flags << FORMULA_CONDITIONS;

	/* The sections of a module lie apart. */
	if (!objfile__module_name(builder->solver->binary))
		builder->inputs |= 1ULL << FORMULA_IMAGE;

	if (window_builder__walk(builder, &sample))
		window_builder__write_recipes(builder);
	return builder->err;
}

void data_window__exit(struct data_window *window)
{
	free(window->accesses.at);
	free(window->recipes.at);
	free(window->guards.at);
	free(window->formulas.terms.at);
}
