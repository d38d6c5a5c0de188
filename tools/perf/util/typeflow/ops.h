/* SPDX-License-Identifier: GPL-2.0 */
/* The neutral operations to which an architecture lowers an instruction. */
#ifndef __PERF_TYPEFLOW_OPS_H
#define __PERF_TYPEFLOW_OPS_H

#include "typeflow.h"

/* value.c: arithmetic */

/* Anything, even a pointer. */
struct typeflow_value typeflow__unknown(struct typeflow *flow);
/* An unknown multiple of @factor, and no pointer. */
struct typeflow_value typeflow__integer(struct typeflow *flow, u64 factor);
bool typeflow__is_integer(struct typeflow *flow, struct typeflow_value value);
struct typeflow_value typeflow__add(struct typeflow *flow, struct typeflow_value a,
				    struct typeflow_value b);
struct typeflow_value typeflow__multiply(struct typeflow *flow, struct typeflow_value value,
					 s64 factor);
/* The low 32 bits: the same index, but no pointer any more. */
struct typeflow_value typeflow__narrow(struct typeflow *flow, struct typeflow_value value);
struct typeflow_value typeflow__select(struct typeflow *flow, struct typeflow_value a,
				       struct typeflow_value b);
/* What @value is when the loop that changes it starts; else @value. */
struct typeflow_value typeflow__first_turn(struct typeflow *flow, struct typeflow_value value);
/* Whether @value is definition @ssa plus its offset, and perhaps an index. */
bool typeflow__is_based_on(struct typeflow *flow, struct typeflow_value value, u32 ssa);

/* bits.c */
struct typeflow_value typeflow__and(struct typeflow *flow, struct typeflow_value a,
				    struct typeflow_value b);
struct typeflow_value typeflow__or(struct typeflow *flow, struct typeflow_value a,
				   struct typeflow_value b);
/* Unknown, but made of the bits of these. */
struct typeflow_value typeflow__blend(struct typeflow *flow, struct typeflow_value a,
				      struct typeflow_value b);
/* @nr_bits of @value from bit @lowest on, extended to 64. */
struct typeflow_value typeflow__extract(struct typeflow *flow, struct typeflow_value value,
					u32 lowest, u32 nr_bits, bool is_signed);
/* A write to part of a register: @old with @nr_bits of @value put in from bit @lowest on. */
struct typeflow_value typeflow__insert(struct typeflow *flow, struct typeflow_value old,
				       struct typeflow_value value, u32 lowest, u32 nr_bits);

/* effects.c: registers and memory */
struct typeflow_value typeflow__get(struct typeflow *flow, u8 reg);
void typeflow__set(struct typeflow *flow, u8 reg, struct typeflow_value value);
/* Each of @regs gets a value that is not worth tracking. */
void typeflow__clobber(struct typeflow *flow, u32 regs);
/* An 8-byte half of one of up to 32 vector registers; TYPEFLOW_LOST if it is not known. */
struct typeflow_value typeflow__get_lane(struct typeflow *flow, u8 vector, u8 lane);
void typeflow__set_lane(struct typeflow *flow, u8 vector, u8 lane, struct typeflow_value value);
void typeflow__clobber_vectors(struct typeflow *flow, u32 vectors);
/* The instruction is a branch that is taken, or else not taken, if these two are equal. */
void typeflow__branch_on_equal(struct typeflow *flow, u8 a, u8 b, bool is_taken);
/*
 * The instruction touches @width bytes, 0 if unknown.  The loads and stores that
 * follow are within those.  Of several accesses, the first is the one that is
 * reported, and the last is the second of one that has_second_access.
 */
void typeflow__access(struct typeflow *flow, struct typeflow_value address, u32 width);
/* @reg is the register that will get the value, or that had it; else TYPEFLOW_NO_REG. */
struct typeflow_value typeflow__load(struct typeflow *flow, u32 offset, u8 size, u8 reg);
void typeflow__store(struct typeflow *flow, u32 offset, u8 size, struct typeflow_value value,
		     u8 reg);
/* It stores something that is not tracked, in all of its bytes. */
void typeflow__overwrite(struct typeflow *flow);
/* Its answer is a stack operation or the canary, whatever the types say. */
void typeflow__classify(struct typeflow *flow, enum data_access_result result);
/* It may save or restore the @number'th of up to 32 other registers that a callee keeps. */
void typeflow__move_saved(struct typeflow *flow, u8 number, bool is_store);

/* calls.c */

/* A call or a tail call, whose results it sets.  @target counts if there is no insn->callee. */
void typeflow__call(struct typeflow *flow, struct typeflow_value target);
void typeflow__return(struct typeflow *flow);

/* runtime.c: what the loader, the C library and the kernel set up */

/* Whether @address, indexed or not, is in the variable that has this name. */
bool typeflow__is_in_symbol(struct typeflow *flow, struct typeflow_value address, const char *name);
/* The running task of the kernel. */
struct typeflow_value typeflow__task(struct typeflow *flow);
/*
 * Each CPU's copy of a variable has the type of the original, so a per-CPU
 * offset may as well be 0.  Adding, indexing, spilling and merging then work
 * as they do for any constant.  Only its scale tells it from another 0.
 */
#define TYPEFLOW_PER_CPU_OFFSET	((struct typeflow_value) { .ssa = TYPEFLOW_CONSTANT, .scale = 2 })
/* Where it would be if this binary were the executable. */
struct typeflow_value typeflow__thread_pointer(struct typeflow *flow);
/* What the call through a TLS descriptor returns. */
struct typeflow_value typeflow__tls_offset(struct typeflow *flow, struct typeflow_value descriptor);

#endif /* __PERF_TYPEFLOW_OPS_H */
