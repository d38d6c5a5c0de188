// SPDX-License-Identifier: GPL-2.0
/* Attach what the variables' locations say to the symbols that were there. */
#include <errno.h>
#include <linux/kernel.h>
#include "flow.h"

#define MAX_FACTS	256

/* @value points to @place at @insn.  True if that is news. */
bool flow__add_fact(struct typeflow *flow, struct typeflow_value value, struct place place,
		    u32 insn)
{
	struct symbol_info *symbol = flow__symbol(flow, value);
	u32 block = flow__block_of(flow, insn);
	struct fact *fact;

	if (typeflow__is_constant(value) || value.symbol == TYPEFLOW_LOST ||
	    symbol->nr_facts == MAX_FACTS || !type__plain(place.type))
		return false;

	place.offset = (u64)place.offset - value.offset;
	for (u32 at = symbol->first_fact; at != TYPEFLOW_NONE; at = fact->next) {
		fact = &flow->facts.at[at];
		if (fact->scale == value.scale && fact->place.source >= place.source &&
		    fact->place.offset == place.offset &&
		    type__plain(fact->place.type) == type__plain(place.type) &&
		    flow__dominates(flow, flow__block_of(flow, fact->insn), block))
			return false;
	}

	fact = flow__push(flow, &flow->facts);
	if (!fact)
		return false;

	*fact = (struct fact) { place, value.scale, insn, symbol->first_fact };
	symbol->first_fact = flow->facts.nr - 1;
	symbol->nr_facts++;
	symbol->changed = ++flow->clock;
	return true;
}

/* A location, ready to be applied to each value that its register takes. */
struct claim {
	const struct typeinfo_location	*location;
	/* Of the register's value, if that is a scalar. */
	struct type			*type;
	struct place			place;
};

static bool make_claim(const struct typeinfo_location *location, struct claim *claim)
{
	struct type_leaf leaf;

	*claim = (struct claim) {
		.location = location,
		.place = {
			.variable = location->name,
			.source = SOURCE_VARIABLE,
			.recency = location->depth,
		},
	};
	if (location->in_memory) {
		/* A piece or a scalar is likely a copy, described by where it came from. */
		if (!location->piece_size && type__is_aggregate(type__plain(location->type)))
			claim->place.type = location->type;
		return claim->place.type;
	}

	type__leaf_at(location->type, location->piece_offset, location->piece_size ?: sizeof(u64),
		      &leaf);
	claim->type = leaf.type;
	claim->place.type = leaf.pointee;
	return leaf.type;
}

static void apply(struct typeflow *flow, const struct claim *claim, struct typeflow_value value,
		  u32 insn)
{
	struct symbol_info *symbol = flow__symbol(flow, value);

	if (!symbol->declared && value.scale == 1 && value.symbol >= TYPEFLOW_ENTRY)
		symbol->declared = claim->type;
	if (value.offset == -claim->location->offset && flow__is_handle(claim->type))
		symbol->handle = claim->type;
	if (claim->place.type)
		flow__add_fact(flow, typeflow__plus(value, claim->location->offset), claim->place,
			       insn);
}

/*
 * A location that holds only between two instructions.  Where paths meet it
 * may be meant for the one that falls in, or for all, so it is true of that one.
 */
static void apply_instant(struct typeflow *flow, const struct claim *claim, u32 insn)
{
	u8 reg = claim->location->reg;

	if (insn && typeflow__block_start(flow, insn) == insn) {
		if (!flow->input->insns[insn - 1].falls_through)
			return;
		apply(flow, claim, flow__value_out(flow, flow__block_of(flow, insn - 1), reg),
		      flow->blocks[flow__block_of(flow, insn)].nr_preds == 1 ? insn : insn - 1);
		return;
	}
	apply(flow, claim, typeflow__value_before(flow, insn, reg), insn);
}

static void apply_range(struct typeflow *flow, const struct claim *claim, u32 first)
{
	const struct typeflow_insn *insns = flow->input->insns;
	const struct typeinfo_location *location = claim->location;
	u8 reg = location->reg;

	for (u32 insn = first; insn < flow->input->nr_insns; insn++) {
		if (insns[insn].address < location->start || insns[insn].address >= location->end)
			break;
		if (insn == first || insns[insn - 1].writes & 1U << reg ||
		    flow__block_of(flow, insn) != flow__block_of(flow, insn - 1))
			apply(flow, claim, typeflow__value_before(flow, insn, reg), insn);
	}
}

void flow__read_locations(struct typeflow *flow)
{
	const struct typeinfo_function *function = flow->input->function;

	for (u32 i = 0; i < function->nr_locations; i++) {
		const struct typeinfo_location *location = &function->locations[i];
		u32 insn = typeflow__insn_at(flow->input, location->start);
		struct claim claim;

		if (insn == TYPEFLOW_NONE)
			continue;
		if (location->reg >= TYPEFLOW_NR_REGS || flow__is_frame_based(flow, location) ||
		    !make_claim(location, &claim))
			continue;

		if (location->at_entry)
			apply(flow, &claim, typeflow__symbol(TYPEFLOW_ENTRY + location->reg, 0), insn);
		else if (location->start == location->end)
			apply_instant(flow, &claim, insn);
		else
			apply_range(flow, &claim, insn);
	}
}
