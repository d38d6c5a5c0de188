// SPDX-License-Identifier: GPL-2.0
/*
 *	struct sock *sk = arg;
 *	struct timer *timer = arg;
 *	timer->expires
 *
 * Of two unrelated structs at one address, the one that has a member of the
 * access's width is taken, then the one that was named last, if that was in another
 * scope.  Not for a struct and a part of it, nor for one in another's scratch area,
 * where both are true.
 */
#include "../idiom.h"

#define MAX_SCRATCH_SIZE	256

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

static bool is_head_of_another(const struct flow_places *set, const struct flow_place *node)
{
	for (u32 i = 0; i < set->nr; i++) {
		if (!set->at[i].is_doubtful && flow_place__is_cast_head(&set->at[i], node))
			return true;
	}
	return false;
}

static void drop_casts(struct flow_places *set)
{
	for (u32 i = 0; i < set->nr; i++) {
		const struct flow_place *wrapper = &set->at[i];

		if (is_head_of_another(set, wrapper)) {
			set->at[i--] = set->at[--set->nr];
			continue;
		}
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

static bool may_coexist(const struct flow_place *a, const struct flow_place *b)
{
	return flow_place__contains(a, b) || is_in_scratch_area(a, b);
}

static void mark_rivals(const struct flow_places *set, struct flow_place *best)
{
	if (best->guess || best->source == SOURCE_OBJECT)
		return;

	for (u32 i = 0; i < set->nr; i++) {
		const struct flow_place *other = &set->at[i];

		if (!other->guess && flow_place__is_aggregate(other) &&
		    !dtype__plain(other->type)->is_declaration &&
		    dtype__holds(other->type, other->offset) &&
		    !dtype__same(other->type, best->type) &&
		    !may_coexist(best, other) && !may_coexist(other, best))
			best->guess = DATA_GUESS_CAST;
	}
}

const struct idiom cast_idiom = {
	.name		= "cast",
	.meaning	= "the best of several casts",
	.prune		= drop_casts,
	.is_within	= is_in_scratch_area,
	.weigh		= mark_rivals,
};
