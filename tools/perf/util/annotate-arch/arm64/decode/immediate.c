// SPDX-License-Identifier: GPL-2.0
/* Data processing with an immediate. */
#include <stddef.h>
#include "table.h"

static int register_bits(const struct a64_insn *insn)
{
	return insn->is_64bit ? 64 : 32;
}

static u64 low_ones(int count)
{
	return ~0ULL >> (64 - count);
}

static bool pc_relative(u32 word, struct a64_insn *insn)
{
	s64 distance = signed_bits(word, 23, 5) * 4 + bits(word, 30, 29);

	insn->target = insn->op == A64_ADRP ? distance * 4096 : distance;
	return true;
}

static bool arithmetic(u32 word, struct a64_insn *insn)
{
	insn->imm = bits(word, 21, 10) << (bit(word, 22) ? 12 : 0);
	return true;
}

static bool tag_arithmetic(u32 word, struct a64_insn *insn)
{
	s64 distance = bits(word, 21, 16) * 16;

	insn->imm = bit(word, 30) ? -distance : distance;
	return true;
}

/* A rotated run of ones in an element of 2 to 64 bits, repeated to fill the register. */
static bool bitmask(u32 word, struct a64_insn *insn)
{
	u32 size_code = bit(word, 22) << 6 | bits(~word, 15, 10);
	int size, ones, rotation;
	u64 mask;

	if (size_code < 2)
		return false;
	size = 1 << (31 - __builtin_clz(size_code));
	ones = (bits(word, 15, 10) & (size - 1)) + 1;
	rotation = bits(word, 21, 16) & (size - 1);
	if (ones == size || size > register_bits(insn))
		return false;

	mask = low_ones(ones);
	if (rotation)
		mask = (mask >> rotation | mask << (size - rotation)) & low_ones(size);
	for (; size < register_bits(insn); size *= 2)
		mask |= mask << size;
	insn->imm = mask;
	return true;
}

static bool move_keep(u32 word, struct a64_insn *insn)
{
	insn->imm = bits(word, 20, 5);
	insn->shift = bits(word, 22, 21) * 16;
	return insn->shift < register_bits(insn);
}

static bool move_wide(u32 word, struct a64_insn *insn)
{
	int shift = bits(word, 22, 21) * 16;
	u64 value = (u64)bits(word, 20, 5) << shift;

	insn->imm = (bit(word, 30) ? value : ~value) & low_ones(register_bits(insn));
	return shift < register_bits(insn);
}

static bool bitfield(u32 word, struct a64_insn *insn)
{
	insn->immr = bits(word, 21, 16);
	insn->imms = bits(word, 15, 10);
	return bit(word, 22) == insn->is_64bit && (insn->immr | insn->imms) < register_bits(insn);
}

static bool unsigned_bitfield(u32 word, struct a64_insn *insn)
{
	if (!bitfield(word, insn))
		return false;

	if (insn->imms == register_bits(insn) - 1)
		insn->name = "lsr";
	else if (insn->imms + 1 == insn->immr)
		insn->name = "lsl";
	else if (insn->imms < insn->immr)
		insn->name = "ubfiz";
	return true;
}

static bool signed_bitfield(u32 word, struct a64_insn *insn)
{
	if (!bitfield(word, insn))
		return false;

	if (insn->imms == register_bits(insn) - 1)
		insn->name = "asr";
	else if (insn->imms < insn->immr)
		insn->name = "sbfiz";
	return true;
}

static bool insert_bitfield(u32 word, struct a64_insn *insn)
{
	if (!bitfield(word, insn))
		return false;

	if (insn->imms < insn->immr)
		insn->name = "bfi";
	return true;
}

static bool authenticate_lr(u32 word, struct a64_insn *insn)
{
	insn->name = bit(word, 21) ? "autibsppc" : "autiasppc";
	insn->rd = insn->rn = update_reg(insn, A64_LR);
	read_reg(insn, A64_SP);
	return true;
}

