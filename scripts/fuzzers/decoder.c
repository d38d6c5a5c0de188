// SPDX-License-Identifier: GPL-2.0
/* Any word, at any address, decodes to what decode.h promises its users. */
#include <string.h>
#include <linux/kernel.h>
#include "annotate-arch/arm64/decode/decode.h"
#include "annotate-arch/arm64/listing/operands.h"
#include "annotate-arch/arm64/listing/spell.h"
#include "fuzzer.h"

static bool is_in(u32 mask, u8 reg)
{
	assert(reg <= A64_NO_REG);
	return reg >= A64_NR_REGS || mask & (1U << reg);
}

static void check_memory(const struct a64_insn *insn)
{
	const struct a64_memory *mem = &insn->mem;
	bool reads_data = mem->access == A64_STORE || mem->access == A64_CAS;

	assert(insn->rn != A64_ZR);
	assert(insn->rn != A64_NO_REG || mem->addressing >= A64_LITERAL);
	if (mem->addressing == A64_PRE_INDEX || mem->addressing == A64_POST_INDEX)
		assert(is_in(insn->writes, insn->rn));

	assert(mem->rt != A64_SP && mem->rt2 != A64_SP && mem->rs != A64_SP);
	assert(is_in(reads_data ? insn->reads : insn->writes, mem->rt));
	assert(is_in(reads_data ? insn->reads : insn->writes, mem->rt2));
	assert(is_in(insn->reads | insn->writes, mem->rs));
	if (mem->rt != A64_NO_REG)
		assert(mem->size && mem->size <= 8 && mem->size <= mem->width);
	if (mem->rt2 != A64_NO_REG)
		assert(2 * mem->size <= mem->width);
}

static void check_spelling(u32 word, const struct a64_insn *insn)
{
	struct a64_operands operands;
	char text[64];

	if (!a64_spell(word, insn, text, sizeof(text)))
		return;

	assert(a64_parse_operands(text + strcspn(text, " "), &operands));
	if (insn->op == A64_MEMORY)
		assert(operands.address.base == insn->rn && operands.address.offset == insn->imm);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct {
		u32 word;
		u64 pc;
	} __packed input = {};
	struct a64_insn insn;

	memcpy(&input, data, min(size, sizeof(input)));
	a64_decode(input.word, input.pc, &insn);

	assert(insn.name && *insn.name && insn.op <= A64_UDF && insn.shift < 64);
	assert(is_in(insn.writes, insn.rd));
	assert(is_in(insn.reads, insn.rn) && is_in(insn.reads, insn.rm));
	assert(is_in(insn.reads, insn.ra));
	if (insn.op == A64_MEMORY)
		check_memory(&insn);
	check_spelling(input.word, &insn);
	return 0;
}
