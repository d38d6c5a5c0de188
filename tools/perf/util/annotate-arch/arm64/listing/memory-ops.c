// SPDX-License-Identifier: GPL-2.0
/* The line of a load, store, atomic or prefetch in a listing. */
#include <string.h>
#include <linux/compiler.h>
#include <linux/string.h>
#include "../../../annotate.h"
#include "../../../disasm.h"
#include "memory-ops.h"
#include "operands.h"

static char *copy_operands(const struct a64_operands *operands, int first, int last)
{
	const struct a64_span *from = &operands->operand[first], *to = &operands->operand[last];

	return strndup(from->start, to->start + to->len - from->start);
}

/*
 * The address is the source of ld* and prf*, and the target of st*, cas* and
 * swp*.  The other side holds the registers.
 */
static int arm64_memory__parse(const struct arch *arch __maybe_unused, struct ins_operands *ops,
			       struct map_symbol *ms __maybe_unused, struct disasm_line *dl)
{
	bool is_source = strstarts(dl->ins.name, "ld") || strstarts(dl->ins.name, "prf");
	struct a64_operands operands;
	bool has_brackets, has_index;
	char *registers, *address;
	int first;

	if (!a64_parse_operands(ops->raw, &operands))
		return -1;

	has_brackets = operands.memory >= 0;
	has_index = has_brackets && operands.address.index != A64_NO_REG &&
		    operands.address.addressing != A64_POST_INDEX;
	first = has_brackets ? operands.memory : operands.nr - 1;
	if (first < 1)
		return -1;

	registers = copy_operands(&operands, 0, first - 1);
	address = copy_operands(&operands, first, operands.nr - 1);
	ops->source.raw = is_source ? address : registers;
	ops->target.raw = is_source ? registers : address;
	ops->source.mem_ref = is_source && has_brackets;
	ops->target.mem_ref = !is_source && has_brackets;
	ops->source.multi_regs = is_source && has_index;
	ops->target.multi_regs = !is_source && has_index;
	return registers && address ? 0 : -1;
}

const struct ins_ops arm64_memory_ops = {
	.parse	   = arm64_memory__parse,
	.scnprintf = ins__raw_scnprintf,
};
