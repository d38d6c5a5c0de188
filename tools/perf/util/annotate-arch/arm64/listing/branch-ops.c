// SPDX-License-Identifier: GPL-2.0
/*
 * The line of a jump or call in a listing.  The generic jump_ops and call_ops
 * take a register operand for address 0, which in a module is a function.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/compiler.h>
#include <linux/kernel.h>
#include "../../../disasm.h"
#include "../../../dso.h"
#include "../../../map.h"
#include "../../../maps.h"
#include "../../../symbol.h"
#include "../../../thread.h"
#include "branch-ops.h"
#include "operands.h"

struct symbol *arm64_listing__symbol_at(struct map_symbol *ms, u64 address, u64 *offset)
{
	struct addr_map_symbol target = {
		.ms = { .map = map__get(ms->map), },
		.addr = map__objdump_2mem(ms->map, address),
	};
	struct symbol *sym = NULL;

	if (!maps__find_ams(ms->thread ? thread__maps(ms->thread) : NULL, &target) &&
	    map__rip_2objdump(target.ms.map, target.al_addr) == address) {
		sym = target.ms.sym;
		*offset = target.al_addr - sym->start;
	}
	addr_map_symbol__exit(&target);
	return sym;
}

/* Whether @label is "SYMBOL" or "SYMBOL+0x10". */
static bool label_is_in(const char *label, const struct symbol *sym)
{
	size_t len = strlen(sym->name);

	return !strncmp(label, sym->name, len) && (!label[len] || label[len] == '+');
}

static void find_target(struct ins_operands *ops, struct map_symbol *ms)
{
	u64 in_function = ops->target.addr - map__rip_2objdump(ms->map, ms->sym->start);
	u64 in_symbol = 0;
	struct symbol *sym = arm64_listing__symbol_at(ms, ops->target.addr, &in_symbol);

	/* Each section of a module starts at 0, and so does each import: the name decides. */
	if (dso__rel(map__dso(ms->map)) && ops->target.name &&
	    !(sym && label_is_in(ops->target.name, sym))) {
		ops->target.sym = map__find_symbol_by_name(ms->map, ops->target.name);
		return;
	}

	ops->target.sym = sym;
	if (sym && !in_symbol) {
		free(ops->target.name);
		ops->target.name = strdup(sym->name);
	}
	if (in_function < symbol__size(ms->sym)) {
		ops->target.offset = in_function;
		ops->target.outside = false;
	}
}

/* source.raw gets what precedes the address, and stays NULL if there is no address. */
static int arm64_branch__parse(const struct arch *arch __maybe_unused, struct ins_operands *ops,
			       struct map_symbol *ms, struct disasm_line *dl __maybe_unused)
{
	struct a64_operands operands;
	struct a64_span last;
	u64 address;

	if (!a64_parse_operands(ops->raw, &operands) || !operands.nr)
		return -1;

	ops->target.outside = true;
	ops->target.offset = -1;
	ops->target.offset_avail = true;

	last = operands.operand[operands.nr - 1];
	if (!a64_parse_number(last, &address))
		return 0;

	ops->target.addr = address;
	ops->source.raw = strndup(ops->raw, last.start - ops->raw);
	if (operands.symbol.len)
		ops->target.name = strndup(operands.symbol.start, operands.symbol.len);
	find_target(ops, ms);
	return 0;
}

static int arm64_branch__scnprintf(const struct ins *ins, char *bf, size_t size,
				   struct ins_operands *ops, int max_ins_name)
{
	if (ops->source.raw && ins__is_jump(ins) && !ops->target.outside)
		return scnprintf(bf, size, "%-*s %s%" PRIx64, max_ins_name, ins->name,
				 ops->source.raw, ops->target.offset);

	if (ops->source.raw && ops->target.name)
		return scnprintf(bf, size, "%-*s %s%s", max_ins_name, ins->name,
				 ops->source.raw, ops->target.name);

	return ins__raw_scnprintf(ins, bf, size, ops, max_ins_name);
}

const struct ins_ops arm64_call_ops = {
	.parse	   = arm64_branch__parse,
	.scnprintf = arm64_branch__scnprintf,
	.is_call   = true,
};

const struct ins_ops arm64_jump_ops = {
	.parse	   = arm64_branch__parse,
	.scnprintf = arm64_branch__scnprintf,
	.is_jump   = true,
};
