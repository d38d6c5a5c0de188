/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of arm64's table share. */
#ifndef __PERF_ARM64_FLOW_H
#define __PERF_ARM64_FLOW_H

#include "../../../typeflow/lang/go.h"
#include "../../../typeflow/ops.h"
#include "../decode/decode.h"
#include "arch.h"

/* What typeflow_insn.native holds. */
struct a64_code {
	struct a64_insn	insn;
	u32		word;
};

static inline const struct a64_code *a64_code(const struct typeflow_insn *insn)
{
	return (const struct a64_code *)insn->native;
}

enum a64_builtin_kind {
	A64_BUILTIN_NONE,
	A64_BUILTIN_ATOMIC,	/* returns the @size bytes at the argument in @operand */
	A64_BUILTIN_SYSTEM_REG,	/* returns that in @operand, like a "mrs" that was not inlined */
};

/* What typeflow_callee.builtin holds. */
union a64_builtin {
	struct {
		u8	kind, size;
		u16	operand;
	};
	u32	word;
};

#define A64_NR_PARAMETER_REGS	8
#define A64_RESULT_ADDRESS	8

/* aapcs.c */
void a64_place_standard(struct dtype *function, struct typeflow_convention *convention);

/* abi.c */
/* The linker may use x16 and x17 on the way to any callee. */
#define A64_LINK_REGS	(TYPEFLOW_REG(16) | TYPEFLOW_REG(17) | TYPEFLOW_REG(A64_LR))
#define A64_FRAME_RECORD	(TYPEFLOW_REG(A64_FP) | TYPEFLOW_REG(A64_LR))

extern const struct go_abi a64_go;

const struct typeflow_abi *a64_abi_of(const struct typeinfo_prototype *prototype,
				      const struct typeinfo_prototype *caller);

/* callee.c */
u32 a64_builtin_of(struct objfile *binary, const struct objfile_symbol *symbol);
void a64_review(const struct typeflow_input *input);

/* jump-table.c */
bool a64_find_jump_table(struct typeflow *flow, u32 jump, struct typeflow_jump_table *table);

/* kernel.c */
extern const struct kernel_patch_table a64_patch_tables[];
bool a64_is_page_array(s64 address);

/* operand.c */
struct typeflow_value a64_get(struct typeflow *flow, u8 reg);
struct typeflow_value a64_extend(struct typeflow *flow, const struct a64_insn *insn, u8 reg);
/* What decode.h calls op2. */
struct typeflow_value a64_operand(struct typeflow *flow, const struct a64_insn *insn);

/* summary.c */
void a64_summarize(const struct typeflow_code *code, struct typeflow_insn *summary);
bool a64_read_insn(struct objfile *binary, u64 address, struct a64_insn *insn);

/* replay.c */
void a64_replay(struct replay *replay, const struct typeflow_insn *summary);

/* stubs.c */
u64 a64_follow_stubs(struct objfile *binary, u64 address);

/* update.c */
void update_insn_state_arm64(struct typeflow *flow, const struct typeflow_insn *summary);

/* update-memory.c */
void a64_update_memory(struct typeflow *flow, const struct a64_code *code);

/* update-vector.c */
bool a64_moves_lanes(const struct a64_code *code);
void a64_transfer_lanes(struct typeflow *flow, const struct a64_code *code);
/* What any instruction but those does to vectors.  True if that was all that it does. */
bool a64_update_vector(struct typeflow *flow, const struct typeflow_insn *summary);

#endif /* __PERF_ARM64_FLOW_H */
