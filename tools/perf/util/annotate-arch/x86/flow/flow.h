/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of x86-64's table share. */
#ifndef __PERF_X86_FLOW_H
#define __PERF_X86_FLOW_H

#include <string.h>
#include "../../../typeflow/lang/go.h"
#include "../../../typeflow/ops.h"
#include "../decode/decode.h"
#include "arch.h"

/* What the kernel has in the place of a pointer that it fills in when it boots. */
#define X86_RUNTIME_CONST_POINTER	0x0123456789abcdefLL
/* Those that a function of the standard convention need not keep. */
#define X86_CLOBBERED_REGS	(X86_BIT(RAX) | X86_BIT(RDX) | X86_BIT(RCX) | X86_BIT(RSI) | \
				 X86_BIT(RDI) | GENMASK(X86_R11, X86_R8))

/* What typeflow_insn.native holds. */
static inline const struct x86_insn *x86_insn(const struct typeflow_insn *summary)
{
	return (const struct x86_insn *)summary->native;
}

static inline bool x86_is_string_copy(const struct x86_insn *insn)
{
	return insn->op == X86_STRING && insn->stores && insn->reads & X86_BIT(RSI);
}

static inline bool x86_in_kernel(struct typeflow *flow)
{
	return objfile__is_kernel(typeflow__input(flow)->binary);
}

static inline bool x86_name_ends_in(const char *name, const char *end)
{
	return strlen(name) >= strlen(end) && !strcmp(name + strlen(name) - strlen(end), end);
}

/* abi.c */
#define X86_ALL_BUT_FRAME	(GENMASK(X86_RDI, X86_RAX) | GENMASK(X86_R15, X86_R8))

extern const struct go_abi x86_go;

const struct typeflow_abi *x86_abi_of(const struct typeinfo_prototype *prototype,
				      const struct typeinfo_prototype *caller);

/* callee.c */
void x86_review_calls(const struct typeflow_input *input);
u64 x86_follow_stubs(struct objfile *binary, u64 address);

/* classify.c */
#define X86_NR_ARGUMENT_REGS	6
extern const u8 x86_argument_regs[X86_NR_ARGUMENT_REGS];
void x86_place_standard(struct dtype *function, struct typeflow_convention *convention);

/* jump-table.c */
bool x86_find_jump_table(struct typeflow *flow, u32 jump, struct typeflow_jump_table *table);

/* kernel.c */
extern const struct kernel_patch_table x86_patch_tables[];
bool x86_is_page_array(s64 address);
/* True if the word at @address, which @insn loads, is one that the kernel sets up. */
bool x86_load_kernel_word(struct typeflow *flow, const struct x86_insn *insn,
			  struct typeflow_value address, struct typeflow_value *value);
/* typeflow__add(), where either may be a per-CPU offset. */
struct typeflow_value x86_add(struct typeflow *flow, struct typeflow_value a,
			      struct typeflow_value b);

/* One instruction on its way to the neutral operations. */
struct x86_step {
	struct typeflow		*flow;
	const struct x86_insn	*insn;
	struct typeflow_value	address;
	/* The registers that it writes, and that have no new value yet. */
	u32			unexplained;
};

/* operand.c */
struct typeflow_value x86_address(struct x86_step *step);
/* Of a register, all 64 bits unless it is a high byte. */
struct typeflow_value x86_read(struct x86_step *step, const struct x86_operand *operand);
void x86_write(struct x86_step *step, const struct x86_operand *operand,
	       struct typeflow_value value);
void x86_set(struct x86_step *step, u8 reg, struct typeflow_value value);

/* summary.c */
void x86_summarize(const struct typeflow_code *code, struct typeflow_insn *summary);
bool x86_read_insn(struct objfile *binary, u64 address, struct x86_insn *insn);

/* replay.c */
void x86_replay(struct replay *replay, const struct typeflow_insn *summary);
u32 x86_conditions_of(u64 flags);

/* thunk.c */
/* The name of the symbol or label that starts at @address, or "". */
const char *x86_name_at(struct objfile *binary, u64 address);
void x86_note_thunk(struct objfile *binary, struct x86_insn *insn, struct typeflow_insn *summary);

/* update.c */
void x86_update_insn_state(struct typeflow *flow, const struct typeflow_insn *summary);

/* update-memory.c */
void x86_touch_stack(struct x86_step *step, s64 distance);
void x86_push(struct x86_step *step);
void x86_pop(struct x86_step *step);
void x86_exchange(struct x86_step *step);
void x86_string(struct x86_step *step);

#endif /* __PERF_X86_FLOW_H */
