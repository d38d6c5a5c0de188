// SPDX-License-Identifier: GPL-2.0
/*
 * SVE and SME.  The vector length is not in the code, so most accesses have no
 * width, and no known address unless their multiple of that length is 0.
 */
#include <stddef.h>
#include <linux/compiler.h>
#include "table.h"

#define BY_SIZE(name)	{ name "b", name "h", name "w", name "d" }

/* addvl and its kin have their source in bits 20:16. */
static bool add_length(u32 word, struct a64_insn *insn)
{
	insn->rn = read_reg(insn, reg_or_sp(word, RM_FIELD));
	return true;
}

static bool count_elements(u32 word, struct a64_insn *insn)
{
	static const char * const names[3][4] = { BY_SIZE("cnt"), BY_SIZE("inc"), BY_SIZE("dec") };

	insn->name = names[bit(word, 20) + bit(word, 10)][bits(word, 23, 22)];
	return true;
}

static bool last_element(u32 word, struct a64_insn *insn)
{
	insn->is_64bit = bits(word, 23, 22) == 3;
	return true;
}

static bool select_predicate(u32 word, struct a64_insn *insn)
{
	read_reg(insn, 12 + bits(word, 17, 16));
	return true;
}

const struct a64_encoding a64_sve_encodings[] = {
	{ 0xff30fc00, 0x0420e000, NULL,     A64_OTHER, X64 | RD,         count_elements },
	{ 0xff30f800, 0x0430e000, NULL,     A64_OTHER, X64 | RD | RD_IN, count_elements },
	{ 0xff20f000, 0x0420f000, "qinc",   A64_OTHER, X64 | RD | RD_IN, NULL },
	{ 0xffe0f800, 0x04205000, "addvl",  A64_OTHER, X64 | RD_SP,      add_length },
	{ 0xffe0f800, 0x04605000, "addpl",  A64_OTHER, X64 | RD_SP,      add_length },
	{ 0xffe0f800, 0x04205800, "addsvl", A64_OTHER, X64 | RD_SP,      add_length },
	{ 0xffe0f800, 0x04605800, "addspl", A64_OTHER, X64 | RD_SP,      add_length },
	{ 0xfffff800, 0x04bf5000, "rdvl",   A64_OTHER, X64 | RD,         NULL },
	{ 0xfffff800, 0x04bf5800, "rdsvl",  A64_OTHER, X64 | RD,         NULL },
	{ 0xff20fc00, 0x04204400, "index",  A64_OTHER, RN,               NULL },
	{ 0xff20fc00, 0x04204800, "index",  A64_OTHER, RM,               NULL },
	{ 0xff20fc00, 0x04204c00, "index",  A64_OTHER, RN | RM,          NULL },
	{ 0xff3ffc00, 0x05203800, "dup",    A64_OTHER, RN_SP,            NULL },
	{ 0xff3ffc00, 0x05243800, "insr",   A64_OTHER, RN,               NULL },
	{ 0xff3fe000, 0x0528a000, "cpy",    A64_OTHER, RN_SP,            NULL },
	{ 0xff3ee000, 0x0520a000, "last",   A64_OTHER, RD,               last_element },
	{ 0xff3ee000, 0x0530a000, "clast",  A64_OTHER, RD | RD_IN,       last_element },
	{ 0xff20e000, 0x25200000, "while",  A64_OTHER, RN | RM | NZCV,   NULL },
	{ 0xff20fc00, 0x25203000, "while",  A64_OTHER, RN | RM | NZCV,   NULL },
	{ 0xff20d010, 0x25204010, "while",  A64_OTHER, RN | RM | NZCV,   NULL },
	{ 0xff20f010, 0x25205010, "while",  A64_OTHER, RN | RM | NZCV,   NULL },
	{ 0xffa0fc0f, 0x25a02000, "cterm",  A64_OTHER, RN | RM | NZCV,   NULL },
	{ 0xff20c210, 0x25204000, "psel",   A64_OTHER, 0,                select_predicate },
	{ 0xff3fc000, 0x25208000, "cntp",   A64_OTHER, X64 | RD,         NULL },
	{ 0xff3fc200, 0x25218000, "firstp", A64_OTHER, X64 | RD,         NULL },
	{ 0xff3fc200, 0x25228000, "lastp",  A64_OTHER, X64 | RD,         NULL },
	{ 0xff3ffe00, 0x252c8800, "incp",   A64_OTHER, X64 | RD | RD_IN, NULL },
	{ 0xff3ffe00, 0x252d8800, "decp",   A64_OTHER, X64 | RD | RD_IN, NULL },
	{ 0xff3cfa00, 0x25288800, "qincp",  A64_OTHER, X64 | RD | RD_IN, NULL },

	/* Vector registers only.  Take all that yield a predicate to set the flags. */
	{ 0xff000000, 0x24000000, "sve",    A64_OTHER, NZCV,             NULL },
	{ 0xff200000, 0x25000000, "sve",    A64_OTHER, NZCV,             NULL },
	{ 0xff20e000, 0x45208000, "match",  A64_OTHER, NZCV,             NULL },
	{ 0,          0,          "sve",    A64_OTHER, 0,                NULL },
};

