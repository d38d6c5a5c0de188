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
#include <linux/kernel.h>
#include "idioms.h"

/* @place is said in block @said, which does not dominate @block.  False if it has no bearing. */
bool idiom__some_paths(struct typeflow *flow, u32 said, u32 block, struct flow_place *place)
{
	enum flow_path path = flow__leads_to(flow, min(block, said), max(block, said));

	if (path != PATH_ALWAYS || said < block) {
		place->is_doubtful = true;
		flow_place__rest_on(place, DATA_GUESS_SOME_PATHS);
	}
	return path != PATH_NEVER;
}
