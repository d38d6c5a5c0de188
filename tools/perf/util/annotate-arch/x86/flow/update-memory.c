// SPDX-License-Identifier: GPL-2.0
/* Lower the instructions that touch the stack, exchange values or walk strings. */
#include "flow.h"

#define MAX_REPEATED_BYTES	4096

/* At @distance from the stack pointer. */
void x86_touch_stack(struct x86_step *step, s64 distance)
{
	struct typeflow *flow = step->flow;

	typeflow__access(flow, typeflow__plus(typeflow__get(flow, X86_RSP), distance),
			 step->insn->width);
	typeflow__classify(flow, DATA_ACCESS_STACK_OP);
}

static u8 reg_of(const struct x86_operand *operand)
{
	return x86_is_reg(operand) ? operand->reg : TYPEFLOW_NO_REG;
}

void x86_push(struct x86_step *step)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;
	struct typeflow_value sp = typeflow__get(flow, X86_RSP);
	struct typeflow_value first = x86_read(step, &insn->src[0]);

	x86_touch_stack(step, -insn->width);
	if (insn->width < sizeof(u64))
		typeflow__overwrite(flow);
	else
		typeflow__store(flow, insn->width - sizeof(u64), sizeof(u64), first,
				reg_of(&insn->src[0]));
	if (insn->width > sizeof(u64))
		typeflow__store(flow, 0, sizeof(u64), x86_read(step, &insn->src[1]),
				reg_of(&insn->src[1]));
	x86_set(step, X86_RSP, typeflow__plus(sp, -insn->width));
}

/* Also leave. */
void x86_pop(struct x86_step *step)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;
	u8 reg = reg_of(&insn->dst);
	struct typeflow_value value;

	if (insn->op == X86_LEAVE) {
		reg = X86_RBP;
		typeflow__set(flow, X86_RSP, typeflow__get(flow, X86_RBP));
	}
	if (insn->stores)
		typeflow__overwrite(flow);

	x86_touch_stack(step, 0);
	value = typeflow__load(flow, 0, sizeof(u64), reg);
	x86_set(step, X86_RSP, typeflow__plus(typeflow__get(flow, X86_RSP), insn->width));
	if (reg != TYPEFLOW_NO_REG && insn->width >= sizeof(u64))
		x86_set(step, reg, value);
}

static void compare_and_exchange(struct x86_step *step)
{
	const struct x86_insn *insn = step->insn;
	struct x86_operand accumulator = { X86_REGISTER, X86_RAX, insn->width, false };
	struct typeflow_value old = x86_read(step, &insn->src[0]);

	x86_write(step, &insn->dst, x86_read(step, &insn->src[1]));
	typeflow__overwrite(step->flow);
	x86_write(step, &accumulator, old);
}

void x86_exchange(struct x86_step *step)
{
	const struct x86_insn *insn = step->insn;
	const struct x86_operand *a = &insn->src[0], *b = &insn->src[1];
	struct typeflow_value from_a, from_b;

	if (insn->op == X86_CMPXCHG && insn->stores)
		compare_and_exchange(step);
	if (insn->op == X86_CMPXCHG || (insn->op == X86_XADD && !insn->stores))
		return;

	from_a = x86_read(step, a);
	from_b = x86_read(step, b);
	x86_write(step, b, insn->op == X86_XADD ? typeflow__add(step->flow, from_a, from_b) :
						  from_a);
	x86_write(step, a, from_b);
}

/* Compilers keep the direction flag clear. */
void x86_string(struct x86_step *step)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;
	struct typeflow_value count = typeflow__constant(1), progress = typeflow__constant(0);
	u64 nr_bytes = 0;

	/*
	 * A sample may be of any byte, and the size of the steps says nothing of the
	 * type.  One that compares may stop early.
	 */
	if (insn->is_repeated) {
		progress = typeflow__integer(flow, 1);
		count = insn->stores ? typeflow__get(flow, X86_RCX) : typeflow__unknown(flow);
	}
	typeflow__access(flow, typeflow__add(flow, step->address, progress), insn->width);
	if (typeflow__is_constant(count) && (u64)count.offset <= MAX_REPEATED_BYTES / insn->width)
		nr_bytes = count.offset * insn->width;

	if (insn->stores) {
		typeflow__access(flow, step->address, nr_bytes);
		typeflow__overwrite(flow);
	}
	if (x86_is_string_copy(insn))
		typeflow__access(flow, typeflow__add(flow, typeflow__get(flow, X86_RSI), progress),
				 insn->width);
	for_each_reg(reg, nr_bytes ? insn->writes & (X86_BIT(RSI) | X86_BIT(RDI)) : 0)
		x86_set(step, reg, typeflow__plus(typeflow__get(flow, reg), nr_bytes));
	if (insn->is_repeated && insn->stores)
		x86_set(step, X86_RCX, typeflow__constant(0));
}