/* The rows below name each family, and the family says which way the data goes. */
static void set_direction(struct a64_insn *insn)
{
	switch (insn->name[0]) {
	case 'l':
		insn->mem.access = A64_LOAD;
		break;
	case 's':
		insn->mem.access = A64_STORE;
		break;
	default:
		insn->mem.access = A64_PREFETCH;
	}
}

static bool at_vector_multiple(struct a64_insn *insn, u32 multiple)
{
	set_direction(insn);
	insn->mem.addressing = multiple ? A64_OPAQUE : A64_OFFSET;
	return true;
}

static bool at_index(struct a64_insn *insn, int scale)
{
	set_direction(insn);
	if (insn->rm == A64_ZR)
		insn->rm = A64_NO_REG;
	else
		insn->shift = scale;
	return true;
}

static bool per_lane(u32 word __maybe_unused, struct a64_insn *insn)
{
	set_direction(insn);
	insn->mem.addressing = A64_OPAQUE;
	return true;
}

static bool gather(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][2][4] = {
		{ BY_SIZE("ld1s"), BY_SIZE("ldff1s") }, { BY_SIZE("ld1"), BY_SIZE("ldff1") },
	};

	insn->name = names[bit(word, 14)][bit(word, 13)][bits(word, 24, 23)];
	return per_lane(word, insn);
}

static bool multiple_4(u32 word, struct a64_insn *insn)
{
	return at_vector_multiple(insn, bits(word, 19, 16));
}

static bool multiple_6(u32 word, struct a64_insn *insn)
{
	return at_vector_multiple(insn, bits(word, 21, 16));
}

static bool multiple_9(u32 word, struct a64_insn *insn)
{
	return at_vector_multiple(insn, bits(word, 21, 16) | bits(word, 12, 10));
}

static bool indexed(u32 word, struct a64_insn *insn)
{
	return at_index(insn, bits(word, 24, 23));
}

static bool indexed_quadwords(u32 word __maybe_unused, struct a64_insn *insn)
{
	return at_index(insn, 4);
}

/* The "dtype" field gives the size of an element both in memory and in the register. */
static const struct {
	const char *name;
	u8 scale;
} dtypes[] = {
	{ "ld1b", 0 },  { "ld1b", 0 },  { "ld1b", 0 },  { "ld1b", 0 },
	{ "ld1sw", 2 }, { "ld1h", 1 },  { "ld1h", 1 },  { "ld1h", 1 },
	{ "ld1sh", 1 }, { "ld1sh", 1 }, { "ld1w", 2 },  { "ld1w", 2 },
	{ "ld1sb", 0 }, { "ld1sb", 0 }, { "ld1sb", 0 }, { "ld1d", 3 },
};

static const char * const store_names[] = BY_SIZE("st1");

static bool load_indexed(u32 word, struct a64_insn *insn)
{
	if (!insn->name)
		insn->name = dtypes[bits(word, 24, 21)].name;
	return at_index(insn, dtypes[bits(word, 24, 21)].scale);
}

static bool load_multiple(u32 word, struct a64_insn *insn)
{
	insn->name = dtypes[bits(word, 24, 21)].name;
	return multiple_4(word, insn);
}

static bool store_indexed(u32 word, struct a64_insn *insn)
{
	insn->name = store_names[bits(word, 24, 23)];
	return indexed(word, insn);
}

