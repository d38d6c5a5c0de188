// SPDX-License-Identifier: GPL-2.0
/* The tools with which a language's quirks reshape a type. */
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "quirk.h"

/* A library keeps its pointer within this many parts of the type that owns it. */
#define MAX_PARTS	256

bool quirk__has_stem(const struct dtype *type, const char *stem)
{
	size_t length;

	if (!type || !type->tag || type->tag[0] != stem[0])
		return false;

	length = strlen(stem);
	return !strncmp(type->tag, stem, length) &&
	       (!type->tag[length] || type->tag[length] == '<');
}

void quirk__apply(struct dtype *plain, const struct quirk *quirks, size_t nr)
{
	for (const struct quirk *quirk = quirks; nr--; quirk++) {
		if (!quirk__has_stem(plain, quirk->stem) ||
		    !strstarts(dtype__qualified_name(plain), quirk->scope))
			continue;

		plain->payload = quirk->payload;
		plain->is_sealed = quirk->is_sealed;
		if (quirk->reshape)
			quirk->reshape(plain);
		return;
	}
}

struct dtype_member *quirk__edit(struct dtype *plain, u32 extra)
{
	struct dtype_member *members;

	members = typeinfo__alloc(plain->info, (plain->nr_members + extra) * sizeof(*members));
	if (!members)
		return NULL;

	for (u32 i = 0; i < plain->nr_members; i++)
		members[i] = plain->members[i];
	plain->members = members;
	return members;
}

void quirk__insert(struct dtype *plain, struct dtype_member member)
{
	u32 at = plain->nr_members++;

	for (; at && plain->members[at - 1].offset > member.offset; at--)
		plain->members[at] = plain->members[at - 1];
	plain->members[at] = member;
}

struct dtype *quirk__copy(struct dtype *type)
{
	struct dtype *copy = typeinfo__alloc(type->info, sizeof(*copy));
	const struct dtype_member *members;

	if (!copy)
		return NULL;

	dtype__members(type, &members);
	*copy = *type;
	copy->original = type->original ?: type;
	copy->pointer = NULL;
	copy->named_after = NULL;
	return copy;
}

static struct dtype *make(struct dtype *like, enum dtype_kind kind, u64 size, const char *tag)
{
	struct dtype *type = like ? typeinfo__make_type(like->info, kind, size, NULL) : NULL;

	if (type) {
		type->language = like->language;
		type->tag = tag;
	}
	return type;
}

struct dtype *quirk__make_struct(struct dtype *like, const char *tag, u64 size, u32 nr)
{
	struct dtype *type = make(like, DTYPE_STRUCT, size, tag);

	if (!type || !quirk__edit(type, nr))
		return NULL;

	type->name = tag;
	type->is_class = true;
	type->is_synthetic = true;
	return type;
}

struct dtype *quirk__make_array(struct dtype *element, u64 count)
{
	struct dtype *type = make(element, DTYPE_ARRAY, dtype__size(element) * count, NULL);

	if (type)
		type->target = element;
	return type;
}

struct dtype *quirk__make_bytes(struct dtype *like, u64 count)
{
	return quirk__make_array(make(like, DTYPE_INTEGER, 1,
				      dtype__language(like)->byte_name ?: "char"), count);
}

struct dtype *quirk__make_scalar(struct dtype *like, const char *name, u64 size)
{
	return make(like, DTYPE_INTEGER, size, name);
}

struct dtype *quirk__declare(struct dtype *like, const char *scope, const char *tag)
{
	struct dtype *type = make(like, DTYPE_STRUCT, 0, tag);

	if (type) {
		type->name = typeinfo__format(like->info, "struct %s%s", scope, tag);
		type->is_class = true;
		type->is_declaration = true;
	}
	return type;
}

struct dtype *quirk__redirect(struct dtype *pointer, struct dtype *subject, dtype_finder_t find)
{
	struct dtype *copy = quirk__copy(pointer);

	if (!copy)
		return pointer;

	copy->subject = subject;
	copy->find_target = find;
	copy->has_target = false;
	copy->target = NULL;
	copy->target_offset = 0;
	return copy;
}

struct retarget {
	struct dtype	*subject;
	const char	*stem;
	dtype_finder_t	find;
	int		budget;
};

static struct dtype *rewrite(struct retarget *job, struct dtype *type);

static struct dtype *rewrite_members(struct retarget *job, struct dtype *plain)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(plain, &members);
	struct dtype *copy = plain;

	for (u32 i = 0; i < nr; i++) {
		struct dtype *old = dtype__member_type(plain, &members[i]);
		struct dtype *new = rewrite(job, old);

		if (new == old)
			continue;
		if (copy == plain) {
			copy = quirk__copy(plain);
			if (!copy || !quirk__edit(copy, 0))
				return plain;
		}
		copy->members[i].type = new;
	}
	return copy;
}

/* @type, or a copy of it with the pointers changed.  It follows only pointers to pointers. */
static struct dtype *rewrite(struct retarget *job, struct dtype *type)
{
	struct dtype *old, *new, *copy;

	if (!type || --job->budget < 0)
		return type;

	if (dtype__is_aggregate(type)) {
		old = dtype__plain(type);
		new = old->size < sizeof(u64) ? old : rewrite_members(job, old);
		return new == old ? type : new;
	}

	if (type->kind == DTYPE_POINTER) {
		old = dtype__described_plain(dtype__described_target(type));
		if (quirk__has_stem(old, job->stem))
			return quirk__redirect(type, job->subject, job->find);
		if (!old || old->kind != DTYPE_POINTER)
			return type;
	} else if (type->kind != DTYPE_TYPEDEF) {
		return type;
	}

	old = dtype__target(type);
	new = rewrite(job, old);
	copy = new == old ? NULL : quirk__copy(type);
	if (copy)
		copy->target = new;
	return copy ?: type;
}

void quirk__retarget(struct dtype *plain, u32 member, const char *stem, dtype_finder_t find)
{
	struct retarget job = { plain, stem, find, MAX_PARTS };
	struct dtype *old, *new;

	if (member >= plain->nr_members)
		return;

	old = dtype__member_type(plain, &plain->members[member]);
	new = rewrite(&job, old);
	if (new != old && quirk__edit(plain, 0))
		plain->members[member].type = new;
}

void quirk__retarget_all(struct dtype *plain, const char *stem, dtype_finder_t find)
{
	for (u32 i = 0; i < min_t(u32, plain->nr_members, MAX_PARTS); i++)
		quirk__retarget(plain, i, stem, find);
}
