// SPDX-License-Identifier: GPL-2.0
/* Of several places that an access fits, the one to name. */
#include "../typeinfo/vector.h"
#include "place.h"

#define MAX_SCRATCH_SIZE	256

/* How much a name tells. */
enum worth { WORTH_SCALAR, WORTH_VARIABLE, WORTH_DECLARED, WORTH_DEFINED };

static enum worth worth(const struct place *place)
{
	struct type *plain = type__plain(place->type);

	if (type__is_aggregate(plain))
		return plain->is_declaration ? WORTH_DECLARED : WORTH_DEFINED;
	return place->source == SOURCE_OBJECT ? WORTH_VARIABLE : WORTH_SCALAR;
}

static bool fits(const struct place *place, u32 width)
{
	struct type_leaf leaf;

	type__leaf_at(place->type, place->offset, width, &leaf);
	return leaf.type && type__size(leaf.type) <= width;
}

/* A struct laid over a small array that another keeps for it, such as sk_buff.cb. */
static bool is_in_scratch_area(const struct place *outer, const struct place *inner)
{
	u64 first = outer->offset - inner->offset, size = type__size(inner->type), element;
	u64 last = first + size - 1;

	if (!place__is_aggregate(outer) || !place__is_aggregate(inner) || size > MAX_SCRATCH_SIZE ||
	    inner->source == SOURCE_OBJECT ||
	    first >= type__size(outer->type) || last >= type__size(outer->type) ||
	    !type__index(outer->type, &first, sizeof(u64), &element) ||
	    !type__index(outer->type, &last, sizeof(u64), &element))
		return false;
	return last - first < element && size > element;
}

/* The outer object wins, but for a union, where the inner one says which member. */
static int compare_nested(const struct place *outer, const struct place *inner)
{
	/* A C++ container keeps its element in bytes too, and that is the one to name. */
	if (!place__contains(outer, inner))
		return is_in_scratch_area(outer, inner) *
		       (type__plain(outer->type)->is_class ? -1 : 1);
	return type__plain(outer->type)->kind == TYPE_UNION &&
	       type__plain(inner->type)->kind == TYPE_STRUCT ? -1 : 1;
}

int place__compare(const struct place *a, const struct place *b, u32 width)
{
	int order = compare_numbers(worth(a), worth(b));

	if (order)
		return order;
	if (place__same(a, b))
		return a->source < b->source ? -1 : 1;

	order = compare_nested(a, b) ?: -compare_nested(b, a);
	/* Of two variables that share a stack slot, the one in the inner scope is there. */
	if (!order && a->source == SOURCE_OBJECT && b->source == SOURCE_OBJECT && !a->is_doubtful)
		order = compare_numbers(a->recency, b->recency);
	if (!order && width)
		order = compare_numbers(fits(a, width), fits(b, width));
	/* Each of two uses took a cast, and the access may be a third. */
	if (order || (a->is_doubtful && b->is_doubtful) ||
	    (a->source == SOURCE_USE && b->source == SOURCE_USE && place__is_aggregate(a)))
		return order;

	order = compare_numbers(a->source, b->source) ?: compare_numbers(a->recency, b->recency);
	/* Two names for a scalar are no conflict. */
	return order ?: !place__is_aggregate(a);
}

/* The best of those that are doubtful, or of those that are not. */
static enum data_access_result best_of(const struct place_set *set, bool doubtful, u32 width,
				       struct place *result)
{
	const struct place *best = NULL;

	for (u32 i = 0; i < set->nr; i++) {
		if (set->at[i].is_doubtful == doubtful &&
		    (!best || place__compare(&set->at[i], best, width) > 0))
			best = &set->at[i];
	}
	if (!best)
		return DATA_ACCESS_NO_TYPE;

	/* A cast was passed over on the way, but an owner of the winner may have been too. */
	for (u32 i = 0; i < set->nr; i++) {
		int order;

		if (set->at[i].is_doubtful != doubtful || &set->at[i] == best)
			continue;
		order = place__compare(&set->at[i], best, width);
		if (!order)
			return DATA_ACCESS_CONFLICT;
		if (order > 0 && place__contains(&set->at[i], best))
			best = &set->at[i];
	}
	*result = *best;
	return DATA_ACCESS_TYPED;
}

/* Such as the atomic64_t that bit operations make of an unsigned long. */
static bool is_cast_of(const struct place *wrapper, const struct place *word)
{
	u64 size = type__size(wrapper->type);
	struct type_leaf leaf;

	if (place__is_aggregate(word))
		return type__size(word->type) > size && !place__contains(word, wrapper);

	type__leaf_at(wrapper->type, 0, size, &leaf);
	return word->recency < wrapper->recency && word->source >= SOURCE_DEFINITION &&
	       type__size(word->type) == size && leaf.is_exact &&
	       !type__same(leaf.type, word->type);
}

static void drop_casts(struct place_set *set)
{
	for (u32 i = 0; i < set->nr; i++) {
		const struct place *wrapper = &set->at[i];

		if (type__size(wrapper->type) > sizeof(u64) || !place__is_aggregate(wrapper) ||
		    wrapper->source == SOURCE_OBJECT)
			continue;

		for (u32 n = 0; n < set->nr; n++) {
			const struct place *word = &set->at[n];
			struct type_leaf leaf;

			if (n == i || word->is_doubtful || !is_cast_of(wrapper, word))
				continue;
			type__leaf_at(word->type, word->offset - wrapper->offset,
				      type__size(wrapper->type), &leaf);
			if (leaf.is_exact && !leaf.in_bytes) {
				set->at[i--] = set->at[--set->nr];
				break;
			}
		}
	}
}

enum data_access_result place_set__choose(struct place_set *set, u32 width, struct place *best)
{
	enum data_access_result result, why = DATA_ACCESS_NO_TYPE;
	struct place doubtful;
	u32 nr = 0;

	for (u32 i = 0; i < set->nr; i++) {
		struct place place = set->at[i];

		result = place__settle(&place, width);
		if (result == DATA_ACCESS_TYPED)
			set->at[nr++] = place;
		else if (why == DATA_ACCESS_NO_TYPE)
			why = result;
	}
	set->nr = nr;
	if (!nr)
		return why;

	drop_casts(set);
	result = best_of(set, false, width, best);
	if (result == DATA_ACCESS_NO_TYPE)
		return best_of(set, true, width, best);

	/* A likely struct tells more than a certain pointer to a scalar. */
	if (result == DATA_ACCESS_TYPED && worth(best) != WORTH_DEFINED &&
	    best->source != SOURCE_OBJECT &&
	    best_of(set, true, width, &doubtful) == DATA_ACCESS_TYPED &&
	    worth(&doubtful) == WORTH_DEFINED)
		*best = doubtful;
	return result;
}
