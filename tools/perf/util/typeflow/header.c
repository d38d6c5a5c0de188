// SPDX-License-Identifier: GPL-2.0
/*
 * A string or buffer that is handed out past its header:
 *
 *	struct header { u32 len; char buf[]; };
 *	typedef char *handle;
 *	((struct header *)(h - sizeof(struct header)))->len
 *
 * This is container_of() with no variable to show it.  The typedef tells the
 * handle from a cursor, for which h[-4] is just an earlier byte.
 */
#include <errno.h>
#include "flow.h"

/* Where the bytes after @type start, or 0 if it has none. */
static u64 payload_offset(struct type *type)
{
	const struct type_member *members;
	u32 nr = type__members(type, &members);
	struct type *array;

	if (nr < 2 || !type__member_is_flexible(type, &members[nr - 1]))
		return 0;

	array = type__plain(type__member_type(type, &members[nr - 1]));
	return type__size(type__target(array)) == 1 ? members[nr - 1].offset : 0;
}

static void add_header(struct type *type, void *ctx)
{
	struct typeflow *flow = ctx;
	struct type **header = payload_offset(type) ? flow__push(flow, &flow->headers) : NULL;

	if (header)
		*header = type;
}

/* True if @handle is before its bytes, where just one header has a member of @width. */
bool flow__find_header(struct typeflow *flow, const struct place *handle, u32 width,
		       struct place *place)
{
	struct place found = { .source = SOURCE_GUESS };
	struct typeinfo *info = handle->type->info;

	if (!handle->is_handle || handle->stride || handle->offset >= 0)
		return false;

	if (!flow->has_headers && info->ops->for_each_struct)
		info->ops->for_each_struct(info, flow->input->function->unit, add_header, flow);
	flow->has_headers = true;

	vector__for_each(&flow->headers, header) {
		s64 offset = payload_offset(*header) + handle->offset;
		struct type_leaf leaf;

		if (offset < 0)
			continue;
		type__leaf_at(*header, offset, width, &leaf);
		if (!leaf.is_exact || leaf.in_bytes || type__size(leaf.type) != width)
			continue;
		if (found.type)
			return false;
		found.type = *header;
		found.offset = offset;
	}
	if (found.type)
		*place = found;
	return found.type;
}
