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

struct flow_place flow_place__behind(struct dtype *pointer, enum flow_source source)
{
	struct flow_place place = { .type = dtype__pointee(pointer), .source = source };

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

static bool meet_same_type(struct flow_place *a, const struct flow_place *b, bool is_step)
{
	u64 distance = magnitude((u64)a->offset - b->offset);
	struct flow_place both = *a, other = *b;

	both.is_falling |= b->is_falling || b->offset < a->offset;
	both.is_single |= b->is_single;
	both.is_handle = !distance && (a->is_handle || b->is_handle);
	both.stride = stride_of_sum(stride_of_sum(a->stride, b->stride), distance);
	if (distance && !is_step && !a->stride && !b->stride) {
		/* Two members are no array; two elements are. */
		struct flow_place one = both;

		other.stride = both.stride;
		if (flow_place__settle(&one, 0) || flow_place__settle(&other, 0) ||
		    one.offset != other.offset)
			return false;
	}
	*a = both;
	return true;
}

/* The part of @outer that @inner is too. */
static bool meet_nested(struct flow_place outer, const struct flow_place *inner,
			struct flow_place *both)
{
	u64 offset, size;

	if (outer.stride && flow_place__settle(&outer, 0))
		return false;
	if (!flow_place__contains(&outer, inner))
		return false;

	offset = (u64)outer.offset - inner->offset;
	*both = *inner;
	both->is_single |= !dtype__index(outer.type, &offset, dtype__size(inner->type), &size);
	return true;
}

bool flow_place__meet(struct flow_place *a, const struct flow_place *b, bool is_step)
{
	bool differ = flow_place__is_aggregate(a) && flow_place__is_aggregate(b) &&
		      !dtype__same(a->type, b->type);
	struct flow_place part = *a;

	if (part.variable != b->variable)
		part.variable = NULL;
	if (dtype__same(part.type, b->type)) {
		/* A declaration says the same, but less. */
		if (dtype__plain(part.type)->is_declaration)
			part.type = b->type;
		if (meet_same_type(&part, b, is_step)) {
			*a = part;
			return true;
		}
	} else if (meet_nested(part, b, a)) {
		a->variable = NULL;
		return true;
	}

	if (part.stride && flow_place__settle(&part, 0))
		return false;
	for (int depth = 0; part.type && depth < DTYPE_MAX_DEPTH; depth++) {
		u64 offset = part.offset;

		/* That two structs both have a word there says nothing of either. */
		if (differ && !flow_place__is_aggregate(&part))
			break;
		if (meet_nested(*b, &part, a))
			return true;
		part.type = dtype__descend(part.type, &offset);
		part.offset = offset;
	}
	return false;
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

void flow_places__add(struct flow_places *set, const struct flow_place *place)
{
	struct flow_place *slot;

	if (!dtype__plain(place->type))
		return;

	slot = find_same(set, place);
	if (slot) {
		bool is_handle = slot->is_handle || place->is_handle;

		if (is_firmer(place, slot))
			*slot = *place;
		slot->is_handle = is_handle;
	} else if (set->nr < MAX_PLACES) {
		set->at[set->nr++] = *place;
	} else if (dtype__holds(place->type, place->offset)) {
		for (u32 i = 0; i < set->nr && !slot; i++) {
			if (!dtype__holds(set->at[i].type, set->at[i].offset))
				slot = &set->at[i];
		}
		if (slot)
			*slot = *place;
	}
}
