// SPDX-License-Identifier: GPL-2.0
/* What the A64 decoder makes of chosen words, also of some too new for binutils 2.40. */
#include <string.h>
#include <linux/kernel.h>
#include "tests.h"
#include "util/annotate-arch/arm64/decode/decode.h"

#define PC	0x1404
#define X(reg)	(1U << (reg))
#define SP	A64_SP
#define ZR	A64_ZR
#define NO	A64_NO_REG

#define SAME(field) do {								\
	if ((s64)insn.field != (s64)row->field) {					\
		pr_debug("%s: " #field " is %#llx, not %#llx\n", row->text,		\
			 (long long)insn.field, (long long)row->field);			\
		ret = TEST_FAIL;							\
	}										\
} while (0)

static const struct operation {
	const char *text;
	u32 word;
	u8 op, rd, rn, rm;
	s64 imm;
	u8 extend, shift;
	u32 writes;
} operations[] = {
	{ "add x19, x0, #0xeb8", 0x913ae013, A64_ADD, 19, 0, NO, 0xeb8, 0, 0, X(19) },
	{ "add x1, x0, #1, lsl #12", 0x91400401, A64_ADD, 1, 0, NO, 0x1000, 0, 0, X(1) },
	{ "add x2, x0, x1, lsl #3", 0x8b010c02, A64_ADD, 2, 0, 1, 0, A64_LSL, 3, X(2) },
	{ "add x2, x1, w2, sxtb #2", 0x8b228822, A64_ADD, 2, 1, 2, 0, A64_SXTB, 2, X(2) },
	{ "sub sp, sp, x1", 0xcb2163ff, A64_SUB, SP, SP, 1, 0, A64_LSL, 0, X(SP) },
	{ "cmp x0, #8", 0xf100201f, A64_SUB, ZR, 0, NO, 8, 0, 0, 0 },
	{ "mov x1, sp", 0x910003e1, A64_ADD, 1, SP, NO, 0, 0, 0, X(1) },
	{ "mov x1, xzr", 0xaa1f03e1, A64_MOV, 1, NO, ZR, 0, 0, 0, X(1) },
	{ "mov w1, #-1", 0x12800001, A64_MOV, 1, NO, NO, 0xffffffff, 0, 0, X(1) },
	{ "movk x1, #1, lsl #16", 0xf2a00021, A64_MOVK, 1, NO, NO, 1, 0, 16, X(1) },
	{ "and x1, x0, #0xfffffffffffff000", 0x9274cc01, A64_AND, 1, 0, NO, -4096, 0, 0, X(1) },
	{ "umaddl x2, w3, w1, x0", 0x9ba10062, A64_MADD, 2, 3, 1, 0, A64_UXTW, 0, X(2) },
	{ "csel x2, x0, x1, ne", 0x9a811002, A64_CSEL, 2, 0, 1, 0, 0, 0, X(2) },
	{ "mrs x1, tpidr_el0", 0xd53bd041, A64_MRS, 1, NO, NO,
	  A64_SYSREG(3, 3, 13, 0, 2), 0, 0, X(1) },
	{ "paciasp", 0xd503233f, A64_RETAG, 30, 30, NO, 0, 0, 0, X(30) },
	{ "xpaclri", 0xd50320ff, A64_RETAG, 30, 30, NO, 0, 0, 0, X(30) },
	{ "pacia1716", 0xd503211f, A64_RETAG, 17, 17, NO, 0, 0, 0, X(17) },
	{ "autda x0, x1", 0xdac11820, A64_RETAG, 0, 0, NO, 0, 0, 0, X(0) },
	{ "irg x0, sp, x2", 0x9ac213e0, A64_RETAG, 0, SP, NO, 0, 0, 0, X(0) },
	{ "subg x0, x1, #32, #1", 0xd1820420, A64_RETAG, 0, 1, NO, -32, 0, 0, X(0) },
	{ "bti c", 0xd503245f, A64_OTHER, NO, NO, NO, 0, 0, 0, 0 },
	{ "chkfeat x16", 0xd503251f, A64_OTHER, 16, NO, NO, 0, 0, 0, X(16) },
	{ "fmov x0, d1", 0x9e660020, A64_OTHER, 0, NO, NO, 0, 0, 0, X(0) },
	{ "fadd d0, d1, d2", 0x1e622820, A64_OTHER, NO, NO, NO, 0, 0, 0, 0 },
	{ "incb x0", 0x0430e3e0, A64_OTHER, 0, NO, NO, 0, 0, 0, X(0) },
	{ "addvl sp, sp, #-2", 0x043f57df, A64_OTHER, SP, SP, NO, 0, 0, 0, X(SP) },
	{ "svc #0", 0xd4000001, A64_SVC, NO, NO, NO, 0, 0, 0, 0 },
	{ "brk #0x800", 0xd4210000, A64_BRK, NO, NO, NO, 0x800, 0, 0, 0 },
	{ "udf #0", 0x00000000, A64_UDF, NO, NO, NO, 0, 0, 0, 0 },
	{ "unknown", 0x02000005, A64_UNKNOWN, NO, NO, NO, 0, 0, 0, X(5) },
};

