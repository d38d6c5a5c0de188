// SPDX-License-Identifier: GPL-2.0
/*
 * Check the A64 decoder against objdump.  What an instruction does is worked
 * out a second time, from nothing but its text.
 */
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "tests.h"
#include "util/annotate-arch/arm64/decode/table.h"
#include "util/annotate-arch/arm64/listing/operands.h"

#ifdef __aarch64__
#define CROSS	""
#else
#define CROSS	"aarch64-linux-gnu-"
#endif

#define ORDER		"(a|al|l)?"
#define RMW		"(add|clr|eor|set|smax|smin|umax|umin)"

/* What a mnemonic says.  Without a WRITES_*, the first operand is written. */
enum trait {
	WRITES_NONE, WRITES_TWO, WRITES_SECOND, WRITES_ALL, WRITES_EIGHT, HAS_STATUS,
	WRITES_X30, WRITES_X17, READS_RESULT, READS_UNNAMED, HAS_TARGET, IS_BLOCK,
	BY_ADDRESS, LOADS, STORES, PREFETCHES, IS_SIGNED, HAS_NO_WIDTH, IS_PAIR,
	WIDTH_1, WIDTH_2, WIDTH_4, WIDTH_16, WIDTH_32, WIDTH_64, HAS_OP2, NR_TRAITS
};

/* Each has up to three regular expressions, of which one must match. */
static const char * const trait_patterns[NR_TRAITS][3] = {
	[WRITES_NONE]	= { "st.*|gcsst.*|cmpp?|cmn|tst|ccm[pn]|cb.*|tbn?z|bl?r(a[ab]z?)?|ret.*",
			    "rmif|setf.*|wf[ei]t|cterm.*|gcspushm|gcsss1|trcit|auti[ab]sppcr" },
	[WRITES_TWO]	= { "ldt?n?p|ldpsw|lda?xp|ldiapp|(rcws?)?casp.*|mrrs",
			    "(ld|rcws?)(clr|set)p.*|(rcws?)?swpp.*|setg?[pme]t?n?" },
	[WRITES_SECOND]	= { "(ldt?|rcws?)" RMW ORDER "[bh]?|(rcws?)?swpt?" ORDER "[bh]?" },
	[WRITES_ALL]	= { "cpyf?[pme].*" },
	[WRITES_EIGHT]	= { "ld64b" },
	[HAS_STATUS]	= { "stl?t?x[rp][bh]?|st64bv0?" },
	[WRITES_X30]	= { "bl|blr.*|(pac|aut)i[ab](z|sp|sppcr?)|pacnbi.*|xpaclri" },
	[WRITES_X17]	= { "(pac|aut)i[ab]1716.*" },
	[READS_RESULT]	= { "movk|bf(i|c|xil)|(rcws?)?cas.*|(pac|aut)[id].*|xpac[id]|ldg",
			    "([su]q)?(inc|dec)[bhwdp]|clast[ab]|cpyf?[pme].*|setg?[pme]t?n?",
			    "(ld|rcws?)(clr|set)p.*|(rcws?)?swpp.*|chkfeat" },
	[READS_UNNAMED]	= { "e?ret.*|(pac|aut)(nb)?i[ab](z|sp.*|1716.*)|xpaclri|st64b.*|hint",
			    "sysp?|tlbip?|ic|msrr?|gcs.*|brb" },
	[HAS_TARGET]	= { "bl?|bc?\\..*|cb.*|tbn?z|adrp?" },
	[IS_BLOCK]	= { "cpyf?[pme].*|setg?[pme]t?n?" },
	[BY_ADDRESS]	= { "dc|ic|sys" },
	[LOADS]		= { "ld(u?r|tr|a?p?ur|a?t?x[rp]|l?ar|apr|ra[ab]|t?n?p|iapp)s?[bhw]?",
			    "ld(nt|ff|nf|ap)?[1-4].*|ld64b|ldgm?" },
	[STORES]	= { "st(l?u?r|tr|l?t?x[rp]|llr|t?n?p|ilp)[bh]?|st(nt|l)?[1-4].*",
			    "st64b.*|stz?2?g[mp]?|gcsst.*" },
	[PREFETCHES]	= { "r?prf.*" },
	[IS_SIGNED]	= { "ld(u?r|tr|apur|p)s[bhw]" },
	[HAS_NO_WIDTH]	= { "r?prf.*|(ld|stz?)gm|(ld|st)(nt|ff|nf)?[1-4]s?[bhwdq]" },
	[IS_PAIR]	= { "(ld|st)t?n?p|ldpsw|(lda?|stl?)xp|ldiapp|stilp|stgp|(rcws?)?casp.*",
			    "(ld|rcws?)(clr|set)p.*|(rcws?)?swpp.*" },
	[WIDTH_1]	= { "(ld|st|cas|swp).*b" },
	[WIDTH_2]	= { "(ld|st|cas|swp).*h" },
	[WIDTH_4]	= { "ld.*sw|ld1rw" },
	[WIDTH_16]	= { "ldg|stz?g|ld1rq." },
	[WIDTH_32]	= { "stz?2g|ld1ro." },
	[WIDTH_64]	= { "(ld|st)64b.*" },
	[HAS_OP2]	= { "(add|sub|and|bic)s?|orr|cmp|cmn|tst|mov" },
};

