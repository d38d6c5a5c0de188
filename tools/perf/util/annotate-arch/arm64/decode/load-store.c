// SPDX-License-Identifier: GPL-2.0
/* Loads and stores of one or two registers, of tags, and of whole blocks. */
#include <stddef.h>
#include "table.h"

/* The mnemonics of a family of single transfers, by the opc and size fields. */
struct family {
	const char *general[4][4];
	const char *vector[2];
};

#define FAMILY(st, ld, prefetch, vector_st, vector_ld) {	\
	.general = {						\
		{ st "b", st "h", st, st },			\
		{ ld "b", ld "h", ld, ld },			\
		{ ld "sb", ld "sh", ld "sw", prefetch },	\
		{ ld "sb", ld "sh", NULL, NULL },		\
	},							\
	.vector = { vector_st, vector_ld },			\
}

static const struct family ldr_family	 = FAMILY("str", "ldr", "prfm", "str", "ldr");
static const struct family ldur_family	 = FAMILY("stur", "ldur", "prfum", "stur", "ldur");
static const struct family ldtr_family	 = FAMILY("sttr", "ldtr", NULL, NULL, NULL);
static const struct family ldapur_family = FAMILY("stlur", "ldapur", NULL, "stlur", "ldapur");

static bool is_vector(u32 word)
{
	return bit(word, 26);
}

/* log2 of the bytes that a single transfer moves. */
static int scale_of(u32 word)
{
	return bits(word, 31, 30) + (is_vector(word) && bit(word, 23) ? 4 : 0);
}

static bool single_transfer(u32 word, struct a64_insn *insn, const struct family *family)
{
	int scale = scale_of(word), opc = bits(word, 23, 22);

	if (is_vector(word)) {
		insn->name = family->vector[opc & 1];
		set_access(insn, opc & 1 ? A64_LOAD : A64_STORE, 1 << scale, 1);
		return insn->name && scale <= 4;
	}

	insn->name = family->general[opc][scale];
	if (opc == 2 && scale == 3) {
		insn->mem.access = A64_PREFETCH;
	} else {
		set_transfer(insn, word, opc != 0, 1 << scale);
		insn->mem.is_signed = opc >= 2;
		insn->is_64bit |= opc == 2;
	}
	return insn->name;
}

static bool scaled_offset(u32 word, struct a64_insn *insn)
{
	insn->imm = bits(word, 21, 10) << scale_of(word);
	return single_transfer(word, insn, &ldr_family);
}

static bool unscaled_offset(u32 word, struct a64_insn *insn)
{
	insn->imm = signed_bits(word, 20, 12);
	return single_transfer(word, insn, bit(word, 11) ? &ldtr_family : &ldur_family);
}

static bool ordered_offset(u32 word, struct a64_insn *insn)
{
	insn->imm = signed_bits(word, 20, 12);
	return single_transfer(word, insn, &ldapur_family);
}

static bool write_back(u32 word, struct a64_insn *insn)
{
	set_addressing(insn, bit(word, 11) ? A64_PRE_INDEX : A64_POST_INDEX,
		       signed_bits(word, 20, 12));
	return single_transfer(word, insn, &ldr_family) && insn->mem.access != A64_PREFETCH;
}

static bool register_offset(u32 word, struct a64_insn *insn)
{
	insn->extend = extend_option(word);
	insn->shift = bit(word, 12) ? scale_of(word) : 0;
	return single_transfer(word, insn, &ldr_family);
}

/* The Rm field describes the range; it is no index. */
static bool range_prefetch(u32 word, struct a64_insn *insn)
{
	insn->mem.access = A64_PREFETCH;
	read_reg(insn, reg_or_zr(word, RM_FIELD));
	return true;
}

static bool literal(u32 word, struct a64_insn *insn)
{
	int opc = bits(word, 31, 30);

	insn->mem.addressing = A64_LITERAL;
	insn->target = signed_bits(word, 23, 5) * 4;
	if (is_vector(word)) {
		set_access(insn, A64_LOAD, 4 << opc, 1);
		return opc != 3;
	}

	if (opc == 3) {
		insn->mem.access = A64_PREFETCH;
	} else {
		set_transfer(insn, word, true, opc == 1 ? 8 : 4);
		insn->mem.is_signed = opc == 2;
		insn->is_64bit = opc != 0;
	}
	return true;
}

