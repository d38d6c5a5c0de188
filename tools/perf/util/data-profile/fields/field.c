// SPDX-License-Identifier: GPL-2.0
/* From an offset in a type to the name of a field, and back. */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "util/typeinfo/language.h"
#include "util/typeinfo/layout.h"
#include "field.h"

/* Of the variants that may be meant, this many are spelled out. */
#define MAX_CHOICES	2

struct search {
	/* Take only a scalar that starts at the offset. */
	bool	exact;
	/* This is the path in one of several variants. */
	bool	is_choice;
	/* The access may be a part of a copy, which takes padding along. */
	bool	is_bulk;
};

static bool search(const struct search *s, const struct field *field, u64 offset);

static bool search_member(const struct search *s, const struct field *member, u64 offset)
{
	return search(s, member, member->member->bit_size ? 0 : offset - member->start);
}

/* Of an enum, the variants that have a field at one place. */
struct choices {
	char	paths[MAX_CHOICES][FIELD_NAME_MAX / 4];
	char	path[FIELD_NAME_MAX / 4];
	u32	nr, first;
	/* Another variant has data, but none at that place. */
	bool	has_padding;
	bool	differ;
};

static const char *past_variant(const char *path)
{
	return strchrnul(path, '.');
}

static bool has_fields(const struct field *variant)
{
	const struct dtype_member *members;

	return variant->member->is_variant && dtype__is_aggregate(variant->plain) &&
	       dtype__members(variant->plain, &members);
}

static void find_choices(const struct search *s, const struct field *field, u64 offset,
			 struct choices *choices)
{
	struct field_walk walk = { choices->path, sizeof(choices->path), field->walk->steps };
	struct search choice = { .exact = s->exact, .is_choice = true };
	struct field nameless = *field;

	nameless.walk = &walk;
	nameless.path_len = 0;
	field__for_each_member(variant, &nameless) {
		if (walk.steps > FIELD_MAX_STEPS)
			break;
		if (offset < variant.start || offset >= variant.end ||
		    !search_member(&choice, &variant, offset)) {
			choices->has_padding |= has_fields(&variant);
			continue;
		}

		if (choices->nr < MAX_CHOICES)
			strcpy(choices->paths[choices->nr], choices->path);
		if (!choices->nr++)
			choices->first = variant.member - field->plain->members;
		choices->differ |= strcmp(past_variant(choices->paths[0]),
					  past_variant(choices->path));
	}
	field->walk->steps = walk.steps;
}

/* "Rect.wide" if only one is there, "*.span" if all agree, else "{Circle.radius or Rect.high}". */
static bool search_variants(const struct search *s, const struct field *field, u64 offset)
{
	struct choices *choices = calloc(1, sizeof(*choices));
	size_t room = field->walk->size - field->path_len;
	char *end = field->walk->path + field->path_len, more[32] = "";
	const char *dot = field->path_len ? "." : "";
	u32 nr;

	if (!choices)
		return false;

	find_choices(s, field, offset, choices);
	nr = choices->nr;
	if (nr > MAX_CHOICES)
		scnprintf(more, sizeof(more), " or %u more", nr - MAX_CHOICES);

	*end = '\0';
	if (nr == 1 && s->is_bulk && choices->has_padding &&
	    field->plain->members[choices->first].is_variant) {
		scnprintf(end, room, "%s{%s or padding}", dot, choices->paths[0]);
	} else if (nr == 1 && !s->is_choice) {
		struct field variant = field__member(field, choices->first);

		search_member(s, &variant, offset);
	} else if (nr == 1) {
		scnprintf(end, room, "%s%s", dot, choices->paths[0]);
	} else if (nr && !choices->differ) {
		scnprintf(end, room, "%s*%s", dot, past_variant(choices->paths[0]));
	} else if (nr && !s->is_choice) {
		scnprintf(end, room, "%s{%s or %s%s}", dot, choices->paths[0], choices->paths[1],
			  more);
	}
	free(choices);
	return nr;
}

static bool search(const struct search *s, const struct field *field, u64 offset)
{
	struct dtype *plain = field->plain;
	const struct dtype_member *holder = NULL;

	if (!dtype__is_aggregate(plain))
		return !s->exact || !plain || !plain->size || offset % plain->size == 0;
	if ((field->outer && plain->is_declaration) || !field__open(field))
		return true;

	if (field__is_array(field) && plain->size)
		offset %= plain->size;
	if (plain->has_variants)
		return search_variants(s, field, offset);

	field__for_each_in(member, field, offset, offset + 1) {
		if (search_member(s, &member, offset))
			return true;
		holder = holder ?: member.member;
	}

	/* Padding inside a member is still that member's. */
	if (holder)
		field__member(field, holder - plain->members);
	else
		field__path(field);
	return false;
}

bool data_field__of_access(struct dtype *type, u64 offset, u32 width, char *buf, size_t size)
{
	/* Of a union's members, one that starts there is likelier than one that runs past. */
	for (int exact = 1; exact >= 0; exact--) {
		struct search s = { .exact = exact, .is_bulk = width > sizeof(u64) };
		struct field_walk walk = { .path = buf, .size = size };
		struct field whole = field__whole(&walk, type);

		if (search(&s, &whole, offset))
			return true;
	}
	return false;
}

bool data_field__find(struct dtype *type, u64 offset, char *buf, size_t size)
{
	return data_field__of_access(type, offset, 0, buf, size);
}

bool data_field__may_be_in(const char *field, const char *path)
{
	size_t sure = strcspn(field, "{*"), len = strlen(path);

	if (sure <= len && field[sure])
		return !strncmp(field, path, sure);
	return !strncmp(field, path, len) && (!field[len] || field[len] == '.');
}

/* A user's path may have a bitfield's width or an index, which do not count. */
static bool touches(const struct field *field, const char *path, u64 start, u64 end)
{
	size_t len = strcspn(path, ".:[");
	const char *rest = strchr(path, '.');

	if (!field__open(field))
		return false;

	if (field__is_array(field) && field->plain->size) {
		end -= start - start % field->plain->size;
		start %= field->plain->size;
	}

	field__for_each_in(member, field, start, end) {
		const char *name = member.member->name;

		if (name && (strncmp(name, path, len) || name[len]))
			continue;
		if ((name && !rest) ||
		    touches(&member, name ? rest + 1 : path,
			    max(start, member.start) - member.start, end - member.start))
			return true;
	}
	return false;
}

bool data_field__touches(struct dtype *type, const char *path, u64 start, u64 end)
{
	char none[1];
	struct field_walk walk = { .path = none, .size = sizeof(none) };
	struct field whole = field__whole(&walk, type);

	return touches(&whole, path, start, end);
}

struct dtype *data_field__shown_type(struct dtype *type)
{
	if (type->original && dtype__language(type)->has_variants &&
	    !dtype__holds(type, type->size))
		return type->original;
	return type;
}
