// SPDX-License-Identifier: GPL-2.0
/* Edges from the calls that may throw to the code that cleans up or catches. */
#include "../binary/landing-pads.h"
#include "function.h"

/* A pad's registers hold the same variables after each of its calls, so a few will do. */
#define MAX_CALLS_PER_PAD	4

struct pad {
	u32	unwinder;
	u32	nr_calls;
};

struct linker {
	struct access_function	*function;
	/* By instruction; made at the first pad, as most functions have none. */
	struct pad		*pads;
};

static u32 first_call(struct access_function *function, u64 first, u64 end)
{
	for (u32 index = typeflow_input__insn_at(&function->input, first);
	     index < function->nr_real; index++) {
		const struct typeflow_insn *insn = access_function__insn(function, index);

		if (insn->address >= end)
			break;
		if (insn->control == TYPEFLOW_CALL || insn->control == TYPEFLOW_CALL_INDIRECT)
			return index;
	}
	return TYPEFLOW_NONE;
}

/* The unwinder becomes an instruction of its own, which replaces the call's results. */
static void link_pad(u64 first, u64 end, u64 address, void *ctx)
{
	struct linker *linker = ctx;
	struct access_function *function = linker->function;
	u32 index = typeflow_input__insn_at(&function->input, address);
	u32 call = first_call(function, first, end);
	struct pad *pad;

	linker->pads = linker->pads ?: calloc(function->nr_real, sizeof(*linker->pads));
	if (!linker->pads)
		function->err = -ENOMEM;
	if (function->err || index == TYPEFLOW_NONE || call == TYPEFLOW_NONE)
		return;

	pad = &linker->pads[index];
	if (!pad->nr_calls) {
		pad->unwinder = access_function__add_insn(function);
		if (function->err)
			return;
		access_function__insn(function, pad->unwinder)->writes =
			function->input.abi->results;
		access_function__insn(function, pad->unwinder)->is_unwinder = true;
		access_function__add_edge(function, pad->unwinder, index);
	}
	if (pad->nr_calls++ < MAX_CALLS_PER_PAD)
		access_function__add_edge(function, call, pad->unwinder);
}

void access_function__link_landing_pads(struct access_function *function)
{
	struct linker linker = { .function = function };

	for (u32 i = 0; i < function->described.nr_ranges; i++) {
		if (objfile__visit_landing_pads(function->input.binary,
						function->described.ranges[i].start, link_pad,
						  &linker))
			function->err = -ENOMEM;
	}
	free(linker.pads);
}
