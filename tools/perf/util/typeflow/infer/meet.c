// SPDX-License-Identifier: GPL-2.0
/* What holds of an address that is either of two places. */
#include "../place.h"

static bool meet_same_type(struct flow_place *a, const struct flow_place *b, bool is_step)
{
	u64 distance = magnitude((u64)a->offset - b->offset);
	struct flow_place both = *a, other = *b;

	both.is_falling |= b->is_falling || b->offset < a->offset;
	both.is_single |= b->is_single;
	both.is_element &= b->is_element;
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

/* If @inner is a part of @outer, that part is what both have in common. */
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

static bool meet(struct flow_place *a, const struct flow_place *b, bool is_step)
{
	bool differ = flow_place__is_aggregate(a) && flow_place__is_aggregate(b) &&
		      !dtype__same(a->type, b->type);
	struct flow_place part = *a;

	if (part.variable != b->variable)
		part.variable = NULL;
	if (dtype__same(part.type, b->type)) {
		/* Prefer the definition of a struct to its declaration. */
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
		part.is_element = false;
	}
	return false;
}

bool flow_place__meet(struct flow_place *a, const struct flow_place *b, bool is_step)
{
	u8 guess = a->guess ?: b->guess;

	if (!meet(a, b, is_step))
		return false;

	flow_place__rest_on(a, guess);
	return true;
}
