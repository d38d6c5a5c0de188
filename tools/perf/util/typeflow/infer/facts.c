// SPDX-License-Identifier: GPL-2.0
/* Attach what the variables' locations say to the values that were there. */
#include <errno.h>
#include <linux/kernel.h>
#include "../../typeinfo/language.h"
#include "../idiom.h"

/* An allocator or a comparator with no data lies wherever something else does. */
static bool is_empty(struct dtype *type)
{
	struct dtype *plain = dtype__plain(type);
	struct dtype_leaf leaf;

	if (!plain->is_class || plain->size > 1 || plain->is_declaration)
		return false;

	dtype__leaf_at(plain, 0, 1, &leaf);
	return !leaf.is_held;
}

/* @value points to @place at @insn.  True if that is news. */
bool flow__add_fact(struct typeflow *flow, struct typeflow_value value, struct flow_place place,
		    u32 insn)
{
	struct ssa_def *def = flow__def(flow, value);
	u32 block = flow__block_of(flow, insn);
	/* Of two casts that are kept in variables, the one that was read last is meant. */
	bool is_reread = place.source == SOURCE_VARIABLE && !place.variable, is_superseded = false;
	struct fact *fact;

	if (typeflow__is_constant(value) || value.ssa == TYPEFLOW_LOST ||
	    def->nr_facts == MAX_FACTS || !dtype__plain(place.type) || is_empty(place.type))
		return false;

	if (typeflow__is_at(value, TYPEFLOW_FRAME)) {
		flow__add_live_range(flow, value.offset, &place, insn, insn + 1);
		return false;
	}

	place.offset = (u64)place.offset - value.offset;
	for (u32 at = def->first_fact; at != TYPEFLOW_NONE; at = fact->next) {
		fact = &flow->facts.at[at];
		if (fact->scale != value.scale || fact->place.source < place.source ||
		    fact->place.offset != place.offset ||
		    fact->place.is_outgoing > place.is_outgoing ||
		    (fact->place.guess && !place.guess))
			continue;

		if (dtype__plain(fact->place.type) != dtype__plain(place.type))
			is_superseded |= is_reread && flow_place__is_aggregate(&fact->place);
		else if (fact->insn == insn ||
			 (!is_superseded &&
			  flow__dominates(flow, fact->block, block)))
			return false;
	}

	fact = flow__push(flow, &flow->facts);
	if (!fact)
		return false;

	*fact = (struct fact) { place, value.scale, insn, block, def->first_fact };
	def->first_fact = flow->facts.nr - 1;
	def->nr_facts++;
	def->changed = ++flow->clock;
	return true;
}

/* A location, ready to be applied to each value that its register or slot takes. */
struct claim {
	const struct typeinfo_location	*location;
	u32				cell;
	/* The type of the value, if that is a scalar. */
	struct dtype			*type;
	struct flow_place		place;
};

static bool claim_value(const struct typeinfo_location *location, s64 addend, struct claim *claim)
{
	struct dtype_leaf leaf;

	dtype__leaf_at(location->type, location->piece_offset, location->piece_size ?: sizeof(u64),
		       &leaf);
	claim->type = leaf.type;
	claim->place = flow_place__behind(leaf.pointer, SOURCE_VARIABLE);
	claim->place.offset -= (u64)addend;
	return leaf.type;
}

/* Most often the variable is a copy, which is described by where it came from. */
static bool claim_memory(const struct typeinfo_location *location, struct claim *claim)
{
	claim->place = (struct flow_place) {
		.type = location->type,
		.offset = location->piece_offset - (u64)location->offset,
		.source = dtype__pointee(location->type) ? SOURCE_OBJECT : SOURCE_VARIABLE,
	};
	if (location->addend)
		return false;
	if (!location->piece_size)
		return dtype__pointee(location->type) || flow_place__is_aggregate(&claim->place) ||
		       !dtype__size(location->type);
	return idioms__any(piece, location, &claim->place);
}

/* A parameter that is said to stay in its register is taken at its word only on entry. */
static bool is_incoming(struct typeflow *flow, const struct typeinfo_location *location)
{
	return location->is_scoped && location->is_parameter && !location->depth &&
	       flow__is_parameter(flow, TYPEFLOW_ENTRY + location->reg);
}