static regex_t trait_regexes[NR_TRAITS];

struct line {
	const char		*mnemonic;
	u32			traits;
	struct a64_operands	text;
	struct a64_insn		insn;
};

static bool compile_traits(void)
{
	for (int i = 0; i < NR_TRAITS; i++) {
		const char * const *any = trait_patterns[i];
		char pattern[512];

		snprintf(pattern, sizeof(pattern), "^(%s|%s|%s)$", any[0], any[1] ?: any[0],
			 any[2] ?: any[0]);
		if (regcomp(&trait_regexes[i], pattern, REG_EXTENDED | REG_NOSUB))
			return false;
	}
	return true;
}

static void free_traits(void)
{
	for (int i = 0; i < NR_TRAITS; i++)
		regfree(&trait_regexes[i]);
}

static u32 traits_of(const char *mnemonic)
{
	static struct {
		char mnemonic[32];
		u32 traits;
	} cache[4093], *slot;
	unsigned int hash = 0;

	for (const char *p = mnemonic; *p; p++)
		hash = hash * 31 + *p;
	slot = &cache[hash % ARRAY_SIZE(cache)];
	if (!strcmp(slot->mnemonic, mnemonic))
		return slot->traits;

	strlcpy(slot->mnemonic, mnemonic, sizeof(slot->mnemonic));
	slot->traits = 0;
	for (int i = 0; i < NR_TRAITS; i++)
		slot->traits |= !regexec(&trait_regexes[i], mnemonic, 0, NULL, 0) << i;
	return slot->traits;
}

static bool has(const struct line *line, enum trait trait)
{
	return line->traits & (1U << trait);
}

static u32 mask_of(u8 reg)
{
	return reg < A64_NR_REGS ? 1U << reg : 0;
}

/* Every general register in an operand, however deep in brackets. */
static u32 registers_in(struct a64_span operand)
{
	const char *end = operand.start + operand.len;
	u32 mask = 0;

	for (const char *p = operand.start; p < end; p++) {
		struct a64_span token = { p, strcspn(p, " \t,[]{}!") };

		mask |= mask_of(a64_parse_register(token));
		p += token.len;
	}
	return mask;
}

static bool is_result(const struct line *line, int i)
{
	if (i >= line->text.nr)
		return false;
	if (has(line, WRITES_ALL))
		return true;
	if (has(line, WRITES_TWO))
		return i < 2;
	if (a64_parse_register(line->text.operand[i]) == A64_NO_REG)
		return false;
	if (has(line, WRITES_SECOND))
		return i == 1;
	return i == 0 && (has(line, HAS_STATUS) || !has(line, WRITES_NONE));
}

