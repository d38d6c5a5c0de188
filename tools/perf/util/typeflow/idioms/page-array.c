// SPDX-License-Identifier: GPL-2.0
/*
 *	page = (struct page *)VMEMMAP_START + (physical >> PAGE_SHIFT);
 *	page->flags
 *
 * In a kernel, a round address where the architecture may keep its memory map,
 * plus shifted bits times the size of struct page, is a page.  Not for an index
 * that was only loaded or counted, nor for another stride.
 */
#include <linux/bitops.h>
#include "../idiom.h"

#define START_ALIGN_BITS	21
/* How far into the array a constant may reach, as in page[1].flags. */
#define MAX_DISTANCE		4096

static bool find_page(struct typeflow *flow, struct typeflow_value value, struct flow_place *place)
{
	const struct typeflow_arch *arch = flow->input->arch;
	s64 offset = sign_extend64(place->offset, START_ALIGN_BITS - 1);
	struct dtype **page;

	if (!flow__def(flow, value)->from_bits || magnitude(offset) > MAX_DISTANCE ||
	    !place->stride || !arch->is_page_array || !arch->is_page_array(place->offset) ||
	    !objfile__is_kernel(flow->input->binary))
		return false;

	page = flow__idiom_state(flow, DATA_GUESS_PAGE_ARRAY, sizeof(*page));
	if (page && !*page)
		*page = flow->input->scope->struct_named(flow->input, "page");
	if (!page || place->stride != dtype__size(*page))
		return false;

	place->type = *page;
	place->offset = offset;
	place->source = SOURCE_DEFINITION;
	place->guess = DATA_GUESS_PAGE_ARRAY;
	return true;
}

const struct idiom page_array_idiom = {
	.name		= "page_array",
	.meaning	= "the address is computed as that of a struct page",
	.number		= find_page,
};
