// SPDX-License-Identifier: GPL-2.0
/* The operands and mnemonics of an arm64 listing, as the three disassemblers write them. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include "tests.h"
#include "util/annotate.h"
#include "util/annotate-arch/arm64/listing/memory-ops.h"
#include "util/annotate-arch/arm64/listing/operands.h"
#include "util/disasm.h"

#define NO	A64_NO_REG

static bool span_is(struct a64_span span, const char *text)
{
	return span.len == (int)strlen(text) && (!span.len || !memcmp(span.start, text, span.len));
}

static int test__addresses(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct {
		const char *operands, *address;
		u8 addressing, base, index, extend, shift;
		s64 offset;
	} rows[] = {
		{ "x1, [x2]", "[x2]", A64_OFFSET, 2, NO, 0, 0, 0 },
		{ "x2, [x0, #968]", "[x0, #968]", A64_OFFSET, 0, NO, 0, 0, 968 },
		{ "x2, [fp, #-0x10] // a, [b]", "[fp, #-0x10]", A64_OFFSET, 29, NO, 0, 0, -16 },
		{ "w3, [x25], #4", "[x25], #4", A64_POST_INDEX, 25, NO, 0, 0, 4 },
		{ "x29, x30, [sp], #16", "[sp], #16", A64_POST_INDEX, A64_SP, NO, 0, 0, 16 },
		{ "x0, [x1, #16]!", "[x1, #16]!", A64_PRE_INDEX, 1, NO, 0, 0, 16 },
		{ "x6, [x23, w25, sxtw #3]", "[x23, w25, sxtw #3]",
		  A64_OFFSET, 23, 25, A64_SXTW, 3, 0 },
		{ "w6, [x1, w2, uxtw]", "[x1, w2, uxtw]", A64_OFFSET, 1, 2, A64_UXTW, 0, 0 },
		{ "{v0.16b, v1.16b}, [x0], x2", "[x0], x2", A64_POST_INDEX, 0, 2, 0, 0, 0 },
		{ "{v0.b}[3], [x0]", "[x0]", A64_OFFSET, 0, NO, 0, 0, 0 },
		{ "{ v0.b }[3], [x0]", "[x0]", A64_OFFSET, 0, NO, 0, 0, 0 },
		{ "{z0.d}, p0/z, [x0]", "[x0]", A64_OFFSET, 0, NO, 0, 0, 0 },
		{ "z0, [x0, #1, mul vl]", "[x0, #1, mul vl]", A64_OPAQUE, 0, NO, 0, 0, 1 },
		{ "{z0.d}, p0/z, [z0.d]", "[z0.d]", A64_OPAQUE, NO, NO, 0, 0, 0 },
		{ "za[w12, 0], [x3]", "[x3]", A64_OFFSET, 3, NO, 0, 0, 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct a64_operands operands;
		const struct a64_address *got = &operands.address;
		const char *text = rows[i].operands;

		TEST_ASSERT_VAL(text, a64_parse_operands(text, &operands) && operands.memory > 0);
		TEST_ASSERT_VAL(text, span_is(got->text, rows[i].address));
		TEST_ASSERT_VAL(text, got->addressing == rows[i].addressing);
		TEST_ASSERT_VAL(text, got->base == rows[i].base && got->index == rows[i].index);
		TEST_ASSERT_VAL(text, got->extend == rows[i].extend && got->shift == rows[i].shift);
		TEST_ASSERT_VAL(text, got->offset == rows[i].offset);
	}
	return TEST_OK;
}

static int test__targets(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct {
		const char *operands, *symbol;
		u64 target;
	} rows[] = {
		{ "400 <f>", "f", 0x400 },
		{ "0x400 <f>", "f", 0x400 },
		{ "#0x400", "", 0x400 },
		{ "w0, #3, #0x400", "", 0x400 },
		{ "400 <f>  // b.any", "f", 0x400 },
		{ "x0, 54c <operator[](int)>", "operator[](int)", 0x54c },
		{ "400 <map<a, b>::operator/(int)+0x8>", "map<a, b>::operator/(int)+0x8", 0x400 },
		{ "x0, 0 <f-0x400>", "f-0x400", 0 },
		{ "x0, #0xffffffffffffc000", "", 0xffffffffffffc000 },
		{ "x0, #-300", "", -300 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const char *text = rows[i].operands;
		struct a64_operands operands;
		u64 target;

		TEST_ASSERT_VAL(text, a64_parse_operands(text, &operands) && operands.memory < 0);
		TEST_ASSERT_VAL(text, a64_parse_number(operands.operand[operands.nr - 1], &target));
		TEST_ASSERT_VAL(text, target == rows[i].target);
		TEST_ASSERT_VAL(text, span_is(operands.symbol, rows[i].symbol));
	}
	return TEST_OK;
}

static int test__malformed(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const char * const rows[] = {
		"x0, [", "x0, ]", "x0, []", "x0, [x31]", "x0, [x1, ]", "x0, [x1, #]", "x0, [x1]x",
		"x0, [x1, x2, lsl #64]", "x0, [x1], ", "x0, [x1, x2, lsl #1, x3]", ",,,,,,,,",
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct a64_operands operands;

		TEST_ASSERT_VAL(rows[i], !a64_parse_operands(rows[i], &operands));
	}
	return TEST_OK;
}

static char kind_of(const struct arch *arch, const char *mnemonic)
{
	struct ins ins = { mnemonic, ins__find(arch, mnemonic, NULL) };

	if (ins__is_jump(&ins))
		return 'j';
	if (ins__is_call(&ins))
		return 'c';
	if (ins__is_ret(&ins))
		return 'r';
	return ins.ops == &arm64_memory_ops ? 'm' : '-';
}

static int test__mnemonics(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct {
		char kind;
		const char *mnemonics[12];
	} rows[] = {
		{ 'j', { "b", "b.ne", "b.al", "bc.ne", "br", "braa", "braaz", "cbnz", "tbz" } },
		{ 'c', { "bl", "blr", "blraa", "blrabz" } },
		{ 'r', { "ret", "retaa", "eret" } },
		{ 'm', { "ldr", "ld1d", "stlxp", "casal", "prfm", "swpb" } },
		{ '-', { "bic", "bti", "brk", "brka", "bfi", "bsl", "tbl", "tbx", "adrp" } },
	};
	const struct arch *arch = arch__find(EM_AARCH64, 0, NULL);

	TEST_ASSERT_VAL("arm64 is known", arch);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		for (const char * const *name = rows[i].mnemonics; *name; name++)
			TEST_ASSERT_VAL(*name, kind_of(arch, *name) == rows[i].kind);
	}
	return TEST_OK;
}

static int test__memory_lines(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct {
		const char *mnemonic, *operands, *source, *target;
		bool source_is_memory, target_is_memory, has_index;
	} rows[] = {
		{ "ldp", "x29, x30, [sp], #16", "[sp], #16", "x29, x30", true, false, false },
		{ "ldr", "x6, [x23, w25, sxtw #3]", "[x23, w25, sxtw #3]", "x6",
		  true, false, true },
		{ "str", "x0, [x1, #16]!", "x0", "[x1, #16]!", false, true, false },
		{ "ldr", "x0, 54c <operator[](int)>", "54c", "x0", false, false, false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct disasm_line dl = {
			.ins = { rows[i].mnemonic, &arm64_memory_ops },
			.ops.raw = (char *)rows[i].operands,
		};
		char printed[64];
		bool is_right;

		TEST_ASSERT_VAL(dl.ops.raw, !arm64_memory_ops.parse(NULL, &dl.ops, NULL, &dl));
		disasm_line__scnprintf(&dl, printed, sizeof(printed), /*raw=*/false, 0);
		is_right = !strcmp(strchr(printed, ' ') + 1, rows[i].operands) &&
			   !strcmp(dl.ops.source.raw, rows[i].source) &&
			   !strcmp(dl.ops.target.raw, rows[i].target) &&
			   dl.ops.source.mem_ref == rows[i].source_is_memory &&
			   dl.ops.target.mem_ref == rows[i].target_is_memory &&
			   dl.ops.source.multi_regs == rows[i].has_index;
		free(dl.ops.source.raw);
		free(dl.ops.target.raw);
		TEST_ASSERT_VAL(dl.ops.raw, is_right);
	}
	return TEST_OK;
}

static struct test_case tests__arm64_operands[] = {
	TEST_CASE("Memory operands", addresses),
	TEST_CASE("Targets and their symbols", targets),
	TEST_CASE("Malformed operands", malformed),
	TEST_CASE("Jumps, calls, returns and accesses", mnemonics),
	TEST_CASE("The line of an access", memory_lines),
	{ .name = NULL, }
};

struct test_suite suite__arm64_operands = {
	.desc = "arm64 listing: operands",
	.test_cases = tests__arm64_operands,
};
