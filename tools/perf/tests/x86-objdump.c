// SPDX-License-Identifier: GPL-2.0
/*
 * Check the x86-64 decoder against objdump.  What an instruction does is worked
 * out a second time, from nothing but its text in Intel's syntax.
 */
#include <linux/compiler.h>
#include "tests.h"

#ifdef HAVE_LIBLLVM_SUPPORT
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "util/annotate-arch/x86/decode/decode.h"
#include "util/debug.h"

#define TOOL		"x86_64-linux-gnu-"
#define OBJDUMP		TOOL "objdump -d -M intel --insn-width=15 "

enum trait { IS_PREFIX, IS_ODD, HAS_NO_ACCESS, KEEPS_FIRST, WRITES_MORE };

/* Without KEEPS_FIRST, the first operand is written; without WRITES_MORE, no other register. */
static struct {
	enum trait	trait;
	const char	*pattern;
	regex_t		compiled;
} traits[] = {
	{ IS_PREFIX,	 "^(lock|rep.*|[c-gs]s|data16|addr32|bnd|notrack|rex.*)$", {} },
	{ IS_PREFIX,	 "^(xacquire|xrelease)$", {} },
	/* Data among code, and what objdump joins to the next instruction. */
	{ IS_ODD,	 "^(\\.byte|f(st[cs]w|stenv|save|init|clex))?$", {} },
	{ HAS_NO_ACCESS, "^(lea|nop|ud[01]|bnd.*)$", {} },
	{ KEEPS_FIRST,	 "^(cmps?|test|bt|push|call|jmp|nop|i?div|mul|outs?|scas|ud[01])$", {} },
	{ KEEPS_FIRST,	 "^(prefetch.*|v?ldmxcsr|f(ld.*|ild|i?(add|sub|mul|div|com).*))$", {} },
	{ KEEPS_FIRST,	 "^(f?x?rstor.*|l[gil]dt|ltr|verw|wr[fg]sbase|incssp.|inv.*)$", {} },
	{ KEEPS_FIRST,	 "^(tpause|umwait|ptwrite|vmwrite|vmptrld)$", {} },
	{ WRITES_MORE,	 "^(xchg|xadd|cmpxchg.*|i?div|i?mulx?|push.*|pop.*|leave|enter)$", {} },
	{ WRITES_MORE,	 "^(c[bwdq][wdqo]e?|(mov|sto|lod|cmp|sca|in|out)s|loop.*|lahf)$", {} },
	{ WRITES_MORE,	 "^(cpuid|rd.*|xgetbv|syscall|int|vmm?call|vmgexit|tdcall|xbegin)$", {} },
	{ WRITES_MORE,	 "^(v?pcmp[ei]stri|fnstsw|xlat|encl.|getsec|pvalidate|rmp.*)$", {} },
};

static bool has(const char *mnemonic, enum trait trait)
{
	for (size_t i = 0; i < ARRAY_SIZE(traits); i++) {
		if (traits[i].trait == trait && !regexec(&traits[i].compiled, mnemonic, 0, NULL, 0))
			return true;
	}
	return false;
}

static u8 reg_named(const char *name, size_t length)
{
	static const char * const old[][5] = {
		{ "rax", "eax", "ax", "al", "ah" }, { "rdx", "edx", "dx", "dl", "dh" },
		{ "rcx", "ecx", "cx", "cl", "ch" }, { "rbx", "ebx", "bx", "bl", "bh" },
		{ "rsi", "esi", "si", "sil", "" }, { "rdi", "edi", "di", "dil", "" },
		{ "rbp", "ebp", "bp", "bpl", "" }, { "rsp", "esp", "sp", "spl", "" },
	};

	if (name[0] == 'r' && isdigit(name[1]))
		return atoi(name + 1);
	for (size_t i = 0; length && i < ARRAY_SIZE(old) * 5; i++) {
		const char *known = old[i / 5][i % 5];

		if (strlen(known) == length && !strncmp(known, name, length))
			return i / 5;
	}
	return X86_NO_REG;
}

