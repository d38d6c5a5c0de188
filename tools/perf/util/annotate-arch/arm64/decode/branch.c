// SPDX-License-Identifier: GPL-2.0
/* Branches, calls and returns. */
#include <stddef.h>
#include <linux/compiler.h>
#include "table.h"

static bool link_if_call(u32 word __maybe_unused, struct a64_insn *insn)
{
	if (insn->op == A64_BL || insn->op == A64_BLR)
		write_reg(insn, A64_LR);
	return true;
}

static bool immediate(u32 word, struct a64_insn *insn)
{
	insn->target = signed_bits(word, 25, 0) * A64_INSN_SIZE;
	return link_if_call(word, insn);
}

#define CONDITIONS(b) {								\
	b "eq", b "ne", b "cs", b "cc", b "mi", b "pl", b "vs", b "vc",		\
	b "hi", b "ls", b "ge", b "lt", b "gt", b "le", b "al", b "nv",		\
}

static bool on_flags(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][16] = { CONDITIONS("b."), CONDITIONS("bc.") };

	insn->target = signed_bits(word, 23, 5) * A64_INSN_SIZE;
	insn->cond = bits(word, 3, 0);
	insn->name = names[bit(word, 4)][insn->cond];
	/* "nv" means always, too. */
	if (insn->cond >= A64_COND_NONE)
		insn->op = A64_B;
	return true;
}

static bool on_zero(u32 word, struct a64_insn *insn)
{
	insn->target = signed_bits(word, 23, 5) * A64_INSN_SIZE;
	insn->rn = read_reg(insn, reg_or_zr(word, RD_FIELD));
	return true;
}

static bool on_bit(u32 word, struct a64_insn *insn)
{
	insn->target = signed_bits(word, 18, 5) * A64_INSN_SIZE;
	insn->rn = read_reg(insn, reg_or_zr(word, RD_FIELD));
	insn->imm = bit(word, 31) << 5 | bits(word, 23, 19);
	return true;
}

static bool on_comparison(u32 word, struct a64_insn *insn)
{
	insn->target = signed_bits(word, 13, 5) * A64_INSN_SIZE;
	insn->rn = read_reg(insn, reg_or_zr(word, RD_FIELD));
	insn->cond = A64_COND_NONE;
	return true;
}

static bool with_modifier(u32 word, struct a64_insn *insn)
{
	read_reg(insn, reg_or_sp(word, RD_FIELD));
	return link_if_call(word, insn);
}

static bool signed_return(u32 word __maybe_unused, struct a64_insn *insn)
{
	insn->rn = read_reg(insn, A64_LR);
	read_reg(insn, A64_SP);
	return true;
}

const struct a64_encoding a64_branch_encodings[] = {
	{ 0xfc000000, 0x94000000, "bl",        A64_BL,     PC_REL,           immediate },
	{ 0xfc000000, 0x14000000, "b",         A64_B,      PC_REL,           immediate },
	{ 0xff000000, 0x54000000, NULL,        A64_B_COND, PC_REL,           on_flags },
	{ 0x7f000000, 0x34000000, "cbz",       A64_CBZ,    SF | PC_REL,      on_zero },
	{ 0x7f000000, 0x35000000, "cbnz",      A64_CBNZ,   SF | PC_REL,      on_zero },
	{ 0xfffffc1f, 0xd65f0000, "ret",       A64_RET,    RN,               NULL },
	{ 0x7f000000, 0x36000000, "tbz",       A64_TBZ,    SF | PC_REL,      on_bit },
	{ 0x7f000000, 0x37000000, "tbnz",      A64_TBNZ,   SF | PC_REL,      on_bit },
	{ 0xfffffc1f, 0xd63f0000, "blr",       A64_BLR,    RN,               link_if_call },
	{ 0xfffffc1f, 0xd61f0000, "br",        A64_BR,     RN,               NULL },
	{ 0x7f00c000, 0x74000000, "cb",        A64_B_COND, SF | RM | PC_REL, on_comparison },
	{ 0xff008000, 0x74008000, "cb",        A64_B_COND, RM | PC_REL,      on_comparison },
	{ 0x7f004000, 0x75000000, "cb",        A64_B_COND, SF | PC_REL,      on_comparison },
	{ 0xffffffff, 0xd69f03e0, "eret",      A64_RET,    0,                NULL },
	{ 0xffffffff, 0xd6bf03e0, "drps",      A64_RET,    0,                NULL },

	/* Pointer authentication */
	{ 0xffffffff, 0xd65f0bff, "retaa",     A64_RET,    0,                signed_return },
	{ 0xffffffff, 0xd65f0fff, "retab",     A64_RET,    0,                signed_return },
	{ 0xfffffbe0, 0xd65f0be0, "retasppcr", A64_RET,    RD_IN,            signed_return },
	{ 0xffc0001f, 0x5500001f, "retasppc",  A64_RET,    0,                signed_return },
	{ 0xffffffff, 0xd69f0bff, "eretaa",    A64_RET,    RN_SP,            NULL },
	{ 0xffffffff, 0xd69f0fff, "eretab",    A64_RET,    RN_SP,            NULL },
	{ 0xfffffc1f, 0xd61f081f, "braaz",     A64_BR,     RN,               NULL },
	{ 0xfffffc1f, 0xd61f0c1f, "brabz",     A64_BR,     RN,               NULL },
	{ 0xfffffc00, 0xd71f0800, "braa",      A64_BR,     RN,               with_modifier },
	{ 0xfffffc00, 0xd71f0c00, "brab",      A64_BR,     RN,               with_modifier },
	{ 0xfffffc1f, 0xd63f081f, "blraaz",    A64_BLR,    RN,               link_if_call },
	{ 0xfffffc1f, 0xd63f0c1f, "blrabz",    A64_BLR,    RN,               link_if_call },
	{ 0xfffffc00, 0xd73f0800, "blraa",     A64_BLR,    RN,               with_modifier },
	{ 0xfffffc00, 0xd73f0c00, "blrab",     A64_BLR,    RN,               with_modifier },
	A64_END_OF_TABLE
};
