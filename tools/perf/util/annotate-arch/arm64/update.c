// SPDX-License-Identifier: GPL-2.0
/* The transfer function: what an A64 instruction does to symbolic values. */
#include <linux/bitops.h>
#include "function.h"

struct typeflow_value a64_get(struct typeflow *flow, u8 reg)
{
	return reg < A64_NR_REGS ? typeflow__get(flow, reg) : typeflow__constant(0);
}

static u64 low_bits(u64 value, u32 bits, bool is_signed)
{
	return is_signed ? (u64)sign_extend64(value, bits - 1) : value & (~0ULL >> (64 - bits));
}

/* An index is taken not to overflow, so it keeps its offset unless bits are cut off. */
static struct typeflow_value truncate_to(struct typeflow *flow, struct typeflow_value value,
					 u32 bits, bool is_signed)
{
	if (typeflow__is_constant(value))
		return typeflow__constant(low_bits(value.offset, bits, is_signed));
	if (bits == 64)
		return value;
	if (bits == 32)
		return typeflow__narrow(flow, value);
	return typeflow__mask(flow, value, low_bits(~0ULL, bits, false));
}

static struct typeflow_value shift_left(struct typeflow *flow, struct typeflow_value value,
					u32 shift)
{
	return shift ? typeflow__multiply(flow, value, 1ULL << shift) : value;
}

static struct typeflow_value extract(struct typeflow *flow, struct typeflow_value value, u32 lowest,
				     u32 bits, bool is_signed)
{
	if (typeflow__is_constant(value))
		value.offset = (u64)value.offset >> lowest;
	else if (lowest)
		return typeflow__integer(flow, 1);
	return truncate_to(flow, value, bits, is_signed);
}

static struct typeflow_value extend(struct typeflow *flow, const struct a64_insn *insn,
				    struct typeflow_value value)
{
	switch (insn->extend) {
	case A64_UXTB ... A64_UXTW:
		return truncate_to(flow, value, 8 << (insn->extend - A64_UXTB), false);
	case A64_SXTB ... A64_SXTW:
		return truncate_to(flow, value, 8 << (insn->extend - A64_SXTB), true);
	default:
		return value;
	}
}

/* What decode.h calls op2. */
struct typeflow_value a64_operand(struct typeflow *flow, const struct a64_insn *insn)
{
	u32 size = insn->is_64bit ? 64 : 32;

	if (insn->rm == A64_NO_REG)
		return typeflow__constant(insn->imm);
	if (insn->extend == A64_ROR || (insn->extend > A64_SXTW && insn->shift >= size))
		return typeflow__integer(flow, 1);
	if (insn->extend > A64_SXTW)
		return extract(flow, a64_get(flow, insn->rm), insn->shift, size - insn->shift,
			       insn->extend == A64_ASR);
	return shift_left(flow, extend(flow, insn, a64_get(flow, insn->rm)), insn->shift);
}

static struct typeflow_value move_bits(struct typeflow *flow, const struct a64_insn *insn)
{
	struct typeflow_value value = a64_get(flow, insn->rn);
	bool is_signed = insn->op == A64_SBFM;
	u32 size = insn->is_64bit ? 64 : 32, shift = size - insn->immr, bits = insn->imms + 1;

	if (insn->imms >= insn->immr)
		return extract(flow, value, insn->immr, bits - insn->immr, is_signed);
	if (bits + shift < size)
		value = truncate_to(flow, value, bits, is_signed);
	return shift_left(flow, value, shift);
}

static struct typeflow_value product(struct typeflow *flow, const struct a64_insn *insn)
{
	struct typeflow_value a = extend(flow, insn, a64_get(flow, insn->rn));
	struct typeflow_value b = extend(flow, insn, a64_get(flow, insn->rm));

	if (typeflow__is_constant(a))
		return typeflow__multiply(flow, b, insn->is_64bit ? a.offset : (s32)a.offset);
	if (typeflow__is_constant(b))
		return typeflow__multiply(flow, a, insn->is_64bit ? b.offset : (s32)b.offset);
	return typeflow__integer(flow, a.offset ? 1 : labs(a.scale));
}

static struct typeflow_value bitwise_and(struct typeflow *flow, const struct a64_insn *insn)
{
	struct typeflow_value a = a64_get(flow, insn->rn), b = a64_operand(flow, insn);

	if (typeflow__is_constant(b))
		return typeflow__mask(flow, a, insn->op == A64_BIC ? ~b.offset : b.offset);
	if (typeflow__is_constant(a) && insn->op == A64_AND)
		return typeflow__mask(flow, b, a.offset);
	return insn->op == A64_AND ? typeflow__and(flow, a, b) : typeflow__unknown(flow);
}

/* Compilers write an addition this way when the operands share no bit. */
static struct typeflow_value bitwise_or(struct typeflow *flow, const struct a64_insn *insn)
{
	const u64 stack_alignment = 16, top_byte = 0xffULL << 56;
	struct typeflow_value a = a64_get(flow, insn->rn), b = a64_operand(flow, insn);
	struct typeflow_value value = typeflow__is_constant(b) ? a : b;
	u64 bits = typeflow__is_constant(b) ? b.offset : a.offset, zeros = 1;

	if (!typeflow__is_constant(a) && !typeflow__is_constant(b))
		return typeflow__blend(flow, a, b);
	if (typeflow__is_constant(value))
		return typeflow__constant(value.offset | bits);
	if (!(bits & ~top_byte))
		return value;

