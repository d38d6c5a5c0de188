// SPDX-License-Identifier: GPL-2.0
/* Lower an x86-64 instruction to neutral operations. */
#include <stdlib.h>
#include <string.h>
#include "flow.h"

static bool has_equal_sources(const struct x86_insn *insn)
{
	return x86_is_reg(&insn->src[0]) &&
	       !memcmp(&insn->src[0], &insn->src[1], sizeof(insn->src[0]));
}

static u64 mask_of(const struct x86_operand *operand)
{
	return ~0ULL >> (64 - 8 * operand->size);
}

static struct typeflow_value product(struct typeflow *flow, struct typeflow_value a,
				     struct typeflow_value b, u8 size)
{
	if (typeflow__is_constant(a))
		return typeflow__multiply(flow, b, size == sizeof(u64) ? a.offset : (s32)a.offset);
	if (typeflow__is_constant(b))
		return product(flow, b, a, size);
	return typeflow__integer(flow, a.offset ? 1 : labs(a.scale));
}

static struct typeflow_value shift(struct typeflow *flow, const struct x86_insn *insn,
				   struct typeflow_value value, struct typeflow_value count)
{
	u32 nr_bits = 8 * insn->dst.size, by = count.offset & (nr_bits == 64 ? 63 : 31);

	if (!typeflow__is_constant(count) || by >= nr_bits)
		return typeflow__integer(flow, 1);
	if (insn->op == X86_SHL)
		return typeflow__multiply(flow, value, 1ULL << by);
	return typeflow__extract(flow, value, by, nr_bits - by, insn->op == X86_SAR);
}

static struct typeflow_value extend(struct typeflow *flow, const struct x86_insn *insn,
				    struct typeflow_value value)
{
	if (insn->loads && !typeflow__is_constant(value))
		return value;
	return typeflow__extract(flow, value, 0, 8 * insn->src[0].size, insn->op == X86_MOVSX);
}

static struct typeflow_value compute(struct x86_step *step)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;
	struct typeflow_value a, b = {};

	if (insn->op == X86_LEA)
		return x86_address(step);
	if (insn->op == X86_SET)
		return typeflow__select(flow, typeflow__constant(0), typeflow__constant(1));
	if (has_equal_sources(insn) && (insn->op == X86_XOR || insn->op == X86_SUB))
		return typeflow__constant(0);
	if (has_equal_sources(insn) && insn->op == X86_SBB)
		return typeflow__select(flow, typeflow__constant(0), typeflow__constant(-1));

	a = x86_read(step, &insn->src[0]);
	if (insn->src[1].kind)
		b = x86_read(step, &insn->src[1]);

	switch (insn->op) {
	case X86_MOV:
		return a;
	case X86_MOVZX:
	case X86_MOVSX:
		return extend(flow, insn, a);
	case X86_ADD:
		return insn->dst.size == sizeof(u64) ? x86_add(flow, a, b) :
						       typeflow__add(flow, a, b);
	case X86_SUB:
		return typeflow__add(flow, a, typeflow__multiply(flow, b, -1));
	case X86_INC:
	case X86_DEC:
		return typeflow__plus(a, insn->op == X86_INC ? 1 : -1);
	case X86_NEG:
	case X86_NOT:
		return typeflow__plus(typeflow__multiply(flow, a, -1), -(insn->op == X86_NOT));
	case X86_IMUL:
		return product(flow, a, b, insn->dst.size);
	case X86_AND:
		if (typeflow__is_constant(b))
			b.offset &= mask_of(&insn->dst);
		return typeflow__and(flow, a, b);
	case X86_OR:
		return typeflow__equal(b, typeflow__constant(-1)) ? b : typeflow__or(flow, a, b);
	case X86_SHL ... X86_SAR:
		return shift(flow, insn, a, b);
	case X86_CMOV:
		return typeflow__select(flow, a, b);
	default:
		return typeflow__unknown(flow);
	}
}