static size_t word_length(const char *text)
{
	return strspn(text, "0123456789abcdefghijklmnopqrstuvwxyz");
}

static u32 regs_in(const char *text)
{
	u32 regs = 0;

	for (; *text; text += word_length(text) ?: 1) {
		u8 reg = reg_named(text, word_length(text));

		regs |= reg < X86_NR_REGS ? 1U << reg : 0;
	}
	return regs;
}

static u16 width_in(const char *operands)
{
	static const struct { const char *name; u16 width; } sizes[] = {
		{ "TBYTE", 10 }, { "BYTE", 1 }, { "DWORD", 4 }, { "QWORD", 8 }, { "OWORD", 16 },
		{ "XMMWORD", 16 }, { "YMMWORD", 32 }, { "ZMMWORD", 64 }, { "FWORD", 0 },
		{ "WORD", 2 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		if (strstr(operands, sizes[i].name))
			return sizes[i].width;
	}
	return 0;
}

/* @text is "[base+index*scale+disp]", with any part left out, or the number after a segment. */
static bool has_address(const struct x86_insn *insn, const char *text, u64 next)
{
	u8 base = X86_NO_REG, index = X86_NO_REG, scale = insn->scale;
	s64 disp = 0;

	for (; strchr("[:+-", *text ?: ' '); text += strcspn(text + 1, "+-],") + 1) {
		size_t length = word_length(text + 1);
		u8 reg = reg_named(text + 1, length);

		if (text[1] == '0') {
			disp += strtoull(text + (*text != '-'), NULL, 16);
		} else if (strstarts(text + 1, "rip")) {
			disp += next;
		} else if (text[1] == 'e' || strstarts(text + 2, "mm") || text[length] == 'd') {
			return true;
		} else if (text[1 + length] == '*') {
			index = reg;
			scale = reg == X86_NO_REG ? scale : text[2 + length] - '0';
		} else {
			base = reg;
		}
	}
	return insn->base == base && insn->index == index && insn->scale == scale &&
	       insn->disp == disp;
}

static const char *memory_difference(const struct x86_insn *insn, const char *mnemonic,
				     const char *operands, u64 next)
{
	const char *address = strchr(operands, '[') ?: strchr(operands, ':');
	bool is_first = address && address < strchrnul(operands, ',');
	u8 segment = strstr(operands, "fs:") ? X86_FS : strstr(operands, "gs:") ? X86_GS : 0;

	if ((insn->loads || insn->stores) != (address && !has(mnemonic, HAS_NO_ACCESS)))
		return "access";
	if (address && !strstarts(mnemonic, "cmps") && !has_address(insn, address, next))
		return "address";
	if (!insn->loads && !insn->stores)
		return NULL;

	if (segment != (insn->segment == X86_FS || insn->segment == X86_GS ? insn->segment : 0))
		return "segment";
	if (insn->stores != (is_first && !has(mnemonic, KEEPS_FIRST)))
		return "store";
	return insn->width && width_in(operands) && insn->width != width_in(operands) ? "width" :
											NULL;
}

static const char *difference(const struct x86_insn *insn, const char *mnemonic,
			      const char *operands, u64 next)
{
	u8 first = reg_named(operands, word_length(operands));
	bool keeps_first = has(mnemonic, KEEPS_FIRST) ||
			   (!strcmp(mnemonic, "imul") && !strchr(operands, ','));
	u32 result = first < X86_NR_REGS && !keeps_first ? 1U << first : 0;

	if (insn->op == X86_NOP)
		return strcmp(mnemonic, "nop") && strcmp(operands, "ax,ax") ? "nop" : NULL;
	if (x86_is_direct(insn))
		return (u64)insn->imm == strtoull(operands, NULL, 16) ? NULL : "target";
	if ((insn->writes & result) != result ||
	    (insn->writes != result && !has(mnemonic, WRITES_MORE)))
		return "registers written";
	if (regs_in(operands) & ~(insn->reads | insn->writes))
		return "registers read";
	return memory_difference(insn, mnemonic, operands, next);
}

/* 1 if they agree, 0 if @line is no instruction, else -1. */
static int compare_line(char *line)
{
	char *hex = strchr(line, '\t'), *text = hex ? strchr(hex + 1, '\t') : NULL, *mnemonic;
	u64 address = strtoull(line, NULL, 16);
	u8 bytes[X86_MAX_INSN_LENGTH] = {};
	const char *what;
	struct x86_insn insn;
	bool is_locked;
	u8 length = 0;

	if (!text || strstr(text, "(bad)"))
		return 0;

	for (hex++; isxdigit(*hex) && length < sizeof(bytes); hex += 3)
		bytes[length++] = strtoul(hex, NULL, 16);
	text[strcspn(text, "#<\n")] = '\0';
	is_locked = strstr(text, "lock ") || (strstr(text, "xchg") && strchr(text, '[') &&
					      !strstr(text, "cmpxchg"));
	do {
		mnemonic = skip_spaces(text);
		text = strchrnul(mnemonic, ' ');
		if (*text)
			*text++ = '\0';
	} while (has(mnemonic, IS_PREFIX));
	if (has(mnemonic, IS_ODD))
		return 0;

	x86_decode(bytes, sizeof(bytes), address, &insn);
	text = strim(text);
	if (insn.op == X86_UNKNOWN || insn.length != length)
		what = "length";
	else if (insn.is_locked != is_locked && !strchr(text, ':'))
		what = "lock";
	else
		what = difference(&insn, mnemonic, text, address + length);
	if (what)
		pr_debug("%s: %s %s, at %s\n", what, mnemonic, text, line);
	return what ? -1 : 1;
}

static int compare(const char *command)
{
	unsigned long compared = 0, wrong = 0;
	char *line = NULL;
	size_t size = 0;
	FILE *listing;

	if (system("command -v " TOOL "objdump " TOOL "gcc > /dev/null"))
		return TEST_SKIP;

	for (size_t i = 0; i < ARRAY_SIZE(traits); i++)
		TEST_ASSERT_VAL("the pattern compiles",
				!regcomp(&traits[i].compiled, traits[i].pattern, REG_EXTENDED));
	listing = popen(command, "r");
	while (listing && getline(&line, &size, listing) > 0) {
		int verdict = compare_line(line);

		compared += verdict != 0;
		wrong += verdict < 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(traits); i++)
		regfree(&traits[i].compiled);
	free(line);

	pr_debug("%lu instructions, %lu wrong\n", compared, wrong);
	TEST_ASSERT_VAL("objdump succeeds", listing && !pclose(listing));
	TEST_ASSERT_VAL("enough instructions", compared > 50000);
	return wrong ? TEST_FAIL : TEST_OK;
}

/* PERF_TEST_X86_FILE names another file, such as a vmlinux. */
static int test__x86_objdump(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	if (getenv("PERF_TEST_X86_FILE"))
		return compare(OBJDUMP "-j .text -- \"$PERF_TEST_X86_FILE\"");
	return compare(OBJDUMP "\"$(" TOOL "gcc -print-file-name=libc.so.6)\"");
}
#else
static int test__x86_objdump(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return TEST_SKIP;
}
#endif

static struct test_case tests__x86_objdump[] = {
	TEST_CASE_REASON("x86 types: the decoder agrees with binutils", x86_objdump,
			 "no LLVM, or no objdump and gcc for x86-64"),
	{ .name = NULL, }
};

struct test_suite suite__x86_objdump = {
	.desc = "x86 types: the decoder agrees with binutils",
	.test_cases = tests__x86_objdump,
};
