// SPDX-License-Identifier: GPL-2.0
/*
 * Decode an A64 word: its top bits pick one of the tables in the files beside it, and
 * the first row that matches says what it does.
 */
#include <stddef.h>
#include "table.h"

static const struct a64_insn blank_insn = {
	.name	= "unknown",
	.op	= A64_UNKNOWN,
	.rd	= A64_NO_REG,
	.rn	= A64_NO_REG,
	.rm	= A64_NO_REG,
	.ra	= A64_NO_REG,
	.mem	= { .rt = A64_NO_REG, .rt2 = A64_NO_REG, .rs = A64_NO_REG },
};

static bool is_load_or_store(u32 word)
{
	return (word & 0x0a000000) == 0x08000000;
}

static const struct a64_encoding *load_store_table(u32 word)
{
	if (!bits(word, 29, 28))
		return bit(word, 26) ? a64_simd_memory_encodings : a64_atomic_encodings;
	if ((word & 0x3b200c00) == 0x38200000 ||
	    ((word & 0x3f200000) == 0x19200000 && !bit(word, 31)))
		return a64_atomic_encodings;
	return a64_load_store_encodings;
}

static const struct a64_encoding *table_of(u32 word)
{
	if (is_load_or_store(word))
		return load_store_table(word);

	switch (bits(word, 28, 25)) {
	case 0x0:
		return bit(word, 31) ? a64_sme_encodings : a64_system_encodings;
	case 0x2:
		return bit(word, 31) ? a64_sve_memory_encodings : a64_sve_encodings;
	case 0x5:
	case 0xd:
		return a64_register_encodings;
	case 0x7:
	case 0xf:
		return a64_simd_encodings;
	case 0x8:
	case 0x9:
		return a64_immediate_encodings;
	case 0xa:
	case 0xb:
		return bits(word, 31, 25) == 0x6a ? a64_system_encodings : a64_branch_encodings;
	default:
		return NULL;
	}
}

static void decode_operands(u32 word, u16 operands, struct a64_insn *insn)
{
	if (operands & RD)
		insn->rd = write_reg(insn, reg_or_zr(word, RD_FIELD));
	if (operands & RD_SP)
		insn->rd = write_reg(insn, reg_or_sp(word, RD_FIELD));
	if (operands & RD_IN)
		read_reg(insn, reg_or_zr(word, RD_FIELD));
	if (operands & RN)
		insn->rn = read_reg(insn, reg_or_zr(word, RN_FIELD));
	if (operands & RN_SP)
		insn->rn = read_reg(insn, reg_or_sp(word, RN_FIELD));
	if (operands & RM)
		insn->rm = read_reg(insn, reg_or_zr(word, RM_FIELD));
	if (operands & RM_SP)
		insn->rm = read_reg(insn, reg_or_sp(word, RM_FIELD));
	if (operands & RA)
		insn->ra = read_reg(insn, reg_or_zr(word, RA_FIELD));

	insn->is_64bit = (operands & X64) || ((operands & SF) && bit(word, 31));
	insn->sets_flags = operands & NZCV;
}

static bool decode_known(u32 word, u64 pc, struct a64_insn *insn)
{
	const struct a64_encoding *row = table_of(word);

	if (!row)
		return false;
	while ((word & row->mask) != row->value)
		row++;
	if (row->op == A64_UNKNOWN)
		return false;

	insn->name = row->name;
	insn->op = row->op;
	decode_operands(word, row->operands, insn);
	if (row->decode && !row->decode(word, insn))
		return false;

	if (row->operands & PC_REL)
		insn->target += row->op == A64_ADRP ? pc & ~0xfffULL : pc;
	return true;
}

/* A newer instruction will keep its results in the fields that its group uses. */
static void clobber_possible_destinations(u32 word, struct a64_insn *insn)
{
	write_reg(insn, reg_or_zr(word, RD_FIELD));
	if (is_load_or_store(word)) {
		write_reg(insn, reg_or_sp(word, RN_FIELD));
		write_reg(insn, reg_or_zr(word, RA_FIELD));
		write_reg(insn, reg_or_zr(word, RM_FIELD));
	}
}

void a64_decode(u32 word, u64 pc, struct a64_insn *insn)
{
	*insn = blank_insn;
	if (decode_known(word, pc, insn))
		return;

	*insn = blank_insn;
	clobber_possible_destinations(word, insn);
}
