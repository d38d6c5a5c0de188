// SPDX-License-Identifier: GPL-2.0
/* The registers of x86-64's calling conventions. */
#include <linux/bits.h>
#include <linux/kernel.h>
#include "../../../typeflow/lang/go.h"
#include "../../../typeinfo/passing.h"
#include "flow.h"

#define ARGUMENT_REGS	(X86_BIT(RDI) | X86_BIT(RSI) | X86_BIT(RDX) | X86_BIT(RCX) | \
			 X86_BIT(R8) | X86_BIT(R9))
#define RESULT_REGS	(X86_BIT(RAX) | X86_BIT(RDX))
#define SAVED_REGS	(X86_BIT(RBX) | X86_BIT(RBP) | GENMASK(X86_R15, X86_R12))
#define ALL_BUT_FRAME	(GENMASK(X86_RDI, X86_RAX) | GENMASK(X86_R15, X86_R8))

#define GO_ARGUMENT_REGS (X86_BIT(RAX) | GENMASK(X86_RDI, X86_RCX) | GENMASK(X86_R11, X86_R8))
#define GO_CLOSURE	X86_BIT(RDX)
#define GO_G		X86_BIT(R14)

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
	.clobbered	= ALL_BUT_FRAME & ~SAVED_REGS,
	.saved		= SAVED_REGS,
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
	.arguments	= ALL_BUT_FRAME,
	.results	= RESULT_REGS,
	.clobbered	= ALL_BUT_FRAME,
	.saved		= X86_BIT(RBP),
	.place		= x86_place_standard,
};

static const u8 go_regs[] = {
	X86_RAX, X86_RBX, X86_RCX, X86_RDI, X86_RSI, X86_R8, X86_R9, X86_R10, X86_R11,
};

static const struct go_registers go_registers = { go_regs, ARRAY_SIZE(go_regs), 15 };

static u32 go_arguments_of(const struct typeinfo_prototype *prototype)
{
	return go_abi__arguments(&go_registers, prototype) & GO_ARGUMENT_REGS;
}

static void place_go(struct dtype *function, struct typeflow_convention *convention)
{
	go_abi__place(&go_registers, function, convention);
}

/* Since Go 1.21 it returns room in a buffer.  Before that it stored at rdi, and kept all. */
static const struct typeflow_abi go_write_barrier = {
	.results	= X86_BIT(R11),
	.clobbered	= X86_BIT(R11),
};

static const struct typeflow_abi go_old_write_barrier = {
	.arguments	= X86_BIT(RDI),
};

static const struct typeflow_abi go_duffzero = {
	.arguments	= X86_BIT(RDI),
	.clobbered	= X86_BIT(RDI),
};

static const struct typeflow_abi go_duffcopy = {
	.arguments	= X86_BIT(RDI) | X86_BIT(RSI),
	.clobbered	= X86_BIT(RDI) | X86_BIT(RSI),
};

static const struct typeflow_routine go_routines[] = {
	{ "runtime.gcWriteBarrier[1-8]",	&go_write_barrier },
	{ "runtime.gcWriteBarrier*",		&go_old_write_barrier },
	{ "runtime.duffzero",			&go_duffzero },
	{ "runtime.duffcopy",			&go_duffcopy },
	{},
};

static const struct typeflow_abi go = {
	.arguments	= GO_ARGUMENT_REGS | GO_CLOSURE | GO_G,
	.results	= GO_ARGUMENT_REGS,
	.clobbered	= ALL_BUT_FRAME & ~GO_G,
	.saved		= X86_BIT(RBP),
	.goroutine	= GO_G,
	.closure	= GO_CLOSURE,
	.go		= &go_registers,
	.routines	= go_routines,
	.arguments_of	= go_arguments_of,
	.place		= place_go,
};

const struct typeflow_abi *x86_abi_of(const struct typeinfo_prototype *prototype,
				      const struct typeinfo_prototype *caller)
{
	if (!prototype->type)
		return caller->type && caller->type->convention == DTYPE_CALL_GO ? &go : &standard;

	switch (prototype->type->convention) {
	case DTYPE_CALL_KEEPS_MOST:
		return &keeps_most;
	case DTYPE_CALL_GO:
		return &go;
	case DTYPE_CALL_UNKNOWN:
		return &unknown;
	default:
		return &standard;
	}
}
