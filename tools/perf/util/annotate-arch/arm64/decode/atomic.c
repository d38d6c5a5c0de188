// SPDX-License-Identifier: GPL-2.0
/* Exclusive, acquire, release and atomic accesses.  All are at [Rn], with no offset. */
#include <stddef.h>
#include "table.h"

/* Mnemonics by the size field, and by the acquire and release bits before that. */
#define SIZES(name)	{ name "b", name "h", name, name }
#define ORDERS(name)	{ SIZES(name), SIZES(name "l"), SIZES(name "a"), SIZES(name "al") }
#define OPERATIONS(prefix) {							\
	ORDERS(prefix "add"), ORDERS(prefix "clr"), ORDERS(prefix "eor"),	\
	ORDERS(prefix "set"), ORDERS(prefix "smax"), ORDERS(prefix "smin"),	\
	ORDERS(prefix "umax"), ORDERS(prefix "umin"),				\
}

static int scale_of(u32 word)
{
	return bits(word, 31, 30);
}

/* For the encodings that have only a W and an X form. */
static int word_size(u32 word)
{
	return bit(word, 30) ? 8 : 4;
}

static void set_exclusive(u32 word, struct a64_insn *insn, int size)
{
	set_transfer(insn, word, bit(word, 22), size);
	insn->mem.is_exclusive = true;
	if (insn->mem.access == A64_STORE)
		insn->mem.rs = write_reg(insn, reg_or_zr(word, RM_FIELD));
}

static bool exclusive(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][2][4] = {
		{ SIZES("stxr"), SIZES("stlxr") }, { SIZES("ldxr"), SIZES("ldaxr") },
	};

	if (!insn->name)
		insn->name = names[bit(word, 22)][bit(word, 15)][scale_of(word)];
	set_exclusive(word, insn, 1 << scale_of(word));
	return true;
}

static bool exclusive_pair(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][2] = { { "stxp", "stlxp" }, { "ldxp", "ldaxp" } };

	insn->name = names[bit(word, 22)][bit(word, 15)];
	set_exclusive(word, insn, word_size(word));
	add_second_transfer(insn, word, RA_FIELD);
	return true;
}

static bool ordered(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][2][4] = {
		{ SIZES("stllr"), SIZES("stlr") }, { SIZES("ldlar"), SIZES("ldar") },
	};

	insn->name = names[bit(word, 22)][bit(word, 15)][scale_of(word)];
	set_transfer(insn, word, bit(word, 22), 1 << scale_of(word));
	return true;
}

static bool acquire_pc(u32 word, struct a64_insn *insn)
{
	static const char * const names[] = SIZES("ldapr");

	insn->name = names[scale_of(word)];
	set_transfer(insn, word, true, 1 << scale_of(word));
	return true;
}

static void set_compare_and_swap(u32 word, struct a64_insn *insn, int size)
{
	set_access(insn, A64_CAS, size, 1);
	insn->mem.rs = update_reg(insn, reg_or_zr(word, RM_FIELD));
	insn->mem.rt = read_reg(insn, reg_or_zr(word, RD_FIELD));
	insn->is_64bit = size == 8;
}

static bool set_compare_and_swap_pair(u32 word, struct a64_insn *insn, int size)
{
	set_compare_and_swap(word, insn, size);
	insn->mem.width *= 2;
	update_reg(insn, next_reg(insn->mem.rs));
	insn->mem.rt2 = read_reg(insn, next_reg(insn->mem.rt));
	return !bit(word, RM_FIELD) && !bit(word, RD_FIELD);
}

static bool cas(u32 word, struct a64_insn *insn)
{
	static const char * const names[4][4] = ORDERS("cas");

	insn->name = names[bit(word, 22) << 1 | bit(word, 15)][scale_of(word)];
	set_compare_and_swap(word, insn, 1 << scale_of(word));
	return true;
}

static bool casp(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][2] = { { "casp", "caspl" }, { "caspa", "caspal" } };

	insn->name = names[bit(word, 22)][bit(word, 15)];
	return set_compare_and_swap_pair(word, insn, word_size(word));
}

static bool cas_64(u32 word, struct a64_insn *insn)
{
	set_compare_and_swap(word, insn, 8);
	return true;
}

static bool cas_128(u32 word, struct a64_insn *insn)
{
	return set_compare_and_swap_pair(word, insn, 8);
}

static void set_atomic(u32 word, struct a64_insn *insn, bool is_swap, int size)
{
	set_access(insn, is_swap ? A64_SWAP : A64_MODIFY, size, 1);
	insn->mem.rs = read_reg(insn, reg_or_zr(word, RM_FIELD));
	insn->mem.rt = write_reg(insn, reg_or_zr(word, RD_FIELD));
	insn->is_64bit = size == 8;
}

static bool modify(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][8][4][4] = { OPERATIONS("ld"), OPERATIONS("st") };
	bool is_store_alias = reg_or_zr(word, RD_FIELD) == A64_ZR && !bit(word, 23);

	insn->name = names[is_store_alias][bits(word, 14, 12)][bits(word, 23, 22)][scale_of(word)];
	set_atomic(word, insn, false, 1 << scale_of(word));
	return true;
}

static bool swap_register(u32 word, struct a64_insn *insn)
{
	static const char * const names[4][4] = ORDERS("swp");

	insn->name = names[bits(word, 23, 22)][scale_of(word)];
	set_atomic(word, insn, true, 1 << scale_of(word));
	return true;
}

static bool unprivileged(u32 word, struct a64_insn *insn)
{
	set_atomic(word, insn, bit(word, 15), word_size(word));
	return true;
}

static bool check_write(u32 word, struct a64_insn *insn)
{
	set_atomic(word, insn, !bit(word, 12), 8);
	return true;
}