static bool writes_agree(const struct line *line)
{
	const struct a64_address *address = &line->text.address;
	u32 writes = has(line, WRITES_X30) << 30 | has(line, WRITES_X17) << 17;

	for (int i = 0; i < line->text.nr; i++)
		writes |= is_result(line, i) ? registers_in(line->text.operand[i]) : 0;
	if (has(line, WRITES_EIGHT))
		writes *= 0xff;
	if (address->addressing == A64_PRE_INDEX || address->addressing == A64_POST_INDEX)
		writes |= mask_of(address->base);
	return line->insn.writes == writes;
}

static bool reads_agree(const struct line *line)
{
	u32 reads = 0;

	for (int i = 0; i < line->text.nr; i++) {
		if (!is_result(line, i) || has(line, READS_RESULT))
			reads |= registers_in(line->text.operand[i]);
	}
	return (line->insn.reads & (has(line, READS_UNNAMED) ? reads : ~0U)) == reads;
}

static bool is_literal(const struct line *line)
{
	return line->text.memory < 0 && (has(line, LOADS) || has(line, PREFETCHES));
}

static bool target_agrees(const struct line *line)
{
	u64 target = 0;

	if (has(line, HAS_TARGET) || is_literal(line))
		a64_parse_number(line->text.operand[line->text.nr - 1], &target);
	return line->insn.target == target;
}

static bool kind_agrees(const struct line *line)
{
	const struct a64_memory *mem = &line->insn.mem;

	if (line->text.memory < 0 && !is_literal(line))
		return line->insn.op != A64_MEMORY || has(line, BY_ADDRESS);

	return line->insn.op == A64_MEMORY &&
	       (mem->access == A64_LOAD) == has(line, LOADS) &&
	       (mem->access == A64_STORE) == (has(line, STORES) || has(line, IS_BLOCK)) &&
	       (mem->access == A64_PREFETCH) == has(line, PREFETCHES) &&
	       mem->is_signed == has(line, IS_SIGNED);
}

static u8 no_zero(u8 reg)
{
	return reg == A64_ZR ? A64_NO_REG : reg;
}

static bool address_agrees(const struct line *line)
{
	const struct a64_address *address = &line->text.address;
	const struct a64_insn *insn = &line->insn;

	if (line->text.memory < 0)
		return (insn->mem.addressing == A64_LITERAL) == is_literal(line);
	if (insn->rn != address->base)
		return false;
	if (has(line, IS_BLOCK))
		return insn->mem.addressing == A64_OFFSET && !insn->imm;
	if (insn->mem.addressing != address->addressing ||
	    no_zero(insn->rm) != no_zero(address->index))
		return false;
	if (address->addressing == A64_OPAQUE)
		return true;
	if (no_zero(address->index) == A64_NO_REG)
		return insn->imm == address->offset;
	return insn->extend == address->extend && insn->shift == address->shift;
}

static int size_of_letter(char letter)
{
	static const char letters[] = "bhsdq";
	const char *found = strchr(letters, letter == 'w' ? 's' : letter == 'x' ? 'd' : letter);

	return found ? 1 << (found - letters) : 0;
}

/* "{v0.4s, v1.4s}", "{v30.b-v1.b}[3]" */
static int width_of_list(const struct line *line)
{
	const char *list = line->text.operand[0].start, *dot = strchr(list, '.');
	const char *last = memrchr(list, 'v', line->text.operand[0].len);
	int count = (atoi(last + 1) - atoi(strchr(list, 'v') + 1) + 32) % 32 + 1;
	char *letter;
	int lanes = strtol(dot + 1, &letter, 10);

	if (!lanes || strchr(line->mnemonic, 'r'))
		lanes = 1;
	return count * lanes * size_of_letter(*letter);
}

