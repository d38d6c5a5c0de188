// SPDX-License-Identifier: GPL-2.0
/* Bitwise operations, of which most end a pointer and a few only change its tag. */
#include <linux/bitops.h>
#include "../flow.h"

/* Those that are 0 in the address of an aligned word. */
#define LOW_TAG_BITS	7ULL

/* The same pointer, if it is one, with other bits where an address needs none. */
static struct typeflow_value retag(struct typeflow *flow, struct typeflow_value value)
{
	return flow__derive(flow, SSA_UNTAG, value, typeflow__constant(0));
}

struct typeflow_value typeflow__blend(struct typeflow *flow, struct typeflow_value a,
				      struct typeflow_value b)
{
	return flow__combine(flow, SSA_UNKNOWN, flow__def(flow, a)->kind == SSA_LOAD ? a : b,
			     typeflow__constant(0));
}

static struct typeflow_value keep_bits(struct typeflow *flow, struct typeflow_value value, u64 mask)
{
	const struct ssa_def *def = flow__def(flow, value);

	if (!(mask & 1))
		return typeflow__integer(flow, mask & -mask);
	if (def->kind == SSA_NARROW)
		value.ssa = def->a.ssa;
	return flow__derive(flow, SSA_INTEGER, value, typeflow__constant(mask));
}

/* Whether @value is one of two constants, and both lie within @mask. */
static bool is_choice_within(struct typeflow *flow, struct typeflow_value value, u64 mask)
{
	const struct ssa_def *def = flow__def(flow, value);

	return def->kind == SSA_SELECT && value.scale == 1 && !value.offset &&
	       typeflow__is_constant(def->a) && typeflow__is_constant(def->b) &&
	       !((def->a.offset | def->b.offset) & ~mask);
}

static struct typeflow_value apply_mask(struct typeflow *flow, struct typeflow_value value,
					u64 mask)
{
	/* The highest bit below the tag only tells the kernel's half from the user's. */
	u64 address_bits = ~flow->input->arch->tag_bits >> 1 & ~LOW_TAG_BITS;
	const struct ssa_def *def = flow__def(flow, value);

	if (def->kind == SSA_LOW_BITS && value.scale == 1 && !value.offset &&
	    !(mask & ~def->b.offset))
		value = def->a;
	if (typeflow__is_constant(value) || !mask)
		return typeflow__constant(value.offset & mask);
	if (is_choice_within(flow, value, mask))
		return value;
	if (typeflow__is_at(value, TYPEFLOW_FRAME) && (s64)mask < 0)
		return typeflow__value(TYPEFLOW_FRAME, REALIGNED_FRAME);
	if (typeflow__is_integer(flow, value) || !(mask >> 40))
		return keep_bits(flow, value, mask);
	if ((mask & address_bits) == address_bits &&
	    (!value.offset || (mask & LOW_TAG_BITS) == LOW_TAG_BITS))
		return retag(flow, value);
	return flow__derive(flow, SSA_UNKNOWN, typeflow__constant(mask), value);
}

/* A guard against speculation is 0 or all ones: it leaves a pointer as it is, or makes it NULL. */
static bool is_all_or_nothing(struct typeflow *flow, struct typeflow_value value)
{
	const struct ssa_def *def = flow__def(flow, value);

	return def->kind == SSA_SELECT && value.scale == 1 && !value.offset &&
	       typeflow__equal(def->a, typeflow__constant(0)) &&
	       typeflow__equal(def->b, typeflow__constant(-1));
}

/*
 * Whether @mask was made of a word of the object that @pointer points to.  The
 * kernel finds the head of a compound page as page & mask_of(page->compound_info).
 */
static bool is_read_from(struct typeflow *flow, struct typeflow_value mask,
			 struct typeflow_value pointer)
{
	const struct ssa_def *def = flow__def(flow, mask);

	if (def->kind != SSA_UNKNOWN)
		return false;

	def = flow__def(flow, def->a);
	return def->kind == SSA_LOAD && def->a.ssa == pointer.ssa &&
	       def->a.scale == pointer.scale && def->size == sizeof(u64);
}

struct typeflow_value typeflow__and(struct typeflow *flow, struct typeflow_value a,
				    struct typeflow_value b)
{
	if (typeflow__is_constant(b))
		return apply_mask(flow, a, b.offset);
	if (typeflow__is_constant(a))
		return apply_mask(flow, b, a.offset);
	if (is_all_or_nothing(flow, a))
		return b;
	if (is_all_or_nothing(flow, b))
		return a;
	if (is_read_from(flow, b, a))
		return retag(flow, a);
	return is_read_from(flow, a, b) ? retag(flow, b) : typeflow__unknown(flow);
}

/* Compilers write an addition this way when the operands share no bit. */
struct typeflow_value typeflow__or(struct typeflow *flow, struct typeflow_value a,
				   struct typeflow_value b)
{
	const struct typeflow_arch *arch = flow->input->arch;
	struct typeflow_value value = typeflow__is_constant(b) ? a : b;
	u64 bits = typeflow__is_constant(b) ? b.offset : a.offset, zeros = 1;

	if (!typeflow__is_constant(a) && !typeflow__is_constant(b))
		return typeflow__blend(flow, a, b);
	if (typeflow__is_constant(value))
		return typeflow__constant(value.offset | bits);
	if (!(bits & ~arch->tag_bits))
		return value;

	if (typeflow__is_at(value, TYPEFLOW_FRAME))
		zeros = arch->stack_alignment;
	else if (typeflow__is_integer(flow, value))
		zeros = value.scale & -(u32)value.scale;

	if (bits < zeros && !(value.offset & bits))
		return typeflow__plus(value, bits);
	/* An index into an array at a high, round address. */
	if ((s64)bits < 0 && !(u16)bits && typeflow__is_integer(flow, value))
		return typeflow__plus(value, bits);
	return bits <= LOW_TAG_BITS && zeros == 1 ? retag(flow, value) : typeflow__unknown(flow);
}

/* An index is taken not to overflow, so it keeps its offset unless bits are cut off. */
struct typeflow_value typeflow__extract(struct typeflow *flow, struct typeflow_value value,
					u32 lowest, u32 nr_bits, bool is_signed)
{
	u64 mask = ~0ULL >> (64 - nr_bits), bits = (u64)value.offset >> lowest;

	if (typeflow__is_constant(value))
		return typeflow__constant(is_signed ? (u64)sign_extend64(bits, nr_bits - 1) :
						      bits & mask);
	if (lowest)
		return typeflow__integer(flow, 1);
	if (nr_bits == 64)
		return value;
	return nr_bits == 32 ? typeflow__narrow(flow, value) : apply_mask(flow, value, mask);
}

struct typeflow_value typeflow__insert(struct typeflow *flow, struct typeflow_value old,
				       struct typeflow_value value, u32 lowest, u32 nr_bits)
{
	u64 mask = ~0ULL >> (64 - nr_bits) << lowest;

	if (!typeflow__is_constant(old))
		return !lowest && is_choice_within(flow, value, mask) ?
		       flow__combine(flow, SSA_LOW_BITS, value, typeflow__constant(mask)) :
		       typeflow__unknown(flow);

	value = typeflow__extract(flow, value, 0, nr_bits, false);
	return typeflow__plus(typeflow__multiply(flow, value, 1ULL << lowest), old.offset & ~mask);
}
