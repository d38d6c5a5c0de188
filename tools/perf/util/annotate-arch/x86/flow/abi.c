// SPDX-License-Identifier: GPL-2.0
/* Which general register holds which parameter, by the System V AMD64 psABI. */
#include <linux/bits.h>
#include <linux/kernel.h>
#include "../../../typeinfo/layout.h"
#include "flow.h"

#define REG_SIZE	8
#define MAX_IN_REGS	16
#define NR_FLOAT_REGS	8
#define ARGUMENT_REGS	(X86_BIT(RDI) | X86_BIT(RSI) | X86_BIT(RDX) | X86_BIT(RCX) | \
			 X86_BIT(R8) | X86_BIT(R9))

static const u8 argument_regs[] = { X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9 };
static const u8 result_regs[] = { X86_RAX, X86_RDX };

/* The registers that a value takes, none if it is in memory, and what each general one holds. */
struct passing {
	struct dtype	*integers[MAX_IN_REGS / REG_SIZE];
	u32		nr_integers, nr_floats;
};

/* A word that has any integer in it goes in a general register. */
static void classify_word(struct dtype *type, u64 offset, struct passing *passing)
{
	struct dtype_leaf leaf, first;
	bool is_held = false;

	dtype__leaf_at(type, offset, REG_SIZE, &first);
	for (u64 at = offset; at < offset + REG_SIZE && at < dtype__size(type); at++) {
		dtype__leaf_at(type, at, 0, &leaf);
		if (leaf.has_integer) {
			passing->integers[passing->nr_integers++] = first.pointer;
			return;
		}
		is_held |= leaf.is_held;
	}
	passing->nr_floats += is_held;
}

/* False if that is not certain. */
static bool classify(struct dtype *type, struct passing *passing)
{
	struct dtype *plain = dtype__plain(type);

	*passing = (struct passing) {};
	if (!plain || plain->is_declaration)
		return false;

	if (plain->is_by_reference) {
		passing->integers[passing->nr_integers++] = dtype__pointer_to(type);
	} else if (plain->kind == DTYPE_FLOAT) {
		passing->nr_floats = 1 + (plain->is_pair && plain->size == MAX_IN_REGS);
	} else if (!dtype__is_aggregate(plain)) {
		passing->nr_integers = plain->size > REG_SIZE ? 2 : 1;
		passing->integers[0] = plain->size > REG_SIZE ? NULL : type;
	} else if (plain->is_class) {
		return false;
	} else if (plain->size <= MAX_IN_REGS) {
		for (u64 offset = 0; offset < plain->size; offset += REG_SIZE)
			classify_word(type, offset, passing);
		/* A member that is not aligned sends it to memory. */
		return !dtype__packing(plain);
	}
	return true;
}

/* Returns how many argument registers it takes, or -1 if that is not certain. */
static int place_result(struct dtype *type, struct typeflow_convention *convention)
{
	struct dtype *plain = dtype__plain(type);
	struct passing passing;

	if (!plain)
		return 0;

	if (dtype__is_aggregate(plain) && (plain->size > MAX_IN_REGS || plain->is_by_reference)) {
		convention->arguments[X86_RDI] = dtype__pointer_to(type);
		convention->results[X86_RAX] = dtype__pointer_to(type);
		return 1;
	}
	if (!classify(type, &passing))
		return -1;

	for (u32 i = 0; i < passing.nr_integers; i++)
		convention->results[result_regs[i]] = passing.integers[i];
	return 0;
}

static void place_parameters(struct dtype *function, struct typeflow_convention *convention)
{
	const struct dtype_member *parameters;
	u32 nr = dtype__members(function, &parameters), nr_floats = 0;
	int nr_integers = place_result(dtype__target(function), convention);
	struct passing passing;

	for (u32 i = 0; i < nr && nr_integers >= 0; i++) {
		if (!classify(dtype__member_type(function, &parameters[i]), &passing))
			return;
		/* What does not fit goes on the stack whole, and a later one may still fit. */
		if (nr_integers + passing.nr_integers > ARRAY_SIZE(argument_regs) ||
		    nr_floats + passing.nr_floats > NR_FLOAT_REGS)
			continue;

		nr_floats += passing.nr_floats;
		for (u32 n = 0; n < passing.nr_integers; n++)
			convention->arguments[argument_regs[nr_integers++]] = passing.integers[n];
	}
}

/* The registers that a call may pass something in. */
static u32 arguments_of(const struct typeinfo_prototype *prototype)
{
	struct dtype *function = prototype->type;
	const struct dtype_member *parameters;
	u32 nr = function ? dtype__members(function, &parameters) : 0, nr_regs, regs = 0;

	/* A declaration with no parameters may just not say. */
	if (!nr || !prototype->follows_abi || function->is_variadic)
		return ARGUMENT_REGS;

	nr_regs = dtype__is_aggregate(dtype__plain(dtype__target(function)));
	for (u32 i = 0; i < nr && nr_regs < ARRAY_SIZE(argument_regs); i++) {
		struct dtype *type = dtype__member_type(function, &parameters[i]);

		nr_regs += dtype__size(type) > REG_SIZE ? 2 : 1;
	}
	for (u32 i = 0; i < nr_regs && i < ARRAY_SIZE(argument_regs); i++)
		regs |= TYPEFLOW_REG(argument_regs[i]);
	return regs;
}

static const struct typeflow_abi system_v = {
	.arguments	= ARGUMENT_REGS,
	.results	= X86_BIT(RAX) | X86_BIT(RDX),
	.clobbered	= ARGUMENT_REGS | X86_BIT(RAX) | X86_BIT(R10) | X86_BIT(R11),
	.saved		= X86_BIT(RBX) | X86_BIT(RBP) | GENMASK(X86_R15, X86_R12),
	.arguments_of	= arguments_of,
	.place		= place_parameters,
};

const struct typeflow_abi *x86_abi_of(const struct typeinfo_prototype *prototype __maybe_unused,
				      const struct typeinfo_prototype *caller __maybe_unused)
{
	return &system_v;
}