static bool authenticated(u32 word, struct a64_insn *insn)
{
	s64 offset = signed_bits(word, 22, 22) * 512 + bits(word, 20, 12);

	set_transfer(insn, word, true, 8);
	set_addressing(insn, bit(word, 11) ? A64_PRE_INDEX : A64_OFFSET, offset * 8);
	return true;
}

static void pair_addressing(u32 word, struct a64_insn *insn, int unit)
{
	static const u8 modes[] = { A64_OFFSET, A64_POST_INDEX, A64_OFFSET, A64_PRE_INDEX };

	set_addressing(insn, modes[bits(word, 24, 23)], signed_bits(word, 21, 15) * unit);
}

static bool pair(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][2][2] = {
		{ { "stnp", "ldnp" }, { "stp", "ldp" } },
		{ { "sttnp", "ldtnp" }, { "sttp", "ldtp" } },
	};
	int opc = bits(word, 31, 30);
	bool is_load = bit(word, 22);

	insn->name = names[opc == 3][bits(word, 24, 23) != 0][is_load];
	if (is_vector(word)) {
		set_access(insn, is_load ? A64_LOAD : A64_STORE, opc == 3 ? 16 : 4 << opc, 2);
	} else {
		set_transfer(insn, word, is_load, opc ? 8 : 4);
		add_second_transfer(insn, word, RA_FIELD);
	}
	pair_addressing(word, insn, insn->mem.size);
	return true;
}

static bool ldpsw_or_stgp(u32 word, struct a64_insn *insn)
{
	bool is_load = bit(word, 22);

	insn->name = is_load ? "ldpsw" : "stgp";
	set_transfer(insn, word, is_load, is_load ? 4 : 8);
	add_second_transfer(insn, word, RA_FIELD);
	insn->mem.is_signed = is_load;
	insn->is_64bit = true;
	pair_addressing(word, insn, is_load ? 4 : 16);
	return bits(word, 24, 23);
}

/* A load pops what it reads, and a store pushes. */
static void push_or_pop(struct a64_insn *insn)
{
	if (insn->mem.access == A64_LOAD)
		set_addressing(insn, A64_POST_INDEX, insn->mem.width);
	else
		set_addressing(insn, A64_PRE_INDEX, -insn->mem.width);
}

static bool ordered_write_back(u32 word, struct a64_insn *insn)
{
	set_transfer(insn, word, bit(word, 22), 1 << scale_of(word));
	push_or_pop(insn);
	return true;
}

static bool ordered_pair(u32 word, struct a64_insn *insn)
{
	set_transfer(insn, word, bit(word, 22), 1 << scale_of(word));
	add_second_transfer(insn, word, RM_FIELD);
	if (!bits(word, 15, 12))
		push_or_pop(insn);
	return true;
}

static bool guarded_stack(u32 word, struct a64_insn *insn)
{
	set_transfer(insn, word, false, 8);
	return true;
}

#define TAG_GRANULE	16

static bool store_tag(u32 word, struct a64_insn *insn)
{
	static const char * const names[] = { "stg", "stzg", "st2g", "stz2g" };
	static const u8 modes[] = { A64_OFFSET, A64_POST_INDEX, A64_OFFSET, A64_PRE_INDEX };

	insn->name = names[bits(word, 23, 22)];
	read_reg(insn, reg_or_sp(word, RD_FIELD));
	set_access(insn, A64_STORE, TAG_GRANULE, bit(word, 23) ? 2 : 1);
	set_addressing(insn, modes[bits(word, 11, 10)], signed_bits(word, 20, 12) * TAG_GRANULE);
	return bits(word, 11, 10);
}

/* What Rt gets is a tag, not the data at that address, so it is not mem.rt. */
static bool load_tag(u32 word, struct a64_insn *insn)
{
	update_reg(insn, reg_or_zr(word, RD_FIELD));
	set_access(insn, A64_LOAD, TAG_GRANULE, 1);
	insn->imm = signed_bits(word, 20, 12) * TAG_GRANULE;
	return true;
}

static bool tag_block(u32 word, struct a64_insn *insn)
{
	insn->mem.access = bit(word, 22) ? A64_LOAD : A64_STORE;
	data_reg(insn, word, RD_FIELD);
	return true;
}

/* The destination is in the Rd field, the count in Rn and the source in Rs. */
static void block_operation(u32 word, struct a64_insn *insn)
{
	insn->mem.access = A64_STORE;
	insn->rn = update_reg(insn, reg_or_sp(word, RD_FIELD));
	update_reg(insn, reg_or_zr(word, RN_FIELD));
}

