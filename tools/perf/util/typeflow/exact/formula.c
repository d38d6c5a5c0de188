// SPDX-License-Identifier: GPL-2.0
/* Build, copy and evaluate formulas. */
#include <string.h>
#include <linux/kernel.h>
#include "formula.h"

/* A term that is made twice costs only room. */
#define MAX_REUSE_SEARCH	64

static struct formula add_term(struct formulas *set, struct formula_term term)
{
	if (set->terms.nr == set->limit || vector__reserve(&set->terms, set->terms.nr + 1))
		return FORMULA_LOST;

	set->terms.at[set->terms.nr] = term;
	return (struct formula) { .term = set->terms.nr++ };
}

struct formula formulas__unknown(struct formulas *set)
{
	return add_term(set, (struct formula_term) {
		.op = FORMULA_UNKNOWN, .needs = FORMULA_NEEDS_UNKNOWN,
	});
}

int formulas__reset(struct formulas *set, u16 limit)
{
	set->terms.nr = 0;
	set->limit = limit;
	memset(set->inputs, 0, sizeof(set->inputs));
	add_term(set, (struct formula_term) { .op = FORMULA_ZERO });
	formulas__unknown(set);
	return set->terms.nr > FORMULA_LOST.term ? 0 : -ENOMEM;
}

static struct formula findnew_term(struct formulas *set, enum formula_op op, struct formula a,
				   struct formula b, u64 needs)
{
	u32 later = max(a.term, b.term);
	u16 at = set->terms.at[later].first_user;
	struct formula added;

	for (int n = 0; at && n < MAX_REUSE_SEARCH; n++) {
		const struct formula_term *term = &set->terms.at[at];

		if (term->op == op && formula__equal(term->a, a) && formula__equal(term->b, b))
			return (struct formula) { .term = at };
		at = term->next_user;
	}

	added = add_term(set, (struct formula_term) {
		.a = a, .b = b, .op = op, .needs = needs,
		.next_user = set->terms.at[later].first_user,
	});
	if (added.term != FORMULA_LOST.term)
		set->terms.at[later].first_user = added.term;
	return added;
}

struct formula formulas__input(struct formulas *set, u8 input)
{
	if (!set->inputs[input]) {
		set->inputs[input] = add_term(set, (struct formula_term) {
			.op = FORMULA_INPUT, .a.offset = input, .needs = 1ULL << input,
		}).term;
	}
	return (struct formula) { .term = set->inputs[input] };
}

static u64 compute(enum formula_op op, u64 a, u64 b)
{
	switch (op) {
	case FORMULA_ADD:
		return a + b;
	case FORMULA_MULTIPLY:
		return a * b;
	case FORMULA_AND:
		return a & b;
	case FORMULA_OR:
		return a | b;
	case FORMULA_XOR:
		return a ^ b;
	case FORMULA_SHIFT_RIGHT:
		return a >> (b & 63);
	case FORMULA_SHIFT_RIGHT_SIGNED:
		return (s64)a >> (b & 63);
	case FORMULA_BELOW:
		return a < b;
	case FORMULA_ZERO ... FORMULA_INPUT:
	default:
		return 0;
	}
}

/* Whether @op with the constant @b leaves @a as it is. */
static bool changes_nothing(const struct formulas *set, enum formula_op op, struct formula a, u64 b)
{
	const struct formula_term *term = &set->terms.at[a.term];

	if (op == FORMULA_AND)
		return b == ~0ULL || (!a.offset && term->op == FORMULA_AND && !term->b.term &&
				      !(term->b.offset & ~b));
	return op != FORMULA_BELOW && b == (op == FORMULA_MULTIPLY);
}

struct formula formulas__apply(struct formulas *set, enum formula_op op, struct formula a,
			       struct formula b)
{
	u64 offset = 0;

	if (a.term == FORMULA_LOST.term || b.term == FORMULA_LOST.term)
		return FORMULA_LOST;
	if (!a.term && !b.term)
		return formula__constant(compute(op, a.offset, b.offset));
	if (!b.term && changes_nothing(set, op, a, b.offset))
		return a;
	if (formula__equal(a, b) && (op == FORMULA_AND || op == FORMULA_OR || op == FORMULA_XOR))
		return op == FORMULA_XOR ? formula__constant(0) : a;

	/* Constants stay outside the terms, so that the members of one object share a term. */
	if (op == FORMULA_ADD) {
		if (!a.term || !b.term)
			return formula__plus(a.term ? a : b, a.term ? b.offset : a.offset);
		offset = a.offset + b.offset;
		a.offset = b.offset = 0;
	} else if (op == FORMULA_MULTIPLY && !b.term) {
		offset = a.offset * b.offset;
		a.offset = 0;
	}
	return formula__plus(findnew_term(set, op, a, b,
					  formulas__needs(set, a) | formulas__needs(set, b)),
			     offset);
}

struct formula formulas__copy(struct formulas *to, struct formulas *from, struct formula formula)
{
	struct formula_term *term = &from->terms.at[formula.term];

	if (term->needs & FORMULA_NEEDS_UNKNOWN)
		return FORMULA_LOST;

	if (term->op == FORMULA_INPUT && !term->copy) {
		term->copy = formulas__input(to, term->a.offset).term;
	} else if (formula.term && !term->copy) {
		struct formula a = formulas__copy(to, from, term->a);
		struct formula b = formulas__copy(to, from, term->b);

		term->copy = a.term == FORMULA_LOST.term || b.term == FORMULA_LOST.term ?
			     FORMULA_LOST.term : findnew_term(to, term->op, a, b, term->needs).term;
	}
	formula.term = term->copy;
	return formula;
}

void formulas__evaluate(const struct formulas *set, const u64 *inputs, u64 *values)
{
	values[0] = values[FORMULA_LOST.term] = 0;
	for (u32 i = FORMULA_LOST.term + 1; i < set->terms.nr; i++) {
		const struct formula_term *term = &set->terms.at[i];

		values[i] = term->op == FORMULA_INPUT ? inputs[term->a.offset] :
			    compute(term->op, values[term->a.term] + term->a.offset,
				    values[term->b.term] + term->b.offset);
	}
}