	if (typeflow__is_at(value, TYPEFLOW_FRAME))
		zeros = stack_alignment;
	else if (typeflow__is_integer(flow, value))
		zeros = value.scale & -(u32)value.scale;

	if (bits < zeros && !(value.offset & bits))
		return typeflow__plus(value, bits);
	/* An index into an array at a high, round address. */
	if ((s64)bits < 0 && !(u16)bits && typeflow__is_integer(flow, value))
		return typeflow__plus(value, bits);
	return bits < sizeof(u64) && zeros == 1 ? typeflow__retag(flow, value) :
						  typeflow__unknown(flow);
}

static struct typeflow_value move_keep(struct typeflow *flow, const struct a64_insn *insn)
{
	struct typeflow_value old = a64_get(flow, insn->rd);

	if (!typeflow__is_constant(old))
		return typeflow__unknown(flow);
	return typeflow__constant((old.offset & ~(0xffffULL << insn->shift)) |
				  (u64)insn->imm << insn->shift);
}

static struct typeflow_value system_register(struct a64_function *function, struct typeflow *flow,
					     u32 reg)
{
	struct typeflow_value value;

	if (objfile__is_kernel(function->owner->binary) ?
	    a64_kernel__system_register(reg, &value) :
	    a64_user__system_register(function->owner, reg, &value))
		return value;
	return typeflow__unknown(flow);
}

static struct typeflow_value compute(struct a64_function *function, struct typeflow *flow,
				     const struct a64_insn *insn)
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
		return bitwise_and(flow, insn);
	case A64_ORR:
		return bitwise_or(flow, insn);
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
		return system_register(function, flow, insn->imm);
	default:
		return typeflow__unknown(flow);
	}
}

static struct typeflow_value special_result(struct a64_function *function, struct typeflow *flow,
					    const struct a64_code *code)
{
	const struct a64_callee *callee = code->callee;

	if (code->is_tls_call)
		return a64_user__tls_offset(function->owner, flow, a64_get(flow, 0));
	if (callee->kind == A64_CALLEE_SYSTEM_REG)
		return system_register(function, flow, callee->system_reg);
	if (callee->kind == A64_CALLEE_TLS_ADDRESS)
		return a64_user__tls_address(function->owner, flow, a64_get(flow, 0));

	typeflow__access(flow, a64_get(flow, callee->pointer), callee->size);
	typeflow__overwrite(flow);
	return typeflow__load(flow, 0, callee->size);
}

static void call(struct a64_function *function, struct typeflow *flow, const struct a64_code *code,
		 u32 writes)
{
	const struct a64_callee *callee = code->callee;
	bool is_special = code->is_tls_call || (callee && callee->kind != A64_CALLEE_PLAIN);
	struct typeflow_value first, target = a64_get(flow, callee ? A64_ZR : code->insn.rn);

	/* With -fno-plt the address comes straight from the GOT. */
	if (typeflow__is_at(target, TYPEFLOW_IMAGE))
		callee = a64_callee(function, target.offset);
	typeflow__call(flow, callee ? &callee->prototype : NULL, target);
	if (!writes)
		return;

	first = is_special ? special_result(function, flow, code) : typeflow__result(flow, 0);
	typeflow__lose(flow, writes);
	if (writes & A64_REG(0))
		typeflow__set(flow, 0, first);
	if (writes & A64_REG(1))
		typeflow__set(flow, 1, typeflow__result(flow, 1));
}

/* Of the instructions that the decoder does not explain, some make masks. */
static struct typeflow_value other_result(struct typeflow *flow, u32 word)
{
	const u32 ngc_zero = 0xda1f03e0, csinv = 0xda800000, csinv_mask = 0xffe00c00;
	u8 rn = word >> 5 & 31, rm = word >> 16 & 31;

	if ((word & ~31) == ngc_zero || ((word & csinv_mask) == csinv && rn == 31 && rm == 31))
		return typeflow__select(flow, typeflow__constant(0), typeflow__constant(-1));
	if ((word & csinv_mask) == csinv && rm == 31)
		return typeflow__blend(flow, a64_get(flow, rn), typeflow__constant(-1));
	return typeflow__unknown(flow);
}

void update_insn_state_arm64(struct typeflow *flow, u32 index, void *ctx)
{
	struct a64_function *function = ctx;
	const struct a64_code *code = &function->code.at[index];
	const struct a64_insn *insn = &code->insn;
	u32 writes = function->insns.at[index].writes;
	struct typeflow_value value;

	switch (insn->op) {
	case A64_MEMORY:
		a64_update_memory(function, flow, code);
		return;
	case A64_B:
		if (!code->callee)
			return;
		fallthrough;
	case A64_BL:
	case A64_BLR:
	case A64_BR:
		if (!code->has_targets)
			call(function, flow, code, writes);
		return;
	case A64_RET:
		typeflow__return(flow);
		return;
	default:
		break;
	}

	if (insn->op > A64_OTHER && insn->rd < A64_NR_REGS && writes == A64_REG(insn->rd)) {
		value = compute(function, flow, insn);
		typeflow__set(flow, insn->rd,
			      insn->is_64bit ? value : typeflow__narrow(flow, value));
		return;
	}

	/* A fault handler writes 0 or an error code, which contradict no pointer. */
	for (; writes; writes &= writes - 1) {
		value = index < function->nr_real ? other_result(flow, code->word) :
						    typeflow__constant(0);
		typeflow__set(flow, __ffs(writes), value);
	}
}
