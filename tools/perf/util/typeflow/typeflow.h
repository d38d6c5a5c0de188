/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Find the object behind each memory access of one function, in two steps.
 *
 * typeflow__trace() runs the function on symbols.  Each value that cannot be
 * computed, such as a parameter, a load or the merge of two paths, gets a new
 * symbol, and each register and stack slot holds symbol * scale + offset.
 *
 * typeflow__infer() then attaches types to the symbols.  What a variable's
 * location, a prototype or a member says of a value holds for all its copies
 * and offsets, before as well as after, so container_of() and a void pointer
 * whose type shows only later need no rule of their own.
 *
 * Encodings are the architecture's business, and debug formats are typeinfo's.
 */
#ifndef __PERF_TYPEFLOW_H
#define __PERF_TYPEFLOW_H

#include "../typeinfo/typeinfo.h"
#include "place.h"

#define TYPEFLOW_NR_REGS	32
#define TYPEFLOW_NR_ARGUMENTS	9
#define TYPEFLOW_NR_RESULTS	2
#define TYPEFLOW_NONE		UINT32_MAX

struct typeflow;

/* The symbols that every function starts with. */
enum {
	TYPEFLOW_CONSTANT,	/* 0 */
	TYPEFLOW_IMAGE,		/* where the binary is loaded */
	TYPEFLOW_FRAME,		/* the stack pointer at entry */
	TYPEFLOW_LOST,		/* nothing that anybody should read */
	TYPEFLOW_TASK,		/* the running task, a typeflow_input.task */
	TYPEFLOW_CANARY,
	TYPEFLOW_ENTRY,		/* plus a register: its value at entry */
};

struct typeflow_value {
	u32	ssa;
	s32	scale;
	s64	offset;
};

struct typeflow_insn {
	u64	address;
	u32	reads, writes;
	bool	falls_through;
};

struct typeflow_edge {
	u32	from, to;
};

/* The type of the value in each register at a call and after it, or NULL. */
struct typeflow_convention {
	struct dtype	*arguments[TYPEFLOW_NR_ARGUMENTS];
	struct dtype	*results[TYPEFLOW_NR_RESULTS];
};

/**
 * struct typeflow_arch - what an architecture supplies
 * @update_insn_state: the transfer function; see "For the transfer function"
 * @place_parameters: the calling convention
 * @variable_at: the static variable that holds an address in the image
 * @array_at: the element type of an array at a fixed address outside the image,
 *	if *@address plus a multiple of @stride is in one; it makes *@address
 *	the offset in the element
 */
struct typeflow_arch {
	u8	sp, fp;
	u8	insn_size;
	void	(*update_insn_state)(struct typeflow *flow, u32 insn, void *ctx);
	void	(*place_parameters)(struct dtype *function, struct typeflow_convention *convention);
	bool	(*variable_at)(u64 address, struct typeinfo_variable *variable, void *ctx);
	struct dtype *(*array_at)(s64 *address, u32 stride, void *ctx);
};

/* @insns cover @function's ranges in order; made-up ones may follow them. */
struct typeflow_input {
	const struct typeflow_arch	*arch;
	void				*ctx;
	const struct typeinfo_function	*function;
	struct dtype			*task;
	const struct typeflow_insn	*insns;
	u32				nr_insns;
};

/**
 * struct typeflow_answer - what an address is
 * @parameter: the register whose value at entry leads to it, or -1
 * @parameter_offset: its distance from that value
 * @parameter_stride: plus an unknown multiple of this
 * @result: enum data_access_result
 * @source: enum flow_source
 */
struct typeflow_answer {
	struct dtype	*type;
	const char	*variable;
	u64		offset;
	s32		parameter_offset;
	u16		parameter_stride;
	s8		parameter;
	u8		result:5;
	u8		source:3;
};