static int width_of(const struct line *line)
{
	static const int widths[NR_TRAITS] = {
		[WIDTH_1] = 1, [WIDTH_2] = 2, [WIDTH_4] = 4,
		[WIDTH_16] = 16, [WIDTH_32] = 32, [WIDTH_64] = 64,
	};
	const char *data = line->text.operand[has(line, HAS_STATUS)].start;
	int count = has(line, IS_PAIR) ? 2 : 1;

	if (has(line, HAS_NO_WIDTH) || has(line, IS_BLOCK))
		return 0;
	if (strstarts(line->mnemonic, "ldra") || !strcmp(line->mnemonic, "ld1rd"))
		return 8;
	for (int i = WIDTH_64; i >= WIDTH_1; i--) {
		if (has(line, i))
			return count * widths[i];
	}
	if (strstarts(data, "zt0"))
		return 64;
	return *data == '{' ? width_of_list(line) : count * size_of_letter(*data);
}

static bool width_agrees(const struct line *line)
{
	return (line->text.memory < 0 && !is_literal(line)) ||
	       line->insn.mem.width == width_of(line);
}

/* The last operand of the arithmetic that addresses are made with. */
static bool op2_agrees(const struct line *line)
{
	const struct a64_insn *insn = &line->insn;
	int last = line->text.nr - 1;
	u8 extend = A64_LSL, shift = 0;
	u64 imm;

	if (!has(line, HAS_OP2) || insn->op == A64_OTHER)
		return true;
	if ((line->text.operand[0].start[0] != 'w') != insn->is_64bit)
		return false;

	last -= a64_parse_extend(line->text.operand[last], &extend, &shift);
	if (a64_parse_number(line->text.operand[last], &imm))
		return insn->rm == A64_NO_REG &&
		       (u64)insn->imm == (insn->is_64bit ? imm << shift : (u32)(imm << shift));
	if (insn->rm == A64_NO_REG)
		return insn->rn == a64_parse_register(line->text.operand[last]) && !insn->imm;

	/* Next to wsp, uxtw is written as lsl. */
	return insn->rm == a64_parse_register(line->text.operand[last]) && insn->shift == shift &&
	       (insn->extend == extend || (!insn->is_64bit && insn->extend == A64_UXTW));
}

static const char *find_difference(const struct line *line)
{
	static const struct {
		bool (*agrees)(const struct line *line);
		const char *what;
	} checks[] = {
		{ kind_agrees, "kind of access" }, { writes_agree, "registers written" },
		{ reads_agree, "registers read" }, { target_agrees, "target" },
		{ address_agrees, "address" }, { width_agrees, "width" },
		{ op2_agrees, "second operand" },
	};

	if (line->insn.op == A64_UNKNOWN)
		return "not decoded";
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		if (!checks[i].agrees(line))
			return checks[i].what;
	}
	return NULL;
}

/* All but the first are words that some binutils are too old or too lax for. */
static bool text_misleads(u32 word, const struct line *line)
{
	const char *theirs = line->mnemonic, *ours = line->insn.name;

	if (!strcmp(theirs, "adr"))
		return !strcmp(ours, "sve");	/* brackets, but no access */
	if (!strcmp(theirs, "prfm"))
		return !strcmp(ours, "rprfm");
	if (!strcmp(theirs, "hint"))
		return !strcmp(ours, "chkfeat");
	if ((word & 0xbf200c00) == 0x19000800)
		return true;			/* RCpc 3 has no byte or halfword forms */
	if (!strcmp(theirs, "psel"))
		return bit(word, 4) || bit(word, 9);
	return strstr(theirs, "64b") && (bit(word, 0) || bits(word, 4, 0) > 22);
}

struct tally {
	unsigned long compared, same_name, wrong;
};

static void compare_line(char *text, struct tally *tally)
{
	char mnemonic[32];
	struct line line = { .mnemonic = mnemonic };
	const char *difference;
	unsigned long long pc;
	int operands_at;
	u32 word;

	if (sscanf(text, "%llx: %x %31s%n", &pc, &word, mnemonic, &operands_at) != 3 ||
	    mnemonic[0] == '.')
		return;

	a64_decode(word, pc, &line.insn);
	if (text_misleads(word, &line))
		return;

	line.traits = traits_of(mnemonic);
	difference = a64_parse_operands(text + operands_at, &line.text) ?
		     find_difference(&line) : "operands not understood";
	if (difference && tally->wrong++ < 100)
		pr_debug("%s: %s\n", difference, text);
	tally->compared++;
	tally->same_name += !strcmp(line.insn.name, mnemonic);
}

