// SPDX-License-Identifier: GPL-2.0
/* The registers and flags along a path, and what a sample at its end says of earlier values. */
#include "replay.h"

#define TOP_BIT	(1ULL << 63)

int replay__start(struct replay *replay, const struct typeflow_arch *arch, bool at_sample)
{
	if (formulas__reset(&replay->set, REPLAY_MAX_TERMS))
		return -ENOMEM;

	replay->arch = arch;
	replay->nr_conditions = 0;
	for (u8 reg = 0; reg < TYPEFLOW_NR_REGS; reg++)
		replay->regs[reg] = at_sample ? formulas__input(&replay->set, reg) :
						replay__unknown(replay);
	return 0;
}

void replay__clobber(struct replay *replay, u32 regs)
{
	for_each_reg(reg, regs)
		replay__set(replay, reg, replay__unknown(replay));
	replay->nr_conditions = 0;
}

void replay__insn(struct replay *replay, const struct typeflow_insn *insn, struct replay_step *step)
{
	step->address = FORMULA_LOST;
	step->taken = step->taken_by_flags = (struct replay_test) { .value = FORMULA_LOST };
	replay->step = step;
	replay->unset = insn->writes;
	if (insn->sets_flags)
		replay->nr_conditions = 0;

	replay->arch->replay(replay, insn);
	for_each_reg(reg, replay->unset)
		replay__set(replay, reg, replay__unknown(replay));
}

void replay__set(struct replay *replay, u8 reg, struct formula value)
{
	replay->regs[reg] = value;
	replay->unset &= ~TYPEFLOW_REG(reg);
}

struct formula replay__subtract(struct replay *replay, struct formula a, struct formula b)
{
	if (a.term == b.term && a.term != FORMULA_LOST.term)
		return formula__constant(a.offset - b.offset);
	return replay__apply(replay, FORMULA_ADD, a, replay__scale(replay, b, -1));
}

struct formula replay__extract(struct replay *replay, struct formula value, u32 lowest, u32 nr_bits,
			       bool is_signed)
{
	struct formula mask = formula__constant(~0ULL >> (64 - nr_bits - lowest));

	value = replay__apply(replay, FORMULA_AND, value, mask);
	if (!is_signed)
		return replay__apply(replay, FORMULA_SHIFT_RIGHT, value, formula__constant(lowest));

	value = replay__scale(replay, value, 1ULL << (64 - nr_bits - lowest));
	return replay__apply(replay, FORMULA_SHIFT_RIGHT_SIGNED, value,
			     formula__constant(64 - nr_bits));
}

struct formula replay__in_image(struct replay *replay, u64 address)
{
	return formula__plus(formulas__input(&replay->set, FORMULA_IMAGE), address);
}

void replay__compare(struct replay *replay, struct formula a, struct formula b, u8 nr_bits)
{
	replay->compared[0] = a;
	replay->compared[1] = b;
	replay->compared_bits = nr_bits;
	replay->nr_conditions = REPLAY_LESS_OR_EQUAL + 1;
}

void replay__test(struct replay *replay, struct formula result, u8 nr_bits)
{
	replay__compare(replay, result, formula__constant(0), nr_bits);
	replay->nr_conditions = REPLAY_NEGATIVE + 1;
}

static struct replay_test test_of(struct replay *replay, enum replay_condition condition)
{
	struct formula a = replay->compared[0], b = replay->compared[1];
	bool or_equal = condition == REPLAY_BELOW_OR_EQUAL || condition == REPLAY_LESS_OR_EQUAL;
	bool is_signed = condition >= REPLAY_LESS;
	u8 nr_bits = replay->compared_bits;

	if (condition <= REPLAY_NEGATIVE) {
		a = replay__extract(replay, replay__subtract(replay, a, b), 0, nr_bits, false);
		if (condition == REPLAY_NEGATIVE)
			a = replay__extract(replay, a, nr_bits - 1, 1, false);
		return (struct replay_test) { a, condition == REPLAY_EQUAL };
	}

	/* With their top bits flipped, signed numbers are in the order of unsigned ones. */
	a = formula__plus(replay__extract(replay, a, 0, nr_bits, is_signed), is_signed * TOP_BIT);
	b = formula__plus(replay__extract(replay, b, 0, nr_bits, is_signed), is_signed * TOP_BIT);
	return (struct replay_test) {
		replay__apply(replay, FORMULA_BELOW, or_equal ? b : a, or_equal ? a : b), or_equal,
	};
}

void replay__branch(struct replay *replay, enum replay_condition condition, bool holds)
{
	struct replay_step *step = replay->step;

	step->taken_by_flags = (struct replay_test) {
		replay__apply(replay, FORMULA_AND,
			      formulas__input(&replay->set, FORMULA_CONDITIONS),
			      formula__constant(1U << condition)),
		!holds,
	};
	if (condition < replay->nr_conditions) {
		step->taken = test_of(replay, condition);
		step->taken.is_zero ^= !holds;
	}
}

static bool is_known(const struct replay *replay, struct formula formula)
{
	return replay->known[formula.term].term != FORMULA_LOST.term;
}

static void learn(struct replay *replay, struct formula formula, struct formula value)
{
	if (!is_known(replay, formula) && formula.term != FORMULA_LOST.term)
		replay->known[formula.term] = formula__plus(value, -formula.offset);
}

static void solve_from_operands(struct replay *replay, u32 nr_terms)
{
	for (u32 i = 0; i < nr_terms; i++) {
		struct formula_term term = replay->set.terms.at[i];
		struct formula whole = { .term = i };

		if (term.op > FORMULA_INPUT && !is_known(replay, whole))
			replay->known[i] = replay__apply(replay, term.op,
							 replay__known(replay, term.a),
							 replay__known(replay, term.b));
	}
}

/* A sum and one of its operands give the other, as for a pointer that has moved on. */
static bool solve_from_sums(struct replay *replay, u32 nr_terms)
{
	bool has_learnt = false;

	for (u32 i = nr_terms; i--;) {
		struct formula_term term = replay->set.terms.at[i];
		struct formula whole = { .term = i };
		bool has_a = is_known(replay, term.a);

		if (term.op != FORMULA_ADD || !is_known(replay, whole) ||
		    has_a == is_known(replay, term.b))
			continue;

		learn(replay, has_a ? term.b : term.a,
		      replay__subtract(replay, replay->known[i],
				       replay__known(replay, has_a ? term.a : term.b)));
		has_learnt = true;
	}
	return has_learnt;
}

/*
 *	mov  x19, x0		x19 = u1
 *	ldr  x0, [x0, #8]	x0 = u2, loaded from u1 + 8
 *	add  x19, x19, #16	x19 = u1 + 16
 *
 * The sample has x19, so u1 is x19 - 16, and the load was from x19 - 8.
 */
void replay__solve(struct replay *replay, u32 regs)
{
	u32 nr_terms = replay->set.terms.nr;

	for (u32 i = 0; i < nr_terms; i++) {
		bool is_plain = !(replay->set.terms.at[i].needs & FORMULA_NEEDS_UNKNOWN);

		replay->known[i] = is_plain ? (struct formula) { .term = i } : FORMULA_LOST;
	}
	for_each_reg(reg, regs)
		learn(replay, replay->regs[reg], formulas__input(&replay->set, reg));

	solve_from_operands(replay, nr_terms);
	if (solve_from_sums(replay, nr_terms))
		solve_from_operands(replay, nr_terms);
}
