// SPDX-License-Identifier: GPL-2.0
/* Which general register holds which parameter, by the AArch64 procedure call standard. */
#include <linux/align.h>
#include <linux/bits.h>
#include <linux/kernel.h>
#include "../../../typeinfo/layout.h"
#include "flow.h"

#define NR_PARAMETER_REGS	8
#define INDIRECT_RESULT_REG	8
#define ARGUMENT_REGS		GENMASK(INDIRECT_RESULT_REG, 0)
#define REG_SIZE		8
#define MAX_IN_REGS		16
#define MAX_NESTING		4
#define MAX_FLOATS		4
#define MAX_FLOAT_SIZE		16

/* A float, or an aggregate of up to four of one kind: it goes in vector registers. */
static bool is_floating(struct dtype *plain)
{
	struct dtype *first = NULL;
	struct dtype_leaf leaf;

	if (plain->kind == DTYPE_FLOAT)
		return true;
	if (!dtype__is_aggregate(plain) || plain->size > MAX_FLOATS * MAX_FLOAT_SIZE)
		return false;

	for (u64 offset = 0; offset < plain->size; offset += first->size) {
		struct dtype *type;

		dtype__leaf_at(plain, offset, 0, &leaf);
		type = dtype__plain(leaf.type);
		if (!type || leaf.has_integer || !type->size ||
		    (first && first->size != type->size))
			return false;
		first = type;
	}
	return first && plain->size <= MAX_FLOATS * first->size;
}

/* A constructor or destructor makes a class go by reference; GCC does not say which have one. */
static bool is_plain_data(struct dtype *plain, int depth)
{
	const struct dtype_member *members;
	u32 nr;

	if (!dtype__is_aggregate(plain) || !plain->is_class)
		return !plain || plain->kind != DTYPE_ARRAY ||
		       (depth < MAX_NESTING &&
			is_plain_data(dtype__plain(dtype__target(plain)), depth + 1));

	nr = dtype__members(plain, &members);
	if (!nr || nr > MAX_IN_REGS || depth == MAX_NESTING || plain->has_methods ||
	    plain->is_by_reference)
		return false;

	for (u32 i = 0; i < nr; i++) {
		if (!is_plain_data(dtype__plain(dtype__member_type(plain, &members[i])), depth + 1))
			return false;
	}
	return true;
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
	struct dtype *plain = dtype__plain(type);

	if (!plain || (is_floating(plain) && !plain->is_by_reference))
		return;

	if (plain->size > MAX_IN_REGS || plain->is_by_reference)
		convention->arguments[INDIRECT_RESULT_REG] = dtype__pointer_to(type);
	else if (is_plain_data(plain, 0))
		place_in_regs(type, convention->results);
}

static bool is_quad_aligned(struct dtype *type)
{
	struct dtype_leaf leaf;

	dtype__leaf_at(type, 0, MAX_IN_REGS, &leaf);
	return dtype__size(leaf.type) == MAX_IN_REGS;
}

/* The registers that a call may pass something in. */
static u32 arguments_of(const struct typeinfo_prototype *prototype)
{
	struct dtype *function = prototype->type;
	const struct dtype_member *parameters;
	u32 nr = function ? dtype__members(function, &parameters) : 0, nr_regs = 0;

	/* A declaration with no parameters may just not say. */
	if (!nr || !prototype->follows_abi || function->is_variadic)
		return ARGUMENT_REGS;

	for (u32 i = 0; i < nr && nr_regs < NR_PARAMETER_REGS; i++) {
		struct dtype *type = dtype__member_type(function, &parameters[i]);

		nr_regs += dtype__size(type) > REG_SIZE ? 3 : 1;
	}

	return (TYPEFLOW_REG(min_t(u32, nr_regs, NR_PARAMETER_REGS)) - 1) |
	       (dtype__is_aggregate(dtype__plain(dtype__target(function))) ?
		TYPEFLOW_REG(INDIRECT_RESULT_REG) : 0);
}

static void place_parameters(struct dtype *function, struct typeflow_convention *convention)
{
	const struct dtype_member *parameters;
	u32 nr = dtype__members(function, &parameters), reg = 0;

	place_result(dtype__target(function), convention);

	for (u32 i = 0; i < nr && reg < NR_PARAMETER_REGS; i++) {
		struct dtype *type = dtype__member_type(function, &parameters[i]);
		struct dtype *plain = dtype__plain(type);

		if (!plain || plain->is_declaration)
			return;
		if (is_floating(plain) && !plain->is_by_reference) {
			if (!is_plain_data(plain, 0))
				return;
		} else if (plain->size > MAX_IN_REGS || plain->is_by_reference) {
			convention->arguments[reg++] = dtype__pointer_to(type);
		} else if (!is_plain_data(plain, 0)) {
			/* By value or by reference, only a small one takes one register. */
			if (plain->size > REG_SIZE)
				return;
			reg++;
		} else if (plain->size) {
			if (plain->size == MAX_IN_REGS && is_quad_aligned(type))
				reg = ALIGN(reg, 2);
			if (reg + DIV_ROUND_UP(plain->size, REG_SIZE) > NR_PARAMETER_REGS)
				return;
			place_in_regs(type, &convention->arguments[reg]);
			reg += DIV_ROUND_UP(plain->size, REG_SIZE);
		}
	}
}

static const struct typeflow_abi aapcs64 = {
	.arguments	= ARGUMENT_REGS,
	.results	= GENMASK(1, 0),
	.clobbered	= GENMASK(18, 0) | TYPEFLOW_REG(A64_LR),
	.saved		= GENMASK(A64_LR, 19),
	.arguments_of	= arguments_of,
	.place		= place_parameters,
};

const struct typeflow_abi *a64_abi_of(const struct typeinfo_prototype *prototype __maybe_unused,
				      const struct typeinfo_prototype *caller __maybe_unused)
{
	return &aapcs64;
}