static bool make_claim(struct typeflow *flow, const struct typeinfo_location *location,
		       struct claim *claim)
{
	bool is_valid;

	*claim = (struct claim) { .location = location, .cell = location->reg };
	if (flow__is_frame_based(flow, location))
		is_valid = flow__slot_of(flow, location, &claim->cell) &&
			   claim_value(location, location->addend, claim);
	else if (location->in_memory)
		is_valid = claim_memory(location, claim);
	else
		is_valid = claim_value(location, location->offset, claim);

	if (!is_incoming(flow, location))
		idioms__run(location, location, &claim->place);
	/* What a pointer came from, or is used as, then counts for more than its variable. */
	if (claim->place.source == SOURCE_VARIABLE &&
	    dtype__language(location->type)->has_stale_locations)
		claim->place.source = SOURCE_STALE_VARIABLE;
	claim->place.variable = location->name;
	claim->place.recency = location->depth;
	claim->place.scope = location->is_parameter ? 0 : location->scope;
	return is_valid;
}

/* The instruction after those from @first on for which @location holds. */
static u32 end_of(struct typeflow *flow, const struct typeinfo_location *location, u32 first)
{
	u32 last = location->end > location->start ?
		   typeflow_input__insn_at(flow->input, location->end - 1) : TYPEFLOW_NONE;

	return last == TYPEFLOW_NONE ? first : last + 1;
}

static void apply(struct typeflow *flow, const struct claim *claim, struct typeflow_value value,
		  u32 insn)
{
	struct ssa_def *def = flow__def(flow, value);

	if (!def->declared && value.scale == 1 && value.ssa >= TYPEFLOW_ENTRY)
		def->declared = claim->type;
	if (!claim->place.type)
		return;

	if (typeflow__is_at(value, TYPEFLOW_FRAME))
		flow__add_live_range(flow, value.offset, &claim->place, insn,
				   end_of(flow, claim->location, insn));
	else
		flow__add_fact(flow, value, claim->place, insn);
}

/* What @insn leaves in @cell, a slot, if it moves a register's worth to or from there. */
static const struct transfer *slot_transfer(struct typeflow *flow, u32 insn, u32 cell)
{
	const struct slot *slot = &flow->slots.at[cell - TYPEFLOW_NR_REGS];
	const struct access *access;

	if (flow->steps[insn].access == TYPEFLOW_NONE)
		return NULL;

	access = &flow->accesses.at[flow->steps[insn].access];
	for (; access < flow->accesses.at + flow->accesses.nr && access->insn == insn; access++) {
		for (u32 i = 0; i < access->nr_transfers; i++) {
			const struct transfer *transfer = &access->transfers[i];

			if (typeflow__equal(typeflow__plus(access->address, transfer->offset),
					    typeflow__value(TYPEFLOW_FRAME, slot->offset)))
				return transfer;
		}
	}
	return NULL;
}

static struct typeflow_value value_before(struct typeflow *flow, u32 insn, u32 cell)
{
	const struct block *block = &flow->blocks[flow__block_of(flow, insn)];

	if (cell < TYPEFLOW_NR_REGS)
		return typeflow__value_before(flow, insn, cell);

	while (insn-- > block->first) {
		const struct transfer *transfer = slot_transfer(flow, insn, cell);

		if (transfer)
			return transfer->value;
	}
	return flow__cell(flow, block->in, cell);
}

static bool changes(struct typeflow *flow, u32 insn, u32 cell)
{
	if (cell < TYPEFLOW_NR_REGS)
		return flow__insn(flow, insn)->writes & 1U << cell;
	return slot_transfer(flow, insn, cell);
}

/*
 * A location that holds only between two instructions.  Where paths meet, it may be
 * meant for all of them or just for the path from just above, so apply it to that path.
 */
