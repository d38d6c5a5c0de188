// SPDX-License-Identifier: GPL-2.0
/* Write out the instructions that Capstone 4 cannot, as objdump does. */
#include <inttypes.h>
#include <stdio.h>
#include <linux/kernel.h>
#include "../decode/table.h"
#include "spell.h"

/*
 * In @operands, %s and %t are the data registers, %S and %T the next ones, %d
 * and %n the X registers of those fields, %D and %N likewise but for sp, %a the
 * address and %p a branch target.
 */
static const struct spelling {
	u32		mask;
	u32		value;
	const char	*operands;
} spellings[] = {
	{ 0x3fa08c1f, 0x3820001f, "%s, %a" },			/* stadd */
	{ 0x3f208c00, 0x38200000, "%s, %t, %a" },		/* ldadd */
	{ 0x3f20fc00, 0x38208000, "%s, %t, %a" },		/* swp */
	{ 0x3fa07c00, 0x08a07c00, "%s, %t, %a" },		/* cas */
	{ 0xbfa07c00, 0x08207c00, "%s, %S, %t, %T, %a" },	/* casp */
	{ 0x3fbffc00, 0x089f7c00, "%t, %a" },			/* ldlar */
	{ 0x3ffffc00, 0x38bfc000, "%t, %a" },			/* ldapr */
	{ 0x3f200c00, 0x19000000, "%t, %a" },			/* ldapur */
	{ 0xff200400, 0xf8200400, "%t, %a" },			/* ldraa */
	{ 0xffffff1f, 0xd503231f, "" },				/* paciasp */
	{ 0xffffff3f, 0xd503211f, "" },				/* pacia1716 */
	{ 0xffffffff, 0xd50320ff, "" },				/* xpaclri */
	{ 0xffffe000, 0xdac10000, "%d, %N" },			/* pacia */
	{ 0xffffe3e0, 0xdac123e0, "%d" },			/* paciza */
	{ 0xfffffbe0, 0xdac143e0, "%d" },			/* xpaci */
	{ 0xfffffbff, 0xd65f0bff, "" },				/* retaa */
	{ 0xfffffbff, 0xd69f0bff, "" },				/* eretaa */
	{ 0xffdff81f, 0xd61f081f, "%n" },			/* braaz, blraaz */
	{ 0xffdff800, 0xd71f0800, "%n, %D" },			/* braa, blraa */
	{ 0xffffffff, 0xd503241f, "" },				/* bti */
	{ 0xffffffff, 0xd503245f, "c" },
	{ 0xffffffff, 0xd503249f, "j" },
	{ 0xffffffff, 0xd50324df, "jc" },
	{ 0xffffffff, 0xd503229f, "" },				/* csdb */
	{ 0xffffffff, 0xd50330ff, "" },				/* sb */
	{ 0xff000010, 0x54000010, "%p" },			/* bc.cond */
};

static int print_register(char *text, size_t size, u8 reg, bool is_64bit)
{
	char prefix = is_64bit ? 'x' : 'w';

	if (reg == A64_SP)
		return scnprintf(text, size, "sp");
	if (reg == A64_ZR)
		return scnprintf(text, size, "%czr", prefix);
	return scnprintf(text, size, "%c%d", prefix, reg);
}

static int print_address(char *text, size_t size, const struct a64_insn *insn)
{
	int len = scnprintf(text, size, "[");

	len += print_register(text + len, size - len, insn->rn, true);
	if (insn->imm)
		len += scnprintf(text + len, size - len, ", #%" PRId64, insn->imm);
	return len + scnprintf(text + len, size - len,
			       insn->mem.addressing == A64_PRE_INDEX ? "]!" : "]");
}

static int print_field(char *text, size_t size, char field, u32 word, const struct a64_insn *insn)
{
	switch (field) {
	case 's':
		return print_register(text, size, insn->mem.rs, insn->is_64bit);
	case 'S':
		return print_register(text, size, next_reg(insn->mem.rs), insn->is_64bit);
	case 't':
		return print_register(text, size, insn->mem.rt, insn->is_64bit);
	case 'T':
		return print_register(text, size, insn->mem.rt2, insn->is_64bit);
	case 'd':
		return print_register(text, size, reg_or_zr(word, RD_FIELD), true);
	case 'D':
		return print_register(text, size, reg_or_sp(word, RD_FIELD), true);
	case 'n':
		return print_register(text, size, reg_or_zr(word, RN_FIELD), true);
	case 'N':
		return print_register(text, size, reg_or_sp(word, RN_FIELD), true);
	case 'p':
		return scnprintf(text, size, "%" PRIx64, insn->target);
	default:
		return print_address(text, size, insn);
	}
}

bool a64_spell(u32 word, const struct a64_insn *insn, char *text, size_t size)
{
	const struct spelling *row = spellings, *end = row + ARRAY_SIZE(spellings);
	int len;

	while (row < end && (word & row->mask) != row->value)
		row++;
	if (row == end || insn->op == A64_UNKNOWN)
		return false;

	len = scnprintf(text, size, *row->operands ? "%-7s " : "%s", insn->name);
	for (const char *p = row->operands; *p; p++) {
		if (*p == '%')
			len += print_field(text + len, size - len, *++p, word, insn);
		else
			len += scnprintf(text + len, size - len, "%c", *p);
	}
	return true;
}
