// SPDX-License-Identifier: GPL-2.0
/* A type's parts, name and identity, worked out on first use. */
#include <string.h>
#include <linux/kernel.h>
#include "../hashmap.h"
#include "../binary/objfile.h"
#include "typeinfo.h"

/* Pointers and arrays that one name spells out. */
#define MAX_DECLARATORS	16

struct dtype *dtype__target(struct dtype *type)
{
	if (!type->target && type->target_ref)
		type->target = typeinfo__type(type->info, type->target_ref);
	return type->target;
}

struct dtype *dtype__skip_typedefs(struct dtype *type)
{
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
	return type;
}

struct dtype *dtype__pointer_to(struct dtype *type)
{
	if (!type->pointer) {
		type->pointer = typeinfo__make_type(type->info, DTYPE_POINTER, sizeof(u64), NULL);
		if (type->pointer)
			type->pointer->target = type;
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

u64 dtype__size(struct dtype *type)
{
	type = dtype__plain(type);
	return type ? type->size : 0;
}

u32 dtype__members(struct dtype *plain, const struct dtype_member **members)
{
	if (!plain->has_members) {
		plain->has_members = true;
		if ((dtype__is_aggregate(plain) || plain->kind == DTYPE_FUNCTION) &&
		    plain->info->ops->read_members(plain->info, plain))
			plain->nr_members = 0;
	}
	*members = plain->members;
	return plain->nr_members;
}

struct dtype *dtype__member_type(struct dtype *plain, const struct dtype_member *member)
{
	struct dtype_member *cached = &plain->members[member - plain->members];

	if (!cached->type)
		cached->type = typeinfo__type(plain->info, member->ref);
	return cached->type;
}

static bool is_empty_class(struct dtype *plain, int *budget)
{
	const struct dtype_member *members;
	u32 nr;

	if (!dtype__is_aggregate(plain) || plain->size > 1 || --*budget < 0)
		return false;

	nr = dtype__members(plain, &members);
	for (u32 i = 0; i < nr; i++) {
		if (!members[i].is_base ||
		    !is_empty_class(dtype__plain(dtype__member_type(plain, &members[i])), budget))
			return false;
	}
	return true;
}

u64 dtype__member_size(struct dtype *plain, const struct dtype_member *member)
{
	int budget = DTYPE_MAX_DEPTH;
	struct dtype *type;

	if (member->bit_size)
		return DIV_ROUND_UP(member->first_bit + member->bit_size, 8);

	type = dtype__plain(dtype__member_type(plain, member));
	if (!type || (plain->is_class && is_empty_class(type, &budget)))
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
	if (!type || !type->ref || !type->info->ops->declared_at)
		return NULL;
	return type->info->ops->declared_at(type->info, type, line);
}

static const char *keyword(const struct dtype *type)
{
	if (type->is_enum)
		return "enum ";
	return type->kind == DTYPE_UNION ? "union " : "struct ";
}

static const char *tagged_name(struct dtype *type)
{
	struct typeinfo *info = type->info;
	const char *name = info->ops->name_of ? info->ops->name_of(info, type) : NULL;

	if (type->tag)
		return typeinfo__format(info, "%s%s", keyword(type), name ?: type->tag);

	name = name ?: type->typedef_name;
	type->is_unnamed = !name;
	return name ?: typeinfo__format(info, "%s{...}", keyword(type));
}

static const char *name_at_depth(struct dtype *type, int depth)
{
	if (!type)
		return "void";
	if (type->name)
		return type->name;
	if (depth == MAX_DECLARATORS)
		return "...";

	if (dtype__is_aggregate(type) || type->is_enum)
		type->name = tagged_name(type);
	else if (type->kind == DTYPE_FUNCTION)
		type->name = "(function_type)";
	else if (type->tag)
		type->name = type->tag;
	else if (type->kind == DTYPE_POINTER || type->kind == DTYPE_ARRAY)
		type->name = typeinfo__format(type->info, "%s%s",
					      name_at_depth(dtype__target(type), depth + 1),
					      type->kind == DTYPE_ARRAY ? "[]" : "*");
	else
		type->name = type->kind == DTYPE_FLOAT ? "vector" : "?";

	/* Parentheses would make it look like no answer. */
	if (!strncmp(type->name, "(function_type)*", 16))
		type->name = typeinfo__format(type->info, "void (%s)()", type->name + 15);
	return type->name;
}

const char *dtype__name(struct dtype *type)
{
	return name_at_depth(type, 0);
}

struct dtype *dtype__named_after(struct dtype *plain, const char *variable)
{
	const struct dtype_member *members;
	struct dtype *named;

	if (plain->tag)
		return plain;
	dtype__name(plain);
	if (!plain->is_unnamed)
		return plain;

	/* Each copy has the variable's name where a typedef's would be. */
	for (named = plain->named_after; named; named = named->named_after) {
		if (named->typedef_name == variable)
			return named;
	}

	named = typeinfo__alloc(plain->info, sizeof(*named));
	if (!named)
		return plain;

	dtype__members(plain, &members);
	*named = *plain;
	named->name = typeinfo__format(plain->info, "typeof(%s)", variable);
	named->is_unnamed = false;
	named->signature = 0;
	named->pointer = NULL;
	named->typedef_name = variable;
	plain->named_after = named;
	return named;
}

static u64 mix(u64 hash, u64 value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 29;
}

/* Enough of a member's type to tell two structs apart, in any unit's spelling. */
static u64 member_signature(struct dtype *type)
{
	u64 hash = 0;

	for (int depth = 0; depth < MAX_DECLARATORS; depth++) {
		type = dtype__plain(type);
		if (!type)
			break;
		hash = mix(hash, type->kind);
		if (dtype__is_aggregate(type))
			return mix(hash, str_hash(type->tag ?: ""));
		if (type->kind != DTYPE_POINTER && type->kind != DTYPE_ARRAY)
			break;
		type = dtype__target(type);
	}
	return hash;
}

u64 dtype__signature(struct dtype *type)
{
	const struct dtype_member *members;
	u64 hash;
	u32 nr;

	if (!type)
		return 0;
	if (type->signature)
		return type->signature;

	hash = mix(str_hash(dtype__name(type)), dtype__size(type));
	nr = dtype__is_aggregate(type) ? dtype__members(type, &members) : 0;
	for (u32 i = 0; i < nr; i++) {
		hash = mix(hash, str_hash(members[i].name ?: ""));
		hash = mix(hash, members[i].offset << 16 | members[i].bit_size);
		hash = mix(hash, member_signature(dtype__member_type(type, &members[i])));
	}
	type->signature = hash | 1;
	return type->signature;
}

bool dtype__same(struct dtype *a, struct dtype *b)
{
	a = dtype__plain(a);
	b = dtype__plain(b);
	if (a == b)
		return true;
	if (!a || !b || a->kind != b->kind || a->kind == DTYPE_FUNCTION)
		return false;

	if (dtype__is_aggregate(a)) {
		if (strcmp(a->tag ?: "", b->tag ?: ""))
			return false;
		if (a->is_declaration || b->is_declaration)
			return true;
	}
	return a->size == b->size && dtype__signature(a) == dtype__signature(b);
}