static int compare(const char *command, struct tally *tally)
{
	FILE *listing = popen(command, "r");
	char *text = NULL;
	size_t size = 0;

	TEST_ASSERT_VAL("objdump starts", listing);
	TEST_ASSERT_VAL("the patterns compile", compile_traits());
	while (getline(&text, &size, listing) > 0)
		compare_line(strim(text), tally);
	free_traits();
	free(text);

	pr_debug("%lu instructions, %lu with the same mnemonic, %lu wrong\n",
		 tally->compared, tally->same_name, tally->wrong);
	TEST_ASSERT_VAL("objdump succeeds", !pclose(listing));
	TEST_ASSERT_VAL("enough instructions", tally->compared > 50000);
	return tally->wrong ? TEST_FAIL : TEST_OK;
}

static bool has_tool(const char *command)
{
	char quietly[64];

	snprintf(quietly, sizeof(quietly), "command -v %s > /dev/null", command);
	return !system(quietly);
}

static void put_word(FILE *file, u32 word)
{
	for (int shift = 0; shift < 32; shift += 8)
		fputc(word >> shift, file);
}

/* Uniform words would miss most rows, so add words in each, and one bit away from it. */
static void put_random_words(FILE *file, int nr_uniform, int nr_per_row)
{
	static const struct a64_encoding * const tables[] = {
		a64_immediate_encodings, a64_register_encodings, a64_branch_encodings,
		a64_system_encodings, a64_load_store_encodings, a64_atomic_encodings,
		a64_simd_encodings, a64_simd_memory_encodings, a64_sve_encodings,
		a64_sve_memory_encodings, a64_sme_encodings,
	};
	unsigned short seed[3] = { 0xa, 0x6, 0x4 };

	for (int i = 0; i < nr_uniform; i++)
		put_word(file, jrand48(seed));

	for (size_t t = 0; t < ARRAY_SIZE(tables); t++) {
		for (const struct a64_encoding *row = tables[t]; row->mask; row++) {
			for (int i = 0; i < nr_per_row; i++) {
				u32 word = row->value | (jrand48(seed) & ~row->mask);

				put_word(file, word);
				put_word(file, word ^ 1U << (i % 32));
			}
		}
	}
}

static int test__random_words(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	char path[] = "/tmp/perf-test-a64-XXXXXX", command[128];
	struct tally tally = {};
	FILE *file;
	int ret;

	if (!has_tool(CROSS "objdump"))
		return TEST_SKIP;

	file = fdopen(mkstemp(path), "w");
	TEST_ASSERT_VAL("temporary file", file);
	put_random_words(file, 150000, 128);
	fclose(file);

	snprintf(command, sizeof(command), CROSS "objdump -D -b binary -m aarch64 %s", path);
	ret = compare(command, &tally);
	unlink(path);
	return ret;
}

static int test__c_library(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct tally tally = {};

	if (!has_tool(CROSS "objdump") || !has_tool(CROSS "gcc"))
		return TEST_SKIP;

	if (compare(CROSS "objdump -d \"$(" CROSS "gcc -print-file-name=libc.so.6)\"", &tally))
		return TEST_FAIL;
	TEST_ASSERT_VAL("98% have their real mnemonic",
			tally.same_name > tally.compared / 100 * 98);
	return TEST_OK;
}

static struct test_case tests__arm64_binutils[] = {
	TEST_CASE_REASON("Seeded random words", random_words, "no objdump for arm64"),
	TEST_CASE_REASON("The C library", c_library, "no objdump or gcc for arm64"),
	{ .name = NULL, }
};

struct test_suite suite__arm64_binutils = {
	.desc = "arm64 listing: the decoder agrees with binutils",
	.test_cases = tests__arm64_binutils,
};
