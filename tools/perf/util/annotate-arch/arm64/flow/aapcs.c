// SPDX-License-Identifier: GPL-2.0
/*
 * Which general register holds which parameter, by the AArch64 procedure call
 * standard.  One that DWARF leaves in doubt would shift all after it, so it ends them.
 */
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "../../../typeinfo/layout.h"
#include "../../../typeinfo/passing.h"
#include "flow.h"

#define REG_SIZE		8
#define MAX_IN_REGS		16
#define MAX_FLOATS		4
#define MAX_FLOAT_SIZE		16
/* Of one argument.  Unions of unions multiply them. */
#define MAX_PARTS		256

enum class {
	CLASS_UNCLEAR,
	CLASS_FLOAT,		/* in vector registers or on the stack: in no general register */
	CLASS_GENERAL,		/* its bytes, in up to two */
	CLASS_ADDRESS,		/* the address of a copy */
	CLASS_WORD,		/* either of the last two, in one register */
};

/**
 * struct scalars - what a type is made of
 * @first: the first float or vector
 * @is_mixed: they are not all of its kind, or leave a gap
 * @is_odd: they would be homogeneous, but for a part on which compilers disagree
 * @is_unclear: DWARF cannot tell one of them from a type that is passed otherwise
 */
struct scalars {
	struct dtype	*first;
	u32		nr_parts;
	bool		has_any, is_mixed, is_odd, is_unclear;
};

static bool is_vector(struct dtype *plain)
{
	return plain->kind == DTYPE_FLOAT && plain->target_ref;
}

static u64 unit_size(struct dtype *plain)
{
	return plain->size >> plain->is_pair;
}

static u64 add_scalar(struct dtype *plain, struct scalars *scalars)
{
	struct dtype *first = scalars->first ?: plain;

	scalars->has_any = true;
	scalars->is_unclear |= plain->tag && strstarts(plain->tag, "_Decimal");
	if (plain->kind != DTYPE_FLOAT) {
		scalars->is_mixed = true;
		return 0;
	}

	/* Any other length may be that of an SVE register. */
	scalars->is_unclear |= is_vector(plain) && plain->size != 8 && plain->size != 16;
	scalars->is_mixed |= is_vector(plain) != is_vector(first) ||
			     unit_size(plain) != unit_size(first);
	/* There are three kinds of half precision. */
	scalars->is_odd |= unit_size(plain) == 2 && strcmp(plain->tag ?: "", first->tag ?: "");
	scalars->first = first;
	return plain->size;
}

/* Returns how many bytes of @type its floats fill. */
static u64 add_scalars(struct dtype *type, struct scalars *scalars)
{
	struct dtype *plain = dtype__plain(type);
	u64 filled = 0;

	if (!plain || plain->is_declaration || ++scalars->nr_parts > MAX_PARTS) {
		scalars->is_unclear = true;
		return 0;
	}
	scalars->is_odd |= !plain->size;

	if (plain->kind == DTYPE_ARRAY)
		return add_scalars(dtype__target(plain), scalars) ? plain->size : 0;
	if (!dtype__is_aggregate(plain))
		return add_scalar(plain, scalars);

	dtype__read_members(plain);
	for (u32 i = 0; i < plain->nr_described && !scalars->is_unclear; i++) {
		u64 part = add_scalars(dtype__member_type(plain, &plain->described[i]), scalars);

		/* An empty class may take no room, or share it in a union. */
		scalars->is_odd |= !part && !plain->described[i].is_base;
		filled = plain->kind == DTYPE_UNION ? max(filled, part) : filled + part;
	}
	scalars->is_mixed |= filled && filled != plain->size;
	return filled;
}

static enum class class_of(struct dtype *plain)
{
	enum dtype_passing passing = dtype__passing(plain);
	struct scalars scalars = {};

	if (passing == DTYPE_PASSED_BY_REFERENCE)
		return CLASS_ADDRESS;
	if (!plain || plain->is_declaration)
		return CLASS_UNCLEAR;
	if (plain->size > MAX_FLOATS * MAX_FLOAT_SIZE && dtype__is_aggregate(plain))
		return CLASS_ADDRESS;

	add_scalars(plain, &scalars);
	if (scalars.is_unclear)
		return CLASS_UNCLEAR;
	if (scalars.first && !scalars.is_mixed &&
	    plain->size <= MAX_FLOATS * unit_size(scalars.first))
		return scalars.is_odd || passing != DTYPE_PASSED_BY_VALUE ? CLASS_UNCLEAR :
									    CLASS_FLOAT;
	if (plain->size > MAX_IN_REGS)
		return CLASS_ADDRESS;

	/* An empty struct takes no register in C, and an empty class takes one. */
	if (!scalars.has_any || !plain->size) {
		if (plain->is_class ? !plain->size || plain->size > REG_SIZE : plain->size)
			return CLASS_UNCLEAR;
	}
	if (passing == DTYPE_PASSED_BY_VALUE)
		return CLASS_GENERAL;
	return plain->size <= REG_SIZE ? CLASS_WORD : CLASS_UNCLEAR;
}

static void place_in_regs(struct dtype *type, struct dtype **regs)
{
	struct dtype_leaf leaf;

	if (!dtype__is_aggregate(dtype__plain(type))) {
		regs[0] = type;
		return;
	}
	for (u64 offset = 0; offset < dtype__size(type); offset += REG_SIZE) {
		dtype__leaf_at(type, offset, REG_SIZE, &leaf);
		regs[offset / REG_SIZE] = leaf.pointer;
	}
}

static void place_result(struct dtype *type, struct typeflow_convention *convention)
{
	enum class class = class_of(dtype__plain(type));

	if (class == CLASS_ADDRESS) {
		convention->result_address = A64_RESULT_ADDRESS;
		convention->arguments[A64_RESULT_ADDRESS] = dtype__pointer_to(type);
	} else if (class == CLASS_GENERAL) {
		place_in_regs(type, convention->results);
	}
}

/*
 * What is aligned to 16 starts at an even register.  Of a struct, the members' alignment
 * counts and its own attribute does not; DWARF shows neither which it is, nor packing.
 */
static bool align_pair(struct dtype *plain, u32 *reg)
{
	if (plain->size != MAX_IN_REGS || *reg % 2 == 0 || dtype__alignment(plain) < MAX_IN_REGS)
		return true;

	++*reg;
	return plain->kind == DTYPE_INTEGER && plain->tag && strstr(plain->tag, "__int128");
}

void a64_place_standard(struct dtype *function, struct typeflow_convention *convention)
{
	const struct dtype_member *parameters;
	u32 nr = dtype__members(function, &parameters), reg = 0;

	place_result(dtype__target(function), convention);

	for (u32 i = 0; i < nr && reg < A64_NR_PARAMETER_REGS; i++) {
		struct dtype *type = dtype__member_type(function, &parameters[i]);
		struct dtype *plain = dtype__plain(type);

		switch (class_of(plain)) {
		case CLASS_FLOAT:
			break;
		case CLASS_ADDRESS:
			convention->arguments[reg++] = dtype__pointer_to(type);
			break;
		case CLASS_WORD:
			reg++;
			break;
		case CLASS_GENERAL:
			if (!align_pair(plain, &reg) ||
			    reg + DIV_ROUND_UP(plain->size, REG_SIZE) > A64_NR_PARAMETER_REGS)
				return;
			place_in_regs(type, &convention->arguments[reg]);
			reg += DIV_ROUND_UP(plain->size, REG_SIZE);
			break;
		case CLASS_UNCLEAR:
		default:
			return;
		}
	}
}
