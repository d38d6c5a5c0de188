// SPDX-License-Identifier: GPL-2.0
/* The registers of Go's calling convention on x86-64. */
#include <linux/bits.h>
#include "flow.h"

#define GO_ARGUMENT_REGS (X86_BIT(RAX) | GENMASK(X86_RDI, X86_RCX) | GENMASK(X86_R11, X86_R8))
#define GO_CLOSURE	X86_BIT(RDX)
#define GO_G		X86_BIT(R14)

static const u8 go_regs[] = {
	X86_RAX, X86_RBX, X86_RCX, X86_RDI, X86_RSI, X86_R8, X86_R9, X86_R10, X86_R11,
};

static u32 go_arguments_of(const struct typeinfo_prototype *prototype)
{
	return go_abi__arguments(&x86_go, prototype) & GO_ARGUMENT_REGS;
}

static void place_go(struct dtype *function, struct typeflow_convention *convention)
{
	go_abi__place(&x86_go, function, convention);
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

const struct go_abi x86_go = {
	.abi = {
		.arguments	= GO_ARGUMENT_REGS | GO_CLOSURE | GO_G,
		.results	= GO_ARGUMENT_REGS,
		.clobbered	= X86_ALL_BUT_FRAME & ~GO_G,
		.saved		= X86_BIT(RBP),
		.routines	= go_routines,
		.arguments_of	= go_arguments_of,
		.place		= place_go,
		.runtime	= &go_runtime,
		.fakes_frame_records = true,
	},
	.regs		= go_regs,
	.nr_regs	= ARRAY_SIZE(go_regs),
	.nr_floats	= 15,
	.goroutine	= X86_R14,
	.closure	= X86_RDX,
};