static void apply_instant(struct typeflow *flow, const struct claim *claim, u32 insn)
{
	if (!insn && claim->cell < TYPEFLOW_NR_REGS)
		apply(flow, claim, typeflow__value(TYPEFLOW_ENTRY + claim->cell, 0), insn);
	else if (!insn || typeflow__block_start(flow, insn) != insn)
		apply(flow, claim, value_before(flow, insn, claim->cell), insn);
	else if (flow__insn(flow, insn - 1)->falls_through)
		apply(flow, claim,
		      flow__value_out(flow, flow__block_of(flow, insn - 1), claim->cell),
		      flow->blocks[flow__block_of(flow, insn)].nr_preds == 1 ? insn : insn - 1);
}

/* The same arithmetic as the code's own gives the same definition. */
static void apply_indexed(struct typeflow *flow, const struct claim *claim, u32 insn)
{
	const struct typeinfo_location *location = claim->location;
	struct typeflow_value base = typeflow__value_before(flow, insn, location->reg);
	struct typeflow_value index = typeflow__value_before(flow, insn, location->index_reg);

	if (!claim->place.type || base.ssa == TYPEFLOW_LOST || index.ssa == TYPEFLOW_LOST)
		return;

	flow->insn = insn;
	if (location->index_mask == UINT32_MAX)
		index = typeflow__narrow(flow, index);
	else if (location->index_mask != ~0ULL)
		index = typeflow__and(flow, index, typeflow__constant(location->index_mask));
	index = typeflow__multiply(flow, index, location->index_scale);
	flow__add_fact(flow, typeflow__add(flow, base, index), claim->place, insn);
}

static bool is_in_range(struct typeflow *flow, const struct claim *claim, u32 insn)
{
	return insn < flow->input->insns.nr &&
	       flow__insn(flow, insn)->address >= claim->location->start &&
	       flow__insn(flow, insn)->address < claim->location->end;
}

/*
 * A compiler starts a new range when a variable changes.  A write within one is
 * mostly inline assembly's, after which the register may hold anything.
 */
static void apply_range(struct typeflow *flow, const struct claim *claim, u32 first)
{
	struct typeflow_value value = value_before(flow, first, claim->cell);
	u32 end = first + 1;

	while (is_in_range(flow, claim, end) && !changes(flow, end - 1, claim->cell))
		end++;

	if (is_in_range(flow, claim, end) && claim->cell < TYPEFLOW_NR_REGS) {
		if (flow__def(flow, value)->insn == first)
			value = typeflow__first_turn(flow, value);
		apply(flow, claim, value, first);
		return;
	}

	for (u32 insn = first; is_in_range(flow, claim, insn); insn++) {
		if (insn == first || flow__block_of(flow, insn) != flow__block_of(flow, insn - 1) ||
		    changes(flow, insn - 1, claim->cell))
			apply(flow, claim, value_before(flow, insn, claim->cell), insn);
	}
}

/* A pointer that is in no register, as it is just a frame address. */
static void apply_frame_address(struct typeflow *flow, const struct typeinfo_location *location,
				u32 insn)
{
	struct typeflow_value base = flow__frame_base(flow, location);
	struct claim claim = { .location = location };

	if (typeflow__is_at(base, TYPEFLOW_FRAME) &&
	    claim_value(location, location->offset, &claim))
		apply(flow, &claim, base, insn);
}

void flow__read_locations(struct typeflow *flow)
{
	const struct typeinfo_function *function = flow->input->function;

	for (u32 i = 0; i < function->nr_locations; i++) {
		const struct typeinfo_location *location = &function->locations[i];
		u32 insn = typeflow_input__insn_at(flow->input, location->start);
		struct claim claim;

		if (insn == TYPEFLOW_NONE)
			continue;
		if (location->reg >= TYPEFLOW_NR_REGS && !location->in_memory)
			apply_frame_address(flow, location, insn);
		if (!make_claim(flow, location, &claim))
			continue;

		if (location->index_scale)
			apply_indexed(flow, &claim, insn);
		else if (location->at_entry || is_incoming(flow, location))
			apply(flow, &claim, typeflow__value(TYPEFLOW_ENTRY + location->reg, 0),
			      insn);
		else if (location->start == location->end)
			apply_instant(flow, &claim, insn);
		else
			apply_range(flow, &claim, insn);
	}
	flow__index_live_ranges(flow);
}
