// SPDX-License-Identifier: GPL-2.0
/*
 *	struct s { int a[64], b[64]; };
 *	p->b[i - 1]
 *
 * Compilers fold the constant into the offset, which then lies before the array.
 * An index that starts one step before an array walks that array.  Not from the
 * end of a short array, nor from further back in a long one: a[i + 60] is as likely.
 */
#include "../idiom.h"

/* The very end of an array: its last eighth, and no more than this many elements. */
#define MAX_BIAS		16
#define END_FRACTION		8
#define MAX_STEPS_BEFORE	4

static bool enter_next(struct flow_place *place, s64 ahead)
{
	if (!flow_place__index(place, ahead))
		return false;

	flow_place__rest_on(place, DATA_GUESS_BIASED_INDEX);
	return true;
}

/* For an index that starts in an array. */
static enum which_array pick_array(struct flow_place *place)
{
	u64 first = place->offset, size, skipped;

	if (place->is_falling || !flow_place__is_aggregate(place) ||
	    !dtype__index(place->type, &first, place->stride, &size))
		return THIS_ARRAY;

	/* An array whose elements are the steps goes before one whose are not. */
	for (u64 steps = 1; size != place->stride && steps <= MAX_STEPS_BEFORE; steps++) {
		if (enter_next(place, steps * place->stride))
			return NEXT_ARRAY;
	}

	skipped = place->offset - first;
	for (u64 ahead = size; skipped && ahead <= MAX_BIAS * size; ahead += size) {
		bool is_very_end = ahead * END_FRACTION <= skipped;

		if ((is_very_end || ahead == size) && enter_next(place, ahead))
			return is_very_end && ahead == size ? NEXT_ARRAY : EITHER_ARRAY;
		if (!is_very_end)
			break;
	}
	return THIS_ARRAY;
}

/* For an index that starts in no array. */
static bool enter_array_ahead(struct flow_place *place)
{
	struct flow_place behind = *place;

	/* Counting down may as well start one past the end of another. */
	behind.offset -= place->stride;
	if (place->is_falling && dtype__index(behind.type, (u64 *)&behind.offset, behind.stride,
					      &(u64){ 0 }))
		return false;
	return enter_next(place, place->stride);
}

const struct idiom biased_index_idiom = {
	.name		= "biased_index",
	.meaning	= "an index starts just before a member that is an array",
	.index		= pick_array,
	.stray_index	= enter_array_ahead,
};