static bool store_multiple(u32 word, struct a64_insn *insn)
{
	insn->name = store_names[bits(word, 24, 23)];
	return multiple_4(word, insn);
}

static bool broadcast_element(u32 word, struct a64_insn *insn)
{
	int scale = dtypes[bits(word, 24, 23) << 2 | bits(word, 14, 13)].scale;

	set_access(insn, A64_LOAD, 1 << scale, 1);
	insn->imm = bits(word, 21, 16) << scale;
	return true;
}

static bool broadcast_block(u32 word, struct a64_insn *insn)
{
	set_access(insn, A64_LOAD, bit(word, 21) ? 32 : 16, 1);
	if (insn->rm != A64_NO_REG)
		return indexed(word, insn);
	insn->imm = signed_bits(word, 19, 16) * insn->mem.width;
	return true;
}

const struct a64_encoding a64_sve_memory_encodings[] = {
	/* Contiguous loads */
	{ 0xfe00e000, 0xa4004000, NULL,    A64_MEMORY, RN_SP | RM, load_indexed },
	{ 0xfe10e000, 0xa400a000, NULL,    A64_MEMORY, RN_SP,      load_multiple },
	{ 0xfe00e000, 0xa4006000, "ldff1", A64_MEMORY, RN_SP | RM, load_indexed },
	{ 0xfe10e000, 0xa410a000, "ldnf1", A64_MEMORY, RN_SP,      multiple_4 },
	{ 0xfe00e000, 0xa400c000, "ldn",   A64_MEMORY, RN_SP | RM, indexed },
	{ 0xfe00e000, 0xa400e000, "ldn",   A64_MEMORY, RN_SP,      multiple_4 },
	{ 0xfe60e000, 0xa4000000, "ld1rq", A64_MEMORY, RN_SP | RM, broadcast_block },
	{ 0xfe70e000, 0xa4002000, "ld1rq", A64_MEMORY, RN_SP,      broadcast_block },
	{ 0xfe60e000, 0xa4200000, "ld1ro", A64_MEMORY, RN_SP | RM, broadcast_block },
	{ 0xfe70e000, 0xa4202000, "ld1ro", A64_MEMORY, RN_SP,      broadcast_block },
	{ 0xff60e000, 0xa5008000, "ld1",   A64_MEMORY, RN_SP | RM, indexed },
	{ 0xff70e000, 0xa5102000, "ld1",   A64_MEMORY, RN_SP,      multiple_4 },
	{ 0xfe60e000, 0xa4208000, "ldnq",  A64_MEMORY, RN_SP | RM, indexed_quadwords },
	{ 0xfe408000, 0x84408000, "ld1r",  A64_MEMORY, RN_SP,      broadcast_element },
	{ 0xffc0a000, 0x85800000, "ldr",   A64_MEMORY, RN_SP,      multiple_9 },

	/* Contiguous stores */
	{ 0xffc0a000, 0xe5800000, "str",   A64_MEMORY, RN_SP,      multiple_9 },
	{ 0xfe00e000, 0xe4004000, NULL,    A64_MEMORY, RN_SP | RM, store_indexed },
	{ 0xfe10e000, 0xe400e000, NULL,    A64_MEMORY, RN_SP,      store_multiple },
	{ 0xfe00e000, 0xe4006000, "stn",   A64_MEMORY, RN_SP | RM, indexed },
	{ 0xfe10e000, 0xe410e000, "stn",   A64_MEMORY, RN_SP,      multiple_4 },
	{ 0xff20e000, 0xe4200000, "stnq",  A64_MEMORY, RN_SP | RM, indexed_quadwords },
	{ 0xff30e000, 0xe4000000, "stnq",  A64_MEMORY, RN_SP,      multiple_4 },

	/* Prefetches */
	{ 0xffc08010, 0x85c00000, "prf",   A64_MEMORY, RN_SP,      multiple_6 },
	{ 0xfe60e010, 0x8400c000, "prf",   A64_MEMORY, RN_SP | RM, indexed },
	{ 0xbe60e010, 0x8400e000, "prf",   A64_MEMORY, 0,          per_lane },
	{ 0xbfa08010, 0x84200000, "prf",   A64_MEMORY, RN_SP,      per_lane },
	{ 0xffe08010, 0xc4608000, "prf",   A64_MEMORY, RN_SP,      per_lane },

	/* Gathers and scatters: vector + immediate, vector + scalar, scalar + vector */
	{ 0xbe608000, 0x84208000, NULL,    A64_MEMORY, 0,          gather },
	{ 0xbe608000, 0x84008000, "ldnt1", A64_MEMORY, RM,         per_lane },
	{ 0xbe000000, 0x84000000, NULL,    A64_MEMORY, RN_SP,      gather },
	{ 0xfe40e000, 0xe440a000, "st1",   A64_MEMORY, 0,          per_lane },
	{ 0xfe00e000, 0xe4002000, "stnt1", A64_MEMORY, RM,         per_lane },
	{ 0xfe008000, 0xe4008000, "st1",   A64_MEMORY, RN_SP,      per_lane },
	A64_END_OF_TABLE
};

