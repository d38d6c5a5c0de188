// SPDX-License-Identifier: GPL-2.0
/* Lower an A64 instruction to neutral operations. */
#include <stdlib.h>
#include <linux/bitops.h>
#include "flow.h"

#define SP_EL0		A64_SYSREG(3, 0, 4, 1, 0)
#define TPIDR_EL0	A64_SYSREG(3, 3, 13, 0, 2)
#define TPIDR_EL1	A64_SYSREG(3, 0, 13, 0, 4)
#define TPIDR_EL2	A64_SYSREG(3, 4, 13, 0, 2)
#define COMPARE_WINDOW	8

enum { COND_EQ, COND_NE };

static struct typeflow_value move_bits(struct typeflow *flow, const struct a64_insn *insn)
{
	struct typeflow_value value = a64_get(flow, insn->rn);
	bool is_signed = insn->op == A64_SBFM;
	u32 size = insn->is_64bit ? 64 : 32, shift = size - insn->immr, bits = insn->imms + 1;

	if (insn->imms >= insn->immr)
		return typeflow__extract(flow, value, insn->immr, bits - insn->immr, is_signed);
	if (bits + shift < size)
		value = typeflow__extract(flow, value, 0, bits, is_signed);
	return typeflow__multiply(flow, value, 1ULL << shift);
}

static struct typeflow_value product(struct typeflow *flow, const struct a64_insn *insn)
{
	struct typeflow_value a = a64_extend(flow, insn, insn->rn);
	struct typeflow_value b = a64_extend(flow, insn, insn->rm);

	if (typeflow__is_constant(a))
		return typeflow__multiply(flow, b, insn->is_64bit ? a.offset : (s32)a.offset);
	if (typeflow__is_constant(b))
		return typeflow__multiply(flow, a, insn->is_64bit ? b.offset : (s32)b.offset);
	return typeflow__integer(flow, a.offset ? 1 : labs(a.scale));
}

static struct typeflow_value bit_clear(struct typeflow *flow, struct typeflow_value a,
				       struct typeflow_value b)
{
	return typeflow__is_constant(b) ? typeflow__and(flow, a, typeflow__constant(~b.offset)) :
					  typeflow__unknown(flow);
}

static struct typeflow_value move_keep(struct typeflow *flow, const struct a64_insn *insn)
{
	struct typeflow_value value = typeflow__insert(flow, a64_get(flow, insn->rd),
						       typeflow__constant(insn->imm), insn->shift,
						       16);

	/* Only a relocation, in the large code model, spends an instruction on a top of 0. */
	if (insn->shift == 48 && !insn->imm && typeflow__is_constant(value))
		value.ssa = TYPEFLOW_IMAGE;
	return value;
}

static struct typeflow_value system_register(struct typeflow *flow, u32 reg)
{
	if (!objfile__is_kernel(typeflow__input(flow)->binary))
		return reg == TPIDR_EL0 ? typeflow__thread_pointer(flow) : typeflow__unknown(flow);
	if (reg == SP_EL0)
		return typeflow__task(flow);
	return reg == TPIDR_EL1 || reg == TPIDR_EL2 ? TYPEFLOW_PER_CPU_OFFSET :
						      typeflow__unknown(flow);
}

static struct typeflow_value compute(struct typeflow *flow, const struct a64_insn *insn)
{
	struct typeflow_value a, b;

	switch (insn->op) {
	case A64_MOV:
		return a64_operand(flow, insn);
	case A64_MOVK:
		return move_keep(flow, insn);
	case A64_ADR:
	case A64_ADRP:
		return typeflow__value(TYPEFLOW_IMAGE, insn->target);
	case A64_ADD:
	case A64_SUB:
		a = a64_get(flow, insn->rn);
		b = a64_operand(flow, insn);
		return typeflow__add(flow, a,
				     typeflow__multiply(flow, b, insn->op == A64_SUB ? -1 : 1));
	case A64_MADD:
	case A64_MSUB:
		a = a64_get(flow, insn->ra);
		b = product(flow, insn);
		return typeflow__add(flow, a,
				     typeflow__multiply(flow, b, insn->op == A64_MSUB ? -1 : 1));
	case A64_AND:
	case A64_BIC:
	case A64_ORR:
		a = a64_get(flow, insn->rn);
		b = a64_operand(flow, insn);
		if (insn->op == A64_BIC)
			return bit_clear(flow, a, b);
		return insn->op == A64_AND ? typeflow__and(flow, a, b) : typeflow__or(flow, a, b);
	case A64_UBFM:
	case A64_SBFM:
		return move_bits(flow, insn);
	case A64_CSEL:
	case A64_CSINC:
		a = a64_get(flow, insn->rn);
		b = a64_get(flow, insn->rm);
		return typeflow__select(flow, a, typeflow__plus(b, insn->op == A64_CSINC));
	case A64_RETAG:
		return typeflow__plus(a64_get(flow, insn->rn), insn->imm);
	case A64_MRS:
		return system_register(flow, insn->imm);
	default:
		return typeflow__unknown(flow);
	}
}

