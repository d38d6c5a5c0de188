// SPDX-License-Identifier: GPL-2.0
/*
 *	size = ((long *)object)[1];
 *	if (size)
 *		resize((struct table *)object);
 *
 * What is said of a value in a block that every path from an access reaches is
 * proven.  If only some paths join the two, it is a guess that any firmer word
 * overrides.  Not for the two arms of a branch, which no path joins.
 */
#include "../idiom.h"

static bool accept_as_doubtful(struct flow_place *place)
{
	place->is_doubtful = true;
	flow_place__rest_on(place, DATA_GUESS_SOME_PATHS);
	return true;
}

const struct idiom some_paths_idiom = {
	.name		= "some_paths",
	.meaning	= "it is said on some paths through the access, and none disagrees",
	.partial_fact	= accept_as_doubtful,
};
