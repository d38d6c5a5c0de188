// SPDX-License-Identifier: GPL-2.0
/*
 *	head = page->compound_head & 1 ? (struct page *)(page->compound_head - 1) : page;
 *
 * A word that was read from a struct, less a tag in its low bits, points to another
 * such struct, if it is merged with a real pointer to one.  Not for a word that is
 * merged with nothing, or with a pointer to something else.
 */
#include "../idiom.h"

/* Gives the struct that the word is in, as the place that it points to. */
static bool is_tagged_link(struct typeflow *flow, const struct phi_input *input,
			   struct flow_place *link, u64 *word_offset)
{
	const struct ssa_def *def = flow__def(flow, input->value);
	s64 offset = input->value.offset;
	struct dtype_leaf leaf;

	if (input->value.scale != 1)
		return false;
	if (def->kind == SSA_UNTAG)
		def = flow__def(flow, def->a);
	else if (offset < 0 && offset > -4)
		offset = 0;
	else
		return false;

	if (def->kind != SSA_LOAD ||
	    flow__locate(flow, def->a, sizeof(u64), def->insn, link) ||
	    !flow_place__is_aggregate(link))
		return false;

	dtype__leaf_at(link->type, link->offset, sizeof(u64), &leaf);
	*word_offset = link->offset;
	link->offset = offset;
	return leaf.is_exact;
}

/* Add the struct that the word is in, and each struct within that which holds it. */
static void add_link(struct typeflow *flow, const struct phi_input *input,
			struct flow_places *set)
{
	struct flow_place link;
	u64 offset;

	if ((set->nr && !(input->value.offset & 3)) || !is_tagged_link(flow, input, &link, &offset))
		return;

	flow_place__rest_on(&link, DATA_GUESS_TAGGED_LINK);
	for (int depth = 0; depth < MAX_PLACES && flow_place__is_aggregate(&link); depth++) {
		flow_places__add(set, &link);
		link.type = dtype__descend(link.type, &offset);
	}
}

const struct idiom tagged_link_idiom = {
	.name		= "tagged_link",
	.meaning	= "a tagged word of a struct is merged with a pointer to one",
	.extend_input	= add_link,
};