static const struct access {
	const char *text;
	u32 word;
	u8 rn, rm;
	s64 imm;
	struct {
		u8 access, addressing, rt, rt2, rs;
		u16 width;
	} mem;
	u32 writes;
} accesses[] = {
	{ "ldr x1, [x0, #8]!", 0xf8408c01, 0, NO, 8,
	  { A64_LOAD, A64_PRE_INDEX, 1, NO, NO, 8 }, X(0) | X(1) },
	{ "str x1, [x0], #16", 0xf8010401, 0, NO, 16,
	  { A64_STORE, A64_POST_INDEX, 1, NO, NO, 8 }, X(0) },
	{ "ldp xzr, x19, [x0]", 0xa9404c1f, 0, NO, 0,
	  { A64_LOAD, A64_OFFSET, ZR, 19, NO, 16 }, X(19) },
	{ "ldpsw x1, x2, [x0, #16]", 0x69420801, 0, NO, 16,
	  { A64_LOAD, A64_OFFSET, 1, 2, NO, 8 }, X(1) | X(2) },
	{ "ldr x0, .+8", 0x58000040, NO, NO, 0,
	  { A64_LOAD, A64_LITERAL, 0, NO, NO, 8 }, X(0) },
	{ "stlxp w1, x2, x3, [x0]", 0xc8218c02, 0, NO, 0,
	  { A64_STORE, A64_OFFSET, 2, 3, 1, 16 }, X(1) },
	{ "ldadd x1, x2, [x0]", 0xf8210002, 0, NO, 0,
	  { A64_MODIFY, A64_OFFSET, 2, NO, 1, 8 }, X(2) },
	{ "stadd x1, [x0]", 0xf821001f, 0, NO, 0,
	  { A64_MODIFY, A64_OFFSET, ZR, NO, 1, 8 }, 0 },
	{ "swp x1, x2, [x0]", 0xf8218002, 0, NO, 0,
	  { A64_SWAP, A64_OFFSET, 2, NO, 1, 8 }, X(2) },
	{ "cas x1, x2, [x0]", 0xc8a17c02, 0, NO, 0,
	  { A64_CAS, A64_OFFSET, 2, NO, 1, 8 }, X(1) },
	{ "casp x2, x3, x4, x5, [x0]", 0x48227c04, 0, NO, 0,
	  { A64_CAS, A64_OFFSET, 4, 5, 2, 16 }, X(2) | X(3) },
	{ "swpp x1, x2, [x0]", 0x19228001, 0, NO, 0,
	  { A64_SWAP, A64_OFFSET, 1, 2, NO, 16 }, X(1) | X(2) },
	{ "ldiapp x1, x2, [x0], #16", 0xd9420801, 0, NO, 16,
	  { A64_LOAD, A64_POST_INDEX, 1, 2, NO, 16 }, X(0) | X(1) | X(2) },
	{ "stlr x1, [x0, #-8]!", 0xd9800801, 0, NO, -8,
	  { A64_STORE, A64_PRE_INDEX, 1, NO, NO, 8 }, X(0) },
	{ "ldraa x2, [x1, #-8]", 0xf87ff422, 1, NO, -8,
	  { A64_LOAD, A64_OFFSET, 2, NO, NO, 8 }, X(2) },
	{ "ld64b x2, [x0]", 0xf83fd002, 0, NO, 0,
	  { A64_LOAD, A64_OFFSET, 2, 3, NO, 64 }, 0xff << 2 },
	{ "prfm pldl1strm, [x0, #8]", 0xf9800401, 0, NO, 8,
	  { A64_PREFETCH, A64_OFFSET, NO, NO, NO, 0 }, 0 },
	{ "dc zva, x3", 0xd50b7423, 3, NO, 0,
	  { A64_STORE, A64_OFFSET, NO, NO, NO, 0 }, 0 },
	{ "dc civac, x3", 0xd50b7e23, 3, NO, 0,
	  { A64_PREFETCH, A64_OFFSET, NO, NO, NO, 0 }, 0 },
	{ "cpyfp [x0]!, [x1]!, x2!", 0x19010440, 0, NO, 0,
	  { A64_STORE, A64_OFFSET, NO, NO, NO, 0 }, X(0) | X(1) | X(2) },
	{ "ldp q0, q1, [x0, #48]", 0xad418400, 0, NO, 48,
	  { A64_LOAD, A64_OFFSET, NO, NO, NO, 32 }, 0 },
	{ "ld1 {v0.16b}, [x0], x2", 0x4cc27000, 0, 2, 0,
	  { A64_LOAD, A64_POST_INDEX, NO, NO, NO, 16 }, X(0) },
	{ "ld1d {z1.d}, p0/z, [x0]", 0xa5e0a001, 0, NO, 0,
	  { A64_LOAD, A64_OFFSET, NO, NO, NO, 0 }, 0 },
	{ "ld1d {z0.d}, p0/z, [x0, #1, mul vl]", 0xa5e1a000, 0, NO, 0,
	  { A64_LOAD, A64_OPAQUE, NO, NO, NO, 0 }, 0 },
	{ "ld1d {z0.d}, p0/z, [z0.d]", 0xc5a0c000, NO, NO, 0,
	  { A64_LOAD, A64_OPAQUE, NO, NO, NO, 0 }, 0 },
};

