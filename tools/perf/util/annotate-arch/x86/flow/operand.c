// SPDX-License-Identifier: GPL-2.0
/* The values of an instruction's operands. */
#include "flow.h"

/* From %fs in a program, and from %gs in a kernel before Linux 6.15. */
#define CANARY_OFFSET		0x28

static struct typeflow_value get(struct typeflow *flow, u8 reg)
{
	return reg < X86_NR_REGS ? typeflow__get(flow, reg) : typeflow__unknown(flow);
}

static bool is_absolute(const struct x86_insn *insn)
{
	return insn->base == X86_NO_REG && insn->index == X86_NO_REG;
}

struct typeflow_value x86_address(struct x86_step *step)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;
	struct typeflow_value value = typeflow__constant(insn->disp), parts[2];
	int nr = 0;

	if (insn->disp_in_image)
		value = typeflow__value(TYPEFLOW_IMAGE, insn->disp);
	if (insn->index != X86_NO_REG)
		parts[nr++] = typeflow__multiply(flow, get(flow, insn->index), insn->scale);
	if (insn->base != X86_NO_REG)
		parts[nr++] = get(flow, insn->base);

	/* A per-CPU offset must come last. */
	if (nr == 2) {
		int last = !typeflow__equal(parts[0], TYPEFLOW_PER_CPU_OFFSET);

		value = typeflow__add(flow, value, parts[!last]);
		parts[0] = parts[last];
	}
	if (nr && (insn->base != X86_NO_REG || insn->scale == 1))
		value = x86_add(flow, parts[0], value);
	else if (nr)
		value = typeflow__add(flow, parts[0], value);

	if (insn->op == X86_LEA || (insn->segment != X86_FS && insn->segment != X86_GS))
		return value;
	if (insn->segment == X86_GS && x86_in_kernel(flow))
		return x86_add(flow, value, TYPEFLOW_PER_CPU_OFFSET);
	if (insn->segment == X86_FS && !x86_in_kernel(flow))
		return typeflow__add(flow, typeflow__thread_pointer(flow), value);
	return typeflow__unknown(flow);
}

static struct typeflow_value load(struct x86_step *step, u8 size)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;
	bool in_kernel = x86_in_kernel(flow);
	struct typeflow_value value;

	if (size != sizeof(u64))
		return typeflow__load(flow, 0, size, TYPEFLOW_NO_REG);

	if (insn->segment == (in_kernel ? X86_GS : X86_FS) && is_absolute(insn) &&
	    insn->disp == CANARY_OFFSET)
		value = typeflow__value(TYPEFLOW_CANARY, 0);
	else if (!in_kernel && insn->segment == X86_FS && is_absolute(insn) && !insn->disp)
		value = typeflow__thread_pointer(flow);
	else if (!in_kernel || !x86_load_kernel_word(flow, insn, step->address, &value))
		return typeflow__load(flow, 0, size, insn->op == X86_MOV && x86_is_reg(&insn->dst) ?
						     insn->dst.reg : TYPEFLOW_NO_REG);

	if (value.ssa == TYPEFLOW_CANARY)
		typeflow__classify(flow, DATA_ACCESS_CANARY);
	return value;
}

struct typeflow_value x86_read(struct x86_step *step, const struct x86_operand *operand)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;

	if (operand->kind == X86_MEMORY)
		return load(step, operand->size);
	if (operand->kind == X86_IMMEDIATE && insn->imm != X86_RUNTIME_CONST_POINTER)
		return typeflow__value(insn->imm_in_image ? TYPEFLOW_IMAGE : TYPEFLOW_CONSTANT,
				       insn->imm);
	if (!x86_is_reg(operand))
		return typeflow__unknown(flow);
	if (operand->is_high)
		return typeflow__extract(flow, typeflow__get(flow, operand->reg), 8, 8, false);
	return typeflow__get(flow, operand->reg);
}

void x86_set(struct x86_step *step, u8 reg, struct typeflow_value value)
{
	typeflow__set(step->flow, reg, value);
	step->unexplained &= ~TYPEFLOW_REG(reg);
}

void x86_write(struct x86_step *step, const struct x86_operand *operand,
	       struct typeflow_value value)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;

	if (operand->kind == X86_MEMORY)
		typeflow__store(flow, 0, operand->size, value,
				insn->op == X86_MOV && x86_is_reg(&insn->src[0]) ?
				insn->src[0].reg : TYPEFLOW_NO_REG);
	if (!x86_is_reg(operand))
		return;

	/* A write of 32 bits clears the rest, and a program's own addresses may fit in those. */
	if (operand->size < sizeof(u32))
		value = typeflow__insert(flow, typeflow__get(flow, operand->reg), value,
					 8 * operand->is_high, 8 * operand->size);
	else if (operand->size == sizeof(u32) && !insn->imm_in_image)
		value = typeflow__narrow(flow, value);
	x86_set(step, operand->reg, value);
}
