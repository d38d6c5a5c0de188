/* SPDX-License-Identifier: GPL-2.0 */
/* What Go's calls have in common on all architectures. */
#ifndef __PERF_TYPEFLOW_GO_H
#define __PERF_TYPEFLOW_GO_H

#include "../typeflow.h"

/* @regs are the integer registers, in the order in which they are used. */
struct go_registers {
	const u8	*regs;
	u32		nr_regs, nr_floats;
};

/* For typeflow_abi.place. */
void go_abi__place(const struct go_registers *go, struct dtype *function,
		   struct typeflow_convention *convention);
/* For typeflow_abi.arguments_of: all bits are set if the prototype does not tell. */
u32 go_abi__arguments(const struct go_registers *go, const struct typeinfo_prototype *prototype);

/* go-runtime.c, for the engine */
struct call;

struct dtype *flow__go_described(struct typeflow *flow, struct typeflow_value value, bool element);
void flow__go_closures(struct typeflow *flow);
void flow__go_convention(struct typeflow *flow, const struct call *call,
			 struct typeflow_convention *convention);

/* go-assertion.c */
void flow__go_assertions(struct typeflow *flow);

#endif /* __PERF_TYPEFLOW_GO_H */
