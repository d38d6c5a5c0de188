// SPDX-License-Identifier: GPL-2.0
/* The registers of x86-64's calling conventions. */
#include <linux/bits.h>
#include <linux/kernel.h>
#include "../../../typeinfo/passing.h"
#include "flow.h"

#define ARGUMENT_REGS	(X86_BIT(RDI) | X86_BIT(RSI) | X86_BIT(RDX) | X86_BIT(RCX) | \
			 X86_BIT(R8) | X86_BIT(R9))
#define RESULT_REGS	(X86_BIT(RAX) | X86_BIT(RDX))
#define SAVED_REGS	(X86_BIT(RBX) | X86_BIT(RBP) | GENMASK(X86_R15, X86_R12))
/* GCC does not mark ms_abi, whose callees get room to store four arguments. */
#define MS_HOME_SIZE	32

/* The registers that a call may pass something in. */
static u32 arguments_of(const struct typeinfo_prototype *prototype)
{
	struct dtype *function = prototype->type, *result;
	const struct dtype_member *parameters;
	u32 nr = function ? dtype__members(function, &parameters) : 0, nr_regs, regs = 0;

	/* A declaration with no parameters may just not say. */
	if (!nr || !prototype->follows_abi || function->is_variadic)
		return ARGUMENT_REGS;

	result = dtype__plain(dtype__target(function));
	nr_regs = dtype__is_aggregate(result) || dtype__size(result) > sizeof(u64);
	for (u32 i = 0; i < nr && nr_regs < X86_NR_ARGUMENT_REGS; i++) {
		struct dtype *type = dtype__member_type(function, &parameters[i]);

		nr_regs += dtype__size(type) > sizeof(u64) ? 2 : 1;
	}
	for (u32 i = 0; i < nr_regs && i < X86_NR_ARGUMENT_REGS; i++)
		regs |= TYPEFLOW_REG(x86_argument_regs[i]);
	return regs;
}

static const struct typeflow_abi standard = {
	.arguments	= ARGUMENT_REGS,
	.results	= RESULT_REGS,
	.clobbered	= X86_CLOBBERED_REGS,
	.saved		= SAVED_REGS,
	.rival_home_size = MS_HOME_SIZE,
	.arguments_of	= arguments_of,
	.place		= x86_place_standard,
};

static const struct typeflow_abi keeps_most = {
	.arguments	= ARGUMENT_REGS,
	.results	= RESULT_REGS,
	.clobbered	= RESULT_REGS | X86_BIT(R11),
	.saved		= SAVED_REGS | X86_BIT(R10),
	.arguments_of	= arguments_of,
	.place		= x86_place_standard,
};

/* Such as preserve_none, regcall and Swift's.  Each returns a scalar as the standard does. */
static const struct typeflow_abi unknown = {
	.arguments	= X86_ALL_BUT_FRAME,
	.results	= RESULT_REGS,
	.clobbered	= X86_ALL_BUT_FRAME,
	.saved		= X86_BIT(RBP),
	.place		= x86_place_standard,
};

/* The languages that have a convention of their own. */
static const struct typeflow_abi * const own_abis[DTYPE_NR_LANGUAGES] = {
	[DTYPE_LANG_C]	= &standard,
	[DTYPE_LANG_GO]	= &x86_go.abi,	/* go.c */
};

const struct typeflow_abi *x86_abi_of(const struct typeinfo_prototype *prototype,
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