/* The short way to set or clear the tag of a pointer works on its low byte alone. */
static bool change_low_bits(struct x86_step *step)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;
	struct typeflow_value whole;
	u64 field, bits;

	if ((insn->op != X86_AND && insn->op != X86_OR) || !x86_is_reg(&insn->dst) ||
	    insn->dst.size >= sizeof(u32) || insn->src[1].kind != X86_IMMEDIATE ||
	    insn->src[0].reg != insn->dst.reg)
		return false;

	field = mask_of(&insn->dst) << 8 * insn->dst.is_high;
	bits = (u64)insn->imm << 8 * insn->dst.is_high & field;
	whole = typeflow__get(flow, insn->dst.reg);
	x86_set(step, insn->dst.reg,
		insn->op == X86_OR ? typeflow__or(flow, whole, typeflow__constant(bits)) :
				     typeflow__and(flow, whole, typeflow__constant(bits | ~field)));
	return true;
}

static void call(struct x86_step *step, const struct typeflow_insn *summary)
{
	const struct x86_insn *insn = step->insn;
	struct typeflow *flow = step->flow;
	struct typeflow_value target = x86_read(step, &insn->src[0]);

	if (insn->op == X86_CALL)
		x86_touch_stack(step, -(s64)sizeof(u64));

	if (summary->keeps_registers && insn->loads) {
		x86_set(step, X86_RAX, typeflow__tls_offset(flow, step->address));
	} else if (!summary->keeps_registers && !summary->has_targets &&
		   (summary->callee || summary->control != TYPEFLOW_JUMP)) {
		typeflow__call(flow, target);
		step->unexplained = 0;
	}
}

/* What is in a stack slot, and whether that is the canary, shows only in a load. */
static void touch(struct x86_step *step)
{
	const struct x86_insn *insn = step->insn;
	struct x86_operand memory = { X86_MEMORY, X86_NO_REG, insn->width, false };

	if (insn->loads && insn->width && insn->width <= sizeof(u64))
		x86_read(step, &memory);
	if (insn->stores)
		typeflow__overwrite(step->flow);
	if (x86_is_reg(&insn->dst))
		x86_write(step, &insn->dst, typeflow__unknown(step->flow));
}

/* Compilers keep a comparison next to its branch, as the processor fuses the two. */
static void branch(struct typeflow *flow, const struct typeflow_insn *summary)
{
	u32 index = summary - typeflow__input(flow)->insns.at;
	u8 cond = x86_insn(summary)->cond;
	const struct x86_insn *cmp;

	if ((cond != X86_EQUAL && cond != X86_NOT_EQUAL) ||
	    typeflow__block_start(flow, index) == index)
		return;

	cmp = x86_insn(summary - 1);
	if (cmp->op == X86_CMP && x86_is_reg(&cmp->src[0]) && x86_is_reg(&cmp->src[1]) &&
	    cmp->src[0].size == sizeof(u64))
		typeflow__branch_on_equal(flow, cmp->src[0].reg, cmp->src[1].reg,
					  cond == X86_EQUAL);
}

void x86_update_insn_state(struct typeflow *flow, const struct typeflow_insn *summary)
{
	const struct x86_insn *insn = x86_insn(summary);
	struct x86_step step = { .flow = flow, .insn = insn, .unexplained = summary->writes };

	if (insn->loads || insn->stores)
		step.address = x86_address(&step);
	if ((insn->loads || insn->stores) && insn->op != X86_STRING)
		typeflow__access(flow, step.address, insn->width);

	switch (insn->op) {
	case X86_PREFETCH:
		break;
	case X86_MOV ... X86_SET:
		if (!insn->dst.size)
			touch(&step);
		else if (!change_low_bits(&step))
			x86_write(&step, &insn->dst, compute(&step));
		break;
	case X86_XCHG ... X86_CMPXCHG:
		x86_exchange(&step);
		break;
	case X86_STRING:
		x86_string(&step);
		break;
	case X86_PUSH:
		x86_push(&step);
		break;
	case X86_POP:
	case X86_LEAVE:
		x86_pop(&step);
		break;
	case X86_JCC:
		branch(flow, summary);
		break;
	case X86_JMP:
	case X86_CALL:
		call(&step, summary);
		break;
	case X86_RET:
		x86_touch_stack(&step, 0);
		typeflow__return(flow);
		break;
	default:
		touch(&step);
	}
	typeflow__clobber(flow, step.unexplained);
}
