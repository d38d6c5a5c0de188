// SPDX-License-Identifier: GPL-2.0
/* A type's parts, name and identity, worked out on first use. */
#include <string.h>
#include <linux/kernel.h>
#include "../hashmap.h"
#include "binary.h"
#include "typeinfo.h"

/* Pointers and arrays that one name spells out. */
#define MAX_DECLARATORS	16

struct type *type__target(struct type *type)
{
	if (!type->target && type->target_ref)
		type->target = typeinfo__type(type->info, type->target_ref);
	return type->target;
}

struct type *type__skip_typedefs(struct type *type)
{
	for (int depth = 0; type && type->kind == TYPE_TYPEDEF; depth++) {
		struct type *target = type__target(type);

		if (depth == TYPE_MAX_DEPTH) {
			binary__warn(type->info->binary,
				     "typedef '%s' is a cycle, or is nested more than %d deep",
				     type->tag ?: "", TYPE_MAX_DEPTH);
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

struct type *type__pointer_to(struct type *type)
{
	if (!type->pointer) {
		type->pointer = typeinfo__make_type(type->info, TYPE_POINTER, sizeof(u64), NULL);
		if (type->pointer)
			type->pointer->target = type;
	}
	return type->pointer;
}

struct type *type__pointee(struct type *type)
{
	type = type__plain(type);
	if (!type || type->kind != TYPE_POINTER)
		return NULL;

	type = type__target(type);
	return type__plain(type) ? type : NULL;
}

u64 type__size(struct type *type)
{
	type = type__plain(type);
	return type ? type->size : 0;
}

u32 type__members(struct type *plain, const struct type_member **members)
{
	if (!plain->has_members) {
		plain->has_members = true;
		if ((type__is_aggregate(plain) || plain->kind == TYPE_FUNCTION) &&
		    plain->info->ops->read_members(plain->info, plain))
			plain->nr_members = 0;
	}
	*members = plain->members;
	return plain->nr_members;
}

struct type *type__member_type(struct type *plain, const struct type_member *member)
{
	struct type_member *cached = &plain->members[member - plain->members];

	if (!cached->type)
		cached->type = typeinfo__type(plain->info, member->ref);
	return cached->type;
}

static bool is_empty_class(struct type *plain, int *budget)
{
	const struct type_member *members;
	u32 nr;

	if (!type__is_aggregate(plain) || plain->size > 1 || --*budget < 0)
		return false;

	nr = type__members(plain, &members);
	for (u32 i = 0; i < nr; i++) {
		if (!members[i].is_base ||
		    !is_empty_class(type__plain(type__member_type(plain, &members[i])), budget))
			return false;
	}
	return true;
}

u64 type__member_size(struct type *plain, const struct type_member *member)
{
	int budget = TYPE_MAX_DEPTH;
	struct type *type;

	if (member->bit_size)
		return DIV_ROUND_UP(member->first_bit + member->bit_size, 8);

	type = type__plain(type__member_type(plain, member));
	if (!type || (plain->is_class && is_empty_class(type, &budget)))
		return 0;
	return type->size;
}

bool type__member_is_flexible(struct type *plain, const struct type_member *member)
{
	struct type *type;

	if (plain->kind == TYPE_STRUCT && member != &plain->members[plain->nr_members - 1])
		return false;

	type = type__plain(type__member_type(plain, member));
	if (!type || type->kind != TYPE_ARRAY)
		return false;
	return !type->size || (plain->kind == TYPE_STRUCT &&
			       type->size == type__size(type__target(type)));
}

static const char *keyword(const struct type *type)
{
	if (type->is_enum)
		return "enum ";
	return type->kind == TYPE_UNION ? "union " : "struct ";
}

static const char *tagged_name(struct type *type)
{
	struct typeinfo *info = type->info;
	const char *name = info->ops->name_of ? info->ops->name_of(info, type) : NULL;

	if (type->tag)
		return typeinfo__format(info, "%s%s", keyword(type), name ?: type->tag);

	name = name ?: type->typedef_name;
	type->is_unnamed = !name;
	return name ?: typeinfo__format(info, "%s{...}", keyword(type));
}

static const char *name_at_depth(struct type *type, int depth)
{
	if (!type)
		return "void";
	if (type->name)
		return type->name;
	if (depth == MAX_DECLARATORS)
		return "...";

	if (type__is_aggregate(type) || type->is_enum)
		type->name = tagged_name(type);
	else if (type->kind == TYPE_FUNCTION)
		type->name = "(function_type)";
	else if (type->tag)
		type->name = type->tag;
	else if (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
		type->name = typeinfo__format(type->info, "%s%s",
					      name_at_depth(type__target(type), depth + 1),
					      type->kind == TYPE_ARRAY ? "[]" : "*");
	else
		type->name = type->kind == TYPE_FLOAT ? "vector" : "?";

	/* Parentheses would make it look like no answer. */
	if (!strncmp(type->name, "(function_type)*", 16))
		type->name = typeinfo__format(type->info, "void (%s)()", type->name + 15);
	return type->name;
}

const char *type__name(struct type *type)
{
	return name_at_depth(type, 0);
}

struct type *type__named_after(struct type *plain, const char *variable)
{
	const struct type_member *members;
	struct type *named;

	if (plain->tag)
		return plain;
	type__name(plain);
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

	type__members(plain, &members);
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
static u64 member_signature(struct type *type)
{
	u64 hash = 0;

	for (int depth = 0; depth < MAX_DECLARATORS; depth++) {
		type = type__plain(type);
		if (!type)
			break;
		hash = mix(hash, type->kind);
		if (type__is_aggregate(type))
			return mix(hash, str_hash(type->tag ?: ""));
		if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY)
			break;
		type = type__target(type);
	}
	return hash;
}

u64 type__signature(struct type *type)
{
	const struct type_member *members;
	u64 hash;
	u32 nr;

	if (!type)
		return 0;
	if (type->signature)
		return type->signature;

	hash = mix(str_hash(type__name(type)), type__size(type));
	nr = type__is_aggregate(type) ? type__members(type, &members) : 0;
	for (u32 i = 0; i < nr; i++) {
		hash = mix(hash, str_hash(members[i].name ?: ""));
		hash = mix(hash, members[i].offset << 16 | members[i].bit_size);
		hash = mix(hash, member_signature(type__member_type(type, &members[i])));
	}
	type->signature = hash | 1;
	return type->signature;
}

bool type__same(struct type *a, struct type *b)
{
	a = type__plain(a);
	b = type__plain(b);
	if (a == b)
		return true;
	if (!a || !b || a->kind != b->kind || a->kind == TYPE_FUNCTION)
		return false;

	if (type__is_aggregate(a)) {
		if (strcmp(a->tag ?: "", b->tag ?: ""))
			return false;
		if (a->is_declaration || b->is_declaration)
			return true;
	}
	return a->size == b->size && type__signature(a) == type__signature(b);
}
