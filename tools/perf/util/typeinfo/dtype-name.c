// SPDX-License-Identifier: GPL-2.0
/* A type's identity: its full name, in the manner of C whatever its language, and signature. */
#include <string.h>
#include <linux/string.h>
#include "../hashmap.h"
#include "typeinfo.h"

/* Pointers and arrays that a name spells out, and that count toward a signature. */
#define MAX_DECLARATORS	16

static const char *keyword(const struct dtype *type)
{
	if (type->is_enum)
		return "enum ";
	return type->kind == DTYPE_UNION && !type->has_variants ? "union " : "struct ";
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
	if (type->original)
		type = type->original;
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
					      name_at_depth(dtype__described_target(type),
							    depth + 1),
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

const char *dtype__qualified_name(struct dtype *type)
{
	const char *name = dtype__name(type);

	if ((dtype__is_aggregate(type) || (type && type->is_enum)) &&
	    strstarts(name, keyword(type)))
		return name + strlen(keyword(type));
	return name;
}

struct dtype *dtype__named_after(struct dtype *plain, const char *variable)
{
	const struct dtype_member *members;
	struct dtype *named;

	if (plain->tag && !plain->is_unnamed)
		return plain;
	if (plain->original)
		plain = plain->original;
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
	named->short_name = NULL;
	named->original = NULL;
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
		type = dtype__described_plain(type);
		if (!type)
			break;
		hash = mix(hash, type->kind);
		if (dtype__is_aggregate(type))
			return mix(hash, str_hash(type->tag ?: ""));
		if (type->kind != DTYPE_POINTER && type->kind != DTYPE_ARRAY)
			break;
		type = dtype__described_target(type);
	}
	return hash;
}

u64 dtype__signature(struct dtype *type)
{
	u64 hash;

	if (dtype__is_aggregate(type))
		type = dtype__plain(type);
	if (!type)
		return 0;
	if (type->original)
		type = type->original;
	if (type->signature)
		return type->signature;

	hash = mix(str_hash(dtype__name(type)), type->is_synthetic ? 0 : dtype__size(type));
	if (dtype__is_aggregate(type))
		dtype__read_members(type);
	for (u32 i = 0; dtype__is_aggregate(type) && i < type->nr_described; i++) {
		const struct dtype_member *member = &type->described[i];

		hash = mix(hash, str_hash(member->name ?: ""));
		hash = mix(hash, member->offset << 16 | member->bit_size);
		hash = mix(hash, member_signature(dtype__member_type(type, member)));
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
