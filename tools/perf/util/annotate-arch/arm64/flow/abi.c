// SPDX-License-Identifier: GPL-2.0
/* The registers of arm64's calling conventions. */
#include <linux/bits.h>
#include <linux/kernel.h>
#include "../../../typeinfo/passing.h"
#include "flow.h"

#define X(n)		TYPEFLOW_REG(n)
#define ARGUMENT_REGS	GENMASK(A64_RESULT_ADDRESS, 0)

/* The registers that a call may pass something in. */
static u32 arguments_of(const struct typeinfo_prototype *prototype)
{
	struct dtype *function = prototype->type;
	const struct dtype_member *parameters;
	u32 nr = function ? dtype__members(function, &parameters) : 0, nr_regs = 0;

	/* A declaration with no parameters may just not say. */
	if (!nr || !prototype->follows_abi || function->is_variadic)
		return ARGUMENT_REGS;

	for (u32 i = 0; i < nr && nr_regs < A64_NR_PARAMETER_REGS; i++) {
		struct dtype *type = dtype__member_type(function, &parameters[i]);

		nr_regs += dtype__size(type) > sizeof(u64) ? 3 : 1;
	}

	return (X(min_t(u32, nr_regs, A64_NR_PARAMETER_REGS)) - 1) |
	       (dtype__is_aggregate(dtype__plain(dtype__target(function))) ?
		X(A64_RESULT_ADDRESS) : 0);
}

static const struct typeflow_abi standard = {
	.arguments	= ARGUMENT_REGS,
	.results	= GENMASK(1, 0),
	.clobbered	= GENMASK(18, 0) | A64_LINK_REGS,
	.saved		= GENMASK(A64_LR, 19),
	.arguments_of	= arguments_of,
	.place		= a64_place_standard,
};

static const struct typeflow_abi keeps_most = {
	.arguments	= ARGUMENT_REGS,
	.results	= GENMASK(1, 0),
	.clobbered	= ARGUMENT_REGS | X(18) | A64_LINK_REGS,
	.saved		= GENMASK(15, 9) | GENMASK(A64_LR, 19),
	.arguments_of	= arguments_of,
	.place		= a64_place_standard,
};

/* Such as preserve_none, and Swift's.  Each returns a scalar as the standard does. */
static const struct typeflow_abi unknown = {
	.arguments	= GENMASK(15, 0) | GENMASK(28, 19),
	.results	= GENMASK(1, 0),
	.clobbered	= GENMASK(28, 0) | A64_LINK_REGS,
	.saved		= A64_FRAME_RECORD,
	.place		= a64_place_standard,
};

/* The languages that have a convention of their own. */
static const struct typeflow_abi * const own_abis[DTYPE_NR_LANGUAGES] = {
	[DTYPE_LANG_C]	= &standard,
	[DTYPE_LANG_GO]	= &a64_go.abi,	/* go.c */
};

const struct typeflow_abi *a64_abi_of(const struct typeinfo_prototype *prototype,
				      const struct typeinfo_prototype *caller)
{
	if (!prototype->type)
		return caller->type && caller->type->convention == DTYPE_CALL_OWN ?
		       own_abis[caller->type->language] : &standard;

	switch (prototype->type->convention) {
	case DTYPE_CALL_KEEPS_MOST:
		return &keeps_most;
	case DTYPE_CALL_OWN:
		return own_abis[prototype->type->language];
	case DTYPE_CALL_UNKNOWN:
		return &unknown;
	default:
		return &standard;
	}
}
