// SPDX-License-Identifier: GPL-2.0
/* The values of an instruction's operands. */
#include "flow.h"

struct typeflow_value a64_get(struct typeflow *flow, u8 reg)
{
	return reg < A64_NR_REGS ? typeflow__get(flow, reg) : typeflow__constant(0);
}

struct typeflow_value a64_extend(struct typeflow *flow, const struct a64_insn *insn, u8 reg)
{
	struct typeflow_value value = a64_get(flow, reg);

	switch (insn->extend) {
	case A64_UXTB ... A64_UXTW:
		return typeflow__extract(flow, value, 0, 8 << (insn->extend - A64_UXTB), false);
	case A64_SXTB ... A64_SXTW:
		return typeflow__extract(flow, value, 0, 8 << (insn->extend - A64_SXTB), true);
	default:
		return value;
	}
}

struct typeflow_value a64_operand(struct typeflow *flow, const struct a64_insn *insn)
{
	u32 size = insn->is_64bit ? 64 : 32;

	if (insn->rm == A64_NO_REG)
		return typeflow__constant(insn->imm);
	if (insn->extend == A64_ROR || (insn->extend > A64_SXTW && insn->shift >= size))
		return typeflow__integer(flow, 1);
	if (insn->extend > A64_SXTW)
		return typeflow__extract(flow, a64_get(flow, insn->rm), insn->shift,
					 size - insn->shift, insn->extend == A64_ASR);
	return typeflow__multiply(flow, a64_extend(flow, insn, insn->rm), 1ULL << insn->shift);
}
