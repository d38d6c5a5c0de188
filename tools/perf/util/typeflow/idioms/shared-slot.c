// SPDX-License-Identifier: GPL-2.0
/*
 *	if (rare) {
 *		struct request request = { .id = id };
 *		submit(&request);
 *	}
 *
 * Compilers move code out of the scope that it came from, so a stack slot is taken
 * for its variable even outside that.  Not if another variable of the slot is in
 * scope, nor for a scalar that is only spilled there for a while.
 */
#include "idioms.h"

/* For a variable that is not said to be in its slot at the access.  False to leave it out. */
bool idiom__shared_slot(const struct typeinfo_location *location, struct flow_place *place)
{
	place->is_doubtful = true;
	flow_place__rest_on(place, DATA_GUESS_SHARED_SLOT);
	return location->is_scoped || flow_place__is_aggregate(place);
}
