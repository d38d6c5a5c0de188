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
#include "../idiom.h"

#define MAX_HEADERS	256

/* The compile unit's structs that end in char[].  @nr may count more than there is room for. */
struct headers {
	struct dtype	*at[MAX_HEADERS];
	u32		nr;
	bool		are_listed;
};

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

static void list_header(struct dtype *type, void *ctx)
{
	struct headers *headers = ctx;

	if (payload_offset(type) && headers->nr++ < MAX_HEADERS)
		headers->at[headers->nr - 1] = type;
}

static const struct headers *find_headers(struct typeflow *flow, struct typeinfo *info)
{
	struct headers *headers = flow__idiom_state(flow, DATA_GUESS_HEADER, sizeof(*headers));

	if (!headers)
		return NULL;

	if (!headers->are_listed && info->ops->for_each_struct)
		info->ops->for_each_struct(info, flow->input->function->unit, list_header, headers);
	headers->are_listed = true;
	return headers->nr <= MAX_HEADERS ? headers : NULL;
}

static void add_header(struct typeflow *flow, struct flow_place *handle, u32 width,
		       const struct flow_place *inner, struct flow_places *set)
{
	struct flow_place found = { .source = SOURCE_HINT, .guess = DATA_GUESS_HEADER };
	const struct headers *headers;

	if (inner || !handle->is_handle || handle->stride || handle->offset >= 0)
		return;

	headers = find_headers(flow, handle->type->info);
	for (u32 i = 0; headers && i < headers->nr; i++) {
		s64 offset = payload_offset(headers->at[i]) + handle->offset;
		struct dtype_leaf leaf;

		if (offset < 0)
			continue;
		dtype__leaf_at(headers->at[i], offset, width, &leaf);
		if (!leaf.is_exact || leaf.in_bytes || dtype__size(leaf.type) != width)
			continue;
		if (found.type)
			return;
		found.type = headers->at[i];
		found.offset = offset;
	}
	flow_places__add(set, &found);
}

const struct idiom header_idiom = {
	.name		= "header",
	.meaning	= "one struct fits as the header before a string",
	.outside	= add_header,
};