/* One engine serves many functions in turn, which keeps its memory warm. */
struct typeflow *typeflow__new(void);
/* Forget the last function.  @input must last until the next call. */
void typeflow__start(struct typeflow *flow, const struct typeflow_input *input);
void typeflow__delete(struct typeflow *flow);
u32 typeflow__insn_at(const struct typeflow_input *input, u64 address);

/* May be called again with more @edges and instructions.  0, -ENOMEM, or -E2BIG past a limit. */
int typeflow__trace(struct typeflow *flow, const struct typeflow_edge *edges, u32 nr_edges);
int typeflow__infer(struct typeflow *flow);

/* After typeflow__trace(). */
struct typeflow_value typeflow__value_before(struct typeflow *flow, u32 insn, u8 reg);
/* The last instruction before @insn in its block to write @reg, or TYPEFLOW_NONE. */
u32 typeflow__writer(struct typeflow *flow, u32 insn, u8 reg);
u32 typeflow__block_start(struct typeflow *flow, u32 insn);
/* It starts code that no edge leads to. */
bool typeflow__is_orphan(struct typeflow *flow, u32 insn);

/* After typeflow__infer(). */
void typeflow__answer(struct typeflow *flow, u32 insn, struct typeflow_answer *answer);
/* What an argument points to.  False if neither this function nor its callers can say. */
bool typeflow__argument(struct typeflow *flow, u32 insn, u8 reg, struct typeflow_answer *answer);
/*
 * Restate @answer, which goes through a parameter, in terms of the caller that
 * passed @argument.  True if that named an object, or a larger one.
 */
bool typeflow__lift(struct typeflow_answer *answer, const struct typeflow_answer *argument,
		    u32 width);

/* For the transfer function: values. */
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
struct typeflow_value typeflow__mask(struct typeflow *flow, struct typeflow_value value, u64 mask);
/* The same pointer, if it is one, with other bits where an address needs none. */
struct typeflow_value typeflow__retag(struct typeflow *flow, struct typeflow_value value);
/* Unknown, but made of the bits of these. */
struct typeflow_value typeflow__blend(struct typeflow *flow, struct typeflow_value a,
				      struct typeflow_value b);
/* Where neither is a constant. */
struct typeflow_value typeflow__and(struct typeflow *flow, struct typeflow_value a,
				    struct typeflow_value b);
struct typeflow_value typeflow__select(struct typeflow *flow, struct typeflow_value a,
				       struct typeflow_value b);
/* What @value is when the loop that changes it starts; else @value. */
struct typeflow_value typeflow__first_turn(struct typeflow *flow, struct typeflow_value value);
/* Whether @value is @symbol plus its offset, and perhaps an index. */
bool typeflow__is_based_on(struct typeflow *flow, struct typeflow_value value, u32 ssa);

/* For the transfer function: effects. */
struct typeflow_value typeflow__get(struct typeflow *flow, u8 reg);
void typeflow__set(struct typeflow *flow, u8 reg, struct typeflow_value value);
void typeflow__lose(struct typeflow *flow, u32 regs);
/* The instruction touches @width bytes.  Loads and stores are within those. */
void typeflow__access(struct typeflow *flow, struct typeflow_value address, u32 width);
struct typeflow_value typeflow__load(struct typeflow *flow, u32 offset, u8 size);
void typeflow__store(struct typeflow *flow, u32 offset, u8 size, struct typeflow_value value);
/* It stores something that is not tracked, in all of its bytes. */
void typeflow__overwrite(struct typeflow *flow);
/* Its answer is a stack operation or the canary, whatever the types say. */
void typeflow__classify(struct typeflow *flow, enum data_access_result result);
/* A NULL @callee is looked for behind @target. */
void typeflow__call(struct typeflow *flow, const struct typeinfo_prototype *callee,
		    struct typeflow_value target);
struct typeflow_value typeflow__result(struct typeflow *flow, u8 index);
void typeflow__return(struct typeflow *flow);

#endif /* __PERF_TYPEFLOW_H */
