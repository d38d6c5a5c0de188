// SPDX-License-Identifier: GPL-2.0
/* A type's parts, worked out on first use. */
#include <string.h>
#include <linux/kernel.h>
#include "../binary/objfile.h"
#include "typeinfo.h"

struct dtype *dtype__described_target(struct dtype *type)
{
	if (type->original)
		type = type->original;
	if (!type->target && type->target_ref)
		type->target = typeinfo__type(type->info, type->target_ref);
	return type->find_target ? NULL : type->target;
}

struct dtype *dtype__target(struct dtype *type)
{
	if (!type->find_target)
		return type->target ?: dtype__described_target(type);

	if (!type->has_target) {
		type->has_target = true;
		type->target = type->find_target(type);
	}
	return type->target;
}

struct dtype *dtype__described_plain(struct dtype *type)
{
	for (int depth = 0; type && type->kind == DTYPE_TYPEDEF; depth++)
		type = depth < DTYPE_MAX_DEPTH ? dtype__described_target(type) : NULL;
	return type;
}

static struct dtype *definition_of(struct dtype *declaration)
{
	struct typeinfo *info = declaration->info;

	if (!declaration->has_target) {
		declaration->has_target = true;
		declaration->target = info->ops->definition(info, declaration);
	}
	return declaration->target ?: declaration;
}

struct dtype *dtype__resolve(struct dtype *type)
{
	struct dtype *first = type;

	for (int depth = 0; type && type->kind == DTYPE_TYPEDEF; depth++) {
		struct dtype *target = dtype__target(type);

		if (depth == DTYPE_MAX_DEPTH) {
			objfile__warn(type->info->binary,
				      "typedef '%s' is a cycle, or is nested more than %d deep",
				      type->tag ?: "", DTYPE_MAX_DEPTH);
			type->target_ref = 0;
			type->target = NULL;
			return NULL;
		}
		if (target && !target->typedef_name)
			target->typedef_name = type->tag;
		type = target;
	}
	if (type != first)
		first->behind_typedefs = type;
	return type && type->is_declaration && type->is_class ? definition_of(type) : type;
}

struct dtype *dtype__pointer_to(struct dtype *type)
{
	if (!type->pointer) {
		type->pointer = typeinfo__make_type(type->info, DTYPE_POINTER, sizeof(u64), NULL);
		if (type->pointer) {
			type->pointer->target = type;
			type->pointer->language = type->language;
		}
	}
	return type->pointer;
}

struct dtype *dtype__pointee(struct dtype *type)
{
	type = dtype__plain(type);
	if (!type || type->kind != DTYPE_POINTER)
		return NULL;

	type = dtype__target(type);
	return dtype__plain(type) ? type : NULL;
}

void dtype__read_members(struct dtype *plain)
{
	if (plain->is_read || plain->has_members)
		return;

	plain->is_read = true;
	if ((dtype__is_aggregate(plain) || plain->kind == DTYPE_FUNCTION) &&
	    plain->info->ops->read_members(plain->info, plain))
		plain->nr_members = 0;
	plain->described = plain->members;
	plain->nr_described = plain->nr_members;
}

u32 dtype__members(struct dtype *plain, const struct dtype_member **members)
{
	if (!plain->has_members) {
		dtype__read_members(plain);
		plain->has_members = true;
		if (plain->is_class)
			plain->info->ops->reshape(plain->info, plain);
	}
	*members = plain->members;
	return plain->nr_members;
}

u32 dtype__list(struct dtype *plain, enum dtype_list which, const struct dtype_member **list)
{
	if (!plain || !plain->ref || plain->is_opaque || !plain->info->ops->list)
		return 0;
	return plain->info->ops->list(plain->info, plain, which, list);
}

struct dtype *dtype__argument(struct dtype *plain, u32 index)
{
	const struct dtype_member *arguments;

	if (index >= dtype__list(plain, DTYPE_ARGUMENTS, &arguments))
		return NULL;
	return typeinfo__type(plain->info, arguments[index].ref);
}

struct dtype *dtype__member_type(struct dtype *plain, const struct dtype_member *member)
{
	struct dtype_member *cached = (struct dtype_member *)member;

	if (!cached->type)
		cached->type = typeinfo__type(plain->info, member->ref);
	return cached->type;
}

static bool is_empty_class(struct dtype *plain, int *budget)
{
	const struct dtype_member *members;
	u32 nr;

	if (!dtype__is_aggregate(plain) || plain->size > 1 || plain->is_declaration ||
	    --*budget < 0)
		return false;

	nr = dtype__members(plain, &members);
	for (u32 i = 0; i < nr; i++) {
		if (!members[i].is_base ||
		    !is_empty_class(dtype__plain(dtype__member_type(plain, &members[i])), budget))
			return false;
	}
	return true;
}

static bool shares_offset(struct dtype *plain, const struct dtype_member *member)
{
	return (member != plain->members && member[-1].offset == member->offset) ||
	       (member + 1 != plain->members + plain->nr_members &&
		member[1].offset == member->offset);
}

/* Of members that start at one place, all but one are empty. */
static u64 room_for(struct dtype *plain, const struct dtype_member *member)
{
	const struct dtype_member *next = member, *end = plain->members + plain->nr_members;

	if (plain->kind == DTYPE_UNION)
		return plain->size;

	while (next != plain->members && next[-1].offset == member->offset)
		next--;
	for (; next != end && next->offset == member->offset; next++) {
		if (dtype__size(dtype__member_type(plain, next)) > 1)
			return 0;
	}
	return max(next != end ? next->offset : plain->size, member->offset) - member->offset;
}

u64 dtype__member_size(struct dtype *plain, const struct dtype_member *member)
{
	int budget = DTYPE_MAX_DEPTH;
	struct dtype *type;

	if (member->bit_size)
		return DIV_ROUND_UP(member->first_bit + member->bit_size, 8);

	type = dtype__plain(dtype__member_type(plain, member));
	if (!type || !plain->is_class)
		return type ? type->size : 0;

	if (type->is_declaration ||
	    (type->kind == DTYPE_ARRAY && !type->size && dtype__plain(dtype__target(type)) &&
	     dtype__plain(dtype__target(type))->is_declaration))
		return room_for(plain, member);
	/* An empty member takes a byte, but for one that is marked no_unique_address. */
	if (is_empty_class(type, &budget) && (member->is_base || shares_offset(plain, member)))
		return 0;
	return type->size;
}

bool dtype__member_is_flexible(struct dtype *plain, const struct dtype_member *member)
{
	struct dtype *type;

	if (plain->kind == DTYPE_STRUCT && member != &plain->members[plain->nr_members - 1])
		return false;

	type = dtype__plain(dtype__member_type(plain, member));
	if (!type || type->kind != DTYPE_ARRAY)
		return false;
	return !type->size || (plain->kind == DTYPE_STRUCT &&
			       type->size == dtype__size(dtype__target(type)));
}

const char *dtype__declared_at(struct dtype *type, unsigned int *line)
{
	if (!type || !type->ref || type->is_opaque || !type->info->ops->declared_at)
		return NULL;
	return type->info->ops->declared_at(type->info, type, line);
}
