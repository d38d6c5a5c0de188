// SPDX-License-Identifier: GPL-2.0
/* Of several places that an access fits, the one to name. */
#include "../binary/vector.h"
#include "place.h"

#define MAX_SCRATCH_SIZE	256

/* How much a name tells. */
enum worth { WORTH_SCALAR, WORTH_VARIABLE, WORTH_DECLARED, WORTH_DEFINED };

static enum worth worth(const struct flow_place *place)
{
	struct dtype *plain = dtype__plain(place->type);

	if (dtype__is_aggregate(plain))
		return plain->is_declaration ? WORTH_DECLARED : WORTH_DEFINED;
	return place->source == SOURCE_OBJECT ? WORTH_VARIABLE : WORTH_SCALAR;
}

static bool fits(const struct flow_place *place, u32 width)
{
	struct dtype_leaf leaf;

	dtype__leaf_at(place->type, place->offset, width, &leaf);
	return leaf.type && dtype__size(leaf.type) <= width;
}

/* A struct laid over a small array that another keeps for it, such as sk_buff.cb. */
static bool is_in_scratch_area(const struct flow_place *outer, const struct flow_place *inner)
{
	u64 first = outer->offset - inner->offset, size = dtype__size(inner->type), element;
	u64 last = first + size - 1;

	if (!flow_place__is_aggregate(outer) || !flow_place__is_aggregate(inner) ||
	    size > MAX_SCRATCH_SIZE || inner->source == SOURCE_OBJECT ||
	    first >= dtype__size(outer->type) || last >= dtype__size(outer->type) ||
	    !dtype__index(outer->type, &first, sizeof(u64), &element) ||
	    !dtype__index(outer->type, &last, sizeof(u64), &element))
		return false;
	return last - first < element && size > element;
}

/* The outer object wins, but for a union, where the inner one says which member. */
static int compare_nested(const struct flow_place *outer, const struct flow_place *inner)
{
	/* A C++ container keeps its element in bytes too, and that is the one to name. */
	if (!flow_place__contains(outer, inner))
		return is_in_scratch_area(outer, inner) *
		       (dtype__plain(outer->type)->is_class ? -1 : 1);
	return dtype__plain(outer->type)->kind == DTYPE_UNION &&
	       dtype__plain(inner->type)->kind == DTYPE_STRUCT ? -1 : 1;
}

int flow_place__compare(const struct flow_place *a, const struct flow_place *b, u32 width)
{
	int order = compare_numbers(worth(a), worth(b));

	if (order)
		return order;
	if (flow_place__same(a, b))
		return a->source < b->source ? -1 : 1;

	order = compare_nested(a, b) ?: -compare_nested(b, a);
	/* Of two variables that share a stack slot, the one in the inner scope is there. */
	if (!order && a->source == SOURCE_OBJECT && b->source == SOURCE_OBJECT && !a->is_doubtful)
		order = compare_numbers(a->recency, b->recency);
	if (!order && width)
		order = compare_numbers(fits(a, width), fits(b, width));
	/* Each of two uses took a cast, and the access may be a third. */
	if (order || (a->is_doubtful && b->is_doubtful) ||
	    (a->source == SOURCE_USE && b->source == SOURCE_USE && flow_place__is_aggregate(a)))
		return order;

	order = compare_numbers(a->source, b->source) ?: compare_numbers(a->recency, b->recency);
	/* Two names for a scalar are no conflict. */
	return order ?: !flow_place__is_aggregate(a);
}

/* The best of those that are doubtful, or of those that are not. */
static enum data_access_result best_of(const struct flow_places *set, bool doubtful, u32 width,
				       struct flow_place *result)
{
	const struct flow_place *best = NULL;

	for (u32 i = 0; i < set->nr; i++) {
		if (set->at[i].is_doubtful == doubtful &&
		    (!best || flow_place__compare(&set->at[i], best, width) > 0))
			best = &set->at[i];
	}
	if (!best)
		return DATA_ACCESS_NO_TYPE;

	/* A cast was passed over on the way, but an owner of the winner may have been too. */
	for (u32 i = 0; i < set->nr; i++) {
		int order;

		if (set->at[i].is_doubtful != doubtful || &set->at[i] == best)
			continue;
		order = flow_place__compare(&set->at[i], best, width);
		if (!order)
			return DATA_ACCESS_CONFLICT;
		if (order > 0 && flow_place__contains(&set->at[i], best))
			best = &set->at[i];
	}
	*result = *best;
	return DATA_ACCESS_TYPED;
}

/* Such as the atomic64_t that bit operations make of an unsigned long. */
static bool is_cast_of(const struct flow_place *wrapper, const struct flow_place *word)
{
	u64 size = dtype__size(wrapper->type);
	struct dtype_leaf leaf;

	if (flow_place__is_aggregate(word))
		return dtype__size(word->type) > size && !flow_place__contains(word, wrapper);

	dtype__leaf_at(wrapper->type, 0, size, &leaf);
	return word->recency < wrapper->recency && word->source >= SOURCE_DEFINITION &&
	       dtype__size(word->type) == size && leaf.is_exact &&
	       !dtype__same(leaf.type, word->type);
}

static void drop_casts(struct flow_places *set)
{
	for (u32 i = 0; i < set->nr; i++) {
		const struct flow_place *wrapper = &set->at[i];

		if (dtype__size(wrapper->type) > sizeof(u64) ||
		    !flow_place__is_aggregate(wrapper) || wrapper->source == SOURCE_OBJECT)
			continue;

		for (u32 n = 0; n < set->nr; n++) {
			const struct flow_place *word = &set->at[n];
			struct dtype_leaf leaf;

			if (n == i || word->is_doubtful || !is_cast_of(wrapper, word))
				continue;
			dtype__leaf_at(word->type, word->offset - wrapper->offset,
				       dtype__size(wrapper->type), &leaf);
			if (leaf.is_exact && !leaf.in_bytes) {
				set->at[i--] = set->at[--set->nr];
				break;
			}
		}
	}
}

enum data_access_result flow_places__choose(struct flow_places *set, u32 width,
					    struct flow_place *best)
{
	enum data_access_result result, why = DATA_ACCESS_NO_TYPE;
	struct flow_place doubtful;
	u32 nr = 0;

	for (u32 i = 0; i < set->nr; i++) {
		struct flow_place place = set->at[i];

		result = flow_place__settle(&place, width);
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
