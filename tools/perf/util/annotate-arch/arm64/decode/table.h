/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_DECODE_TABLE_H
#define __PERF_ARM64_DECODE_TABLE_H

#include "decode.h"

/* Where the four usual register fields start. */
enum {
	RD_FIELD	= 0,	/* also Rt */
	RN_FIELD	= 5,
	RA_FIELD	= 10,	/* also Rt2 */
	RM_FIELD	= 16,	/* also Rs */
};

/* What a row has in common with many others.  Register 31 is xzr unless *_SP. */
enum {
	RD		= 1 << 0,	/* written */
	RD_SP		= 1 << 1,
	RD_IN		= 1 << 2,	/* the Rd field is read */
	RN		= 1 << 3,
	RN_SP		= 1 << 4,
	RM		= 1 << 5,
	RM_SP		= 1 << 6,
	RA		= 1 << 7,
	SF		= 1 << 8,	/* 64-bit if bit 31 is set */
	X64		= 1 << 9,	/* always 64-bit */
	NZCV		= 1 << 10,	/* sets the flags */
	PC_REL		= 1 << 11,	/* @decode leaves a distance from pc in target */
};

/**
 * struct a64_encoding - the words for which (word & @mask) == @value
 * @name: mnemonic, unless @decode knows a better one
 * @op: enum a64_op
 * @operands: RD, RN, ...
 * @decode: fills in the rest, if there is any; false for a reserved encoding
 *
 * The first row that matches wins, so an alias precedes its instruction, and
 * what is frequent comes early.  A table ends with a row whose mask is 0.
 */
struct a64_encoding {
	u32		mask;
	u32		value;
	const char	*name;
	u8		op;
	u16		operands;
	bool		(*decode)(u32 word, struct a64_insn *insn);
};

#define A64_END_OF_TABLE	{ 0, 0, NULL, A64_UNKNOWN, 0, NULL }

extern const struct a64_encoding a64_immediate_encodings[];
extern const struct a64_encoding a64_register_encodings[];
extern const struct a64_encoding a64_branch_encodings[];
extern const struct a64_encoding a64_system_encodings[];
extern const struct a64_encoding a64_load_store_encodings[];
extern const struct a64_encoding a64_atomic_encodings[];
extern const struct a64_encoding a64_simd_encodings[];
extern const struct a64_encoding a64_simd_memory_encodings[];
extern const struct a64_encoding a64_sve_encodings[];
extern const struct a64_encoding a64_sve_memory_encodings[];
extern const struct a64_encoding a64_sme_encodings[];

static inline u32 bits(u32 word, int high, int low)
{
	return (word >> low) & ((2U << (high - low)) - 1);
}

static inline bool bit(u32 word, int nr)
{
	return (word >> nr) & 1;
}

static inline s64 signed_bits(u32 word, int high, int low)
{
	return (s32)(word << (31 - high)) >> (31 - high + low);
}

static inline u8 reg_or_sp(u32 word, int field)
{
	return bits(word, field + 4, field);
}

static inline u8 reg_or_zr(u32 word, int field)
{
	u8 reg = reg_or_sp(word, field);

	return reg == A64_SP ? A64_ZR : reg;
}

/* The second register of a consecutive pair. */
static inline u8 next_reg(u8 reg)
{
	return reg < A64_LR ? reg + 1 : A64_ZR;
}

static inline u8 read_reg(struct a64_insn *insn, u8 reg)
{
	if (reg < A64_NR_REGS)
		insn->reads |= 1U << reg;
	return reg;
}

static inline u8 write_reg(struct a64_insn *insn, u8 reg)
{
	if (reg < A64_NR_REGS)
		insn->writes |= 1U << reg;
	return reg;
}

static inline u8 update_reg(struct a64_insn *insn, u8 reg)
{
	return write_reg(insn, read_reg(insn, reg));
}

/* The "option" field of an extended register, in bits 15:13. */
static inline u8 extend_option(u32 word)
{
	static const u8 extends[] = {
		A64_UXTB, A64_UXTH, A64_UXTW, A64_LSL, A64_SXTB, A64_SXTH, A64_SXTW, A64_LSL,
	};

	return extends[bits(word, 15, 13)];
}

/* An access to @count adjacent items of @size bytes. */
static inline void set_access(struct a64_insn *insn, enum a64_access access, int size, int count)
{
	insn->mem.access = access;
	insn->mem.size = size;
	insn->mem.width = size * count;
}

static inline void set_addressing(struct a64_insn *insn, enum a64_addressing addressing, s64 imm)
{
	insn->mem.addressing = addressing;
	insn->imm = imm;
	if (addressing == A64_PRE_INDEX || addressing == A64_POST_INDEX)
		write_reg(insn, insn->rn);
}

/* The general register in @field, which a load fills or a store reads. */
static inline u8 data_reg(struct a64_insn *insn, u32 word, int field)
{
	u8 reg = reg_or_zr(word, field);

	return insn->mem.access == A64_STORE ? read_reg(insn, reg) : write_reg(insn, reg);
}

/* A load or store of the general register Rt. */
static inline void set_transfer(struct a64_insn *insn, u32 word, bool is_load, int size)
{
	set_access(insn, is_load ? A64_LOAD : A64_STORE, size, 1);
	insn->mem.rt = data_reg(insn, word, RD_FIELD);
	insn->is_64bit = size == 8;
}

/* Extend that to a pair, with the register in @field. */
static inline void add_second_transfer(struct a64_insn *insn, u32 word, int field)
{
	insn->mem.rt2 = data_reg(insn, word, field);
	insn->mem.width *= 2;
}

#endif /* __PERF_ARM64_DECODE_TABLE_H */
