// SPDX-License-Identifier: GPL-2.0
/* The local or static variables at an address. */
#include "../idiom.h"

/* A store comes just before its variable is said to be there. */
static bool starts_after(const struct typeinfo_location *location, const struct typeflow_insn *insn)
{
	return insn->address + insn->length == location->start && !location->is_scoped;
}

static bool holds_at(const struct typeinfo_location *location, const struct typeflow_insn *insn)
{
	return insn->address >= location->start && insn->address < location->end;
}

/* Whether a variable is at @offset in the frame, at @insn. */
bool flow__has_local(struct typeflow *flow, s64 offset, u32 insn)
{
	const struct local *local = NULL;

	while ((local = flow__previous_local(flow, local, offset))) {
		if (holds_at(local->location, flow__insn(flow, insn)) ||
		    starts_after(local->location, flow__insn(flow, insn)))
			return true;
	}
	return false;
}

/*
 * Add the variables at @offset + @ahead, as places of @offset.  Several may
 * share a slot: those that are there at @insn win.  Code may leave the scope
 * that it came from.
 */
static void add_locals(struct typeflow *flow, s64 offset, s64 ahead, const struct flow_place *model,
		       u32 insn, struct flow_places *set)
{
	const struct local *local = NULL;

	if (!flow__is_in_frame(offset))
		return;

	while ((local = flow__previous_local(flow, local, offset + ahead))) {
		const struct typeinfo_location *location = local->location;
		struct flow_place place = *model;

		place.type = location->type;
		place.variable = location->name;
		place.offset = offset - local->start + location->piece_offset;
		place.recency = location->depth;

		/* What the slot is about to hold goes before what it held. */
		if (starts_after(location, flow__insn(flow, insn)))
			place.recency = UINT32_MAX;
		else if (!holds_at(location, flow__insn(flow, insn)) &&
			 !idioms__any(out_of_scope, location, &place))
			continue;
		flow_places__add(set, &place);
	}
}

/* Add the local or static variables that lie @ahead of @address, as places like @model. */
void flow__add_variables(struct typeflow *flow, struct typeflow_value address, s64 ahead,
			 const struct flow_place *model, u32 insn, struct flow_places *set)
{
	struct typeflow_input *input = flow->input;
	struct typeinfo_variable variable;
	struct flow_place place = *model;

	if (address.ssa == TYPEFLOW_FRAME) {
		add_locals(flow, address.offset, ahead, model, insn, set);
	} else if (input->scope->variable_at(input, (u64)address.offset + ahead, &variable)) {
		place.type = variable.type;
		place.variable = variable.name;
		place.offset = address.offset - variable.address;
		flow_places__add(set, &place);
	}
}
