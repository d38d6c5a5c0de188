// SPDX-License-Identifier: GPL-2.0
/* container_of() where no variable shows its result. */
#include <errno.h>
#include "flow.h"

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

/*
 * A string or buffer that is handed out past its header:
 *
 *	struct header { u32 len; char buf[]; };
 *	typedef char *handle;
 *	((struct header *)(h - sizeof(struct header)))->len
 *
 * The typedef tells the handle from a cursor, for which h[-4] is just an
 * earlier byte.  Just one header in the unit must have a member there.
 */
bool flow__find_header(struct typeflow *flow, const struct flow_place *handle, u32 width,
		       struct flow_place *place)
{
	struct flow_place found = { .source = SOURCE_GUESS };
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

static bool has_member_for(const struct flow_place *place, u32 width,
			   const struct flow_place *inner)
{
	struct dtype_leaf leaf;

	if (inner)
		return flow_place__contains(place, inner);

	dtype__leaf_at(place->type, place->offset, width, &leaf);
	return leaf.type && dtype__size(leaf.type) <= width;
}

/* Counts the ways in which @outer holds @part and has a member where that is accessed. */
static int count_fits(struct dtype *outer, const struct flow_place *part, u32 width,
		      const struct flow_place *inner, struct flow_place *found)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(outer, &members);
	int count = 0;

	for (u32 i = 0; i < nr; i++) {
		struct dtype *type = dtype__member_type(outer, &members[i]);
		struct flow_place place = {
			.type = outer,
			.offset = members[i].offset + part->offset,
			.is_doubtful = !inner || inner->is_doubtful,
		};

		if ((u64)place.offset >= outer->size ||
		    !(members[i].name ? dtype__same(type, part->type) :
					dtype__contains(type, 0, part->type)))
			continue;

		if (has_member_for(&place, width, inner)) {
			*found = place;
			count++;
		}
	}
	return count;
}

/*
 * An access leaves @part, and the function has a pointer variable that was
 * optimized out.  If just one such points to a struct with @part in it, in just
 * one way, that is where the access went.  The struct that the access is known
 * to be in, @inner, must be a part of it too, and then bears it out.
 */
bool flow__find_container(struct typeflow *flow, const struct flow_place *part, u32 width,
			  const struct flow_place *inner, struct flow_place *place)
{
	const struct typeinfo_function *function = flow->input->function;
	int count = 0;

	if (part->is_doubtful || part->stride || part->source == SOURCE_OBJECT ||
	    !flow_place__is_aggregate(part) || (u64)part->offset < dtype__size(part->type))
		return false;

	for (u32 i = 0; i < function->nr_unlocated && count < 2; i++)
		count += count_fits(function->unlocated[i], part, width, inner, place);
	return count == 1;
}
