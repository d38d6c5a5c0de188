/* SPDX-License-Identifier: GPL-2.0 */
/* Arithmetic on a sample's registers that is worked out once, and done for each sample. */
#ifndef __PERF_TYPEFLOW_FORMULA_H
#define __PERF_TYPEFLOW_FORMULA_H

#include "../../binary/vector.h"
#include "../arch.h"

/* The inputs are the general registers, and then these. */
enum {
	FORMULA_CONDITIONS = TYPEFLOW_NR_REGS,	/* a bit for each replay_condition that holds */
	FORMULA_IMAGE,				/* where the binary is loaded */
	FORMULA_NR_INPUTS,
};

enum formula_op {
	FORMULA_ZERO,
	FORMULA_UNKNOWN,
	FORMULA_INPUT,		/* number a.offset */
	FORMULA_ADD,
	FORMULA_MULTIPLY,
	FORMULA_AND,
	FORMULA_OR,
	FORMULA_XOR,
	FORMULA_SHIFT_RIGHT,
	FORMULA_SHIFT_RIGHT_SIGNED,
	FORMULA_BELOW,		/* 1 if a is below b as unsigned numbers, else 0 */
};

/* The value of term number @term, plus @offset.  Term 0 is zero. */
struct formula {
	u64	offset;
	u32	term;
};

/* Term 1 stands for whatever found no room, so two of these need not be equal. */
#define FORMULA_LOST		((struct formula) { .term = 1 })
#define FORMULA_NEEDS_UNKNOWN	(1ULL << FORMULA_NR_INPUTS)

/**
 * struct formula_term - @op, applied to the values of earlier terms
 * @needs: a bit for each input that it depends on, and perhaps FORMULA_NEEDS_UNKNOWN
 * @first_user: starts the list of the terms that have this one as their later operand
 * @next_user: links that list, so that each term is made once
 * @copy: its number in the set that it was last copied to, or 0
 */
struct formula_term {
	struct formula	a, b;
	u64		needs;
	u16		first_user, next_user, copy;
	u8		op;
};

/* A set of no more than @limit terms.  @inputs has the term of each, or 0 until it is used. */
struct formulas {
	DECLARE_VECTOR(terms, struct formula_term);
	u16	limit;
	u16	inputs[FORMULA_NR_INPUTS];
};

static inline struct formula formula__constant(u64 value)
{
	return (struct formula) { .offset = value };
}

static inline struct formula formula__plus(struct formula formula, u64 addend)
{
	formula.offset += addend;
	return formula;
}

static inline bool formula__equal(struct formula a, struct formula b)
{
	return a.term == b.term && a.offset == b.offset;
}

/* Make @set, which is zeroed or was used before, empty.  Returns 0 or -ENOMEM. */
int formulas__reset(struct formulas *set, u16 limit);

struct formula formulas__input(struct formulas *set, u8 input);
/* A value of which nothing is known, but that it equals itself. */
struct formula formulas__unknown(struct formulas *set);
struct formula formulas__apply(struct formulas *set, enum formula_op op, struct formula a,
			       struct formula b);
/* @formula of @from in the terms of @to, which must be the same until @from is reset. */
struct formula formulas__copy(struct formulas *to, struct formulas *from, struct formula formula);

static inline u64 formulas__needs(const struct formulas *set, struct formula formula)
{
	return set->terms.at[formula.term].needs;
}

/* Put the value of each term in @values.  One that needs an absent input gets any. */
void formulas__evaluate(const struct formulas *set, const u64 *inputs, u64 *values);

#endif /* __PERF_TYPEFLOW_FORMULA_H */
