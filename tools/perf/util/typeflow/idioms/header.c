// SPDX-License-Identifier: GPL-2.0
/*
 *	struct header { u8 len; char buf[]; };
 *	typedef char *string;
 *	len = ((struct header *)(s - sizeof(struct header)))->len;
 *
 * A string that is read before its start is the tail of a header, if just one
 * struct in the unit ends in char[] and has a member there.  Not for a plain char
 * pointer, whose s[-4] is just an earlier byte, nor for s[i - 1].
 */
#include <errno.h>
#include "idioms.h"

/* Where the bytes after @type start, or 0 if it has none. */
static u64 payload_offset(struct dtype *type)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(type, &members);
	struct dtype *array;

	if (nr < 2 || !dtype__member_is_flexible(type, &members[nr - 1]))
		return 0;

	array = dtype__plain(dtype__member_type(type, &members[nr - 1]));
	return dtype__size(dtype__target(array)) == 1 ? members[nr - 1].offset : 0;
}

static void add_header(struct dtype *type, void *ctx)
{
	struct typeflow *flow = ctx;
	struct dtype **header = payload_offset(type) ? flow__push(flow, &flow->headers) : NULL;

	if (header)
		*header = type;
}

bool idiom__header(struct typeflow *flow, const struct flow_place *handle, u32 width,
		   struct flow_place *place)
{
	struct flow_place found = { .source = SOURCE_HINT, .guess = DATA_GUESS_HEADER };
	struct typeinfo *info = handle->type->info;

	if (!handle->is_handle || handle->stride || handle->offset >= 0)
		return false;

	if (!flow->has_headers && info->ops->for_each_struct)
		info->ops->for_each_struct(info, flow->input->function->unit, add_header, flow);
	flow->has_headers = true;

	vector__for_each(&flow->headers, header) {
		s64 offset = payload_offset(*header) + handle->offset;
		struct dtype_leaf leaf;

		if (offset < 0)
			continue;
		dtype__leaf_at(*header, offset, width, &leaf);
		if (!leaf.is_exact || leaf.in_bytes || dtype__size(leaf.type) != width)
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
