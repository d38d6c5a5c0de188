// SPDX-License-Identifier: GPL-2.0
/* The registers of Go's calling convention on arm64. */
#include <linux/bits.h>
#include "flow.h"

#define X(n)		TYPEFLOW_REG(n)
#define GO_ARGUMENT_REGS GENMASK(15, 0)
#define GO_CLOSURE	26
#define GO_SCRATCH	27
#define GO_G		28

static const u8 go_regs[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };

static u32 go_arguments_of(const struct typeinfo_prototype *prototype)
{
	return go_abi__arguments(&a64_go, prototype) & GO_ARGUMENT_REGS;
}

static void place_go(struct dtype *function, struct typeflow_convention *convention)
{
	go_abi__place(&a64_go, function, convention);
}

/* Since Go 1.21 it returns room in a buffer.  Before that it took x2 and x3, and kept x25. */
static const struct typeflow_abi go_write_barrier = {
	.results	= X(25),
	.clobbered	= X(25) | X(GO_SCRATCH) | A64_LINK_REGS,
};

static const struct typeflow_abi go_old_write_barrier = {
	.arguments	= X(2) | X(3),
	.clobbered	= X(GO_SCRATCH) | A64_LINK_REGS,
};

static const struct typeflow_abi go_duffzero = {
	.arguments	= X(20),
	.clobbered	= X(20) | X(GO_SCRATCH) | A64_LINK_REGS,
};

static const struct typeflow_abi go_duffcopy = {
	.arguments	= X(20) | X(21),
	.clobbered	= X(20) | X(21) | X(GO_CLOSURE) | X(GO_SCRATCH) | A64_LINK_REGS,
};

static const struct typeflow_routine go_routines[] = {
	{ "runtime.gcWriteBarrier[1-8]",	&go_write_barrier },
	{ "runtime.gcWriteBarrier",		&go_old_write_barrier },
	{ "runtime.duffzero",			&go_duffzero },
	{ "runtime.duffcopy",			&go_duffcopy },
	{},
};

const struct go_abi a64_go = {
	.abi = {
		.arguments	= GO_ARGUMENT_REGS | X(GO_CLOSURE) | X(GO_G),
		.results	= GO_ARGUMENT_REGS,
		.clobbered	= GENMASK(GO_SCRATCH, 0) | A64_LINK_REGS,
		.saved		= A64_FRAME_RECORD,
		.routines	= go_routines,
		.arguments_of	= go_arguments_of,
		.place		= place_go,
		.runtime	= &go_runtime,
		.fakes_frame_records = true,
	},
	.regs		= go_regs,
	.nr_regs	= ARRAY_SIZE(go_regs),
	.nr_floats	= 16,
	.goroutine	= GO_G,
	.closure	= GO_CLOSURE,
};