static void call(struct typeflow *flow, const struct typeflow_insn *summary)
{
	union a64_builtin builtin = { .word = summary->callee ? summary->callee->builtin : 0 };
	struct typeflow_value argument = {};

	if (builtin.kind == A64_BUILTIN_ATOMIC || summary->keeps_registers)
		argument = a64_get(flow, builtin.operand);
	typeflow__call(flow, a64_get(flow, a64_code(summary)->insn.rn));
	if (!(summary->writes & TYPEFLOW_REG(0)))
		return;

	if (summary->keeps_registers) {
		typeflow__set(flow, 0, typeflow__tls_offset(flow, argument));
	} else if (builtin.kind == A64_BUILTIN_SYSTEM_REG) {
		typeflow__set(flow, 0, system_register(flow, builtin.operand));
	} else if (builtin.kind == A64_BUILTIN_ATOMIC) {
		typeflow__access(flow, argument, builtin.size);
		typeflow__overwrite(flow);
		typeflow__set(flow, 0, typeflow__load(flow, 0, builtin.size, TYPEFLOW_NO_REG));
	}
}

/* addvl, addpl and their streaming forms.  A predicate has a bit for each byte of a vector. */
static struct typeflow_value add_vector_length(struct typeflow *flow, u32 word)
{
	struct typeflow_value base = typeflow__get(flow, word >> 16 & 31);
	s64 least = sign_extend64(word >> 5, 5) * TYPEINFO_VECTOR_SIZE / (word & BIT(22) ? 8 : 1);

	if (typeflow__is_at(base, TYPEFLOW_FRAME))
		return typeflow__plus(base, least);
	return typeflow__add(flow, base,
			     typeflow__multiply(flow, typeflow__integer(flow, 1), least));
}

/* Of the instructions that the decoder does not explain, some matter. */
static struct typeflow_value other_result(struct typeflow *flow, u32 word)
{
	const u32 addvl = 0x04205000, addvl_mask = 0xffa0f000;
	const u32 ngc_zero = 0xda1f03e0, csinv = 0xda800000, csinv_mask = 0xffe00c00;
	u8 rn = word >> 5 & 31, rm = word >> 16 & 31;

	if ((word & addvl_mask) == addvl)
		return add_vector_length(flow, word);
	if ((word & ~31) == ngc_zero || ((word & csinv_mask) == csinv && rn == 31 && rm == 31))
		return typeflow__select(flow, typeflow__constant(0), typeflow__constant(-1));
	if ((word & csinv_mask) == csinv && rm == 31)
		return typeflow__blend(flow, a64_get(flow, rn), typeflow__constant(-1));
	return typeflow__unknown(flow);
}

/* The comparison may come a few instructions before its branch. */
static void note_equality(struct typeflow *flow, const struct typeflow_insn *branch)
{
	const struct typeflow_insn *first = typeflow__input(flow)->insns.at, *at = branch;
	u8 cond = a64_code(branch)->insn.cond;
	u32 start = typeflow__block_start(flow, branch - first), written = 0;

	while (cond <= COND_NE && at-- > first + start && branch - at <= COMPARE_WINDOW) {
		const struct a64_insn *insn = &a64_code(at)->insn;

		written |= at->writes;
		if (!insn->sets_flags)
			continue;
		if (insn->op == A64_SUB && insn->is_64bit && insn->rn < A64_NR_REGS &&
		    insn->rm < A64_NR_REGS && insn->extend == A64_LSL && !insn->shift &&
		    !(written & at->reads))
			typeflow__branch_on_equal(flow, insn->rn, insn->rm, cond == COND_EQ);
		break;
	}
}

void update_insn_state_arm64(struct typeflow *flow, const struct typeflow_insn *summary)
{
	const struct a64_code *code = a64_code(summary);
	const struct a64_insn *insn = &code->insn;

	if (a64_update_vector(flow, summary))
		return;

	if (insn->op == A64_MEMORY) {
		a64_update_memory(flow, code);
	} else if (insn->op == A64_B_COND && !summary->callee) {
		note_equality(flow, summary);
	} else if (insn->op == A64_RET) {
		typeflow__return(flow);
	} else if (summary->callee || insn->op == A64_BLR || insn->op == A64_BR) {
		if (!summary->has_targets)
			call(flow, summary);
	} else if (insn->op > A64_OTHER && insn->rd < A64_NR_REGS &&
		   summary->writes == TYPEFLOW_REG(insn->rd)) {
		struct typeflow_value value = compute(flow, insn);

		typeflow__set(flow, insn->rd,
			      insn->is_64bit ? value : typeflow__narrow(flow, value));
	} else {
		for_each_reg(reg, summary->writes)
			typeflow__set(flow, reg, other_result(flow, code->word));
	}
}