const struct a64_encoding a64_immediate_encodings[] = {
	{ 0x7fffffe0, 0x110003e0, "mov",   A64_ADD,   SF | RD_SP | RN_SP,     NULL },
	{ 0x7ffffc1f, 0x1100001f, "mov",   A64_ADD,   SF | RD_SP | RN_SP,     NULL },
	{ 0x7f800000, 0x11000000, "add",   A64_ADD,   SF | RD_SP | RN_SP,     arithmetic },
	{ 0x7f800000, 0x52800000, "mov",   A64_MOV,   SF | RD,                move_wide },
	{ 0x9f000000, 0x90000000, "adrp",  A64_ADRP,  X64 | RD | PC_REL,      pc_relative },
	{ 0x7f80001f, 0x7100001f, "cmp",   A64_SUB,   SF | RD | RN_SP | NZCV, arithmetic },
	{ 0x7f800000, 0x51000000, "sub",   A64_SUB,   SF | RD_SP | RN_SP,     arithmetic },
	{ 0x7f800000, 0x12000000, "and",   A64_AND,   SF | RD_SP | RN,        bitmask },
	{ 0x7f800000, 0x12800000, "mov",   A64_MOV,   SF | RD,                move_wide },
	{ 0x7f800000, 0x72800000, "movk",  A64_MOVK,  SF | RD | RD_IN,        move_keep },
	{ 0xfffffc00, 0x53001c00, "uxtb",  A64_UBFM,  SF | RD | RN,           bitfield },
	{ 0xfffffc00, 0x53003c00, "uxth",  A64_UBFM,  SF | RD | RN,           bitfield },
	{ 0x7f800000, 0x53000000, "ubfx",  A64_UBFM,  SF | RD | RN,           unsigned_bitfield },
	{ 0xfffffc00, 0x93407c00, "sxtw",  A64_SBFM,  SF | RD | RN,           bitfield },
	{ 0x7fbffc00, 0x13001c00, "sxtb",  A64_SBFM,  SF | RD | RN,           bitfield },
	{ 0x7fbffc00, 0x13003c00, "sxth",  A64_SBFM,  SF | RD | RN,           bitfield },
	{ 0x7f800000, 0x13000000, "sbfx",  A64_SBFM,  SF | RD | RN,           signed_bitfield },
	{ 0x7f800000, 0x33000000, "bfxil", A64_BFM,   SF | RD | RD_IN | RN,   insert_bitfield },
	{ 0x7f8003e0, 0x320003e0, "mov",   A64_MOV,   SF | RD_SP,             bitmask },
	{ 0x7f800000, 0x32000000, "orr",   A64_ORR,   SF | RD_SP | RN,        bitmask },
	{ 0x7f800000, 0x52000000, "eor",   A64_OTHER, SF | RD_SP | RN,        bitmask },
	{ 0x7f80001f, 0x7200001f, "tst",   A64_AND,   SF | RD | RN | NZCV,    bitmask },
	{ 0x7f800000, 0x72000000, "ands",  A64_AND,   SF | RD | RN | NZCV,    bitmask },
	{ 0x7f80001f, 0x3100001f, "cmn",   A64_ADD,   SF | RD | RN_SP | NZCV, arithmetic },
	{ 0x7f800000, 0x31000000, "adds",  A64_ADD,   SF | RD | RN_SP | NZCV, arithmetic },
	{ 0x7f800000, 0x71000000, "subs",  A64_SUB,   SF | RD | RN_SP | NZCV, arithmetic },
	{ 0x9f000000, 0x10000000, "adr",   A64_ADR,   X64 | RD | PC_REL,      pc_relative },
	{ 0x7fa00000, 0x13800000, "extr",  A64_OTHER, SF | RD | RN | RM,      NULL },
	{ 0xffc00000, 0x91800000, "addg",  A64_RETAG, X64 | RD_SP | RN_SP,    tag_arithmetic },
	{ 0xffc00000, 0xd1800000, "subg",  A64_RETAG, X64 | RD_SP | RN_SP,    tag_arithmetic },
	{ 0x7ffc0000, 0x11c00000, "smax",  A64_OTHER, SF | RD | RN,           NULL },
	{ 0x7ffc0000, 0x11c40000, "umax",  A64_OTHER, SF | RD | RN,           NULL },
	{ 0x7ffc0000, 0x11c80000, "smin",  A64_OTHER, SF | RD | RN,           NULL },
	{ 0x7ffc0000, 0x11cc0000, "umin",  A64_OTHER, SF | RD | RN,           NULL },
	{ 0xffc0001f, 0xf380001f, NULL,    A64_RETAG, X64,                    authenticate_lr },
	A64_END_OF_TABLE
};
