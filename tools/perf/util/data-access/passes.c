// SPDX-License-Identifier: GPL-2.0
/* Match the base value of an argument with that of the parameter which receives it. */
#include <linux/bitmap.h>
#include "../disasm.h"
#include "../map_symbol.h"
#include "passes.h"
#include "solution.h"

static void match_parameters(const struct access_solution *caller, const struct typeflow_insn *call,
			     const struct access_solution *callee, struct data_pass *pass,
			     data_pass__visit_t visit, void *ctx)
{
	DECLARE_BITMAP(seen, TYPEFLOW_NR_REGS) = {};

	vector__for_each(&callee->answers, kept) {
		const struct typeflow_answer *use = &kept->answer;
		struct typeflow_answer argument;

		if (use->parameter < 0 || use->result != DATA_ACCESS_TYPED || !use->base ||
		    test_bit(use->parameter, seen))
			continue;

		__set_bit(use->parameter, seen);
		access_solution__answer(caller, call->address + call->length - 1, use->parameter,
					&argument);
		if (argument.result != DATA_ACCESS_TYPED || !argument.base || argument.guess ||
		    !dtype__same(argument.type, use->type))
			continue;

		pass->type = use->type;
		pass->base = argument.base;
		pass->callee_base = use->base;
		visit(pass, ctx);
	}
}

void data_access__visit_passes(const struct arch *arch, const struct data_access_frame *frame,
			       bool solves_callees, data_pass__visit_t visit, void *ctx)
{
	struct objfile *binary = objfile__of(frame->ms, arch->typeflow->objfile);
	struct access_solver *solver = binary ? access_solver__of(arch->typeflow, binary) : NULL;
	u64 sampled = solver ? objfile__address(binary, frame->ms, frame->ip) : 0;
	const struct access_solution *caller, *callee;
	struct typeflow_insn insn;

	caller = solver ? access_solver__find_solution(solver, sampled) : NULL;
	if (!caller || caller->result != DATA_ACCESS_TYPED)
		return;

	caller = access_solver__solve(solver, sampled);
	for (u32 i = 0; i < caller->nr_ranges; i++) {
		const struct typeinfo_range *range = &caller->ranges[i].range;

		for (u64 at = range->start;
		     at < range->end && access_solver__read_insn(solver, at, &insn);
		     at += insn.length ?: 1) {
			struct data_pass pass = {
				.call	= frame->ip + at - sampled,
				.callee	= frame->ip + insn.target - sampled,
			};

			callee = insn.control != TYPEFLOW_CALL ? NULL :
				 solves_callees ? access_solver__solve(solver, insn.target) :
				 access_solver__find_solution(solver, insn.target);
			if (callee && callee != caller)
				match_parameters(caller, &insn,
						 access_solver__solve(solver, insn.target), &pass,
						 visit, ctx);
		}
	}
}