/* Rt and Rt2 are both the operand and the result, so there is no mem.rs. */
static bool atomic_128(u32 word, struct a64_insn *insn)
{
	set_access(insn, bit(word, 12) ? A64_MODIFY : A64_SWAP, 8, 2);
	insn->mem.rt = update_reg(insn, reg_or_zr(word, RD_FIELD));
	insn->mem.rt2 = update_reg(insn, reg_or_zr(word, RM_FIELD));
	insn->is_64bit = true;
	return true;
}

static bool floating_point(u32 word, struct a64_insn *insn)
{
	set_access(insn, A64_MODIFY, scale_of(word) ? 1 << scale_of(word) : 2, 1);
	return true;
}

/* Eight consecutive registers, of which mem.rt and mem.rt2 are the first two. */
static bool transfer_64_bytes(u32 word, struct a64_insn *insn)
{
	u32 first = bits(word, 4, 0);
	bool is_load = bit(word, 14);

	if (first % 2 || first > 22)
		return false;

	set_access(insn, is_load ? A64_LOAD : A64_STORE, 8, 8);
	insn->mem.rt = first;
	insn->mem.rt2 = first + 1;
	if (is_load)
		insn->writes |= 0xffU << first;
	else
		insn->reads |= 0xffU << first;
	if (bit(word, 13))
		insn->mem.rs = write_reg(insn, reg_or_zr(word, RM_FIELD));
	return true;
}

const struct a64_encoding a64_atomic_encodings[] = {
	{ 0x3fa00000, 0x08000000, NULL,      A64_MEMORY, RN_SP,        exclusive },
	{ 0x3fa00000, 0x08800000, NULL,      A64_MEMORY, RN_SP,        ordered },
	{ 0xbfa00000, 0x88200000, NULL,      A64_MEMORY, RN_SP,        exclusive_pair },
	{ 0x3fe0fc00, 0x38a0c000, NULL,      A64_MEMORY, RN_SP,        acquire_pc },

	/* LSE */
	{ 0x3f208c00, 0x38200000, NULL,      A64_MEMORY, RN_SP,        modify },
	{ 0x3f20fc00, 0x38208000, NULL,      A64_MEMORY, RN_SP,        swap_register },
	{ 0x3fa07c00, 0x08a07c00, NULL,      A64_MEMORY, RN_SP,        cas },
	{ 0xbfa07c00, 0x08207c00, NULL,      A64_MEMORY, RN_SP,        casp },
	{ 0xff20fc00, 0x19201000, "ldclrp",  A64_MEMORY, RN_SP,        atomic_128 },
	{ 0xff20fc00, 0x19203000, "ldsetp",  A64_MEMORY, RN_SP,        atomic_128 },
	{ 0xff20fc00, 0x19208000, "swpp",    A64_MEMORY, RN_SP,        atomic_128 },
	{ 0x3f200c00, 0x3c200000, "ldfop",   A64_MEMORY, RN_SP,        floating_point },

	/* LS64 */
	{ 0xfffffc00, 0xf83fd000, "ld64b",   A64_MEMORY, RN_SP | X64,  transfer_64_bytes },
	{ 0xfffffc00, 0xf83f9000, "st64b",   A64_MEMORY, RN_SP | X64,  transfer_64_bytes },
	{ 0xffe0fc00, 0xf820b000, "st64bv",  A64_MEMORY, RN_SP | X64,  transfer_64_bytes },
	{ 0xffe0fc00, 0xf820a000, "st64bv0", A64_MEMORY, RN_SP | X64,  transfer_64_bytes },

	/* Unprivileged */
	{ 0xbfe00000, 0x89000000, "sttxr",   A64_MEMORY, RN_SP,        exclusive },
	{ 0xbfe00000, 0x89400000, "ldtxr",   A64_MEMORY, RN_SP,        exclusive },
	{ 0xffa00000, 0xc9800000, "cast",    A64_MEMORY, RN_SP,        cas_64 },
	{ 0xffa00000, 0x49800000, "caspt",   A64_MEMORY, RN_SP,        cas_128 },
	{ 0xbf20fc00, 0x19200400, "ldtadd",  A64_MEMORY, RN_SP,        unprivileged },
	{ 0xbf20fc00, 0x19201400, "ldtclr",  A64_MEMORY, RN_SP,        unprivileged },
	{ 0xbf20fc00, 0x19203400, "ldtset",  A64_MEMORY, RN_SP,        unprivileged },
	{ 0xbf20fc00, 0x19208400, "swpt",    A64_MEMORY, RN_SP,        unprivileged },

	/* Read, check, write: for translation table entries */
	{ 0xbf20fc00, 0x38209000, "rcwclr",  A64_MEMORY, RN_SP | NZCV, check_write },
	{ 0xbf20fc00, 0x3820a000, "rcwswp",  A64_MEMORY, RN_SP | NZCV, check_write },
	{ 0xbf20fc00, 0x3820b000, "rcwset",  A64_MEMORY, RN_SP | NZCV, check_write },
	{ 0xbf20fc00, 0x19200800, "rcwcas",  A64_MEMORY, RN_SP | NZCV, cas_64 },
	{ 0xbf20fc00, 0x19209000, "rcwclrp", A64_MEMORY, RN_SP | NZCV, atomic_128 },
	{ 0xbf20fc00, 0x1920a000, "rcwswpp", A64_MEMORY, RN_SP | NZCV, atomic_128 },
	{ 0xbf20fc00, 0x1920b000, "rcwsetp", A64_MEMORY, RN_SP | NZCV, atomic_128 },
	{ 0xbf20fc00, 0x19200c00, "rcwcasp", A64_MEMORY, RN_SP | NZCV, cas_128 },
	A64_END_OF_TABLE
};
