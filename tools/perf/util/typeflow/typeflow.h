/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Find the object behind each memory access of one function, in two steps.
 *
 * typeflow__trace() puts the function in SSA form.  Each value that cannot be
 * computed, such as a parameter, a load or a phi where two paths meet, gets a
 * definition, and each register and stack slot holds definition * scale + offset.
 *
 * typeflow__infer() then attaches types to the definitions.  What a variable's
 * location, a prototype or a member says of a value holds for all its copies
 * and offsets, before as well as after, so container_of() and a void pointer
 * whose type shows only later need no rule of their own.
 *
 * Encodings are the architecture's business, and debug formats are typeinfo's.
 */
#ifndef __PERF_TYPEFLOW_H
#define __PERF_TYPEFLOW_H

#include "../binary/vector.h"
#include "arch.h"
#include "place.h"

/* The definitions that every function starts with. */
enum {
	TYPEFLOW_CONSTANT,	/* 0 */
	TYPEFLOW_IMAGE,		/* where the binary is loaded */
	TYPEFLOW_FRAME,		/* the frame address, DWARF's CFA */
	TYPEFLOW_LOST,		/* nothing that anybody should read */
	TYPEFLOW_TASK,		/* the running task */
	TYPEFLOW_CANARY,
	TYPEFLOW_ENTRY,		/* plus a register: its value at entry */
};

/* Definition number @ssa, times @scale, plus @offset. */
struct typeflow_value {
	u32	ssa;
	s32	scale;
	s64	offset;
};

static inline struct typeflow_value typeflow__value(u32 ssa, s64 offset)
{
	return (struct typeflow_value) { .ssa = ssa, .scale = 1, .offset = offset };
}

static inline struct typeflow_value typeflow__constant(s64 value)
{
	return typeflow__value(TYPEFLOW_CONSTANT, value);
}

static inline bool typeflow__is_constant(struct typeflow_value value)
{
	return value.ssa == TYPEFLOW_CONSTANT;
}

static inline bool typeflow__is_at(struct typeflow_value value, u32 ssa)
{
	return value.ssa == ssa && value.scale == 1;
}

static inline bool typeflow__equal(struct typeflow_value a, struct typeflow_value b)
{
	return a.ssa == b.ssa && a.scale == b.scale && a.offset == b.offset;
}

static inline struct typeflow_value typeflow__plus(struct typeflow_value value, s64 addend)
{
	value.offset = (u64)value.offset + addend;
	return value;
}

struct typeflow_edge {
	u32	from, to;
};

/**
 * struct typeflow_scope - how a function sees the rest of the program
 * @variable_at: the static variable that holds an address in the image
 * @callee_at: the function there; NULL only if memory is short
 * @struct_named: a struct that the language or the kernel is known to have
 */
struct typeflow_scope {
	bool (*variable_at)(struct typeflow_input *input, u64 address,
			    struct typeinfo_variable *variable);
	const struct typeflow_callee *(*callee_at)(struct typeflow_input *input, u64 address);
	struct dtype *(*struct_named)(struct typeflow_input *input, const char *tag);
};

#define TYPEFLOW_NR_GOTS	2

/**
 * struct typeflow_input - one function
 * @got: the ranges of its binary's global offset tables
 * @insns: those of @function's ranges in order, then any that were made up
 * @range_starts: the first instruction of each range, then the first past them
 * @edges: all but those to the next instruction
 */
struct typeflow_input {
	const struct typeflow_arch	*arch;
	const struct typeflow_abi	*abi;
	const struct typeflow_scope	*scope;
	struct objfile			*binary;
	const struct typeinfo_range	*got;
	const struct typeinfo_function	*function;
	DECLARE_VECTOR(insns, struct typeflow_insn);
	u32				*range_starts;
	DECLARE_VECTOR(edges, struct typeflow_edge);
};

/* The instruction that holds @address, or TYPEFLOW_NONE. */
u32 typeflow_input__insn_at(const struct typeflow_input *input, u64 address);
bool typeflow_input__is_in_got(const struct typeflow_input *input, u64 address);

/**
 * struct typeflow_answer - what an address is
 * @base: see struct data_access
 * @stride: the same
 * @next_variable: the same
 * @parameter: the register whose value at entry leads to it, or -1
 * @parameter_offset: its distance from that value
 * @parameter_stride: plus an unknown multiple of this
 * @result: enum data_access_result
 * @source: enum flow_source
 * @guess: enum data_guess
 * @storage: enum data_storage
 */
struct typeflow_answer {
	struct dtype	*type;
	const char	*variable, *next_variable;
	u64		offset;
	u32		base;
	s32		parameter_offset;
	u32		stride:24;
	u32		guess:6;
	u32		storage:2;
	u16		parameter_stride;
	s8		parameter;
	u8		result:5;
	u8		source:3;
};

/* One engine serves many functions in turn, which keeps its memory warm. */
struct typeflow *typeflow__new(void);
/* Forget the last function.  @input must last until the next call. */
void typeflow__start(struct typeflow *flow, struct typeflow_input *input);
void typeflow__delete(struct typeflow *flow);
const struct typeflow_input *typeflow__input(const struct typeflow *flow);

/*
 * May be called again once the input has more edges and instructions.  Returns
 * 0, -ENOMEM, -E2BIG past a limit of size, or -ELOOP if it reaches no fixed point.
 */
int typeflow__trace(struct typeflow *flow);
int typeflow__infer(struct typeflow *flow);
/* Whether the answer for the access of @insn can be had without that. */
bool typeflow__is_classified(struct typeflow *flow, u32 insn);

/* After typeflow__trace(). */
struct typeflow_value typeflow__value_before(struct typeflow *flow, u32 insn, u8 reg);
/* The last instruction before @insn in its block to write @reg, or TYPEFLOW_NONE. */
u32 typeflow__writer(struct typeflow *flow, u32 insn, u8 reg);
u32 typeflow__block_start(struct typeflow *flow, u32 insn);
/* It starts code that no edge leads to. */
bool typeflow__is_orphan(struct typeflow *flow, u32 insn);
/* The registers that the function saves for its caller. */
u32 typeflow__saved_regs(struct typeflow *flow);

/* After typeflow__infer(): of the instruction's first access, and of its second. */
void typeflow__answer(struct typeflow *flow, u32 insn, struct typeflow_answer *answer);
void typeflow__second_answer(struct typeflow *flow, u32 insn, struct typeflow_answer *answer);
/* What an argument points to.  False if neither this function nor its callers can say. */
bool typeflow__argument(struct typeflow *flow, u32 insn, u8 reg, struct typeflow_answer *answer);
/*
 * Restate @answer, which goes through a parameter, in terms of the caller that
 * passed @argument.  True if that named an object, or a larger one.
 */
bool typeflow__lift(struct typeflow_answer *answer, const struct typeflow_answer *argument,
		    u32 width);

/**
 * struct typeflow_callback - a function whose address is passed to another
 * @regs: those in which it takes void pointers
 * @data: the struct that is passed along as one; NULL if that is not clear
 */
struct typeflow_callback {
	u64		address;
	struct dtype	*data;
	u32		regs;
};

/* After typeflow__infer(): whether @insn is a call that passes one. */
bool typeflow__callback(struct typeflow *flow, u32 insn, struct typeflow_callback *callback);
/* Whether the function could be one. */
bool typeflow__takes_void_pointer(struct typeflow *flow);
/* Like typeflow__lift(), for an answer of the callback itself. */
void typeflow__lift_callback(struct typeflow_answer *answer,
			     const struct typeflow_callback *callback, u32 width);

#endif /* __PERF_TYPEFLOW_H */
