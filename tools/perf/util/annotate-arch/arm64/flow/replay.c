// SPDX-License-Identifier: GPL-2.0
/* What an A64 instruction computes, to the bit. */
#include <linux/kernel.h>
#include "../../../typeflow/exact/replay.h"
#include "flow.h"

static struct formula get(struct replay *replay, u8 reg)
{
	return reg < A64_NR_REGS ? replay->regs[reg] : formula__constant(0);
}

static u32 bits_of(const struct a64_insn *insn)
{
	return insn->is_64bit ? 64 : 32;
}

static struct formula extend(struct replay *replay, const struct a64_insn *insn, u8 reg)
{
	if (insn->extend == A64_LSL || insn->extend > A64_SXTW)
		return get(replay, reg);
	return replay__extract(replay, get(replay, reg), 0,
			       8 << (insn->extend - A64_UXTB) % (A64_SXTB - A64_UXTB),
			       insn->extend >= A64_SXTB);
}

/* What decode.h calls op2. */
static struct formula operand(struct replay *replay, const struct a64_insn *insn)
{
	if (insn->rm == A64_NO_REG)
		return formula__constant(insn->imm);
	if (insn->extend <= A64_SXTW)
		return replay__scale(replay, extend(replay, insn, insn->rm), 1ULL << insn->shift);
	if (insn->extend == A64_ROR || insn->shift >= bits_of(insn))
		return replay__unknown(replay);
	return replay__extract(replay, get(replay, insn->rm), insn->shift,
			       bits_of(insn) - insn->shift, insn->extend == A64_ASR);
}

static struct formula move_bits(struct replay *replay, const struct a64_insn *insn)
{
	struct formula value = get(replay, insn->rn);
	u32 shift = bits_of(insn) - insn->immr, nr_bits = insn->imms + 1;
	bool is_signed = insn->op == A64_SBFM;

	if (insn->immr >= bits_of(insn))
		return replay__unknown(replay);
	if (insn->imms >= insn->immr)
		return replay__extract(replay, value, insn->immr, nr_bits - insn->immr, is_signed);
	if (nr_bits + shift < bits_of(insn))
		value = replay__extract(replay, value, 0, nr_bits, is_signed);
	return replay__scale(replay, value, 1ULL << shift);
}

static struct formula compute(struct replay *replay, const struct a64_insn *insn)
{
	struct formula a = get(replay, insn->rn), b;

	switch (insn->op) {
	case A64_MOV:
		return operand(replay, insn);
	case A64_MOVK:
		return formula__plus(replay__apply(replay, FORMULA_AND, get(replay, insn->rd),
						   formula__constant(~(0xffffULL << insn->shift))),
				     (u64)insn->imm << insn->shift);
	case A64_ADR:
	case A64_ADRP:
		return replay__in_image(replay, insn->target);
	case A64_ADD:
		return replay__apply(replay, FORMULA_ADD, a, operand(replay, insn));
	case A64_SUB:
		return replay__subtract(replay, a, operand(replay, insn));
	case A64_AND:
		return replay__apply(replay, FORMULA_AND, a, operand(replay, insn));
	case A64_BIC:
		b = replay__subtract(replay, formula__constant(-1), operand(replay, insn));
		return replay__apply(replay, FORMULA_AND, a, b);
	case A64_ORR:
		return replay__apply(replay, FORMULA_OR, a, operand(replay, insn));
	case A64_MADD:
	case A64_MSUB:
		a = extend(replay, insn, insn->rn);
		b = replay__apply(replay, FORMULA_MULTIPLY, a, extend(replay, insn, insn->rm));
		return replay__apply(replay, FORMULA_ADD, get(replay, insn->ra),
				     replay__scale(replay, b, insn->op == A64_MSUB ? -1 : 1));
	case A64_UBFM:
	case A64_SBFM:
		return move_bits(replay, insn);
	default:
		return replay__unknown(replay);
	}
}

static void calculate(struct replay *replay, const struct a64_insn *insn)
{
	struct formula result = replay__extract(replay, compute(replay, insn), 0, bits_of(insn),
						false);

	if (insn->sets_flags && insn->op == A64_SUB)
		replay__compare(replay, get(replay, insn->rn), operand(replay, insn),
				bits_of(insn));
	else if (insn->sets_flags)
		replay__test(replay, result, bits_of(insn));

	if (insn->rd < A64_NR_REGS)
		replay__set(replay, insn->rd, result);
}

static void touch(struct replay *replay, const struct a64_insn *insn)
{
	const struct a64_memory *mem = &insn->mem;
	struct formula base = get(replay, insn->rn), sum;

	if (mem->addressing == A64_LITERAL)
		replay->step->address = replay__in_image(replay, insn->target);
	if (mem->addressing == A64_LITERAL || mem->addressing == A64_OPAQUE)
		return;

	sum = replay__apply(replay, FORMULA_ADD, base, operand(replay, insn));
	replay->step->address = mem->addressing == A64_POST_INDEX ? base : sum;
	if (mem->addressing != A64_OFFSET && insn->rn < A64_NR_REGS)
		replay__set(replay, insn->rn, sum);
}

/* The odd codes are the opposites of the even ones. */
static void branch_on_flags(struct replay *replay, u8 cond)
{
	enum { EQ = 0, LO = 3, MI = 4, LS = 9, LT = 11, LE = 13 };
	static const u8 conditions[][2] = {
		{ EQ, REPLAY_EQUAL }, { LO, REPLAY_BELOW }, { LS, REPLAY_BELOW_OR_EQUAL },
		{ MI, REPLAY_NEGATIVE }, { LT, REPLAY_LESS }, { LE, REPLAY_LESS_OR_EQUAL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(conditions); i++) {
		if (conditions[i][0] / 2 == cond / 2)
			replay__branch(replay, conditions[i][1], conditions[i][0] == cond);
	}
}

static void branch_on_bits(struct replay *replay, const struct a64_insn *insn, u32 lowest,
			   u32 nr_bits, bool if_zero)
{
	replay->step->taken = (struct replay_test) {
		replay__extract(replay, get(replay, insn->rn), lowest, nr_bits, false), if_zero,
	};
}

void a64_replay(struct replay *replay, const struct typeflow_insn *summary)
{
	const struct a64_insn *insn = &a64_code(summary)->insn;

	switch (insn->op) {
	case A64_MOV ... A64_SBFM:
		calculate(replay, insn);
		break;
	case A64_MEMORY:
		touch(replay, insn);
		break;
	case A64_B_COND:
		branch_on_flags(replay, insn->cond);
		break;
	case A64_CBZ:
	case A64_CBNZ:
		branch_on_bits(replay, insn, 0, bits_of(insn), insn->op == A64_CBZ);
		break;
	case A64_TBZ:
	case A64_TBNZ:
		branch_on_bits(replay, insn, insn->imm, 1, insn->op == A64_TBZ);
		break;
	default:
		break;
	}
}
