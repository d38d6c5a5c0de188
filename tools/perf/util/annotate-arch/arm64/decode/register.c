// SPDX-License-Identifier: GPL-2.0
/* Data processing on general registers. */
#include <stddef.h>
#include "table.h"

#define UNARY		(SF | RD | RN)
#define BINARY		(SF | RD | RN | RM)
#define BINARY_SP	(SF | RD_SP | RN_SP | RM)
#define COMPARE_SP	(SF | RD | RN_SP | RM | NZCV)
#define TERNARY		(SF | RD | RN | RM | RA)

static bool shifted(u32 word, struct a64_insn *insn)
{
	static const u8 shifts[] = { A64_LSL, A64_LSR, A64_ASR, A64_ROR };
	bool is_arithmetic = bit(word, 24);

	insn->extend = shifts[bits(word, 23, 22)];
	insn->shift = bits(word, 15, 10);
	if (is_arithmetic && insn->extend == A64_ROR)
		return false;
	return insn->is_64bit || insn->shift < 32;
}

static bool extended(u32 word, struct a64_insn *insn)
{
	insn->extend = extend_option(word);
	insn->shift = bits(word, 12, 10);
	return insn->shift <= 4;
}

static bool checked_pointer(u32 word, struct a64_insn *insn)
{
	insn->shift = bits(word, 12, 10);
	return true;
}

static bool conditional(u32 word, struct a64_insn *insn)
{
	insn->cond = bits(word, 15, 12);
	return true;
}

static bool widening(u32 word, struct a64_insn *insn)
{
	insn->extend = bit(word, 23) ? A64_UXTW : A64_SXTW;
	return true;
}

static bool random_tag(u32 word, struct a64_insn *insn)
{
	read_reg(insn, reg_or_zr(word, RM_FIELD));
	return true;
}

/* The pointer is in Rd; the Rn field holds the modifier. */
static bool sign_pointer(u32 word, struct a64_insn *insn)
{
	static const char * const names[] = {
		"pacia", "pacib", "pacda", "pacdb", "autia", "autib", "autda", "autdb",
		"paciza", "pacizb", "pacdza", "pacdzb", "autiza", "autizb", "autdza", "autdzb",
		"xpaci", "xpacd",
	};
	u32 opcode = bits(word, 14, 10);

	insn->name = names[opcode];
	insn->rn = read_reg(insn, insn->rd);
	if (opcode < 8)
		read_reg(insn, reg_or_sp(word, RN_FIELD));
	return true;
}

static bool sign_x17(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][2] = {
		{ "pacia171615", "pacib171615" }, { "autia171615", "autib171615" },
	};

	insn->name = names[bit(word, 13)][bit(word, 10)];
	insn->rd = insn->rn = update_reg(insn, 17);
	read_reg(insn, 16);
	read_reg(insn, 15);
	return true;
}

static bool sign_lr(u32 word, struct a64_insn *insn)
{
	insn->rn = read_reg(insn, insn->rd);
	read_reg(insn, A64_SP);
	read_reg(insn, reg_or_zr(word, RN_FIELD));
	return true;
}

