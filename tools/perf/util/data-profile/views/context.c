// SPDX-License-Identifier: GPL-2.0
/* The queries that every view starts from. */
#include "../fields/names.h"
#include "view.h"

int view_context__init(struct view_context *context, const struct evidence *evidence,
		       const struct data_selection *selection)
{
	*context = (struct view_context){ .evidence = evidence, .selection = *selection };
	return evidence__select(evidence, selection, NULL, &context->types) ?:
	       sharing_report__init(&context->sharing, evidence);
}

void view_context__exit(struct view_context *context)
{
	selected_types__exit(&context->types);
	sharing_report__exit(&context->sharing);
}

static bool has_side(const struct view_context *context, const struct sharing_side *side)
{
	for_each_type_part(part, side->type, side->offset) {
		if (selected_types__find(&context->types, part.type))
			return true;
	}
	return false;
}

bool view_context__has_verdict(const struct view_context *context,
			       const struct sharing_verdict *verdict)
{
	return verdict->share >= context->selection.min_percent &&
	       (!context->selection.name || has_side(context, &verdict->written) ||
		has_side(context, &verdict->disturbed));
}

/* Where the field of @side is in @type.  One that the user has named is found in its owners too. */
static bool find_side(const struct view_context *context, const struct sharing_side *side,
		      struct dtype *type, u64 *offset)
{
	for_each_type_part(part, side->type, side->offset) {
		*offset = part.offset;
		if (dtype__same(part.type, type))
			return true;
		if (!context->selection.name)
			break;
	}
	return false;
}

const struct data_layout_row *view_context__row_of(const struct view_context *context,
						   const struct sharing_side *side,
						   const struct data_layout *layout,
						   const struct data_layout_block *block)
{
	u64 offset;

	if (!find_side(context, side, layout->type, &offset))
		return NULL;

	for (size_t i = 0; i < block->nr_rows; i++) {
		if (offset - block->rows[i].offset < block->rows[i].size)
			return &block->rows[i];
	}
	return NULL;
}

bool view_context__is_under(const struct view_context *context,
			    const struct sharing_verdict *verdict, const struct data_layout *layout,
			    const struct data_layout_block *block)
{
	u64 offset;
	bool has_written = find_side(context, &verdict->written, layout->type, &offset);

	return view_context__row_of(context, has_written ? &verdict->written : &verdict->disturbed,
				    layout, block);
}
