// SPDX-License-Identifier: GPL-2.0
/* Step from a field to its members. */
#include <linux/kernel.h>

#include "util/binary/objfile.h"
#include "util/typeinfo/typeinfo.h"
#include "walk.h"

struct dtype *data_field__element(struct dtype *type)
{
	for (int depth = 0; depth < DTYPE_MAX_DEPTH; depth++) {
		type = dtype__plain(type);
		if (!type || type->kind != DTYPE_ARRAY)
			return type;
		type = dtype__target(type);
	}
	return NULL;
}

struct field field__whole(struct field_walk *walk, struct dtype *type)
{
	walk->path[0] = '\0';
	return (struct field){
		.walk = walk, .type = type, .plain = data_field__element(type),
		.end = dtype__size(type),
	};
}

const char *field__path(const struct field *field)
{
	field->walk->path[field->path_len] = '\0';
	return field->walk->path;
}

bool field__open(const struct field *field)
{
	struct dtype *plain = field->plain;
	const struct dtype_member *members;

	if (!dtype__is_aggregate(plain))
		return false;

	for (const struct field *outer = field->outer; outer; outer = outer->outer) {
		if (outer->plain == plain) {
			objfile__warn(plain->info->binary, "%s contains itself",
				      dtype__name(plain));
			return false;
		}
	}
	if (field->depth >= DTYPE_MAX_DEPTH) {
		objfile__warn(plain->info->binary,
			      "%s is nested deeper than the limit of %d levels", dtype__name(plain),
			      DTYPE_MAX_DEPTH);
		return false;
	}
	dtype__members(plain, &members);
	return true;
}

struct field field__member(const struct field *outer, u32 index)
{
	const struct dtype_member *member = &outer->plain->members[index];
	struct field_walk *walk = outer->walk;
	struct field field = {
		.walk		= walk,
		.outer		= outer,
		.member		= member,
		.type		= dtype__member_type(outer->plain, member),
		.start		= member->offset,
		.end		= member->offset + dtype__member_size(outer->plain, member),
		.depth		= outer->depth + 1,
	};
	size_t len = outer->path_len;

	/* A derived class may put its members in the padding of its base. */
	if (member->is_base && index + 1 < outer->plain->nr_members &&
	    member[1].offset > member->offset)
		field.end = min(field.end, member[1].offset);

	walk->steps++;
	walk->path[len] = '\0';
	if (member->name && !(member->is_wrapped && len)) {
		len += scnprintf(walk->path + len, walk->size - len, "%s%s", len ? "." : "",
				 member->name);
		if (member->bit_size)
			len += scnprintf(walk->path + len, walk->size - len, ":%u",
					 member->bit_size);
	}
	field.path_len = len;
	field.plain = data_field__element(field.type);
	return field;
}

static bool is_flexible(struct dtype *plain, u32 index, int depth, int *steps)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(plain, &members);
	struct dtype *inner;

	if ((plain->kind == DTYPE_STRUCT && index + 1 < nr) || depth == DTYPE_MAX_DEPTH)
		return false;
	if (dtype__member_is_flexible(plain, &members[index]))
		return true;

	inner = dtype__plain(dtype__member_type(plain, &members[index]));
	if (!dtype__is_aggregate(inner))
		return false;

	for (nr = dtype__members(inner, &members); nr-- && ++*steps < FIELD_MAX_STEPS;) {
		if (is_flexible(inner, nr, depth + 1, steps))
			return true;
		if (inner->kind == DTYPE_STRUCT)
			break;
	}
	return false;
}

bool field__is_flexible(const struct field *field)
{
	struct dtype *outer = field->outer->plain;
	int steps = 0;
	bool result = is_flexible(outer, field->member - outer->members, 0, &steps);

	field->walk->steps += steps;
	return result;
}

/* The first member that may hold @offset.  Those of a struct seldom overlap. */
static u32 first_candidate(struct dtype *plain, u64 offset)
{
	const struct dtype_member *members = plain->members;
	u32 low = 0, high = plain->nr_members;

	if (plain->kind == DTYPE_UNION || !offset)
		return 0;

	while (high - low > 1) {
		u32 middle = low + (high - low) / 2;

		if (members[middle].offset <= offset)
			low = middle;
		else
			high = middle;
	}

	for (; low; low--) {
		u64 size = dtype__member_size(plain, &members[low - 1]);

		if (size && members[low - 1].offset + size <= offset &&
		    members[low - 1].offset != members[low].offset)
			break;
	}
	return low;
}

bool field__next(struct field *field, const struct field *outer, u64 start, u64 end)
{
	struct dtype *plain = outer->plain;
	bool wants_all = !start && end == UINT64_MAX;
	u32 i = field->member ? field->member - plain->members + 1 : first_candidate(plain, start);

	for (; i < plain->nr_members && (wants_all || plain->members[i].offset < end); i++) {
		if (!wants_all && outer->walk->steps > FIELD_MAX_STEPS)
			break;

		*field = field__member(outer, i);
		if (wants_all || start < field->end || field__is_flexible(field))
			return true;
	}
	return false;
}
