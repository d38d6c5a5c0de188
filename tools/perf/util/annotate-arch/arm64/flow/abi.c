// SPDX-License-Identifier: GPL-2.0
/* The registers of arm64's calling conventions. */
#include <linux/bits.h>
#include <linux/kernel.h>
#include "../../../typeflow/lang/go.h"
#include "../../../typeinfo/passing.h"
#include "flow.h"

#define X(n)		TYPEFLOW_REG(n)
#define ARGUMENT_REGS	GENMASK(A64_RESULT_ADDRESS, 0)
/* The linker may use x16 and x17 on the way to any callee. */
#define LINK_REGS	(X(16) | X(17) | X(A64_LR))
#define FRAME_RECORD	(X(A64_FP) | X(A64_LR))

#define GO_ARGUMENT_REGS GENMASK(15, 0)
#define GO_CLOSURE	26
#define GO_SCRATCH	27
#define GO_G		28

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
	.clobbered	= GENMASK(18, 0) | LINK_REGS,
	.saved		= GENMASK(A64_LR, 19),
	.arguments_of	= arguments_of,
	.place		= a64_place_standard,
};

static const struct typeflow_abi keeps_most = {
	.arguments	= ARGUMENT_REGS,
	.results	= GENMASK(1, 0),
	.clobbered	= ARGUMENT_REGS | X(18) | LINK_REGS,
	.saved		= GENMASK(15, 9) | GENMASK(A64_LR, 19),
	.arguments_of	= arguments_of,
	.place		= a64_place_standard,
};

/* Such as preserve_none, and Swift's.  Each returns a scalar as the standard does. */
static const struct typeflow_abi unknown = {
	.arguments	= GENMASK(15, 0) | GENMASK(28, 19),
	.results	= GENMASK(1, 0),
	.clobbered	= GENMASK(28, 0) | LINK_REGS,
	.saved		= FRAME_RECORD,
	.place		= a64_place_standard,
};

static const u8 go_regs[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
static const struct go_registers go_registers = { go_regs, ARRAY_SIZE(go_regs), 16 };

static u32 go_arguments_of(const struct typeinfo_prototype *prototype)
{
	return go_abi__arguments(&go_registers, prototype) & GO_ARGUMENT_REGS;
}

static void place_go(struct dtype *function, struct typeflow_convention *convention)
{
	go_abi__place(&go_registers, function, convention);
}

/* Since Go 1.21 it returns room in a buffer.  Before that it took x2 and x3, and kept x25. */
static const struct typeflow_abi go_write_barrier = {
	.results	= X(25),
	.clobbered	= X(25) | X(GO_SCRATCH) | LINK_REGS,
};

static const struct typeflow_abi go_old_write_barrier = {
	.arguments	= X(2) | X(3),
	.clobbered	= X(GO_SCRATCH) | LINK_REGS,
};

static const struct typeflow_abi go_duffzero = {
	.arguments	= X(20),
	.clobbered	= X(20) | X(GO_SCRATCH) | LINK_REGS,
};

static const struct typeflow_abi go_duffcopy = {
	.arguments	= X(20) | X(21),
	.clobbered	= X(20) | X(21) | X(GO_CLOSURE) | X(GO_SCRATCH) | LINK_REGS,
};

static const struct typeflow_routine go_routines[] = {
	{ "runtime.gcWriteBarrier[1-8]",	&go_write_barrier },
	{ "runtime.gcWriteBarrier",		&go_old_write_barrier },
	{ "runtime.duffzero",			&go_duffzero },
	{ "runtime.duffcopy",			&go_duffcopy },
	{},
};

static const struct typeflow_abi go = {
	.arguments	= GO_ARGUMENT_REGS | X(GO_CLOSURE) | X(GO_G),
	.results	= GO_ARGUMENT_REGS,
	.clobbered	= GENMASK(GO_SCRATCH, 0) | LINK_REGS,
	.saved		= FRAME_RECORD,
	.goroutine	= X(GO_G),
	.closure	= X(GO_CLOSURE),
	.go		= &go_registers,
	.routines	= go_routines,
	.arguments_of	= go_arguments_of,
	.place		= place_go,
};

const struct typeflow_abi *a64_abi_of(const struct typeinfo_prototype *prototype,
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
