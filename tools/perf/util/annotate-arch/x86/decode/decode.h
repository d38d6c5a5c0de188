/* SPDX-License-Identifier: GPL-2.0 */
/* What an x86-64 instruction does to the general registers and to memory. */
#ifndef __PERF_X86_DECODE_H
#define __PERF_X86_DECODE_H

#include <linux/types.h>
#include "mc.h"

#define X86_MAX_INSN_LENGTH	15
#define X86_BIT(reg)		(1U << X86_##reg)

/* Where nothing else is said, dst = src[0] OP src[1]. */
enum x86_op {
	X86_OTHER,		/* only the registers and the memory that it touches are known */
	X86_UNKNOWN,		/* it could not be decoded */
	X86_PREFIX,
	X86_NOP,
	X86_PREFETCH,
	X86_LOAD_STATE,		/* LLVM does not say which way these two go */
	X86_STORE_STATE,

	X86_MOV,
	X86_ADD,
	X86_SUB,
	X86_SBB,
	X86_AND,
	X86_OR,
	X86_XOR,
	X86_MOVZX,
	X86_MOVSX,
	X86_LEA,
	X86_INC,
	X86_DEC,
	X86_NEG,
	X86_NOT,
	X86_IMUL,
	X86_SHL,
	X86_SHR,
	X86_SAR,
	X86_CMOV,
	X86_SET,

	X86_CMP,
	X86_TEST,
	X86_XCHG,
	X86_XADD,
	X86_CMPXCHG,
	X86_STRING,		/* its address is that of the target, if it has one */
	X86_PUSH,
	X86_POP,
	X86_LEAVE,
	X86_ENTER_KERNEL,	/* or a hypervisor */

	X86_JCC,		/* these go to imm, if src[0] is an immediate */
	X86_LOOP,
	X86_JMP,
	X86_CALL,
	X86_RET,
	X86_UD,
	X86_INT3,
};

/* As they are encoded. */
enum x86_cond {
	X86_BELOW = 2,
	X86_ABOVE_OR_EQUAL,
	X86_EQUAL,
	X86_NOT_EQUAL,
	X86_BELOW_OR_EQUAL,
	X86_ABOVE,
	X86_SIGN,
	X86_LESS = 12,
	X86_LESS_OR_EQUAL = 14,
};

/**
 * struct x86_insn - a decoded instruction
 * @imm: its first immediate
 * @disp: its address is @segment + @base + @index * @scale + this
 * @name: a string that lasts
 * @reads: a bit for each general register that it reads, or writes only in part
 * @writes: the same for those that it writes
 * @width: of its memory operand, or of what it pushes or pops; 0 if not known
 * @base: never X86_RIP, whose value has been added to @disp
 * @loads: it reads its memory operand
 * @stores: it writes that
 * @disp_in_image: @disp is an address in the binary, not a number
 * @imm_in_image: the same for @imm; the decoder never sets it
 */
struct x86_insn {
	s64			imm, disp;
	const char		*name;
	u32			reads, writes;
	struct x86_operand	dst, src[2];
	u16			width;
	u8			op, length, cond;
	u8			segment, base, index, scale;
	bool			loads:1;
	bool			stores:1;
	bool			sets_flags:1;
	bool			is_locked:1;
	bool			is_repeated:1;
	bool			disp_in_image:1;
	bool			imm_in_image:1;
};

/* What is no instruction becomes X86_UNKNOWN, one byte long.  @size is not 0. */
void x86_decode(const u8 *bytes, size_t size, u64 address, struct x86_insn *insn);

static inline bool x86_is_reg(const struct x86_operand *operand)
{
	return operand->kind == X86_REGISTER && operand->reg < X86_NR_REGS;
}

static inline bool x86_is_direct(const struct x86_insn *insn)
{
	return insn->op >= X86_JCC && insn->op <= X86_CALL && insn->src[0].kind == X86_IMMEDIATE;
}

#endif /* __PERF_X86_DECODE_H */
