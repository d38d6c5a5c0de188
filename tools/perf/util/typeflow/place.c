// SPDX-License-Identifier: GPL-2.0
/* Places, sets of them, and what two have in common. */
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

struct place place__behind(struct type *pointer, enum place_source source)
{
	struct place place = { .type = type__pointee(pointer), .source = source };

	place.is_handle = place.type && pointer->kind == TYPE_TYPEDEF &&
			  type__size(place.type) == 1;
	return place;
}

bool place__same(const struct place *a, const struct place *b)
{
	return a->offset == b->offset && a->stride == b->stride && type__same(a->type, b->type);
}

bool place__contains(const struct place *outer, const struct place *inner)
{
	return type__contains(outer->type, (u64)outer->offset - inner->offset, inner->type);
}

static bool meet_same_type(struct place *a, const struct place *b, bool is_step)
{
	u64 distance = magnitude((u64)a->offset - b->offset);
	struct place both = *a, other = *b;

	both.is_falling |= b->is_falling || b->offset < a->offset;
	both.is_single |= b->is_single;
	both.is_handle = !distance && (a->is_handle || b->is_handle);
	both.stride = stride_of_sum(stride_of_sum(a->stride, b->stride), distance);
	if (distance && !is_step && !a->stride && !b->stride) {
		/* Two members are no array; two elements are. */
		struct place one = both;

		other.stride = both.stride;
		if (place__settle(&one, 0) || place__settle(&other, 0) ||
		    one.offset != other.offset)
			return false;
	}
	*a = both;
	return true;
}

/* The part of @outer that @inner is too. */
static bool meet_nested(struct place outer, const struct place *inner, struct place *both)
{
	u64 offset, size;

	if (outer.stride && place__settle(&outer, 0))
		return false;
	if (!place__contains(&outer, inner))
		return false;

	offset = (u64)outer.offset - inner->offset;
	*both = *inner;
	both->is_single |= !type__index(outer.type, &offset, type__size(inner->type), &size);
	return true;
}

bool place__meet(struct place *a, const struct place *b, bool is_step)
{
	bool differ = place__is_aggregate(a) && place__is_aggregate(b) &&
		      !type__same(a->type, b->type);
	struct place part = *a;

	if (part.variable != b->variable)
		part.variable = NULL;
	if (type__same(part.type, b->type)) {
		/* A declaration says the same, but less. */
		if (type__plain(part.type)->is_declaration)
			part.type = b->type;
		if (meet_same_type(&part, b, is_step)) {
			*a = part;
			return true;
		}
	} else if (meet_nested(part, b, a)) {
		a->variable = NULL;
		return true;
	}

	if (part.stride && place__settle(&part, 0))
		return false;
	for (int depth = 0; part.type && depth < TYPE_MAX_DEPTH; depth++) {
		u64 offset = part.offset;

		/* That two structs both have a word there says nothing of either. */
		if (differ && !place__is_aggregate(&part))
			break;
		if (meet_nested(*b, &part, a))
			return true;
		part.type = type__descend(part.type, &offset);
		part.offset = offset;
	}
	return false;
}

static struct place *find_same(const struct place_set *set, const struct place *place)
{
	for (u32 i = 0; i < set->nr; i++) {
		if (place__same(&set->at[i], place))
			return (struct place *)&set->at[i];
	}
	return NULL;
}

bool place_set__may_gain(const struct place_set *set, const struct place *place)
{
	u64 size = place__is_aggregate(place) ? type__size(place->type) : 0;

	for (u32 i = 0; i < set->nr; i++) {
		const struct place *known = &set->at[i];

		if (known->is_doubtful)
			continue;
		if (place__same(known, place))
			return false;
		if (place__is_aggregate(known) && !known->stride &&
		    (u64)known->offset < type__size(known->type) && size < type__size(known->type))
			return false;
	}
	return true;
}

static bool is_firmer(const struct place *a, const struct place *b)
{
	if (type__plain(a->type)->is_declaration != type__plain(b->type)->is_declaration)
		return type__plain(b->type)->is_declaration;
	if (a->is_doubtful != b->is_doubtful)
		return b->is_doubtful;
	return a->source != b->source ? a->source > b->source : a->recency > b->recency;
}

void place_set__add(struct place_set *set, const struct place *place)
{
	struct place *slot;

	if (!type__plain(place->type))
		return;

	slot = find_same(set, place);
	if (slot) {
		bool is_handle = slot->is_handle || place->is_handle;

		if (is_firmer(place, slot))
			*slot = *place;
		slot->is_handle = is_handle;
	} else if (set->nr < MAX_PLACES) {
		set->at[set->nr++] = *place;
	} else if (type__holds(place->type, place->offset)) {
		for (u32 i = 0; i < set->nr && !slot; i++) {
			if (!type__holds(set->at[i].type, set->at[i].offset))
				slot = &set->at[i];
		}
		if (slot)
			*slot = *place;
	}
}
