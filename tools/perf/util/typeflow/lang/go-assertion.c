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
#define MAX_PHI_DEPTH	4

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

static bool is_whole(struct typeflow_value value)
{
	return value.scale == 1 && !value.offset && value.ssa >= TYPEFLOW_ENTRY;
}

static bool is_second(struct typeflow *flow, u32 ssa, u32 first, u32 block, int depth);

/* Two phis are an interface if some path brings one, and the others a fixed type or nil. */
static bool merge_interfaces(struct typeflow *flow, const struct ssa_def *def,
			     const struct ssa_def *first, int depth)
{
	struct phi_input types, values;
	bool found = false;

	for (u32 n = 0; flow__phi_input(flow, first, n, &types) &&
			flow__phi_input(flow, def, n, &values); n++) {
		if (types.closes_loop || typeflow__is_constant(types.value) ||
		    typeflow__is_at(types.value, TYPEFLOW_IMAGE))
			continue;
		if (!is_whole(types.value) || !is_whole(values.value) ||
		    !is_second(flow, values.value.ssa, types.value.ssa,
			       flow__block_of(flow, types.insn), depth + 1))
			return false;
		found = true;
	}
	return found;
}

/* Whether definition @ssa is the word after @first, of an interface that is used in @block. */
static bool is_second(struct typeflow *flow, u32 ssa, u32 first, u32 block, int depth)
{
	const struct ssa_def *def = &flow->defs.at[ssa], *types = &flow->defs.at[first];

	if (flow__is_parameter(flow, first))
		return flow__is_parameter(flow, ssa) &&
		       ssa - TYPEFLOW_ENTRY == next_register(flow, first - TYPEFLOW_ENTRY);
	if (def->kind != types->kind || ssa == first)
		return false;
	if (def->kind == SSA_RESULT)
		return def->insn == types->insn && def->index == next_register(flow, types->index);
	if (def->kind == SSA_PHI)
		return def->insn == types->insn && depth < MAX_PHI_DEPTH &&
		       merge_interfaces(flow, def, types, depth);

	/* The compiler may put off the second load until @block, where it is needed. */
	return def->kind == SSA_LOAD && def->size == sizeof(u64) &&
	       typeflow__equal(def->a, typeflow__plus(types->a, sizeof(u64))) &&
	       flow__dominates(flow, flow__block_of(flow, def->insn), block) &&
	       flow__dominates(flow, flow__block_of(flow, types->insn),
			       flow__block_of(flow, def->insn));
}

static void add_assertion(struct typeflow *flow, u32 first, struct dtype *type, u32 block)
{
	struct flow_place place = place_behind_second(type);

	/* The nearest, on either side: another load may be of what was stored there later. */
	for (u32 n = 2; place.type && n < 2 * NEAR; n++) {
		u32 ssa = n % 2 ? first - n / 2 : first + n / 2;

		if (ssa >= flow->defs.nr || !is_second(flow, ssa, first, block, 0))
			continue;

		flow__add_fact(flow, typeflow__value(ssa, 0), place, flow->blocks[block].first);
		/* A register and a stack slot may each have a phi for the word. */
		if (flow->defs.at[ssa].kind != SSA_PHI)
			return;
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
