// SPDX-License-Identifier: GPL-2.0
/* Floating point and Advanced SIMD, of which few touch a general register or memory. */
#include <stddef.h>
#include "table.h"

static bool lane_to_general(u32 word, struct a64_insn *insn)
{
	insn->is_64bit = bit(word, 30);
	return true;
}

const struct a64_encoding a64_simd_encodings[] = {
	{ 0x7f37fc00, 0x1e260000, "fmov",    A64_OTHER, SF | RD,   NULL },
	{ 0x7f37fc00, 0x1e270000, "fmov",    A64_OTHER, RN,        NULL },
	{ 0x7f3ffc00, 0x1e220000, "scvtf",   A64_OTHER, RN,        NULL },
	{ 0x7f3ffc00, 0x1e230000, "ucvtf",   A64_OTHER, RN,        NULL },
	{ 0x7f3ffc00, 0x1e380000, "fcvtzs",  A64_OTHER, SF | RD,   NULL },
	{ 0x7f3ffc00, 0x1e390000, "fcvtzu",  A64_OTHER, SF | RD,   NULL },
	{ 0x7f26fc00, 0x1e200000, "fcvt",    A64_OTHER, SF | RD,   NULL },
	{ 0x7f3efc00, 0x1e240000, "fcvt",    A64_OTHER, SF | RD,   NULL },
	{ 0xfffffc00, 0x1e7e0000, "fjcvtzs", A64_OTHER, RD | NZCV, NULL },
	{ 0x7f3f0000, 0x1e020000, "scvtf",   A64_OTHER, RN,        NULL },
	{ 0x7f3f0000, 0x1e030000, "ucvtf",   A64_OTHER, RN,        NULL },
	{ 0x7f3f0000, 0x1e180000, "fcvtzs",  A64_OTHER, SF | RD,   NULL },
	{ 0x7f3f0000, 0x1e190000, "fcvtzu",  A64_OTHER, SF | RD,   NULL },
	{ 0xbfe0fc00, 0x0e000c00, "dup",     A64_OTHER, RN,        NULL },
	{ 0xffe0fc00, 0x4e001c00, "ins",     A64_OTHER, RN,        NULL },
	{ 0xbfe0fc00, 0x0e002c00, "smov",    A64_OTHER, RD,        lane_to_general },
	{ 0xbfe0fc00, 0x0e003c00, "umov",    A64_OTHER, RD,        lane_to_general },
	{ 0xff20fc10, 0x1e202000, "fcmp",    A64_OTHER, NZCV,      NULL },
	{ 0xff20fc10, 0x1e202010, "fcmpe",   A64_OTHER, NZCV,      NULL },
	{ 0xff200c00, 0x1e200400, "fccmp",   A64_OTHER, NZCV,      NULL },

	/* Vector registers only */
	{ 0xff20fc00, 0x1e200800, "fmul",    A64_OTHER, 0,         NULL },
	{ 0xff20fc00, 0x1e201800, "fdiv",    A64_OTHER, 0,         NULL },
	{ 0xff20fc00, 0x1e202800, "fadd",    A64_OTHER, 0,         NULL },
	{ 0xff20fc00, 0x1e203800, "fsub",    A64_OTHER, 0,         NULL },
	{ 0xff3ffc00, 0x1e204000, "fmov",    A64_OTHER, 0,         NULL },
	{ 0xff201c00, 0x1e201000, "fmov",    A64_OTHER, 0,         NULL },
	{ 0xff208000, 0x1f000000, "fmadd",   A64_OTHER, 0,         NULL },
	{ 0x5e000000, 0x1e000000, "fp",      A64_OTHER, 0,         NULL },
	{ 0,          0,          "simd",    A64_OTHER, 0,         NULL },
};

static const char * const structure_names[2][4] = {
	{ "st1", "st2", "st3", "st4" }, { "ld1", "ld2", "ld3", "ld4" },
};

/* A post-index is by Rm, or by the bytes moved if that is 31. */
static bool structure_access(u32 word, struct a64_insn *insn, int size, int count)
{
	u8 rm = reg_or_zr(word, RM_FIELD);

	set_access(insn, bit(word, 22) ? A64_LOAD : A64_STORE, size, count);
	if (!bit(word, 23))
		return true;

	set_addressing(insn, A64_POST_INDEX, rm == A64_ZR ? insn->mem.width : 0);
	if (rm != A64_ZR)
		insn->rm = read_reg(insn, rm);
	return true;
}

static bool whole_registers(u32 word, struct a64_insn *insn)
{
	static const struct {
		u8 registers, elements;
	} forms[16] = {
		[0] = { 4, 4 }, [2] = { 4, 1 }, [4] = { 3, 3 }, [6] = { 3, 1 },
		[7] = { 1, 1 }, [8] = { 2, 2 }, [10] = { 2, 1 },
	};
	int opcode = bits(word, 15, 12);

	if (!forms[opcode].registers)
		return false;
	insn->name = structure_names[bit(word, 22)][forms[opcode].elements - 1];
	return structure_access(word, insn, bit(word, 30) ? 16 : 8, forms[opcode].registers);
}

static bool one_structure(u32 word, struct a64_insn *insn)
{
	static const char * const replicating_names[] = { "ld1r", "ld2r", "ld3r", "ld4r" };
	int elements = (bit(word, 13) << 1 | bit(word, 21)) + 1;
	int scale = bits(word, 15, 14);

	if (scale == 3) {
		insn->name = replicating_names[elements - 1];
		return bit(word, 22) &&
		       structure_access(word, insn, 1 << bits(word, 11, 10), elements);
	}

	if (scale == 2 && bit(word, 10))
		scale = 3;
	if (!insn->name)
		insn->name = structure_names[bit(word, 22)][elements - 1];
	return structure_access(word, insn, 1 << scale, elements);
}

const struct a64_encoding a64_simd_memory_encodings[] = {
	{ 0xbfbf0000, 0x0c000000, NULL,    A64_MEMORY, RN_SP, whole_registers },
	{ 0xbfa00000, 0x0c800000, NULL,    A64_MEMORY, RN_SP, whole_registers },
	{ 0xbf9f0000, 0x0d000000, NULL,    A64_MEMORY, RN_SP, one_structure },
	{ 0xbf800000, 0x0d800000, NULL,    A64_MEMORY, RN_SP, one_structure },
	{ 0xbffffc00, 0x0d018400, "stl1",  A64_MEMORY, RN_SP, one_structure },
	{ 0xbffffc00, 0x0d418400, "ldap1", A64_MEMORY, RN_SP, one_structure },
	A64_END_OF_TABLE
};
