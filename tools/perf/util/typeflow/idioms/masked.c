// SPDX-License-Identifier: GPL-2.0
/*
 *	node = (struct node *)((unsigned long)tagged & ~7UL);
 *
 * A pointer whose tag is cleared or set still points to what it did, unless a
 * variable says otherwise.  Not for a mask that takes bits of the address itself,
 * such as one that rounds down to a page: that gives an unknown value.
 */
#include "idioms.h"

void idiom__masked(struct flow_place *place)
{
	place->source = SOURCE_HINT;
	flow_place__rest_on(place, DATA_GUESS_MASKED);
}
