/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Run one short path of instructions on formulas, to learn its addresses and the
 * conditions of its branches in terms of the registers that a sample has.
 *
 * The SSA form will not do for that.  It takes an index not to overflow and a
 * tag not to matter, which is right for a type but not for an address.  Here a
 * value is exact to the bit or it is unknown, as is all that comes from memory.
 */
#ifndef __PERF_TYPEFLOW_REPLAY_H
#define __PERF_TYPEFLOW_REPLAY_H

#include "formula.h"

#define REPLAY_MAX_TERMS	2048

/* After a comparison of a with b. */
enum replay_condition {
	REPLAY_EQUAL,
	REPLAY_NEGATIVE,	/* a - b has its top bit set */
	REPLAY_BELOW,
	REPLAY_BELOW_OR_EQUAL,
	REPLAY_LESS,
	REPLAY_LESS_OR_EQUAL,
};

/* It holds if @value is 0, or else if it is not.  FORMULA_LOST says nothing. */
struct replay_test {
	struct formula	value;
	bool		is_zero;
};

/**
 * struct replay_step - what one instruction did
 * @address: of its first access
 * @taken: what holds if it branches
 * @taken_by_flags: the same, if the sample's flags are those that it tested
 */
struct replay_step {
	struct formula		address;
	struct replay_test	taken, taken_by_flags;
};

/**
 * struct replay - the machine, part of the way along a path
 * @compared: the flags are those of comparing the low @compared_bits of these
 * @nr_conditions: how many of enum replay_condition that settles
 * @unset: the registers that the instruction writes, and that have no new value yet
 * @known: after replay__solve(), each term as a formula of the sample's registers
 */
struct replay {
	const struct typeflow_arch	*arch;
	struct formulas			set;
	struct formula			regs[TYPEFLOW_NR_REGS];
	struct formula			compared[2];
	u8				compared_bits, nr_conditions;
	u32				unset;
	struct replay_step		*step;
	struct formula			known[REPLAY_MAX_TERMS];
};

/* Start with the sample's registers if @at_sample, else with unknown ones.  0 or -ENOMEM. */
int replay__start(struct replay *replay, const struct typeflow_arch *arch, bool at_sample);
void replay__insn(struct replay *replay, const struct typeflow_insn *insn,
		  struct replay_step *step);
/* Code that is not seen changes @regs and the flags. */
void replay__clobber(struct replay *replay, u32 regs);
/* The path has come to the sample, so what @regs hold now is known. */
void replay__solve(struct replay *replay, u32 regs);

static inline struct formula replay__known(const struct replay *replay, struct formula formula)
{
	return formula__plus(replay->known[formula.term], formula.offset);
}

/*
 * What an architecture lowers an instruction to.  A register that it writes, and
 * flags that it sets, become unknown unless it says more.
 */

static inline struct formula replay__apply(struct replay *replay, enum formula_op op,
					   struct formula a, struct formula b)
{
	return formulas__apply(&replay->set, op, a, b);
}

static inline struct formula replay__unknown(struct replay *replay)
{
	return formulas__unknown(&replay->set);
}

static inline struct formula replay__scale(struct replay *replay, struct formula value, u64 factor)
{
	return replay__apply(replay, FORMULA_MULTIPLY, value, formula__constant(factor));
}

struct formula replay__subtract(struct replay *replay, struct formula a, struct formula b);
/* @nr_bits of @value from bit @lowest on, extended to 64. */
struct formula replay__extract(struct replay *replay, struct formula value, u32 lowest, u32 nr_bits,
			       bool is_signed);
/* Where @address of the binary is once that is loaded. */
struct formula replay__in_image(struct replay *replay, u64 address);
void replay__set(struct replay *replay, u8 reg, struct formula value);
void replay__compare(struct replay *replay, struct formula a, struct formula b, u8 nr_bits);
/* The flags say whether the low @nr_bits of @result are 0 or negative, and no more. */
void replay__test(struct replay *replay, struct formula result, u8 nr_bits);
/* The branch is taken if @condition holds, or else if it does not. */
void replay__branch(struct replay *replay, enum replay_condition condition, bool holds);

#endif /* __PERF_TYPEFLOW_REPLAY_H */
