// SPDX-License-Identifier: GPL-2.0
/* From an offset in a type to the name of a field. */
#include <linux/kernel.h>

#include "util/typeinfo/binary.h"
#include "util/typeinfo/typeinfo.h"
#include "field.h"

/* Unions of unions can have more paths to a byte than there is time to try. */
#define FIELD_MAX_STEPS	100000

struct search {
	char	*buf;
	size_t	size;
	int	steps;
	/* Take only a scalar that starts at the offset. */
	bool	exact;
};

bool field_scope__enter(struct field_scope *scope, const struct field_scope *outer,
			struct type *plain)
{
	*scope = (struct field_scope){ outer, plain, outer ? outer->depth + 1 : 0 };

	for (; outer; outer = outer->outer) {
		if (outer->plain == plain) {
			binary__warn(plain->info->binary, "%s contains itself", type__name(plain));
			return false;
		}
	}

	if (scope->depth < TYPE_MAX_DEPTH)
		return true;

	binary__warn(plain->info->binary, "%s is nested deeper than the limit of %d levels",
		     type__name(plain), TYPE_MAX_DEPTH);
	return false;
}

struct type *field__element(struct type *type)
{
	for (int depth = 0; depth < TYPE_MAX_DEPTH; depth++) {
		type = type__plain(type);
		if (!type || type->kind != TYPE_ARRAY)
			return type;
		type = type__target(type);
	}
	return NULL;
}

size_t field__append(char *buf, size_t size, size_t len, const struct type_member *member)
{
	buf[len] = '\0';
	if (!member->name)
		return len;

	len += scnprintf(buf + len, size - len, "%s%s", len ? "." : "", member->name);
	if (member->bit_size)
		len += scnprintf(buf + len, size - len, ":%u", member->bit_size);
	return len;
}

u64 field__end(struct type *plain, u32 index)
{
	const struct type_member *members;
	u32 nr = type__members(plain, &members);
	const struct type_member *member = &members[index];
	u64 end = member->offset + type__member_size(plain, member);

	/* A derived class may put its members in the padding of its base. */
	if (member->is_base && index + 1 < nr && member[1].offset > member->offset)
		return min(end, member[1].offset);
	return end;
}

static bool is_open(struct type *plain, u32 index, int depth, int *steps)
{
	const struct type_member *members;
	u32 nr = type__members(plain, &members);
	struct type *inner;

	if ((plain->kind == TYPE_STRUCT && index + 1 < nr) || depth == TYPE_MAX_DEPTH)
		return false;
	if (type__member_is_flexible(plain, &members[index]))
		return true;

	inner = type__plain(type__member_type(plain, &members[index]));
	if (!type__is_aggregate(inner))
		return false;

	for (nr = type__members(inner, &members); nr-- && ++*steps < FIELD_MAX_STEPS;) {
		if (is_open(inner, nr, depth + 1, steps))
			return true;
		if (inner->kind == TYPE_STRUCT)
			break;
	}
	return false;
}

bool field__is_open(struct type *plain, u32 index)
{
	int steps = 0;

	return is_open(plain, index, 0, &steps);
}

/* The first member that may hold @offset.  Those of a struct seldom overlap. */
static u32 first_candidate(struct type *plain, u64 offset)
{
	const struct type_member *members;
	u32 low = 0, high = type__members(plain, &members);

	if (plain->kind == TYPE_UNION)
		return 0;

	while (high - low > 1) {
		u32 middle = low + (high - low) / 2;

		if (members[middle].offset <= offset)
			low = middle;
		else
			high = middle;
	}

	for (; low; low--) {
		u64 size = type__member_size(plain, &members[low - 1]);

		if (size && members[low - 1].offset + size <= offset &&
		    members[low - 1].offset != members[low].offset)
			break;
	}
	return low;
}

static bool search(struct search *s, const struct field_scope *outer, struct type *type,
		   u64 offset, size_t len)
{
	struct type *plain = field__element(type);
	const struct type_member *members, *holder = NULL;
	struct field_scope scope;
	u32 nr;

	if (!type__is_aggregate(plain))
		return !s->exact || !plain || !plain->size || offset % plain->size == 0;
	if (!field_scope__enter(&scope, outer, plain))
		return true;

	if (plain != type__plain(type) && plain->size)
		offset %= plain->size;

	nr = type__members(plain, &members);
	for (u32 i = first_candidate(plain, offset); i < nr && members[i].offset <= offset; i++) {
		const struct type_member *member = &members[i];

		if (++s->steps > FIELD_MAX_STEPS)
			break;
		if (offset >= field__end(plain, i) && !is_open(plain, i, 0, &s->steps))
			continue;

		if (search(s, &scope, type__member_type(plain, member),
			   member->bit_size ? 0 : offset - member->offset,
			   field__append(s->buf, s->size, len, member)))
			return true;
		holder = holder ?: member;
	}

	/* Padding inside a member is still that member's. */
	s->buf[len] = '\0';
	if (holder)
		field__append(s->buf, s->size, len, holder);
	return false;
}

bool field__find(struct type *type, u64 offset, char *buf, size_t size)
{
	struct search s = { .buf = buf, .size = size, .exact = true };

	/* Of a union's members, one that starts there is likelier than one that runs past. */
	buf[0] = '\0';
	if (search(&s, NULL, type, offset, 0))
		return true;

	s = (struct search){ .buf = buf, .size = size };
	return search(&s, NULL, type, offset, 0);
}