static const struct transfer {
	const char *text;
	u32 word;
	u8 op, rn;
	u64 target;
	u32 writes;
} transfers[] = {
	{ "adrp x0, .-0x1000", 0xf0ffffe0, A64_ADRP, NO, 0, X(0) },
	{ "adrp x0, .-0x100000000", 0x90800000, A64_ADRP, NO, 0xffffffff00001000, X(0) },
	{ "adr x0, .-300", 0x10fff6a0, A64_ADR, NO, PC - 300, X(0) },
	{ "bl .-4", 0x97ffffff, A64_BL, NO, PC - 4, X(30) },
	{ "bc.ne .+8", 0x54000051, A64_B_COND, NO, PC + 8, 0 },
	{ "b.al .+8", 0x5400004e, A64_B, NO, PC + 8, 0 },
	{ "cbz x1, .+8", 0xb4000041, A64_CBZ, 1, PC + 8, 0 },
	{ "tbnz w2, #3, .-8", 0x371fffc2, A64_TBNZ, 2, PC - 8, 0 },
	{ "braa x16, x17", 0xd71f0a11, A64_BR, 16, 0, 0 },
	{ "blraaz x2", 0xd63f085f, A64_BLR, 2, 0, X(30) },
	{ "retaa", 0xd65f0bff, A64_RET, 30, 0, 0 },
};

static int decode_row(const char *text, u32 word, struct a64_insn *insn)
{
	a64_decode(word, PC, insn);
	if (!strncmp(text, insn->name, strlen(insn->name)) && strchr(" ", text[strlen(insn->name)]))
		return TEST_OK;

	pr_debug("%s: named %s\n", text, insn->name);
	return TEST_FAIL;
}

static int test__operations(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(operations); i++) {
		const struct operation *row = &operations[i];
		struct a64_insn insn;

		ret |= decode_row(row->text, row->word, &insn);
		SAME(op);
		SAME(rd);
		SAME(rn);
		SAME(rm);
		SAME(imm);
		SAME(extend);
		SAME(shift);
		SAME(writes);
	}
	return ret;
}

static int test__accesses(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(accesses); i++) {
		const struct access *row = &accesses[i];
		struct a64_insn insn;

		ret |= decode_row(row->text, row->word, &insn);
		TEST_ASSERT_VAL(row->text, insn.op == A64_MEMORY);
		SAME(rn);
		SAME(rm);
		SAME(imm);
		SAME(mem.access);
		SAME(mem.addressing);
		SAME(mem.rt);
		SAME(mem.rt2);
		SAME(mem.rs);
		SAME(mem.width);
		SAME(writes);
	}
	return ret;
}

static int test__transfers(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(transfers); i++) {
		const struct transfer *row = &transfers[i];
		struct a64_insn insn;

		ret |= decode_row(row->text, row->word, &insn);
		SAME(op);
		SAME(rn);
		SAME(target);
		SAME(writes);
	}
	return ret;
}

static struct test_case tests__arm64_decode[] = {
	TEST_CASE("Operations on registers", operations),
	TEST_CASE("Memory accesses", accesses),
	TEST_CASE("Branches and PC-relative addresses", transfers),
	{ .name = NULL, }
};

struct test_suite suite__arm64_decode = {
	.desc = "arm64 listing: the decoder",
	.test_cases = tests__arm64_decode,
};
