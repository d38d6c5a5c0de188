// SPDX-License-Identifier: GPL-2.0
/*
 * A constant offset outside a struct is p[1].member, or container_of(), or data
 * that follows a header.  Only the first names a member of that struct, so it
 * takes evidence: the function steps through an array of them somewhere.
 */
#include <errno.h>
#include "flow.h"

#define MAX_ARRAYED	32
/* Elements that a constant may skip. */
#define MAX_DISTANCE	64

static bool is_arrayed(struct typeflow *flow, struct type *plain)
{
	vector__for_each(&flow->arrayed, type) {
		if (*type == plain)
			return true;
	}
	return false;
}

/* A node that points to its own kind is there to be embedded. */
static bool is_link(struct type *plain)
{
	const struct type_member *members;
	u32 nr = type__members(plain, &members);

	for (u32 i = 0; i < nr; i++) {
		if (type__same(type__pointee(type__member_type(plain, &members[i])), plain))
			return true;
	}
	return false;
}

static void note_step(struct typeflow *flow, struct type *type, u64 step)
{
	struct type *plain = type__plain(type), **slot;

	if (!step || !type__is_aggregate(plain) || !plain->size || step % plain->size ||
	    flow->arrayed.nr == MAX_ARRAYED || is_arrayed(flow, plain) || is_link(plain) ||
	    type__holds(plain, plain->size))
		return;

	slot = flow__push(flow, &flow->arrayed);
	if (slot)
		*slot = plain;
}

static void note_facts(struct typeflow *flow, const struct symbol_info *symbol)
{
	const struct place *last = symbol->meaning == MEANS_POINTER ? &symbol->place : NULL;

	for (u32 at = symbol->first_fact; at != TYPEFLOW_NONE; at = flow->facts.at[at].next) {
		const struct place *place = &flow->facts.at[at].place;

		if (last && type__plain(last->type) == type__plain(place->type))
			note_step(flow, place->type, magnitude((u64)place->offset - last->offset));
		else if (symbol->meaning != MEANS_POINTER)
			last = place;
	}
}

void flow__find_arrays(struct typeflow *flow)
{
	for (u32 i = TYPEFLOW_ENTRY; i < flow->symbols.nr; i++) {
		const struct symbol_info *symbol = &flow->symbols.at[i];
		struct place_set set;

		note_facts(flow, symbol);
		if (symbol->meaning == MEANS_POINTER)
			note_step(flow, symbol->place.type, symbol->place.stride);
		if (symbol->kind != SYMBOL_SUM || !symbol->base)
			continue;

		flow__places(flow, typeflow__symbol(i, 0), symbol->insn, &set);
		for (u32 n = 0; n < set.nr; n++) {
			if (set.at[n].source != SOURCE_OBJECT)
				note_step(flow, set.at[n].type, set.at[n].stride);
		}
	}
}

void flow__assume_array(struct typeflow *flow, struct place *place)
{
	struct type *plain = type__plain(place->type);

	if (place->stride || place->source == SOURCE_OBJECT || (u64)place->offset < plain->size ||
	    !is_arrayed(flow, plain) || magnitude(place->offset) > MAX_DISTANCE * plain->size)
		return;

	place->stride = plain->size;
	place->is_doubtful = true;
}
