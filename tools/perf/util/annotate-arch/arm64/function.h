/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the arm64 tracker share while they solve one function. */
#ifndef __PERF_ARM64_FUNCTION_H
#define __PERF_ARM64_FUNCTION_H

#include <linux/rbtree.h>
#include "../../hashmap.h"
#include "../../typeflow/typeflow.h"
#include "../../binary/objfile.h"
#include "../../binary/vector.h"
#include "arch.h"
#include "decode.h"

#define A64_REG(n)		(1U << (n))
#define A64_ARGUMENT_REGS	0x000001ffU
#define A64_CALLER_SAVED	(0x0007ffffU | A64_REG(A64_LR))

enum a64_site_kind {
	A64_SITE_JUMP_LABEL,	/* a nop or branch that may be either */
	A64_SITE_ALTERNATIVE,	/* @size bytes that @target's may replace; 0 for a callback's */
	A64_SITE_FIXUP,		/* a fault goes on at @target, with @regs overwritten */
	A64_SITE_WARNING,	/* a brk that returns */
};

/* Something that the kernel does to its code at run time. */
struct a64_site {
	u64	address;
	u64	target;
	u32	regs;
	u8	size;
	u8	kind;
};

/* What is kept for each binary.  @info is NULL if it has no types. */
struct a64_binary {
	struct objfile		*binary;
	struct typeinfo		*info;
	struct rb_root		solved;
	struct hashmap		callees;
	struct hashmap		variables;
	DECLARE_VECTOR(sites, struct a64_site);
	struct typeinfo_range	got[2];
	struct dtype		*got_entry;
	struct typeflow		*engine;
	u32			nr_solved;
	/* The list of those made for other threads, whose types its answers use. */
	struct a64_binary	*twin;
};

enum a64_callee_kind {
	A64_CALLEE_PLAIN,
	A64_CALLEE_ATOMIC,	/* returns the @size bytes at argument @pointer */
	A64_CALLEE_TLS_ADDRESS,
	A64_CALLEE_SYSTEM_REG,	/* returns @system_reg, like a "mrs" that was not inlined */
};

/* @prototype is as @unit sees it.  @symbol is NULL if none starts there. */
struct a64_callee {
	const struct objfile_symbol	*symbol;
	struct typeinfo_unit		*unit;
	struct typeinfo_prototype	prototype;
	bool				has_prototype;
	bool				never_returns;
	u16				system_reg;
	u8				kind;
	u8				pointer, size;
};

struct a64_code {
	struct a64_insn		insn;
	/* Of a call, or of a branch that leaves the function. */
	const struct a64_callee	*callee;
	u32			word;
	bool			is_data;
	bool			is_tls_call;
	/* A call that the compiler made to a function that it had compiled. */
	bool			is_trusted;
	/* Of an indirect branch: its table has been read, and leads into the function. */
	bool			has_table, has_targets;
	/* Of a made-up one: the table whose cases it leads to. */
	u64			table;
};

/* General registers, then d0-d31. */
#define A64_NR_SAVED		64

struct a64_function {
	struct a64_binary		*owner;
	/* That of @owner, but NULL if it does not describe this function. */
	struct typeinfo			*info;
	struct typeinfo_function	described;
	struct typeflow_input		input;
	/* Two views of each instruction; @nr_real are in the function's ranges. */
	DECLARE_VECTOR(code, struct a64_code);
	DECLARE_VECTOR(insns, struct typeflow_insn);
	u32				nr_real;
	DECLARE_VECTOR(edges, struct typeflow_edge);
	/* Where the prologue put each register, from the entry's sp; 0 if nowhere. */
	s64				saved_at[A64_NR_SAVED];
	s64				canary_offset;
	struct dtype			*page;
	bool				has_page;
	bool				is_recursive;
	int				err;
};

/* abi.c */
u32 a64_argument_regs(const struct typeinfo_prototype *prototype);
void a64_place_parameters(struct dtype *function, struct typeflow_convention *convention);

/* callee.c */
u64 a64_follow_stubs(struct objfile *binary, u64 address);
const struct a64_callee *a64_callee(struct a64_function *function, u64 address);

/* control.c */
void a64_add_edge(struct a64_function *function, u32 from, u32 to);
bool a64_add_jump(struct a64_function *function, u32 from, u64 target);
u32 a64_add_insn(struct a64_function *function, u64 address);
int a64_read_function(struct a64_function *function);

/* globals.c */
bool a64_variable_at(u64 address, struct typeinfo_variable *variable, void *ctx);
void a64_replace_stand_in(struct typeflow_answer *answer, u32 width);
bool a64_is_in_symbol(struct a64_function *function, struct typeflow *flow,
		      struct typeflow_value address, const char *name);

/* kernel.c */
void a64_kernel__prepare(struct a64_function *function);
bool a64_kernel__system_register(u32 reg, struct typeflow_value *value);
bool a64_kernel__load(struct a64_function *function, struct typeflow *flow,
		      struct typeflow_value address, struct typeflow_value *value);
struct dtype *a64_kernel__array_at(s64 *address, u32 stride, void *ctx);

/* kernel-sites.c */
int a64_sites__read(struct a64_binary *owner);
void a64_sites__add_edges(struct a64_function *function);
u64 a64_sites__patched_access(struct a64_binary *owner, u64 address);

/* relocate.c */
void a64_relocate(struct a64_insn *insn, const struct objfile_reloc *reloc);
const struct objfile_reloc *a64_reloc_at(struct objfile *binary, u64 address);
bool a64_read_insn(struct objfile *binary, u64 address, struct a64_insn *insn);
bool a64_read_pointer(struct objfile *binary, u64 address, u64 *pointer);

/* switch.c */
bool a64_follow_switches(struct a64_function *function, struct typeflow *flow);
bool a64_adopt_orphans(struct a64_function *function, struct typeflow *flow);

/* update.c */
void update_insn_state_arm64(struct typeflow *flow, u32 insn, void *ctx);
struct typeflow_value a64_get(struct typeflow *flow, u8 reg);
struct typeflow_value a64_operand(struct typeflow *flow, const struct a64_insn *insn);

/* update-memory.c */
void a64_update_memory(struct a64_function *function, struct typeflow *flow,
		       const struct a64_code *code);

/* user.c */
void a64_user__prepare(struct a64_binary *owner);
bool a64_user__is_in_got(const struct a64_binary *owner, u64 address);
bool a64_user__is_tls_call(const struct a64_function *function, u32 index);
bool a64_user__system_register(struct a64_binary *owner, u32 reg, struct typeflow_value *value);
bool a64_user__load(struct a64_binary *owner, struct typeflow_value address, bool is_literal,
		    struct typeflow_value *value);
struct typeflow_value a64_user__tls_offset(struct a64_binary *owner, struct typeflow *flow,
					   struct typeflow_value descriptor);
struct typeflow_value a64_user__tls_address(struct a64_binary *owner, struct typeflow *flow,
					    struct typeflow_value index);

#endif /* __PERF_ARM64_FUNCTION_H */