/* One of w12-w15 selects a slice of a tile, and one of w8-w11 a group of vectors. */
static bool tile_slice(u32 word, struct a64_insn *insn)
{
	read_reg(insn, 12 + bits(word, 14, 13));
	return true;
}

static bool vector_group(u32 word, struct a64_insn *insn)
{
	read_reg(insn, 8 + bits(word, 14, 13));
	return true;
}

static bool slice_indexed(u32 word, struct a64_insn *insn)
{
	tile_slice(word, insn);
	return at_index(insn, bit(word, 24) ? 4 : bits(word, 23, 22));
}

static bool slice_multiple(u32 word, struct a64_insn *insn)
{
	tile_slice(word, insn);
	return at_vector_multiple(insn, bits(word, 3, 0));
}

static bool lookup_table(u32 word, struct a64_insn *insn)
{
	set_access(insn, bit(word, 21) ? A64_STORE : A64_LOAD, 64, 1);
	return true;
}

static bool vectors_indexed(u32 word, struct a64_insn *insn)
{
	return at_index(insn, bits(word, 14, 13));
}

const struct a64_encoding a64_sme_encodings[] = {
	{ 0xff200010, 0xe0000000, "ld1",  A64_MEMORY, RN_SP | RM, slice_indexed },
	{ 0xff200010, 0xe0200000, "st1",  A64_MEMORY, RN_SP | RM, slice_indexed },
	{ 0xffe00010, 0xe1c00000, "ld1q", A64_MEMORY, RN_SP | RM, slice_indexed },
	{ 0xffe00010, 0xe1e00000, "st1q", A64_MEMORY, RN_SP | RM, slice_indexed },
	{ 0xffff9c10, 0xe1000000, "ldr",  A64_MEMORY, RN_SP,      slice_multiple },
	{ 0xffff9c10, 0xe1200000, "str",  A64_MEMORY, RN_SP,      slice_multiple },
	{ 0xfffffc1f, 0xe11f8000, "ldr",  A64_MEMORY, RN_SP,      lookup_table },
	{ 0xfffffc1f, 0xe13f8000, "str",  A64_MEMORY, RN_SP,      lookup_table },
	{ 0xfee00000, 0xa0000000, "ld1",  A64_MEMORY, RN_SP | RM, vectors_indexed },
	{ 0xfee00000, 0xa0200000, "st1",  A64_MEMORY, RN_SP | RM, vectors_indexed },
	{ 0xfef00000, 0xa0400000, "ld1",  A64_MEMORY, RN_SP,      multiple_4 },
	{ 0xfef00000, 0xa0600000, "st1",  A64_MEMORY, RN_SP,      multiple_4 },
	{ 0xffff8fe0, 0xc04c03e0, "movt", A64_OTHER,  X64 | RD,   NULL },
	{ 0xffff8fe0, 0xc04e03e0, "movt", A64_OTHER,  RD_IN,      NULL },
	{ 0xff3c0800, 0xc0040800, "mova", A64_OTHER,  0,          vector_group },
	{ 0xff380000, 0xc0000000, "mova", A64_OTHER,  0,          tile_slice },
	{ 0xfffc0000, 0xc00c0000, "zero", A64_OTHER,  0,          vector_group },
	{ 0xff200000, 0xc1000000, "sme",  A64_OTHER,  0,          vector_group },
	{ 0xff208000, 0xc1200000, "sme",  A64_OTHER,  0,          vector_group },
	{ 0,          0,          "sme",  A64_OTHER,  0,          NULL },
};
