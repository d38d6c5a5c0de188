// SPDX-License-Identifier: GPL-2.0
/* From an offset in a type to the name of a field. */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "util/binary/objfile.h"
#include "util/typeinfo/typeinfo.h"
#include "field.h"

/* Unions of unions can have more paths to a byte than there is time to try. */
#define FIELD_MAX_STEPS	100000
/* Of the variants that may be meant, this many are spelled out. */
#define MAX_CHOICES	2

struct search {
	char	*buf;
	size_t	size;
	int	steps;
	/* Take only a scalar that starts at the offset. */
	bool	exact;
	/* This is the path in one of several variants. */
	bool	is_choice;
	/* The access may be a part of a copy, which takes padding along. */
	bool	is_bulk;
};

bool data_field_scope__enter(struct data_field_scope *scope, const struct data_field_scope *outer,
			     struct dtype *plain)
{
	*scope = (struct data_field_scope){ outer, plain, outer ? outer->depth + 1 : 0 };

	for (; outer; outer = outer->outer) {
		if (outer->plain == plain) {
			objfile__warn(plain->info->binary, "%s contains itself",
				      dtype__name(plain));
			return false;
		}
	}

	if (scope->depth < DTYPE_MAX_DEPTH)
		return true;

	objfile__warn(plain->info->binary, "%s is nested deeper than the limit of %d levels",
		      dtype__name(plain), DTYPE_MAX_DEPTH);
	return false;
}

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

size_t data_field__append(char *buf, size_t size, size_t len, const struct dtype_member *member)
{
	buf[len] = '\0';
	if (!member->name || (member->is_wrapped && len))
		return len;

	len += scnprintf(buf + len, size - len, "%s%s", len ? "." : "", member->name);
	if (member->bit_size)
		len += scnprintf(buf + len, size - len, ":%u", member->bit_size);
	return len;
}

u64 data_field__end(struct dtype *plain, u32 index)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(plain, &members);
	const struct dtype_member *member = &members[index];
	u64 end = member->offset + dtype__member_size(plain, member);

	/* A derived class may put its members in the padding of its base. */
	if (member->is_base && index + 1 < nr && member[1].offset > member->offset)
		return min(end, member[1].offset);
	return end;
}

static bool is_open(struct dtype *plain, u32 index, int depth, int *steps)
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
		if (is_open(inner, nr, depth + 1, steps))
			return true;
		if (inner->kind == DTYPE_STRUCT)
			break;
	}
	return false;
}

bool data_field__is_open(struct dtype *plain, u32 index)
{
	int steps = 0;

	return is_open(plain, index, 0, &steps);
}

