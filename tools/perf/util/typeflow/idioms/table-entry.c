// SPDX-License-Identifier: GPL-2.0
/*
 *	struct code { u8 symbol, nr_bits; } code = table[state];
 *
 * Where a piece of a small struct is said to be in memory, that memory is an entry
 * of a table of them.  Not for a struct of more than a word, whose pieces are as
 * often filled one by one from other objects.
 */
#include "../idiom.h"

static bool is_table_entry(const struct typeinfo_location *location, struct flow_place *place)
{
	place->source = SOURCE_HINT;
	place->is_doubtful = true;
	flow_place__rest_on(place, DATA_GUESS_TABLE_ENTRY);
	return flow_place__is_aggregate(place) && location->piece_size < sizeof(u64) &&
	       dtype__size(location->type) <= sizeof(u64);
}

const struct idiom table_entry_idiom = {
	.name		= "table_entry",
	.meaning	= "part of a small struct is said to be there",
	.piece		= is_table_entry,
};
