// SPDX-License-Identifier: GPL-2.0
/* An old file lists the members of a type at all depths, with only the names of their types. */
#include <linux/string.h>

#include "check.h"
#include "migrate.h"

/* An element of an array is taken to end in less padding than this. */
#define MAX_PADDING	4096

u64 old__number(const char *object, const char *key)
{
	u64 number;

	return json_in__integer(json_in__get(object, key), &number) ? number : 0;
}

const char *old__text(struct migration *m, const char *object, const char *key)
{
	char *copy = json_in__string(json_in__get(object, key));
	const char *text = copy;

	if (evidence_types__keep_text(m->evidence->types, &text)) {
		m->err = -ENOMEM;
		text = NULL;
	}
	free(copy);
	return text;
}

static u64 id_in(struct migration *m, const char *object)
{
	return strtoull(old__text(m, object, "id") ?: "", NULL, 16);
}

static u64 key_of(const char *name, u64 size)
{
	return evidence__mix(str_hash(name ?: ""), size) | 1;
}

void old__list_types(struct migration *m, const char *types)
{
	json_in__for_each(json, types) {
		u64 key = key_of(old__text(m, json, "name"), old__number(json, "size"));

		if (hashmap__add(&m->listed, key, json) == -ENOMEM)
			m->err = -ENOMEM;
	}
}

/* A member has the id of the type that is listed with its name, so that the two are one. */
static struct dtype *add_type(struct migration *m, struct dtype model, const char *listed)
{
	struct evidence_type type = {};
	struct dtype *kept;
	const char *fault;

	if (!listed)
		hashmap__find(&m->listed, key_of(model.name, model.size), &listed);

	model.signature = id_in(m, listed) ?: key_of(model.name, model.size);
	model.short_name = old__text(m, listed, "short_name") ?: model.name;
	model.tag = model.name;
	type.dtype = model;
	type.file = old__text(m, json_in__get(listed, "declaration"), "file");
	type.line = old__number(json_in__get(listed, "declaration"), "line");

	fault = evidence__check_type(&model);
	if (fault && !m->err)
		m->err = json_in__fail(m->in, "its type '%.64s' %s", model.name ?: "", fault);
	if (m->err)
		return NULL;

	kept = evidence_types__add(m->evidence->types, &type);
	if (!kept || hashmap__set(&m->types, model.signature, kept, NULL, NULL) ||
	    hashmap__set(&m->types, key_of(model.name, 0), kept, NULL, NULL))
		m->err = -ENOMEM;
	return kept;
}

struct dtype *old__opaque_type(struct migration *m, const char *name, u64 size)
{
	return add_type(m, (struct dtype){ .name = name, .size = size }, NULL);
}

struct dtype *old__find_type(struct migration *m, const char *side)
{
	const char *name = old__text(m, side, "type");
	struct dtype *type;

	if (hashmap__find(&m->types, id_in(m, side), &type) ||
	    hashmap__find(&m->types, key_of(name, 0), &type))
		return type;
	return old__opaque_type(m, name, old__number(side, "offset") + old__number(side, "size"));
}

/* The least that holds the members, which reach to @end, and divides the array's @size. */
static u64 element_size(u64 size, u64 end)
{
	for (u64 guess = end; guess && guess - end < MAX_PADDING; guess++) {
		if (!(size % guess))
			return guess;
	}
	return size ?: 1;
}

static struct dtype_member member_of(struct migration *m, const struct old_field *field,
				     const struct old_field *outer)
{
	const char *name = old__text(m, field->json, "name");

	if (field->offset < outer->offset && !m->err)
		m->err = json_in__fail(m->in, "a member starts before the type that it is in");

	return (struct dtype_member){
		.name		= name,
		.type		= field->type,
		.offset		= field->offset - outer->offset,
		.bit_size	= old__number(field->json, "bit_size"),
		.first_bit	= old__number(field->json, "bit_offset"),
		.is_wrapped	= name && old__text(m, field->json, "path") ==
					  old__text(m, outer->json, "path"),
	};
}

/* Its members have their types. */
static void make_type(struct migration *m, struct old_field *field)
{
	const char *name = old__text(m, field->json, field->depth ? "type" : "name") ?: "";
	const char *listed = field->depth ? NULL : field->json, *bracket = strrchr(name, '[');
	struct dtype model = { .name = name, .size = field->size, .kind = DTYPE_INTEGER };
	DECLARE_VECTOR(members, struct dtype_member) = {};
	bool overlaps = strstarts(name, "union ");
	u64 end = 0;

	for (struct old_field *inner = field + 1; inner < field->next; inner = inner->next) {
		struct dtype_member *member = vector__push(&members);

		if (!member) {
			m->err = -ENOMEM;
			break;
		}
		*member = member_of(m, inner, field);
		overlaps |= end && inner->size && !member->offset && !member->bit_size;
		end = max(end, member->offset + inner->size);
		model.kind = overlaps ? DTYPE_UNION : DTYPE_STRUCT;
	}
	model.members = members.at;
	model.nr_members = members.nr;

	if (bracket && bracket > name && name[strlen(name) - 1] == ']') {
		char *element = strndup(name, bracket - name);

		model.name = element;
		model.size = element_size(field->size, end);
		model = (struct dtype){
			.name = name, .size = field->size, .kind = DTYPE_ARRAY,
			.target = add_type(m, model, NULL),
		};
		free(element);
	}
	field->type = add_type(m, model, listed);
	free(members.at);
}

static void add_field(struct migration *m, const char *json, u64 depth)
{
	struct old_field *field = vector__push(&m->fields);

	if (!field) {
		m->err = -ENOMEM;
		return;
	}
	*field = (struct old_field){
		.json	= json,
		.depth	= depth,
		.offset	= depth ? old__number(json, "offset") : 0,
		.size	= old__number(json, "size"),
	};
	if (depth && (depth > field[-1].depth + 1 || depth > DTYPE_MAX_DEPTH))
		m->err = json_in__fail(m->in, "a member has an impossible depth");
}

void old__read_type(struct migration *m, const char *json)
{
	m->fields.nr = 0;
	add_field(m, json, 0);
	json_in__for_each(member, json_in__get(json, "members")) {
		if (!m->err)
			add_field(m, member, old__number(member, "depth") ?: 1);
	}

	for (size_t i = m->fields.nr; i-- && !m->err;) {
		struct old_field *field = &m->fields.at[i], *end = m->fields.at + m->fields.nr;

		field->next = field + 1;
		while (field->next < end && field->next->depth > field->depth)
			field->next = field->next->next;
		make_type(m, field);
	}
}
