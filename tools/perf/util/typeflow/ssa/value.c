// SPDX-License-Identifier: GPL-2.0
/* Arithmetic on definition * scale + offset. */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/overflow.h>
#include "../flow.h"

#define MAX_SUM_DEPTH	8
#define MAX_REUSE_SEARCH 32

struct typeflow_value flow__new_def(struct typeflow *flow, enum ssa_kind kind)
{
	struct ssa_def *def = flow__push(flow, &flow->defs);

	if (!def)
		return LOST;

	def->kind = kind;
	def->insn = flow->insn;
	def->first_fact = TYPEFLOW_NONE;
	def->place.stride = 1;
	def->from_bits = kind == SSA_INTEGER;
	return typeflow__value(flow->defs.nr - 1, 0);
}

struct typeflow_value flow__combine(struct typeflow *flow, enum ssa_kind kind,
				    struct typeflow_value a, struct typeflow_value b)
{
	struct typeflow_value value = flow__new_def(flow, kind);

	flow__def(flow, value)->a = a;
	flow__def(flow, value)->b = b;
	return value;
}

/* Doing the same to the same values twice gives one definition, and so shared facts. */
struct typeflow_value flow__derive(struct typeflow *flow, enum ssa_kind kind,
				   struct typeflow_value a, struct typeflow_value b)
{
	u32 newest = max(a.ssa, b.ssa);
	u32 at = flow->defs.at[newest].first_derived;
	struct typeflow_value value;

	for (int n = 0; at && n < MAX_REUSE_SEARCH; n++) {
		const struct ssa_def *def = &flow->defs.at[at];

		if (def->kind == kind && typeflow__equal(def->a, a) &&
		    typeflow__equal(def->b, b))
			return typeflow__value(at, 0);
		at = def->next_derived;
	}

	value = flow__combine(flow, kind, a, b);
	flow__def(flow, value)->next_derived = flow->defs.at[newest].first_derived;
	flow->defs.at[newest].first_derived = value.ssa;
	return value;
}

struct typeflow_value typeflow__unknown(struct typeflow *flow)
{
	return flow__new_def(flow, SSA_UNKNOWN);
}

struct typeflow_value typeflow__integer(struct typeflow *flow, u64 factor)
{
	struct typeflow_value value = flow__new_def(flow, SSA_INTEGER);

	if (factor && factor <= INT32_MAX)
		value.scale = factor;
	return value;
}

bool typeflow__is_integer(struct typeflow *flow, struct typeflow_value value)
{
	const struct ssa_def *def = flow__def(flow, value);

	return value.scale != 1 || def->kind == SSA_INTEGER ||
	       def->kind == SSA_NARROW ||
	       (def->kind == SSA_LOAD && def->size < sizeof(u64));
}

struct typeflow_value typeflow__multiply(struct typeflow *flow, struct typeflow_value value,
					 s64 factor)
{
	s64 scale;

	if (factor == 1)
		return value;

	value.offset = (u64)value.offset * factor;
	if (typeflow__is_constant(value) || !factor)
		return typeflow__constant(value.offset);
	if (check_mul_overflow((s64)value.scale, factor, &scale) || scale != (s32)scale)
		return typeflow__unknown(flow);

	value.scale = scale;
	return value;
}

static struct typeflow_value make_sum(struct typeflow *flow, struct typeflow_value a,
				      struct typeflow_value b)
{
	return a.ssa < b.ssa ? flow__derive(flow, SSA_SUM, a, b) :
				     flow__derive(flow, SSA_SUM, b, a);
}

/* (x + y) - y is x, and a compiler's (x + y) * 8 - x is 7 * x + 8 * y. */
static bool fold(struct typeflow *flow, struct typeflow_value sum, struct typeflow_value term,
		 struct typeflow_value *result)
{
	const struct ssa_def *def = flow__def(flow, sum);
	struct typeflow_value like = def->a, other = def->b;

	if (def->kind != SSA_SUM)
		return false;
	if (like.ssa != term.ssa) {
		like = def->b;
		other = def->a;
	}
	if (like.ssa != term.ssa)
		return false;

	like = typeflow__multiply(flow, typeflow__value(term.ssa, 0),
				  (s64)like.scale * sum.scale + term.scale);
	other = typeflow__multiply(flow, other, sum.scale);
	*result = typeflow__is_constant(like) ? other : make_sum(flow, like, other);
	return true;
}

/* To multiply a small x by 5, a compiler adds x to its low bits shifted by 2. */
static bool is_shifted_copy(struct typeflow *flow, struct typeflow_value copy,
			    struct typeflow_value value)
{
	const struct ssa_def *bits = flow__def(flow, copy);
	const struct ssa_def *whole = flow__def(flow, value);