static bool block_set(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][4] = {
		{ "setp", "setm", "sete" }, { "setgp", "setgm", "setge" },
	};

	insn->name = names[bit(word, 26)][bits(word, 15, 14)];
	block_operation(word, insn);
	read_reg(insn, reg_or_zr(word, RM_FIELD));
	return insn->name && insn->rn != A64_SP;
}

static bool block_copy(u32 word, struct a64_insn *insn)
{
	static const char * const names[2][3] = {
		{ "cpyfp", "cpyfm", "cpyfe" }, { "cpyp", "cpym", "cpye" },
	};

	insn->name = names[bit(word, 26)][bits(word, 23, 22)];
	block_operation(word, insn);
	update_reg(insn, reg_or_zr(word, RM_FIELD));
	return insn->rn != A64_SP;
}

const struct a64_encoding a64_load_store_encodings[] = {
	{ 0x3b000000, 0x39000000, NULL,      A64_MEMORY, RN_SP,      scaled_offset },
	{ 0xfe000000, 0x68000000, NULL,      A64_MEMORY, RN_SP,      ldpsw_or_stgp },
	{ 0x3a000000, 0x28000000, NULL,      A64_MEMORY, RN_SP,      pair },
	{ 0xffe04c18, 0xf8a04818, "rprfm",   A64_MEMORY, RN_SP,      range_prefetch },
	{ 0x3b204c00, 0x38204800, NULL,      A64_MEMORY, RN_SP | RM, register_offset },
	{ 0x3b200400, 0x38000000, NULL,      A64_MEMORY, RN_SP,      unscaled_offset },
	{ 0x3b200400, 0x38000400, NULL,      A64_MEMORY, RN_SP,      write_back },
	{ 0xff000000, 0x98000000, "ldrsw",   A64_MEMORY, PC_REL,     literal },
	{ 0xff000000, 0xd8000000, "prfm",    A64_MEMORY, PC_REL,     literal },
	{ 0x3b000000, 0x18000000, "ldr",     A64_MEMORY, PC_REL,     literal },
	{ 0xffa00400, 0xf8200400, "ldraa",   A64_MEMORY, RN_SP,      authenticated },
	{ 0xffa00400, 0xf8a00400, "ldrab",   A64_MEMORY, RN_SP,      authenticated },
	{ 0xfffffc00, 0xd91f0c00, "gcsstr",  A64_MEMORY, RN_SP,      guarded_stack },
	{ 0xfffffc00, 0xd91f1c00, "gcssttr", A64_MEMORY, RN_SP,      guarded_stack },

	/* RCpc 2 and 3 */
	{ 0x3f200c00, 0x19000000, NULL,      A64_MEMORY, RN_SP,      ordered_offset },
	{ 0x3f200c00, 0x1d000800, NULL,      A64_MEMORY, RN_SP,      ordered_offset },
	{ 0xbffffc00, 0x99800800, "stlr",    A64_MEMORY, RN_SP,      ordered_write_back },
	{ 0xbffffc00, 0x99c00800, "ldapr",   A64_MEMORY, RN_SP,      ordered_write_back },
	{ 0xbfe0ec00, 0x99000800, "stilp",   A64_MEMORY, RN_SP,      ordered_pair },
	{ 0xbfe0ec00, 0x99400800, "ldiapp",  A64_MEMORY, RN_SP,      ordered_pair },

	/* Memory tagging */
	{ 0xffe00c00, 0xd9600000, "ldg",     A64_MEMORY, RN_SP,      load_tag },
	{ 0xfffffc00, 0xd9200000, "stzgm",   A64_MEMORY, RN_SP,      tag_block },
	{ 0xfffffc00, 0xd9a00000, "stgm",    A64_MEMORY, RN_SP,      tag_block },
	{ 0xfffffc00, 0xd9e00000, "ldgm",    A64_MEMORY, RN_SP,      tag_block },
	{ 0xff200000, 0xd9200000, NULL,      A64_MEMORY, RN_SP,      store_tag },

	/* MOPS */
	{ 0x3be00c00, 0x19c00400, NULL,      A64_MEMORY, NZCV,       block_set },
	{ 0x3b200c00, 0x19000400, NULL,      A64_MEMORY, NZCV,       block_copy },
	A64_END_OF_TABLE
};
