// SPDX-License-Identifier: GPL-2.0
/*
 *	struct item *item = first();	// "in x19", with no range
 *
 * GCC gives one register for a whole scope even if it is reused there, so any other
 * word on the value goes first.  Not for a parameter's value at entry, nor for a
 * location with a range of its own.
 */
#include "../idiom.h"

static void weaken(const struct typeinfo_location *location, struct flow_place *place)
{
	if (!location->is_scoped || place->source != SOURCE_VARIABLE)
		return;

	place->source = SOURCE_HINT;
	flow_place__rest_on(place, DATA_GUESS_SCOPE_REGISTER);
}

const struct idiom scope_register_idiom = {
	.name			= "scope_register",
	.meaning		= "a variable is said to keep that register for its whole scope",
	.may_pick_variant	= true,
	.location		= weaken,
};
