/* SPDX-License-Identifier: GPL-2.0 */
/* What Go's calls have in common on all architectures. */
#ifndef __PERF_TYPEFLOW_GO_H
#define __PERF_TYPEFLOW_GO_H

#include <linux/kernel.h>
#include "../typeflow.h"

/**
 * struct go_abi - Go's convention on one architecture
 * @abi: its runtime is &go_runtime
 * @regs: the integer registers, in the order in which they are used
 * @goroutine: the register that points to the running goroutine
 * @closure: the register that points to a function literal's closure
 */
struct go_abi {
	struct typeflow_abi	abi;
	const u8		*regs;
	u32			nr_regs, nr_floats;
	u8			goroutine, closure;
};

extern const struct typeflow_runtime go_runtime;

/* For typeflow_abi.place. */
void go_abi__place(const struct go_abi *go, struct dtype *function,
		   struct typeflow_convention *convention);
/* For typeflow_abi.arguments_of: all bits are set if the prototype does not tell. */
u32 go_abi__arguments(const struct go_abi *go, const struct typeinfo_prototype *prototype);

/* The rest is for the files beside this one. */
static inline const struct go_abi *go_abi__of(struct typeflow *flow)
{
	return container_of(typeflow__input(flow)->abi, struct go_abi, abi);
}

void go_abi__find_pieces(const struct typeflow_abi *abi, struct dtype *function, bool results,
			 struct typeflow_piece *pieces);
/* The type whose descriptor is at @value, or the @element of that map or slice. */
struct dtype *go_descriptor__type(struct typeflow *flow, struct typeflow_value value, bool element);
void go_assertion__add_facts(struct typeflow *flow);

#endif /* __PERF_TYPEFLOW_GO_H */
