// SPDX-License-Identifier: GPL-2.0
/* Of several places that an access fits, the one to name. */
#include "../../binary/vector.h"
#include "../idiom.h"

/* From the least useful answer to the most: int, a named int, a struct, one with members. */
enum worth { WORTH_SCALAR, WORTH_VARIABLE, WORTH_DECLARED, WORTH_DEFINED };

static enum worth worth(const struct flow_place *place)
{
	struct dtype *plain = dtype__plain(place->type);

	if (dtype__is_aggregate(plain))
		return dtype__is_defined_at(plain, place->offset) ? WORTH_DEFINED : WORTH_DECLARED;
	return place->source == SOURCE_OBJECT ? WORTH_VARIABLE : WORTH_SCALAR;
}

static bool fits(const struct flow_place *place, u32 width)
{
	struct dtype_leaf leaf;

	dtype__leaf_at(place->type, place->offset, width, &leaf);
	return leaf.type && dtype__size(leaf.type) <= width;
}

static bool fits_exactly(const struct flow_place *place, u32 width)
{
	struct dtype_leaf leaf;

	dtype__leaf_at(place->type, place->offset, width, &leaf);
	return leaf.is_exact;
}

/* Bytes that are read as a word, where another struct has a member, are only its storage. */
static bool is_storage_for(const struct flow_place *bytes, const struct flow_place *other,
			   u32 width)
{
	struct dtype_leaf leaf;

	dtype__leaf_at(bytes->type, bytes->offset, width, &leaf);
	return leaf.in_bytes && !leaf.is_exact && fits_exactly(other, width);
}

/*
 *	struct sockaddr_in *in = address;
 *	struct sockaddr_in6 *in6 = address;
 *
 * Either variable may be used from here on, so their order says nothing.  That is not
 * so for a parameter and its cast, nor for a struct and the private data behind it.
 */
static bool are_casts_in_one_scope(const struct flow_place *a, const struct flow_place *b)
{
	return a->source == SOURCE_VARIABLE && b->source == SOURCE_VARIABLE && a->scope &&
	       a->scope == b->scope && a->variable != b->variable && a->offset == b->offset &&
	       flow_place__is_aggregate(a) && !dtype__same(a->type, b->type);
}

/* The outer object wins, but for a union, where the inner one says which member. */
static int compare_nested(const struct flow_place *outer, const struct flow_place *inner)
{
	/* A C++ container keeps its element in bytes too, and that is the one to name. */
	if (!flow_place__contains(outer, inner))
		return idioms__any(is_within, outer, inner) *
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
	if (!order && width && flow_place__is_aggregate(a))
		order = compare_numbers(is_storage_for(b, a, width), is_storage_for(a, b, width));
	if (!order && flow_place__is_aggregate(a))
		order = compare_numbers(!a->guess, !b->guess);
	if (!order && width)
		order = compare_numbers(fits(a, width), fits(b, width));
	if (!order && are_casts_in_one_scope(a, b))
		return compare_numbers(fits_exactly(a, width), fits_exactly(b, width));
	/*
	 * A void pointer that is passed as two unrelated structs says nothing of
	 * which an access means, so such a pair stays a conflict.
	 */
	if (order || (a->is_doubtful && b->is_doubtful) ||
	    (a->source == SOURCE_USE && b->source == SOURCE_USE && flow_place__is_aggregate(a)))
		return order;

	order = compare_numbers(a->source, b->source) ?: compare_numbers(a->recency, b->recency);
	/* Two names for a scalar are no conflict. */
	return order ?: !flow_place__is_aggregate(a);
}

/* The best of the doubtful places in @set, or of the firm ones. */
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

	/* The order is not transitive: look again for a tie, or for an owner of the winner. */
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

/* Casts that disagree on the whole may agree on a header: the largest that nests with all. */
static enum data_access_result common_part(const struct flow_places *set, struct flow_place *result)
{
	const struct flow_place *best = NULL;

	for (const struct flow_place *part = set->at; part < set->at + set->nr; part++) {
		bool is_common = !part->is_doubtful && worth(part) == WORTH_DEFINED;

		for (const struct flow_place *each = set->at; each < set->at + set->nr; each++) {
			is_common &= each->is_doubtful || !flow_place__is_aggregate(each) ||
				     flow_place__contains(each, part) ||
				     flow_place__contains(part, each);
		}
		if (is_common && (!best || flow_place__contains(part, best)))
			best = part;
	}
	if (best)
		*result = *best;
	return best ? DATA_ACCESS_TYPED : DATA_ACCESS_CONFLICT;
}

/* Where a struct is a part of another, only that says where an index leads from it. */
static void mark_members(struct flow_places *set)
{
	for (u32 i = 0; i < set->nr; i++) {
		struct flow_place *inner = &set->at[i];

		for (u32 n = 0; inner->stride && flow_place__is_aggregate(inner) && n < set->nr;
		     n++) {
			const struct flow_place *outer = &set->at[n];
			u64 start = (u64)outer->offset - inner->offset, size;

			inner->is_single |= !outer->is_doubtful &&
					    dtype__size(outer->type) > dtype__size(inner->type) &&
					    flow_place__contains(outer, inner) &&
					    ((u64)inner->offset >= dtype__size(inner->type) ||
					     !dtype__index(outer->type, &start,
							   dtype__size(inner->type), &size));
		}
	}
}

void flow_places__weigh(const struct flow_places *set, struct flow_place *best)
{
	for (u32 i = 0; i < set->nr && best->guess; i++) {
		if (!set->at[i].guess && flow_place__same(&set->at[i], best))
			best->guess = DATA_PROVEN;
	}
	idioms__run(weigh, set, best);
}

enum data_access_result flow_places__choose(struct flow_places *set, u32 width,
					    struct flow_place *best)
{
	enum data_access_result result, why = DATA_ACCESS_NO_TYPE;
	struct flow_place doubtful;
	u32 nr = 0;

	if (set->is_incomplete)
		return DATA_ACCESS_CONFLICT;

	mark_members(set);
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

	idioms__run(prune, set);
	result = best_of(set, false, width, best);
	if (result == DATA_ACCESS_NO_TYPE)
		result = best_of(set, true, width, best);
	else if (result == DATA_ACCESS_CONFLICT)
		result = common_part(set, best);

	/* A likely struct tells more than a certain pointer to a scalar. */
	if (result == DATA_ACCESS_TYPED && worth(best) != WORTH_DEFINED &&
	    best->source != SOURCE_OBJECT &&
	    best_of(set, true, width, &doubtful) == DATA_ACCESS_TYPED &&
	    worth(&doubtful) == WORTH_DEFINED)
		*best = doubtful;
	if (result == DATA_ACCESS_TYPED)
		flow_places__weigh(set, best);
	return result;
}
