// SPDX-License-Identifier: GPL-2.0
/*
 *	node = (struct node *)((unsigned long)tagged & ~7UL);
 *
 * A pointer whose tag is cleared or set still points to what it did, unless a
 * variable says otherwise.  Not for a mask that takes bits of the address itself,
 * such as one that rounds down to a page: that gives an unknown value.
 */
#include "../idiom.h"

static bool keep_type(struct flow_place *place)
{
	place->source = SOURCE_HINT;
	flow_place__rest_on(place, DATA_GUESS_MASKED);
	return true;
}

const struct idiom masked_idiom = {
	.name		= "masked",
	.meaning	= "the pointer had that type before its bits were masked",
	.changed_bits	= keep_type,
};
