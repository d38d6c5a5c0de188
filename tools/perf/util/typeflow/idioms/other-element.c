// SPDX-License-Identifier: GPL-2.0
/*
 *	for (; p < end; p++)
 *		p[1].start = p->end;
 *
 * A constant offset outside a struct is another element, if the function steps
 * through an array of that struct somewhere.  Not for a list or tree node, where it
 * is container_of(), nor for a struct that is followed by data.
 */
#include "../idiom.h"

#define MAX_ARRAYED	32
/* Elements that a constant may skip. */
#define MAX_DISTANCE	64

/* The structs that the function steps through arrays of. */
struct arrayed {
	struct dtype	*at[MAX_ARRAYED];
	u32		nr;
};

static bool is_arrayed(struct typeflow *flow, struct dtype *plain)
{
	const struct arrayed *arrayed = flow->idiom_states[DATA_GUESS_OTHER_ELEMENT];

	for (u32 i = 0; arrayed && i < arrayed->nr; i++) {
		if (arrayed->at[i] == plain)
			return true;
	}
	return false;
}

/* A small node that points to its own kind is there to be embedded. */
static bool is_link(struct dtype *plain)
{
	const struct dtype_member *members;
	u32 nr = plain->size <= MAX_NODE_SIZE ? dtype__members(plain, &members) : 0;

	for (u32 i = 0; i < nr; i++) {
		if (dtype__same(dtype__pointee(dtype__member_type(plain, &members[i])), plain))
			return true;
	}
	return false;
}

static void note_step(struct typeflow *flow, struct dtype *type, u64 step)
{
	struct dtype *plain = dtype__plain(type);
	struct arrayed *arrayed;

	if (!step || !dtype__is_aggregate(plain) || !plain->size || step % plain->size ||
	    is_arrayed(flow, plain) || is_link(plain) || dtype__holds(plain, plain->size))
		return;

	arrayed = flow__idiom_state(flow, DATA_GUESS_OTHER_ELEMENT, sizeof(*arrayed));
	if (arrayed && arrayed->nr < MAX_ARRAYED)
		arrayed->at[arrayed->nr++] = plain;
}

/* Such as a smart pointer.  Any two members of that class lie a whole number of steps apart. */
static bool wraps_one_scalar(struct dtype *type)
{
	struct dtype_leaf leaf;

	dtype__leaf_at(type, 0, dtype__size(type), &leaf);
	return dtype__plain(type)->is_class && leaf.is_exact;
}

static void note_facts(struct typeflow *flow, const struct ssa_def *def)
{
	const struct flow_place *last = def->meaning == MEANS_POINTER ? &def->place : NULL;

	for (u32 at = def->first_fact; at != TYPEFLOW_NONE; at = flow->facts.at[at].next) {
		const struct flow_place *place = &flow->facts.at[at].place;

		if (last && dtype__plain(last->type) == dtype__plain(place->type) &&
		    !wraps_one_scalar(place->type))
			note_step(flow, place->type, magnitude((u64)place->offset - last->offset));
		else if (def->meaning != MEANS_POINTER)
			last = place;
	}
}

/* An index is evidence only if it starts at or before the struct, not behind it. */
static void note_index(struct typeflow *flow, const struct flow_place *place)
{
	if (place->source != SOURCE_OBJECT && place->offset < (s64)dtype__size(place->type))
		note_step(flow, place->type, place->stride);
}

static void find_arrays(struct typeflow *flow)
{
	struct flow_places set;

	for (u32 i = TYPEFLOW_ENTRY; i < flow->defs.nr; i++)
		note_facts(flow, &flow->defs.at[i]);

	vector__for_each(&flow->accesses, access) {
		const struct ssa_def *def = flow__def(flow, access->address);

		if (!def->base && (def->meaning != MEANS_POINTER || !def->place.stride))
			continue;

		flow__gather(flow, access->address, access->insn, &set);
		for (u32 i = 0; i < set.nr; i++)
			note_index(flow, &set.at[i]);
	}
}

static void wrap_element(struct typeflow *flow, struct flow_place *place, u32 width __maybe_unused,
			 const struct flow_place *inner, struct flow_places *set __maybe_unused)
{
	struct dtype *plain = dtype__plain(place->type);

	if (inner || place->source == SOURCE_OBJECT || (u64)place->offset < plain->size ||
	    !is_arrayed(flow, plain) || place->stride % plain->size ||
	    magnitude(place->offset) > MAX_DISTANCE * plain->size)
		return;

	if (!place->stride) {
		place->is_doubtful = true;
		flow_place__rest_on(place, DATA_GUESS_OTHER_ELEMENT);
	}
	flow_place__wrap(place, plain->size);
}

static bool accept_element(struct flow_place *place)
{
	flow_place__rest_on(place, DATA_GUESS_OTHER_ELEMENT);
	return true;
}

const struct idiom other_element_idiom = {
	.name		= "other_element",
	.meaning	= "a constant distance in what is an array elsewhere",
	.finish		= find_arrays,
	.outside	= wrap_element,
	.far_element	= accept_element,
};
