// SPDX-License-Identifier: GPL-2.0
/* The items and fields of a declaration, and which of the binary's members each one is. */
#include "rewrite.h"

struct item *rewrite__add_item(struct rewrite *rw, const struct token *first,
			       const struct token *end)
{
	struct item *item = rewrite__push(rw, &rw->items);

	if (item) {
		*item = (struct item) {
			.first = first, .end = end, .first_field = rw->fields.nr,
			.branch = NO_INDEX, .earlier_branch = NO_INDEX,
		};
	}
	return item;
}

struct body_field *rewrite__add_field(struct rewrite *rw, const struct token *first,
				      const struct token *end, const struct token *name)
{
	struct body_field *field = rewrite__push(rw, &rw->fields);

	if (field) {
		*field = (struct body_field) {
			.first = first, .end = end, .name = name, .item = rw->items.nr - 1,
		};
		rw->items.at[field->item].nr_fields++;
	}
	return field;
}

/* The debug information has "type" for Rust's "r#type". */
static bool is_named(const struct token *t, const struct source_member *member)
{
	struct token bare = *t;

	if (t->length > 2 && t->text[1] == '#') {
		bare.text += 2;
		bare.length -= 2;
	}
	return member->name && !member->is_implicit && token__is(&bare, member->name);
}

bool rewrite__is_member(const struct rewrite *rw, const struct token *name)
{
	for (u32 i = 0; i < rw->type->nr_members; i++) {
		if (is_named(name, &rw->type->members[i]))
			return true;
	}
	return false;
}

struct body_field *rewrite__field(const struct rewrite *rw, const struct token *name)
{
	struct body_field *found = NULL;

	if (!token__is_word(name))
		return NULL;

	/* Each branch of an #if may declare the name. */
	vector__for_each(&rw->fields, field) {
		if (field->name && token__same(field->name, name) && (!found || field->nr_members))
			found = field;
	}
	vector__for_each(&rw->fields, field) {
		const struct token *inner;

		if (found || !rw->items.at[field->item].is_opaque)
			continue;
		inner = token__find_same(field->first, field->end, name);
		if (inner && token__in(inner + 1, "; , [ : = { )"))
			found = field;
		for (u32 i = 0; i < field->nr_members; i++) {
			if (is_named(name, &rw->type->members[field->member + i]))
				found = field;
		}
	}
	return found;
}

bool tokens__are_generic(const struct token *from, const struct token *to,
			 const struct token *parameters)
{
	const struct token *end = token__skip_angles(parameters);

	for (const struct token *t = parameters; t < end; t++) {
		if (token__is_word(t) && token__in(t + 1, ", > = :") &&
		    !token__in(t - 1, ": + =") && token__find_same(from, to, t))
			return !token__find(from, to, "* &");
	}
	return false;
}

/* The line on which the source has @member now, if the whole struct has moved; or 0. */
static u32 line_of(const struct rewrite *rw, const struct source_member *member)
{
	return member->line ? member->line - rw->type->line + (rw->name ?: rw->keyword)->line : 0;
}

static struct body_field *find_named(struct rewrite *rw, const struct source_member *member)
{
	struct body_field *found = NULL;

	vector__for_each(&rw->fields, field) {
		if (field->name && !field->nr_members && is_named(field->name, member) &&
		    (!found || (field->is_optional && field->name->line == line_of(rw, member))))
			found = field;
	}
	return found;
}

/* Of a member that no declarator names, after @previous: a macro or an anonymous struct. */
static struct body_field *find_opaque(struct rewrite *rw, const struct source_member *member,
				      struct body_field *previous)
{
	struct body_field *found = NULL;
	u32 line = line_of(rw, member), nr = 0;

	for (struct body_field *field = previous ?: rw->fields.at;
	     field && field < rw->fields.at + rw->fields.nr; field++) {
		bool is_macro = !token__is(field->end - 1, "}");

		if (!rw->items.at[field->item].is_opaque) {
			if (field != previous && field->nr_members)
				break;
			continue;
		}
		if (!is_macro && (member->name || field == previous))
			continue;
		if (line ? line >= field->first->line && line <= field->end[-1].line :
			   !is_macro && !field->is_optional && !nr)
			return field;
		found = field;
		nr++;
	}
	return nr == 1 && !line ? found : NULL;
}

static void match_members(struct rewrite *rw)
{
	const struct source_member *members = rw->type->members;
	struct body_field **fields = calloc(rw->type->nr_members + 1, sizeof(*fields));
	struct body_field *previous = NULL;

	if (!rewrite__check(rw, fields))
		return;

	for (u32 i = 0; i < rw->type->nr_members; i++) {
		fields[i] = find_named(rw, &members[i]);
		if (fields[i]) {
			fields[i]->member = i;
			fields[i]->nr_members = 1;
		}
	}

	for (u32 i = 0; i < rw->type->nr_members; i++) {
		struct body_field *field = fields[i];

		if (members[i].is_implicit || (field && field->may_overlap))
			continue;
		if (!field) {
			field = find_opaque(rw, &members[i], previous);
			if (field && !field->nr_members++)
				field->member = i;
		}

		if (!field && token__find(rw->body, rw->tail, "include"))
			rewrite__refuse_all(rw, NULL, "an #include declares some of its members");
		else if (!field)
			rewrite__stop(rw, SOURCE_NOT_AT_HAND, NULL,
				      "this is not the source of this build: it does not declare the member '%s'",
				      members[i].name ?: "(anonymous)");
		else if (previous && field < previous && !rw->language->lays_out_freely)
			rewrite__stop(rw, SOURCE_NOT_AT_HAND, field->first,
				      "this is not the source of this build: '%.*s' is in another place",
				      FIELD_TEXT(field));
		previous = field;
	}
	free(fields);

	vector__for_each(&rw->fields, field) {
		if (field->name && !field->nr_members && !field->is_optional)
			rewrite__stop(rw, SOURCE_NOT_AT_HAND, field->name,
				      "this is not the source of this build, which has no member '%.*s'",
				      FIELD_TEXT(field));
	}
}

void rewrite__read_body(struct rewrite *rw)
{
	const char *at = rewrite__comments_beside(rw, token__end(rw->body));

	rw->items.nr = rw->fields.nr = 0;
	rw->language->read(rw);
	if (rewrite__has_stopped(rw))
		return;

	/* In "{ long a; }" with a comment after the brace, that is the member's. */
	if (!text__ends_line(at))
		at = token__end(rw->body);
	vector__for_each(&rw->items, item) {
		item->start = rewrite__comments_above(rw, at, item->first->text);
		at = item->stop = rewrite__comments_beside(rw, token__end(item->end - 1));
	}
	match_members(rw);

	/* A macro with no ";" and no member may be an attribute of what follows it. */
	for (size_t i = 1; i < rw->items.nr; i++) {
		const struct item *macro = &rw->items.at[i - 1];

		rw->items.at[i].is_fixed = macro->is_opaque && !token__is(macro->end - 1, ";") &&
					   !rw->fields.at[macro->first_field].nr_members;
	}
}
