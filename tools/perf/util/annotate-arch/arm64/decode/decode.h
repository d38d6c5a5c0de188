/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_DECODE_H
#define __PERF_ARM64_DECODE_H

#include <stdbool.h>
#include <linux/types.h>

#define A64_INSN_SIZE	4

/* 0-30 are x0-x30.  The decoder settles what register 31 means. */
enum {
	A64_FP		= 29,
	A64_LR		= 30,
	A64_SP		= 31,
	A64_NR_REGS	= 32,
	A64_ZR		= 32,
	A64_NO_REG	= 33,
};

/*
 * "op2" is @imm if @rm is A64_NO_REG, else @rm after @extend and @shift.
 * A register in @writes that the operation does not explain gets a value that
 * is not worth tracking.
 */
enum a64_op {
	A64_UNKNOWN,	/* not in the table: @writes has what it might write */
	A64_OTHER,	/* no access, no branch; hints and compares are here */
	A64_MOV,	/* rd = op2; also movz, movn and orr with the zero register */
	A64_MOVK,	/* 16 bits of rd from bit @shift = @imm */
	A64_ADR,	/* rd = @target */
	A64_ADRP,	/* rd = @target, a page */
	A64_ADD,	/* rd = rn + op2; with @sets_flags and A64_ZR it is cmn */
	A64_SUB,	/* rd = rn - op2; likewise cmp */
	A64_AND,	/* rd = rn & op2 */
	A64_BIC,	/* rd = rn & ~op2 */
	A64_ORR,	/* rd = rn | op2 */
	A64_MADD,	/* rd = ra + rn * rm, both factors after @extend */
	A64_MSUB,	/* rd = ra - rn * rm */
	A64_UBFM,	/* rd = bits of rn by @immr and @imms: lsl, lsr, ubfiz, ubfx */
	A64_SBFM,	/* the same, signed: asr, sbfiz, sbfx, sxtw */
	A64_BFM,	/* the same, into the old rd: bfi, bfxil */
	A64_CSEL,	/* rd = rn or rm */
	A64_CSINC,	/* rd = rn or rm + 1 */
	A64_RETAG,	/* rd = rn + @imm with another signature or tag: pac, aut, irg, addg */
	A64_MRS,	/* rd = system register @imm, see A64_SYSREG() */
	A64_MEMORY,	/* see struct a64_memory */
	A64_B,		/* to @target */
	A64_B_COND,	/* to @target on @cond */
	A64_CBZ,	/* to @target if rn is 0 */
	A64_CBNZ,
	A64_TBZ,	/* to @target if bit @imm of rn is 0 */
	A64_TBNZ,
	A64_BL,		/* call @target */
	A64_BLR,	/* call rn */
	A64_BR,		/* to rn */
	A64_RET,	/* also retaa and eret */
	A64_SVC,	/* also hvc and smc; @writes leaves the results out */
	A64_BRK,	/* with the comment in @imm */
	A64_UDF,	/* also hlt */
};

/* The @cond of an A64_B_COND that makes its own comparison and ignores the flags. */
#define A64_COND_NONE	14

/* Applied to rm.  All but the last three are followed by a left shift. */
enum a64_extend {
	A64_LSL,	/* also uxtx and sxtx */
	A64_UXTB, A64_UXTH, A64_UXTW,
	A64_SXTB, A64_SXTH, A64_SXTW,
	A64_LSR, A64_ASR, A64_ROR,
};

enum a64_access {
	A64_LOAD,	/* rt, rt2 = memory */
	A64_STORE,	/* memory = rt, rt2 */
	A64_SWAP,	/* rt, rt2 = memory; memory = rs */
	A64_MODIFY,	/* rt, rt2 = memory; memory changes by rs: ldadd, stset */
	A64_CAS,	/* rs, rs + 1 = memory; memory may become rt, rt2 */
	A64_PREFETCH,	/* also cache maintenance by address, but dc zva stores */
};

enum a64_addressing {
	A64_OFFSET,	/* at rn + op2 */
	A64_PRE_INDEX,	/* rn += op2, then at rn */
	A64_POST_INDEX,	/* at rn, then rn += op2 */
	A64_LITERAL,	/* at @target */
	A64_OPAQUE,	/* depends on the vector length or on a vector's lanes */
};

/**
 * struct a64_memory - the access of an A64_MEMORY instruction
 * @access: enum a64_access
 * @addressing: enum a64_addressing
 * @rt: first data register; A64_NO_REG unless it is a general one
 * @rt2: second one, @size bytes further on
 * @rs: operand of an atomic, or the status of an exclusive store
 * @size: bytes for each of @rt and @rt2
 * @is_signed: a load extends the sign
 * @is_exclusive: half of a load-exclusive, store-exclusive pair
 * @width: bytes in all; 0 if only known at run time (SVE, MOPS, dc)
 *
 * A MOPS copy or set is a store at its destination.
 */
struct a64_memory {
	u8	access;
	u8	addressing;
	u8	rt, rt2, rs;
	u8	size;
	bool	is_signed;
	bool	is_exclusive;
	u16	width;
};

/**
 * struct a64_insn - what an instruction does to general registers and memory
 * @name: static mnemonic, or that of its family
 * @imm: sign-extended and scaled; the mask itself for a logical operation
 * @writes: bit N for each xN or sp that it writes
 * @reads: the same for those that it reads
 * @is_64bit: rd is an X register, not a W register
 *
 * Register fields that the instruction lacks are A64_NO_REG.
 */
struct a64_insn {
	const char	*name;
	union {
		s64	imm;
		struct {
			u8	immr, imms;
		};
	};
	u64		target;
	u32		writes;
	u32		reads;
	u8		op;
	u8		rd, rn, rm, ra;
	u8		extend, shift;
	u8		cond;
	bool		is_64bit;
	bool		sets_flags;
	struct a64_memory mem;
};

#define A64_SYSREG(op0, op1, crn, crm, op2) \
	((op0) << 14 | (op1) << 11 | (crn) << 7 | (crm) << 3 | (op2))

void a64_decode(u32 word, u64 pc, struct a64_insn *insn);

#endif /* __PERF_ARM64_DECODE_H */
