// SPDX-License-Identifier: GPL-2.0
/*
 *	if call, ok := node.(*ast.CallExpr); ok {
 *
 * An interface is two words.  Where the first has been found equal to the
 * descriptor of a type, or to a method table for it, the second is of that type.
 */
#include <linux/string.h>
#include "../../binary/objfile.h"
#include "../../typeinfo/lang/go.h"
#include "../../typeinfo/layout.h"
#include "../flow.h"
#include "go.h"

/* The offset of the type's descriptor in a method table. */
#define ITAB_TYPE	8
/* How many definitions may lie between an interface's two words. */
#define NEAR		128

struct dtype *go_descriptor__type(struct typeflow *flow, struct typeflow_value value, bool element)
{
	struct dtype *function = flow->input->function->prototype.type;

	return typeflow__is_at(value, TYPEFLOW_IMAGE) ?
	       go__described_at(function->info, value.offset, element) : NULL;
}

static struct dtype *asserted_type(struct typeflow *flow, struct typeflow_value first)
{
	struct typeflow_input *input = flow->input;
	const struct objfile_symbol *symbol;
	u64 descriptor;

	if (!typeflow__is_at(first, TYPEFLOW_IMAGE))
		return NULL;

	symbol = objfile__symbol_at(input->binary, first.offset);
	if (symbol &&
	    (strstarts(symbol->name, "go:itab.") || strstarts(symbol->name, "go.itab.")) &&
	    typeflow_arch__read_pointer(input->arch, input->binary, first.offset + ITAB_TYPE,
					&descriptor))
		first.offset = descriptor;
	return go_descriptor__type(flow, first, false);
}

/* A value that is just a pointer is the second word itself.  Any other lies behind it. */
static struct flow_place place_behind_second(struct dtype *type)
{
	struct dtype_leaf leaf = {};

	if (dtype__size(type) == sizeof(u64))
		dtype__leaf_at(type, 0, sizeof(u64), &leaf);
	return flow_place__behind(leaf.pointer ?: dtype__pointer_to(type), SOURCE_VARIABLE);
}

static u8 next_register(struct typeflow *flow, u8 reg)
{
	const struct go_abi *go = go_abi__of(flow);

	for (u32 i = 0; i + 1 < go->nr_regs; i++) {
		if (go->regs[i] == reg)
			return go->regs[i + 1];
	}
	return TYPEFLOW_NO_REG;
}

/* The compiler may put off the second load until @block, where it is needed. */
static bool is_second(struct typeflow *flow, const struct ssa_def *def, const struct ssa_def *first,
		      u32 block)
{
	if (def->kind != first->kind)
		return false;
	if (def->kind == SSA_RESULT)
		return def->insn == first->insn && def->index == next_register(flow, first->index);

	return def->kind == SSA_LOAD && def->size == sizeof(u64) &&
	       typeflow__equal(def->a, typeflow__plus(first->a, sizeof(u64))) &&
	       flow__dominates(flow, flow__block_of(flow, first->insn),
			       flow__block_of(flow, def->insn)) &&
	       flow__dominates(flow, flow__block_of(flow, def->insn), block);
}

static void add_assertion(struct typeflow *flow, u32 first, struct dtype *type, u32 block)
{
	struct flow_place place = place_behind_second(type);
	u32 insn = flow->blocks[block].first;

	if (!place.type)
		return;

	if (flow__is_parameter(flow, first)) {
		u8 reg = next_register(flow, first - TYPEFLOW_ENTRY);

		if (reg != TYPEFLOW_NO_REG)
			flow__add_fact(flow, typeflow__value(TYPEFLOW_ENTRY + reg, 0), place, insn);
		return;
	}

	/* The nearest, on either side: another may be of what was stored there later. */
	for (u32 n = 2; n < 2 * NEAR; n++) {
		u32 ssa = n % 2 ? first - n / 2 : first + n / 2;

		if (ssa < flow->defs.nr &&
		    is_second(flow, &flow->defs.at[ssa], &flow->defs.at[first], block)) {
			flow__add_fact(flow, typeflow__value(ssa, 0), place, insn);
			return;
		}
	}
}

void go_assertion__add_facts(struct typeflow *flow)
{
	for (u32 block = 0; block < flow->nr_blocks; block++) {
		const struct block *to = &flow->blocks[block];
		const struct block *from = to->nr_preds == 1 ? &flow->blocks[to->preds[0]] : NULL;

		if (!from || to->is_root || !block__is_equal_into(from, to))
			continue;

		for (int i = 0; i < 2; i++) {
			struct typeflow_value first, other;
			struct dtype *type;

			first = flow__value_out(flow, to->preds[0], from->equal[i]);
			other = flow__value_out(flow, to->preds[0], from->equal[!i]);
			type = first.scale == 1 && !first.offset ? asserted_type(flow, other) :
								   NULL;
			if (type)
				add_assertion(flow, first.ssa, type, block);
		}
	}
}