const struct a64_encoding a64_register_encodings[] = {
	{ 0x7f2003e0, 0x2a0003e0, "mov",    A64_MOV,   SF | RD | RM,        shifted },
	{ 0x7f200000, 0x0b000000, "add",    A64_ADD,   BINARY,              shifted },
	{ 0x7f20001f, 0x6b00001f, "cmp",    A64_SUB,   BINARY | NZCV,       shifted },
	{ 0x7f2003e0, 0x4b0003e0, "neg",    A64_SUB,   BINARY,              shifted },
	{ 0x7f200000, 0x4b000000, "sub",    A64_SUB,   BINARY,              shifted },
	{ 0x7f200000, 0x6b000000, "subs",   A64_SUB,   BINARY | NZCV,       shifted },
	{ 0x7fe00000, 0x0b200000, "add",    A64_ADD,   BINARY_SP,           extended },
	{ 0x7f200000, 0x2a000000, "orr",    A64_ORR,   BINARY,              shifted },
	{ 0x7f200000, 0x0a000000, "and",    A64_AND,   BINARY,              shifted },
	{ 0x7f200000, 0x4a000000, "eor",    A64_OTHER, BINARY,              shifted },
	{ 0x7fe00c00, 0x1a800000, "csel",   A64_CSEL,  BINARY,              conditional },
	{ 0x7fff0fe0, 0x1a9f07e0, "cset",   A64_CSINC, BINARY,              conditional },
	{ 0x7fe00c00, 0x1a800400, "csinc",  A64_CSINC, BINARY,              conditional },
	{ 0x7fe00c00, 0x5a800000, "csinv",  A64_OTHER, BINARY,              conditional },
	{ 0x7fe00c00, 0x5a800400, "csneg",  A64_OTHER, BINARY,              conditional },
	{ 0x7fe00c10, 0x7a400800, "ccmp",   A64_OTHER, SF | RN | NZCV,      conditional },
	{ 0x7fe00c10, 0x7a400000, "ccmp",   A64_OTHER, SF | RN | RM | NZCV, conditional },
	{ 0x7fe00c10, 0x3a400800, "ccmn",   A64_OTHER, SF | RN | NZCV,      conditional },
	{ 0x7fe00c10, 0x3a400000, "ccmn",   A64_OTHER, SF | RN | RM | NZCV, conditional },
	{ 0x7f200000, 0x0a200000, "bic",    A64_BIC,   BINARY,              shifted },
	{ 0x7f200000, 0x6a200000, "bics",   A64_BIC,   BINARY | NZCV,       shifted },
	{ 0x7f2003e0, 0x2a2003e0, "mvn",    A64_OTHER, BINARY,              shifted },
	{ 0x7f200000, 0x2a200000, "orn",    A64_OTHER, BINARY,              shifted },
	{ 0x7f200000, 0x4a200000, "eon",    A64_OTHER, BINARY,              shifted },
	{ 0x7f20001f, 0x6a00001f, "tst",    A64_AND,   BINARY | NZCV,       shifted },
	{ 0x7f200000, 0x6a000000, "ands",   A64_AND,   BINARY | NZCV,       shifted },
	{ 0x7f20001f, 0x2b00001f, "cmn",    A64_ADD,   BINARY | NZCV,       shifted },
	{ 0x7f200000, 0x2b000000, "adds",   A64_ADD,   BINARY | NZCV,       shifted },
	{ 0x7fe00000, 0x4b200000, "sub",    A64_SUB,   BINARY_SP,           extended },
	{ 0x7fe0001f, 0x6b20001f, "cmp",    A64_SUB,   COMPARE_SP,          extended },
	{ 0x7fe00000, 0x6b200000, "subs",   A64_SUB,   COMPARE_SP,          extended },
	{ 0x7fe0001f, 0x2b20001f, "cmn",    A64_ADD,   COMPARE_SP,          extended },
	{ 0x7fe00000, 0x2b200000, "adds",   A64_ADD,   COMPARE_SP,          extended },

	{ 0x7fe0fc00, 0x1b007c00, "mul",    A64_MADD,  TERNARY,             NULL },
	{ 0x7fe08000, 0x1b000000, "madd",   A64_MADD,  TERNARY,             NULL },
	{ 0x7fe08000, 0x1b008000, "msub",   A64_MSUB,  TERNARY,             NULL },
	{ 0xffe0fc00, 0x9b207c00, "smull",  A64_MADD,  TERNARY,             widening },
	{ 0xffe08000, 0x9b200000, "smaddl", A64_MADD,  TERNARY,             widening },
	{ 0xffe08000, 0x9b208000, "smsubl", A64_MSUB,  TERNARY,             widening },
	{ 0xffe0fc00, 0x9ba07c00, "umull",  A64_MADD,  TERNARY,             widening },
	{ 0xffe08000, 0x9ba00000, "umaddl", A64_MADD,  TERNARY,             widening },
	{ 0xffe08000, 0x9ba08000, "umsubl", A64_MSUB,  TERNARY,             widening },
	{ 0xffe08000, 0x9b400000, "smulh",  A64_OTHER, BINARY,              NULL },
	{ 0xffe08000, 0x9bc00000, "umulh",  A64_OTHER, BINARY,              NULL },

	{ 0x7fe0fc00, 0x1ac02000, "lsl",    A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x1ac02400, "lsr",    A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x1ac02800, "asr",    A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x1ac02c00, "ror",    A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x1ac00800, "udiv",   A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x1ac00c00, "sdiv",   A64_OTHER, BINARY,              NULL },
	{ 0x7fe0e000, 0x1ac04000, "crc32",  A64_OTHER, RD | RN | RM,        NULL },
	{ 0x7fe0fc00, 0x1ac06000, "smax",   A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x1ac06400, "umax",   A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x1ac06800, "smin",   A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x1ac06c00, "umin",   A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x1a000000, "adc",    A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x3a000000, "adcs",   A64_OTHER, BINARY | NZCV,       NULL },
	{ 0x7fe0fc00, 0x5a000000, "sbc",    A64_OTHER, BINARY,              NULL },
	{ 0x7fe0fc00, 0x7a000000, "sbcs",   A64_OTHER, BINARY | NZCV,       NULL },
	{ 0xffe07c10, 0xba000400, "rmif",   A64_OTHER, RN | NZCV,           NULL },
	{ 0xffffbc1f, 0x3a00080d, "setf",   A64_OTHER, RN | NZCV,           NULL },

	{ 0x7ffffc00, 0x5ac00000, "rbit",   A64_OTHER, UNARY,               NULL },
	{ 0x7ffffc00, 0x5ac00400, "rev16",  A64_OTHER, UNARY,               NULL },
	{ 0xfffffc00, 0xdac00800, "rev32",  A64_OTHER, UNARY,               NULL },
	{ 0x7ffff800, 0x5ac00800, "rev",    A64_OTHER, UNARY,               NULL },
	{ 0x7ffffc00, 0x5ac01000, "clz",    A64_OTHER, UNARY,               NULL },
	{ 0x7ffffc00, 0x5ac01400, "cls",    A64_OTHER, UNARY,               NULL },
	{ 0x7ffffc00, 0x5ac01800, "ctz",    A64_OTHER, UNARY,               NULL },
	{ 0x7ffffc00, 0x5ac01c00, "cnt",    A64_OTHER, UNARY,               NULL },
	{ 0x7ffffc00, 0x5ac02000, "abs",    A64_OTHER, UNARY,               NULL },

	/* Pointer authentication */
	{ 0xffffc000, 0xdac10000, NULL,     A64_RETAG, X64 | RD,            sign_pointer },
	{ 0xfffffbe0, 0xdac143e0, NULL,     A64_RETAG, X64 | RD,            sign_pointer },
	{ 0xfffffbff, 0xdac18bfe, NULL,     A64_RETAG, X64,                 sign_x17 },
	{ 0xfffffbff, 0xdac1bbfe, NULL,     A64_RETAG, X64,                 sign_x17 },
	{ 0xffffdbff, 0xdac183fe, "pacisppc",  A64_RETAG, X64 | RD,         sign_lr },
	{ 0xfffff81f, 0xdac1901e, "autisppcr", A64_RETAG, X64 | RD,         sign_lr },
	{ 0xffe0fc00, 0x9ac03000, "pacga",  A64_OTHER, UNARY | RM_SP,       NULL },

	/* Memory tagging */
	{ 0xffe0fc00, 0x9ac01000, "irg",    A64_RETAG, X64 | RD_SP | RN_SP,            random_tag },
	{ 0xffe0fc00, 0x9ac01400, "gmi",    A64_OTHER, X64 | RD | RN_SP | RM,           NULL },
	{ 0xffe0fc00, 0x9ac00000, "subp",   A64_OTHER, X64 | RD | RN_SP | RM_SP,        NULL },
	{ 0xffe0fc00, 0xbac00000, "subps",  A64_OTHER, X64 | RD | RN_SP | RM_SP | NZCV, NULL },

	/* Checked pointer arithmetic */
	{ 0xffe0e000, 0x9a002000, "addpt",  A64_ADD,   BINARY_SP,           checked_pointer },
	{ 0xffe0e000, 0xda002000, "subpt",  A64_SUB,   BINARY_SP,           checked_pointer },
	{ 0xffe08000, 0x9b600000, "maddpt", A64_MADD,  TERNARY,             NULL },
	{ 0xffe08000, 0x9b608000, "msubpt", A64_MSUB,  TERNARY,             NULL },
	A64_END_OF_TABLE
};