	return copy.scale > 1 && value.scale == 1 && bits->kind == SSA_INTEGER &&
	       !typeflow__is_constant(bits->a) &&
	       typeflow__equal(bits->a, whole->kind == SSA_NARROW ? whole->a : value);
}

struct typeflow_value typeflow__add(struct typeflow *flow, struct typeflow_value a,
				    struct typeflow_value b)
{
	s64 offset = (u64)a.offset + b.offset;
	struct typeflow_value sum;

	flow__def(flow, a)->is_per_cpu |= typeflow__equal(b, TYPEFLOW_PER_CPU_OFFSET);
	flow__def(flow, b)->is_per_cpu |= typeflow__equal(a, TYPEFLOW_PER_CPU_OFFSET);

	a.offset = 0;
	b.offset = 0;
	if (is_shifted_copy(flow, a, b))
		a.ssa = b.ssa;
	else if (is_shifted_copy(flow, b, a))
		b.ssa = a.ssa;

	if (typeflow__is_constant(a))
		sum = typeflow__is_constant(b) ? typeflow__constant(0) : b;
	else if (typeflow__is_constant(b))
		sum = a;
	else if (a.ssa == b.ssa)
		sum = typeflow__multiply(flow, typeflow__value(a.ssa, 0),
					 (s64)a.scale + b.scale);
	else if (!fold(flow, a, b, &sum) && !fold(flow, b, a, &sum))
		sum = make_sum(flow, a, b);
	return typeflow__plus(sum, offset);
}

struct typeflow_value typeflow__narrow(struct typeflow *flow, struct typeflow_value value)
{
	struct typeflow_value bare = typeflow__value(value.ssa, 0);

	if (typeflow__is_constant(value))
		return typeflow__constant((u32)value.offset);
	if (value.ssa < TYPEFLOW_ENTRY)
		return typeflow__integer(flow, 1);

	if (!typeflow__is_integer(flow, bare))
		value.ssa = flow__derive(flow, SSA_NARROW, bare, typeflow__constant(0)).ssa;
	value.offset = (s32)value.offset;
	return value;
}

struct typeflow_value typeflow__select(struct typeflow *flow, struct typeflow_value a,
				       struct typeflow_value b)
{
	return typeflow__equal(a, b) ? a : flow__combine(flow, SSA_SELECT, a, b);
}

struct typeflow_value typeflow__first_turn(struct typeflow *flow, struct typeflow_value value)
{
	const struct ssa_def *def = flow__def(flow, value);

	if (def->kind != SSA_PHI || value.scale != 1 ||
	    !flow->blocks[flow__block_of(flow, def->insn)].is_loop_head)
		return value;
	return typeflow__plus(def->a, value.offset);
}

bool typeflow__is_based_on(struct typeflow *flow, struct typeflow_value value, u32 ssa)
{
	/* The older operand of a sum comes first, and callers ask for the oldest of all. */
	for (int depth = 0; depth < MAX_SUM_DEPTH && value.scale == 1; depth++) {
		const struct ssa_def *sum = flow__def(flow, value);

		if (sum->kind != SSA_SUM)
			break;
		value = sum->a.ssa == ssa || flow__def(flow, sum->b)->kind != SSA_SUM ?
			sum->a : sum->b;
	}
	return typeflow__is_at(value, ssa);
}

/* @value as an offset plus an unknown multiple of a stride. */
struct flow_place flow__number(struct typeflow *flow, struct typeflow_value value)
{
	const struct ssa_def *def = flow__def(flow, value);
	struct flow_place number = { .offset = value.offset };

	if (typeflow__is_constant(value))
		return number;

	number.is_falling = value.scale < 0 || def->place.is_falling;
	if (def->meaning == MEANS_POINTER) {
		number.stride = stride_of_sum(magnitude(value.scale), 0);
	} else {
		number.offset += (u64)def->place.offset * value.scale;
		number.stride = stride_of_sum(magnitude(value.scale) * def->place.stride, 0);
	}
	return number;
}

bool flow__is_pointer(struct typeflow *flow, struct typeflow_value value)
{
	const struct ssa_def *def = flow__def(flow, value);

	for (u32 at = def->first_fact; at != TYPEFLOW_NONE; at = flow->facts.at[at].next) {
		if (flow->facts.at[at].scale == value.scale)
			return true;
	}
	return value.scale == 1 &&
	       (def->meaning == MEANS_POINTER || def->base ||
		value.ssa == TYPEFLOW_IMAGE || value.ssa == TYPEFLOW_FRAME);
}
