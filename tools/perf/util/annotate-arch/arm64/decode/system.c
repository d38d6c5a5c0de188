// SPDX-License-Identifier: GPL-2.0
/* Exceptions, hints, barriers, system registers and cache maintenance. */
#include <stddef.h>
#include <linux/compiler.h>
#include "table.h"

static bool comment(u32 word, struct a64_insn *insn)
{
	insn->imm = bits(word, 20, 5);
	return true;
}

static bool system_register(u32 word, struct a64_insn *insn)
{
	insn->imm = bits(word, 20, 5);
	return true;
}

static bool register_pair(u32 word, struct a64_insn *insn)
{
	u8 second = next_reg(reg_or_zr(word, RD_FIELD));

	if (bit(word, 21))
		write_reg(insn, second);
	else
		read_reg(insn, second);
	return true;
}

static bool sign_lr(u32 word, struct a64_insn *insn)
{
	static const char * const names[] = {
		"paciaz", "paciasp", "pacibz", "pacibsp", "autiaz", "autiasp", "autibz", "autibsp",
	};

	insn->rd = insn->rn = update_reg(insn, A64_LR);
	if (insn->name)
		return true;

	insn->name = names[bits(word, 7, 5)];
	if (bit(word, 5))
		read_reg(insn, A64_SP);
	return true;
}

static bool sign_x17(u32 word, struct a64_insn *insn)
{
	static const char * const names[] = { "pacia1716", "pacib1716", "autia1716", "autib1716" };

	insn->name = names[bits(word, 7, 6)];
	insn->rd = insn->rn = update_reg(insn, 17);
	read_reg(insn, 16);
	return true;
}

static bool check_features(u32 word __maybe_unused, struct a64_insn *insn)
{
	insn->rd = update_reg(insn, 16);
	return true;
}

static bool cache_line(u32 word, struct a64_insn *insn)
{
	bool zeroes_or_tags = bits(word, 11, 8) == 4;

	insn->rn = read_reg(insn, reg_or_zr(word, RD_FIELD));
	insn->mem.access = zeroes_or_tags ? A64_STORE : A64_PREFETCH;
	/* Nothing else has xzr as its base, so spare the users that case. */
	if (insn->rn == A64_ZR) {
		insn->rn = A64_NO_REG;
		insn->mem.addressing = A64_OPAQUE;
	}
	return true;
}

const struct a64_encoding a64_system_encodings[] = {
	{ 0xffffffff, 0xd503201f, "nop",     A64_OTHER,  0,            NULL },
	{ 0xffffff1f, 0xd503231f, NULL,      A64_RETAG,  X64,          sign_lr },
	{ 0xfff00000, 0xd5300000, "mrs",     A64_MRS,    X64 | RD,     system_register },
	{ 0xffffff3f, 0xd503241f, "bti",     A64_OTHER,  0,            NULL },
	{ 0xffe0001f, 0xd4200000, "brk",     A64_BRK,    0,            comment },
	{ 0xffff0000, 0x00000000, "udf",     A64_UDF,    0,            NULL },
	{ 0xffe0001f, 0xd4400000, "hlt",     A64_UDF,    0,            comment },
	{ 0xffe0001f, 0xd4000001, "svc",     A64_SVC,    0,            comment },
	{ 0xffe0001f, 0xd4000002, "hvc",     A64_SVC,    0,            comment },
	{ 0xffe0001f, 0xd4000003, "smc",     A64_SVC,    0,            comment },
	{ 0xffe0001f, 0xd4600000, "tcancel", A64_OTHER,  0,            NULL },
	{ 0xffe0001c, 0xd4a00000, "dcps",    A64_UDF,    0,            NULL },

	{ 0xffffffff, 0xd50320ff, "xpaclri", A64_RETAG,  X64,          sign_lr },
	{ 0xffffff3f, 0xd503211f, NULL,      A64_RETAG,  X64,          sign_x17 },
	{ 0xffffffff, 0xd503251f, "chkfeat", A64_OTHER,  X64,          check_features },
	{ 0xffffffff, 0xd503203f, "yield",   A64_OTHER,  0,            NULL },
	{ 0xffffffff, 0xd503205f, "wfe",     A64_OTHER,  0,            NULL },
	{ 0xffffffff, 0xd503207f, "wfi",     A64_OTHER,  0,            NULL },
	{ 0xffffffff, 0xd503229f, "csdb",    A64_OTHER,  0,            NULL },
	{ 0xfffff01f, 0xd503201f, "hint",    A64_OTHER,  0,            NULL },
	{ 0xfffff0ff, 0xd503305f, "clrex",   A64_OTHER,  0,            NULL },
	{ 0xfffff0ff, 0xd503309f, "dsb",     A64_OTHER,  0,            NULL },
	{ 0xfffff0ff, 0xd50330bf, "dmb",     A64_OTHER,  0,            NULL },
	{ 0xfffff0ff, 0xd50330df, "isb",     A64_OTHER,  0,            NULL },
	{ 0xffffffff, 0xd50330ff, "sb",      A64_OTHER,  0,            NULL },
	{ 0xffffffe0, 0xd5031000, "wfet",    A64_OTHER,  RD_IN,        NULL },
	{ 0xffffffe0, 0xd5031020, "wfit",    A64_OTHER,  RD_IN,        NULL },
	{ 0xffffffff, 0xd500401f, "cfinv",   A64_OTHER,  NZCV,         NULL },
	{ 0xffffffff, 0xd500403f, "xaflag",  A64_OTHER,  NZCV,         NULL },
	{ 0xffffffff, 0xd500405f, "axflag",  A64_OTHER,  NZCV,         NULL },

	/* By virtual address: zva and gva, gzva, ivau, invalidate, clean */
	{ 0xffffffa0, 0xd50b7420, "dc",      A64_MEMORY, 0,            cache_line },
	{ 0xffffffe0, 0xd50b7480, "dc",      A64_MEMORY, 0,            cache_line },
	{ 0xffffffe0, 0xd50b7520, "ic",      A64_MEMORY, 0,            cache_line },
	{ 0xffffff20, 0xd5087620, "dc",      A64_MEMORY, 0,            cache_line },
	{ 0xfffffe20, 0xd50b7a20, "dc",      A64_MEMORY, 0,            cache_line },
	{ 0xfffffc20, 0xd50b7c20, "dc",      A64_MEMORY, 0,            cache_line },

	{ 0xffffffe0, 0xd51b4200, "msr",     A64_OTHER,  RD_IN | NZCV, system_register },
	{ 0xfff80000, 0xd5080000, "sys",     A64_OTHER,  RD_IN,        NULL },
	{ 0xffe00000, 0xd5000000, "msr",     A64_OTHER,  RD_IN,        system_register },
	{ 0xffe00000, 0xd5200000, "sysl",    A64_OTHER,  X64 | RD,     NULL },
	{ 0xfff80000, 0xd5480000, "sysp",    A64_OTHER,  RD_IN,        register_pair },
	{ 0xffe00000, 0xd5400000, "msrr",    A64_OTHER,  RD_IN,        register_pair },
	{ 0xffe00000, 0xd5600000, "mrrs",    A64_OTHER,  X64 | RD,     register_pair },
	A64_END_OF_TABLE
};