/* The first member that may hold @offset.  Those of a struct seldom overlap. */
static u32 first_candidate(struct dtype *plain, u64 offset)
{
	const struct dtype_member *members;
	u32 low = 0, high = dtype__members(plain, &members);

	if (plain->kind == DTYPE_UNION)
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

static bool search(struct search *s, const struct data_field_scope *outer, struct dtype *type,
		   u64 offset, size_t len);

static bool search_member(struct search *s, const struct data_field_scope *scope, u32 index,
			  u64 offset, size_t len)
{
	const struct dtype_member *member = &scope->plain->members[index];

	return search(s, scope, dtype__member_type(scope->plain, member),
		      member->bit_size ? 0 : offset - member->offset,
		      data_field__append(s->buf, s->size, len, member));
}

/* Of a Rust enum, the variants that have a field at one place. */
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

static bool has_fields(struct dtype *plain, const struct dtype_member *member)
{
	struct dtype *variant = dtype__plain(dtype__member_type(plain, member));

	return member->is_variant && dtype__is_aggregate(variant) &&
	       dtype__members(variant, &member);
}

static void find_choices(struct search *s, const struct data_field_scope *scope, u64 offset,
			 struct choices *choices)
{
	struct search choice = {
		.buf = choices->path, .size = sizeof(choices->path), .steps = s->steps,
		.exact = s->exact, .is_choice = true,
	};
	struct dtype *plain = scope->plain;

	for (u32 i = 0; i < plain->nr_members && ++choice.steps <= FIELD_MAX_STEPS; i++) {
		if (offset < plain->members[i].offset || offset >= data_field__end(plain, i) ||
		    !search_member(&choice, scope, i, offset, 0)) {
			choices->has_padding |= has_fields(plain, &plain->members[i]);
			continue;
		}

		if (choices->nr < MAX_CHOICES)
			strcpy(choices->paths[choices->nr], choices->path);
		if (!choices->nr++)
			choices->first = i;
		choices->differ |= strcmp(past_variant(choices->paths[0]),
					  past_variant(choices->path));
	}
	s->steps = choice.steps;
}

/* "Rect.wide" if only one is there, "*.span" if all agree, else "{Circle.radius or Rect.high}". */
static bool search_variants(struct search *s, const struct data_field_scope *scope, u64 offset,
			    size_t len)
{
	struct choices *choices = calloc(1, sizeof(*choices));
	const char *dot = len ? "." : "";
	char more[32] = "";
	u32 nr;

	if (!choices)
		return false;

	find_choices(s, scope, offset, choices);
	nr = choices->nr;
	if (nr > MAX_CHOICES)
		scnprintf(more, sizeof(more), " or %u more", nr - MAX_CHOICES);

	s->buf[len] = '\0';
	if (nr == 1 && s->is_bulk && choices->has_padding &&
	    scope->plain->members[choices->first].is_variant)
		scnprintf(s->buf + len, s->size - len, "%s{%s or padding}", dot, choices->paths[0]);
	else if (nr == 1 && !s->is_choice)
		search_member(s, scope, choices->first, offset, len);
	else if (nr == 1)
		scnprintf(s->buf + len, s->size - len, "%s%s", dot, choices->paths[0]);
	else if (nr && !choices->differ)
		scnprintf(s->buf + len, s->size - len, "%s*%s", dot,
			  past_variant(choices->paths[0]));
	else if (nr && !s->is_choice)
		scnprintf(s->buf + len, s->size - len, "%s{%s or %s%s}", dot, choices->paths[0],
			  choices->paths[1], more);
	free(choices);
	return nr;
}

static bool search(struct search *s, const struct data_field_scope *outer, struct dtype *type,
		   u64 offset, size_t len)
{
	struct dtype *plain = data_field__element(type);
	const struct dtype_member *members, *holder = NULL;
	struct data_field_scope scope;
	u32 nr;

	if (!dtype__is_aggregate(plain))
		return !s->exact || !plain || !plain->size || offset % plain->size == 0;
	if ((outer && plain->is_declaration) || !data_field_scope__enter(&scope, outer, plain))
		return true;

	if (plain != dtype__plain(type) && plain->size)
		offset %= plain->size;

	nr = dtype__members(plain, &members);
	if (plain->has_variants)
		return search_variants(s, &scope, offset, len);

	for (u32 i = first_candidate(plain, offset); i < nr && members[i].offset <= offset; i++) {
		if (++s->steps > FIELD_MAX_STEPS)
			break;
		if (offset >= data_field__end(plain, i) && !is_open(plain, i, 0, &s->steps))
			continue;

		if (search_member(s, &scope, i, offset, len))
			return true;
		holder = holder ?: &members[i];
	}

	/* Padding inside a member is still that member's. */
	s->buf[len] = '\0';
	if (holder)
		data_field__append(s->buf, s->size, len, holder);
	return false;
}

bool data_field__of_access(struct dtype *type, u64 offset, u32 width, char *buf, size_t size)
{
	bool is_bulk = width > sizeof(u64);
	struct search s = { .buf = buf, .size = size, .exact = true, .is_bulk = is_bulk };

	/* Of a union's members, one that starts there is likelier than one that runs past. */
	buf[0] = '\0';
	if (search(&s, NULL, type, offset, 0))
		return true;

	s = (struct search){ .buf = buf, .size = size, .is_bulk = is_bulk };
	return search(&s, NULL, type, offset, 0);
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
