// SPDX-License-Identifier: GPL-2.0
/* What an x86-64 instruction computes, to the bit. */
#include <linux/bits.h>
#include <linux/kernel.h>
#include "../../../typeflow/exact/replay.h"
#include "flow.h"

#define CARRY_FLAG	BIT(0)
#define ZERO_FLAG	BIT(6)
#define SIGN_FLAG	BIT(7)
#define OVERFLOW_FLAG	BIT(11)

u32 x86_conditions_of(u64 flags)
{
	bool equal = flags & ZERO_FLAG, negative = flags & SIGN_FLAG, below = flags & CARRY_FLAG;
	bool less = negative != !!(flags & OVERFLOW_FLAG);

	return equal << REPLAY_EQUAL | negative << REPLAY_NEGATIVE |
	       below << REPLAY_BELOW | (below || equal) << REPLAY_BELOW_OR_EQUAL |
	       less << REPLAY_LESS | (less || equal) << REPLAY_LESS_OR_EQUAL;
}

static struct formula get(struct replay *replay, u8 reg)
{
	if (reg == X86_NO_REG)
		return formula__constant(0);
	return reg < X86_NR_REGS ? replay->regs[reg] : replay__unknown(replay);
}

static struct formula address_of(struct replay *replay, const struct x86_insn *insn)
{
	struct formula sum = insn->disp_in_image ? replay__in_image(replay, insn->disp) :
						   formula__constant(insn->disp);

	/* No sample has the base of a segment. */
	if (insn->op != X86_LEA && (insn->segment == X86_FS || insn->segment == X86_GS))
		return FORMULA_LOST;

	sum = replay__apply(replay, FORMULA_ADD, sum, get(replay, insn->base));
	return replay__apply(replay, FORMULA_ADD, sum,
			     replay__scale(replay, get(replay, insn->index), insn->scale));
}

/* Of a register, all 64 bits unless it is a high byte. */
static struct formula value_of(struct replay *replay, const struct x86_insn *insn, int source)
{
	const struct x86_operand *operand = &insn->src[source];

	if (operand->kind == X86_IMMEDIATE && insn->imm != X86_RUNTIME_CONST_POINTER)
		return insn->imm_in_image ? replay__in_image(replay, insn->imm) :
					    formula__constant(insn->imm);
	if (!x86_is_reg(operand))
		return replay__unknown(replay);
	return operand->is_high ? replay__extract(replay, replay->regs[operand->reg], 8, 8, false) :
				  replay->regs[operand->reg];
}

static struct formula shift(struct replay *replay, const struct x86_insn *insn,
			    struct formula value, struct formula count)
{
	u32 nr_bits = 8 * insn->dst.size, by = count.offset & (nr_bits == 64 ? 63 : 31);

	if (count.term || by >= nr_bits)
		return replay__unknown(replay);
	if (insn->op == X86_SHL)
		return replay__scale(replay, value, 1ULL << by);
	return replay__extract(replay, value, by, nr_bits - by, insn->op == X86_SAR);
}

static struct formula compute(struct replay *replay, const struct x86_insn *insn, struct formula a,
			      struct formula b)
{
	switch (insn->op) {
	case X86_MOV:
		return a;
	case X86_LEA:
		return address_of(replay, insn);
	case X86_MOVZX:
	case X86_MOVSX:
		return replay__extract(replay, a, 0, 8 * insn->src[0].size, insn->op == X86_MOVSX);
	case X86_ADD:
		return replay__apply(replay, FORMULA_ADD, a, b);
	case X86_SUB:
		return replay__subtract(replay, a, b);
	case X86_INC:
	case X86_DEC:
		return formula__plus(a, insn->op == X86_INC ? 1 : -1);
	case X86_NEG:
	case X86_NOT:
		return formula__plus(replay__scale(replay, a, -1), -(insn->op == X86_NOT));
	case X86_IMUL:
		return replay__apply(replay, FORMULA_MULTIPLY, a, b);
	case X86_AND:
	case X86_TEST:
		return replay__apply(replay, FORMULA_AND, a, b);
	case X86_OR:
		return replay__apply(replay, FORMULA_OR, a, b);
	case X86_XOR:
		return replay__apply(replay, FORMULA_XOR, a, b);
	case X86_SHL ... X86_SAR:
		return shift(replay, insn, a, b);
	default:
		return replay__unknown(replay);
	}
}

static void calculate(struct replay *replay, const struct x86_insn *insn)
{
	u8 nr_bits = 8 * (insn->dst.size ?: insn->src[0].size);
	struct formula a, b, result;

	/* Either is 0 for a register that is not general. */
	if (!nr_bits || insn->stores ||
	    ((insn->op == X86_MOVZX || insn->op == X86_MOVSX) && !insn->src[0].size))
		return;

	a = value_of(replay, insn, 0);
	b = insn->src[1].kind ? value_of(replay, insn, 1) : formula__constant(0);
	result = replay__extract(replay, compute(replay, insn, a, b), 0, nr_bits, false);

	if (insn->op == X86_CMP || insn->op == X86_SUB)
		replay__compare(replay, a, b, nr_bits);
	else if (insn->op == X86_TEST || (insn->op >= X86_AND && insn->op <= X86_XOR))
		replay__compare(replay, result, formula__constant(0), nr_bits);
	else if (insn->op == X86_ADD || (insn->op >= X86_INC && insn->op <= X86_NEG))
		replay__test(replay, result, nr_bits);

	/* A write of fewer than 32 bits keeps the rest. */
	if (x86_is_reg(&insn->dst) && nr_bits >= 32)
		replay__set(replay, insn->dst.reg, result);
}

/* The odd codes are the opposites of the even ones. */
static void branch(struct replay *replay, const struct x86_insn *insn)
{
	static const u8 conditions[][2] = {
		{ X86_BELOW, REPLAY_BELOW }, { X86_BELOW_OR_EQUAL, REPLAY_BELOW_OR_EQUAL },
		{ X86_LESS, REPLAY_LESS }, { X86_LESS_OR_EQUAL, REPLAY_LESS_OR_EQUAL },
		{ X86_EQUAL, REPLAY_EQUAL }, { X86_SIGN, REPLAY_NEGATIVE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(conditions); i++) {
		if (conditions[i][0] == (insn->cond & ~1))
			replay__branch(replay, conditions[i][1], !(insn->cond & 1));
	}
}

static void move_stack(struct replay *replay, const struct x86_insn *insn, bool is_push)
{
	struct formula sp = replay->regs[X86_RSP];
	struct formula moved = formula__plus(sp, is_push ? -insn->width : insn->width);

	if (!insn->loads && !insn->stores)
		replay->step->address = is_push ? moved : sp;
	if (!x86_is_reg(&insn->dst) || insn->dst.reg != X86_RSP)
		replay__set(replay, X86_RSP, moved);
}

void x86_replay(struct replay *replay, const struct typeflow_insn *summary)
{
	const struct x86_insn *insn = x86_insn(summary);

	if (insn->loads || insn->stores)
		replay->step->address = address_of(replay, insn);

	switch (insn->op) {
	case X86_MOV ... X86_TEST:
		calculate(replay, insn);
		break;
	case X86_PUSH:
	case X86_CALL:
	case X86_POP:
	case X86_RET:
		move_stack(replay, insn, insn->op == X86_PUSH || insn->op == X86_CALL);
		break;
	case X86_JCC:
		branch(replay, insn);
		break;
	default:
		/* A call that the kernel patches may change more than its caller relies on. */
		if (!strcmp(insn->name, "call"))
			replay__clobber(replay, X86_CLOBBERED_REGS);
	}
}
