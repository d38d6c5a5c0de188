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

/* A small node that points to its own kind is there to be embedded. */
static bool is_link(struct type *plain)
{
	const struct type_member *members;
	u32 nr = plain->size <= MAX_NODE_SIZE ? type__members(plain, &members) : 0;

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

/* An index is evidence only if it starts at or before the struct, not behind it. */
static void note_index(struct typeflow *flow, const struct place *place)
{
	if (place->source != SOURCE_OBJECT && place->offset < (s64)type__size(place->type))
		note_step(flow, place->type, place->stride);
}

void flow__find_arrays(struct typeflow *flow)
{
	struct place_set set;

	for (u32 i = TYPEFLOW_ENTRY; i < flow->symbols.nr; i++)
		note_facts(flow, &flow->symbols.at[i]);

	vector__for_each(&flow->accesses, access) {
		const struct symbol_info *symbol = flow__symbol(flow, access->address);

		if (!symbol->base && (symbol->meaning != MEANS_POINTER || !symbol->place.stride))
			continue;

		flow__places(flow, access->address, access->insn, &set);
		for (u32 i = 0; i < set.nr; i++)
			note_index(flow, &set.at[i]);
	}
}

void flow__assume_array(struct typeflow *flow, struct place *place)
{
	struct type *plain = type__plain(place->type);

	if (place->source == SOURCE_OBJECT || (u64)place->offset < plain->size ||
	    !is_arrayed(flow, plain) || place->stride % plain->size ||
	    magnitude(place->offset) > MAX_DISTANCE * plain->size)
		return;

	place->is_doubtful |= !place->stride;
	place__wrap(place, plain->size);
}
