// SPDX-License-Identifier: GPL-2.0
/* Places, and sets of them. */
#include <linux/kernel.h>
#include "place.h"

u32 stride_of_sum(u64 a, u64 b)
{
	while (b) {
		u64 rest = a % b;

		a = b;
		b = rest;
	}
	return a > INT32_MAX ? 1 : a;
}

struct flow_place flow_place__behind(struct dtype *pointer, enum flow_source source)
{
	struct flow_place place = { .type = dtype__pointee(pointer), .source = source };

	place.offset = place.type ? dtype__plain(pointer)->target_offset : 0;
	place.is_element = place.type && pointer->is_to_elements;
	place.is_handle = place.type && pointer->kind == DTYPE_TYPEDEF &&
			  dtype__size(place.type) == 1;
	return place;
}

bool flow_place__same(const struct flow_place *a, const struct flow_place *b)
{
	return a->offset == b->offset && a->stride == b->stride && dtype__same(a->type, b->type);
}

bool flow_place__contains(const struct flow_place *outer, const struct flow_place *inner)
{
	return dtype__contains(outer->type, (u64)outer->offset - inner->offset, inner->type);
}

/* The head of a list or tree has the base class of its nodes, and end() points to it. */
bool flow_place__is_cast_head(const struct flow_place *owner, const struct flow_place *node)
{
	struct dtype *plain = dtype__plain(node->type);
	const struct dtype_member *first;

	return plain->is_class && owner->offset != node->offset && !node->stride &&
	       node->source != SOURCE_OBJECT && dtype__members(plain, &first) &&
	       first->is_base && !first->offset && dtype__size(first->type) >= sizeof(u64) &&
	       dtype__contains(owner->type, (u64)owner->offset - node->offset, first->type) &&
	       !flow_place__contains(owner, node);
}

void flow_place__wrap(struct flow_place *place, u64 size)
{
	place->offset %= (s64)size;
	if (place->offset < 0)
		place->offset += size;
	place->step = place->stride ?: place->step;
	place->stride = 0;
}

bool flow_place__index(struct flow_place *place, s64 ahead)
{
	u64 offset = (u64)place->offset + ahead, size;

	if (!dtype__index(place->type, &offset, place->stride, &size))
		return false;
	/* a[i - 1] starts one element early, and only just. */
	if (ahead && (size != place->stride || offset != (u64)place->offset + ahead))
		return false;

	place->offset = offset;
	place->step = place->stride ?: place->step;
	place->stride = 0;
	return true;
}

static struct flow_place *find_same(const struct flow_places *set, const struct flow_place *place)
{
	for (u32 i = 0; i < set->nr; i++) {
		if (flow_place__same(&set->at[i], place))
			return (struct flow_place *)&set->at[i];
	}
	return NULL;
}

bool flow_places__may_gain(const struct flow_places *set, const struct flow_place *place)
{
	u64 size = flow_place__is_aggregate(place) ? dtype__size(place->type) : 0;

	for (u32 i = 0; i < set->nr; i++) {
		const struct flow_place *known = &set->at[i];

		if (known->is_doubtful)
			continue;
		if (flow_place__same(known, place))
			return false;
		if (flow_place__is_aggregate(known) && !known->stride &&
		    (u64)known->offset < dtype__size(known->type) &&
		    size < dtype__size(known->type))
			return false;
	}
	return true;
}

static bool is_firmer(const struct flow_place *a, const struct flow_place *b)
{
	if (dtype__plain(a->type)->is_declaration != dtype__plain(b->type)->is_declaration)
		return dtype__plain(b->type)->is_declaration;
	if (a->is_doubtful != b->is_doubtful)
		return b->is_doubtful;
	return a->source != b->source ? a->source > b->source : a->recency > b->recency;
}

/* Whether @outer says all that @inner does, and as firmly. */
static bool makes_spare(const struct flow_place *outer, const struct flow_place *inner)
{
	return outer != inner && outer->is_doubtful <= inner->is_doubtful &&
	       flow_place__contains(outer, inner);
}

/* Whether the answer can do without @place. */
static bool is_spare(const struct flow_places *set, const struct flow_place *place)
{
	bool is_spare = !dtype__holds(place->type, place->offset);

	for (u32 i = 0; i < set->nr && !is_spare; i++)
		is_spare = makes_spare(&set->at[i], place);
	return is_spare;
}

void flow_places__add(struct flow_places *set, const struct flow_place *place)
{
	struct flow_place *slot;

	if (!dtype__plain(place->type))
		return;

	slot = find_same(set, place);
	if (slot) {
		bool is_handle = slot->is_handle || place->is_handle;
		bool is_element = slot->is_element || place->is_element;
		bool is_proven = !slot->guess || !place->guess;

		if (is_firmer(place, slot))
			*slot = *place;
		if (is_proven)
			slot->guess = DATA_PROVEN;
		slot->is_handle = is_handle;
		slot->is_element = is_element;
	} else if (set->nr < MAX_PLACES) {
		set->at[set->nr++] = *place;
	} else if (!is_spare(set, place)) {
		for (u32 i = 0; i < set->nr && !slot; i++) {
			if (is_spare(set, &set->at[i]) || makes_spare(place, &set->at[i]))
				slot = &set->at[i];
		}
		if (slot)
			*slot = *place;
		set->is_incomplete |= !slot;
	}
}
