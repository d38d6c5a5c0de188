/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the driver share while they solve one function. */
#ifndef __PERF_DATA_ACCESS_FUNCTION_H
#define __PERF_DATA_ACCESS_FUNCTION_H

#include <linux/kernel.h>
#include "solver.h"

/**
 * struct access_function - a function on its way to the flow
 * @info: that of @solver, but NULL if it does not describe this function
 * @nr_real: how many of the instructions are in its ranges
 * @returned: the registers in which it may return a pointer
 * @err: the first failure, after which the rest does nothing that matters
 */
struct access_function {
	struct access_solver		*solver;
	struct typeinfo			*info;
	struct typeinfo_function	described;
	struct typeflow_input		input;
	/* If there are any, only these accesses get an answer. */
	struct access_addresses		wanted;
	u32				nr_real, returned;
	bool				is_recursive;
	int				err;
};

static inline struct access_function *access_function__of(struct typeflow_input *input)
{
	return container_of(input, struct access_function, input);
}

static inline struct typeflow_insn *access_function__insn(struct access_function *function,
							  u32 index)
{
	return &function->input.insns.at[index];
}

/* callbacks.c */
void access_solver__ask_registrations(struct access_solver *solver, u64 address, u32 width,
				      struct typeflow_answer *answer);

/* callee.c */
const struct typeflow_callee *access_scope__callee_at(struct typeflow_input *input, u64 address);

/* code.c */
int access_function__decode(struct access_function *function);
/* A made-up instruction, or TYPEFLOW_NONE if memory is short. */
u32 access_function__add_insn(struct access_function *function);
void access_function__add_edge(struct access_function *function, u32 from, u32 to);
/* False if @target is outside the function. */
bool access_function__add_jump(struct access_function *function, u32 from, u64 target);
/* Whether the next instruction lies right behind this one. */
bool access_function__has_next(struct access_function *function, u32 index);

/* control.c */
void access_function__link(struct access_function *function);
void access_function__link_insn(struct access_function *function, u32 index);

/* fragment.c */
void access_function__copy_fragments(struct access_function *function);

/* exceptions.c */
void access_function__link_landing_pads(struct access_function *function);

/* globals.c */
bool access_scope__variable_at(struct typeflow_input *input, u64 address,
			       struct typeinfo_variable *variable);
struct dtype *access_scope__struct_named(struct typeflow_input *input, const char *tag);
void access_answer__replace_stand_in(struct typeflow_answer *answer, u32 width);

/* patches.c */
void access_function__add_patches(struct access_function *function);
u64 access_solver__patched_access(const struct access_solver *solver, u64 address);

/* switch.c: each is true if there are new edges. */
bool access_function__follow_switches(struct access_function *function, struct typeflow *flow);
bool access_function__adopt_orphans(struct access_function *function, struct typeflow *flow);

#endif /* __PERF_DATA_ACCESS_FUNCTION_H */
