// SPDX-License-Identifier: GPL-2.0
/* Calls and returns: the record of what they pass, and what a call leaves behind. */
#include <linux/bitops.h>
#include "../flow.h"

static struct call *add_call(struct typeflow *flow, const struct typeinfo_prototype *callee,
			     const struct typeflow_abi *abi, u32 regs)
{
	struct call *call;

	if (vector__reserve(&flow->arguments, flow->arguments.nr + TYPEFLOW_NR_REGS))
		flow->err = -ENOMEM;
	call = flow->err ? NULL : flow__push(flow, &flow->calls);
	if (!call)
		return NULL;

	*call = (struct call) {
		.callee = callee, .abi = abi, .insn = flow->insn,
		.regs = regs, .first_argument = flow->arguments.nr,
	};
	for_each_reg(reg, regs)
		flow->arguments.at[flow->arguments.nr++] = flow->cells[reg];
	flow->steps[flow->insn].call = flow->calls.nr - 1;
	return call;
}

struct typeflow_value flow__argument(struct typeflow *flow, const struct call *call, u8 reg)
{
	u32 below = call->regs & (TYPEFLOW_REG(reg) - 1);

	return call->regs & TYPEFLOW_REG(reg) ?
	       flow->arguments.at[call->first_argument + hweight32(below)] : LOST;
}

static struct typeflow_value new_result(struct typeflow *flow, u8 reg)
{
	struct typeflow_value value = flow__new_def(flow, SSA_RESULT);

	flow__def(flow, value)->index = reg;
	return value;
}

void typeflow__call(struct typeflow *flow, struct typeflow_value target)
{
	const struct typeflow_insn *insn = flow__insn(flow, flow->insn);
	const struct typeflow_callee *callee = insn->callee;
	const struct typeflow_abi *abi;
	struct typeflow_value known;
	struct call *call;
	bool is_known;

	/* With -fno-plt the address comes straight from the GOT. */
	if (callee)
		target = typeflow__constant(0);
	else if (typeflow__is_at(target, TYPEFLOW_IMAGE))
		callee = flow->input->scope->callee_at(flow->input, target.offset);

	abi = callee ? callee->abi :
		       typeflow_arch__usual_abi(flow->input->arch, flow->input->function);
	call = add_call(flow, callee ? &callee->prototype : NULL, abi, abi->arguments);
	if (!call)
		return;

	call->target = target;
	for_each_reg(reg, insn->reads & abi->arguments)
		flow__note_escape(flow, flow->cells[reg]);
	/* A jump may stay in this function, and a tail call ends it. */
	if (insn->falls_through)
		flow__lose_exposed_slots(flow);

	is_known = callee && flow__call_runtime(flow, callee, &known);
	for_each_reg(reg, insn->writes)
		flow->cells[reg] = LOST;
	for_each_reg(reg, insn->writes & abi->results)
		typeflow__set(flow, reg,
			      is_known && reg == __ffs(abi->results) ? known :
								       new_result(flow, reg));
}

void typeflow__return(struct typeflow *flow)
{
	const struct typeflow_abi *abi = flow->input->abi;
	struct call *call = add_call(flow, &flow->input->function->prototype, abi,
				     flow__insn(flow, flow->insn)->reads & abi->results);

	if (call)
		call->is_return = true;
}
