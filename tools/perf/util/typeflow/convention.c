// SPDX-License-Identifier: GPL-2.0
/* The types of the values that a call passes and returns. */
#include <string.h>
#include "flow.h"

static struct dtype *function_behind(struct typeflow *flow, const struct call *call, u8 *guess)
{
	struct flow_places set;

	flow__gather(flow, call->target, call->insn, &set);
	for (u32 i = 0; i < set.nr; i++) {
		struct dtype *type = dtype__plain(set.at[i].type);

		if (type->kind == DTYPE_FUNCTION && !set.at[i].offset && !set.at[i].is_doubtful) {
			*guess = set.at[i].guess;
			return type;
		}
	}
	return NULL;
}

/* Returns the guess that it rests on. */
enum data_guess flow__convention(struct typeflow *flow, const struct call *call,
				 struct typeflow_convention *convention)
{
	u8 guess = DATA_PROVEN;
	struct dtype *function = call->callee ? call->callee->type :
						function_behind(flow, call, &guess);

	memset(convention, 0, sizeof(*convention));
	if (function)
		call->abi->place(function, convention);
	/* A clone, or Rust, may return a struct in a way of its own. */
	if (call->callee && !call->callee->follows_abi && function &&
	    dtype__is_aggregate(dtype__plain(dtype__target(function))))
		memset(convention->results, 0, sizeof(convention->results));
	if (call->callee && !call->callee->follows_abi)
		memset(convention->arguments, 0, sizeof(convention->arguments));
	return guess;
}
