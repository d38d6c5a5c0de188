// SPDX-License-Identifier: GPL-2.0
/*
 * Cut the body of a struct or class into statements, and those into declarators.  In
 * "long a GUARDED(b);" no grammar tells the name from a macro; the binary's members do.
 */
#include <limits.h>

#include "c.h"

#define NOT_FIELDS	"static typedef using friend template static_assert _Static_assert operator"

static bool is_attribute(const struct token *t)
{
	return token__is(t, "[") && token__is(t + 1, "[");
}

static const struct token *after_arguments(const struct token *word)
{
	return token__is(word + 1, "(") ? token__next(word + 1) : word + 1;
}

const struct token *c__definition(const struct token *t, const struct token **name)
{
	*name = NULL;
	if (!token__is_word(t) || !token__in(t, "struct class union") || token__is(t - 1, "enum"))
		return NULL;

	for (t++; !token__in(t, "{ :"); t = token__next(t)) {
		if (token__is_word(t) && token__is(t + 1, "(")) {
			/* After the name, it is a function that returns the struct. */
			if (!token__in(t++, C_ATTRIBUTES) && *name)
				return NULL;
		} else if (token__is_word(t)) {
			*name = token__is(t, "final") ? *name : t;
			t = token__skip_angles(t + 1) - 1;
		} else if (!token__is(t, "::") && !is_attribute(t)) {
			return NULL;
		}
	}
	while (!token__ends(t) && !token__in(t, "{ ; ="))
		t = token__next(t);
	return token__is(t, "{") ? t : NULL;
}

const struct token *c__keyword_of(const struct token *open, const struct token **name)
{
	for (const struct token *t = token__statement(open); t < open; t = token__next(t)) {
		if (c__definition(t, name) == open)
			return t;
	}
	return NULL;
}

/* The body of the type that a statement defines: the "{" of "enum { A, B } a, b;". */
static const struct token *find_type_body(const struct rewrite *rw, const struct token *t)
{
	const struct token *body = NULL, *name = NULL;

	for (; !body && !token__ends(t) && !token__in(t, "; { ="); t = token__next(t)) {
		body = c__definition(t, &name);
		if (token__is(t, "enum")) {
			for (body = t; !token__ends(body) && !token__in(body, "; { = (");)
				body = token__next(body);
			name = body - 1;
			body = token__is(body, "{") ? body : NULL;
		}
	}
	/* "struct point origin{};" */
	if (body && name && token__is_word(name - 1) &&
	    !token__in(name - 1, "struct class union enum") && rewrite__is_member(rw, name))
		return NULL;
	return body;
}

/* After its ";" or, for a function, its body. */
static const struct token *find_end(const struct rewrite *rw, const struct token *t)
{
	const struct token *type_body = find_type_body(rw, t);
	bool has_call = false, has_list = false, has_value = false;

	for (; !token__ends(t) && !token__is(t, ";"); t = token__next(t)) {
		has_value |= token__is(t, "=") && !token__is(t + 1, "(") && !has_call;
		has_list |= token__is(t, ":") && has_call;
		has_call |= token__is(t, "(");
		if (token__is(t, "{") && t != type_body && has_call && !has_value &&
		    !(has_list && (token__is_word(t - 1) || token__is(t - 1, ">"))) &&
		    !token__in(token__next(t), "; , catch"))
			return token__next(t);
	}
	return t + token__is(t, ";");
}

/* The name in "(*name)", "(*name[2])" or "(Class::*name)", or NULL. */
static const struct token *find_inner_name(const struct token *open)
{
	const struct token *t = open + 1;

	while (token__is_word(t) && token__is(t + 1, "::"))
		t += 2;
	/* "(WINAPI *name)(void)", but not the parameter in "close(FILE *file)". */
	t += c__looks_like_macro(t) && token__is(t + 1, "*") && token__is(token__next(open), "(");
	if (!token__is(open, "(") || !token__in(t, "* &"))
		return NULL;
	while (token__in(t, "* & " C_QUALIFIERS) || (token__is_word(t) && token__is_word(t + 1)))
		t++;
	return token__is_word(t) ? t : find_inner_name(t);
}

/**
 * struct declarator - the tokens up to a comma, of which the first may be the type's
 * @start: where the type ends
 * @is_member: @name is that of one of the binary's members, and no guess
 * @has_call: a word in it has arguments: it is a function or a macro
 */
struct declarator {
	const struct token	*start, *end, *name, *value;
	bool			is_member, has_call, is_bitfield;
};

static void declarator__try(struct declarator *d, const struct rewrite *rw,
			    const struct token *name, const struct token *start)
{
	bool is_member = rewrite__is_member(rw, name);

	if (is_member || (!d->is_member && !(d->name && c__looks_like_macro(name)))) {
		d->name = name;
		d->is_member = is_member;
		d->start = d->start && d->start < start && !token__is_word(d->start) ? d->start :
										       start;
	}
}

static struct declarator read_declarator(const struct rewrite *rw, const struct token *t,
					 const struct token *end, bool has_type)
{
	struct declarator d = {};

	for (; t < end && !token__in(t, ", ; = { :"); t = token__next(t)) {
		if (token__in(t, "* & &&")) {
			d.start = d.start && !token__is_word(d.start) ? d.start : t;
		} else if (find_inner_name(t) && !token__in(t - 1, C_TYPE_OPERATORS)) {
			declarator__try(&d, rw, find_inner_name(t), t);
		} else if (!token__is_word(t) ||
			   token__in(t, C_QUALIFIERS " struct class union enum")) {
			continue;
		} else if (token__is(t + 1, "(") && !find_inner_name(t + 1)) {
			d.has_call |= !token__in(t, C_ATTRIBUTES " " C_TYPE_OPERATORS) &&
				      !(d.name && c__looks_like_macro(t));
			has_type = true;
		} else if (!has_type || token__in(t, C_TYPE_WORDS) || token__in(t + 1, "< ::") ||
			   token__in(t - 1, ":: struct class union enum")) {
			has_type = true;
			t = token__skip_angles(t + 1) - 1;
		} else {
			declarator__try(&d, rw, t, t);
		}
	}

	d.is_bitfield = token__is(t, ":");
	d.start = d.start ?: t;
	while (t < end && !token__in(t, ", ; = {"))
		t = token__next(t);
	d.value = token__in(t, "= {") ? t : NULL;
	while (t < end && !token__in(t, ", ;"))
		t = token__skip_angles(t) != t ? token__skip_angles(t) : token__next(t);
	d.end = t;
	return d;
}

static void add_opaque(struct rewrite *rw, struct item *item)
{
	item->is_opaque = true;
	rewrite__add_field(rw, item->first, item->end - token__is(item->end - 1, ";"), NULL);
}

static void read_fields(struct rewrite *rw, struct item *item)
{
	const struct token *body = find_type_body(rw, item->first), *tag;
	const struct token *t = body ? token__next(body) : item->first;
	struct declarator d = read_declarator(rw, t, item->end, body);

	for (const struct token *word = item->first; word < (body ?: d.value ?: d.end);
	     word = token__next(word)) {
		if (token__in(word, NOT_FIELDS))
			return;
	}

	if (!d.is_member && body && (!d.name || c__looks_like_macro(d.name))) {
		if (c__keyword_of(body, &tag) && !tag)
			add_opaque(rw, item);
		return;
	}
	if (!d.is_member && (d.has_call || (!d.name && !d.is_bitfield))) {
		/* "HEADER;" and "DECLARE_BITMAP(name, 8);" may be members. */
		if (token__is_word(t) && !token__same(t, rw->name ?: rw->body) &&
		    (!c__is_cxx(rw) || token__is(after_arguments(t), ";")))
			add_opaque(rw, item);
		return;
	}

	item->is_inseparable = body || token__is(d.start - 1, "::");
	for (t = d.start;; t = d.end + 1, d = read_declarator(rw, t, item->end, true)) {
		struct body_field *field = rewrite__add_field(rw, t, d.end, d.name);

		if (field)
			field->value = d.value;
		if (!field || !token__is(d.end, ","))
			return;
	}
}

/* What holds for the next item. */
struct reader {
	const struct token	*access;
	int			branch;
};

static void read_directive(struct rewrite *rw, struct reader *reader, struct item *item)
{
	const struct token *name = item->first + 1;
	int index = item - rw->items.at, first = reader->branch;

	if (token__in(name, "if ifdef ifndef")) {
		reader->branch = index;
	} else if (!token__in(name, "else elif elifdef elifndef endif")) {
		item->is_fence = !token__in(name, "define undef error warning");
	} else if (first == NO_INDEX) {
		rewrite__refuse_all(rw, name, "this directive belongs to an #if outside the struct");
	} else if (token__is(name, "endif")) {
		while (rw->items.at[first].earlier_branch != NO_INDEX)
			first = rw->items.at[first].earlier_branch;
		rw->items.at[first].endif = index;
		reader->branch = item->branch = rw->items.at[first].branch;
	} else {
		item->earlier_branch = first;
		item->branch = rw->items.at[first].branch;
		reader->branch = index;
	}
}

/* The end of a macro that has a line to itself, with no ";": "PyObject_HEAD".  Or NULL. */
static const struct token *find_macro_end(const struct rewrite *rw, const struct token *t)
{
	const struct token *end = after_arguments(t);

	if (!token__is_word(t) || end->line == end[-1].line ||
	    token__same(t, rw->name ?: rw->body) ||
	    token__in(t, C_TYPE_WORDS " " C_QUALIFIERS " " C_ATTRIBUTES " " C_TYPE_OPERATORS " "
		      NOT_FIELDS " struct class union enum virtual explicit"))
		return NULL;
	if (token__ends(end) || token__is_directive(end) || token__in(end, "public protected private"))
		return end;
	/* In "Type" and then "name;", it is the type. */
	return token__is_word(end) &&
	       (token__is_word(end + 1) || token__in(end + 1, "* & :: < {")) &&
	       !rewrite__is_member(rw, end) ? end : NULL;
}

static void check_directives(struct rewrite *rw, const struct item *item)
{
	int depth = 0;

	for (const struct token *t = item->first; t < item->end; t++) {
		if (!token__is_directive(t))
			continue;
		depth += token__in(t + 1, "if ifdef ifndef") - token__is(t + 1, "endif");
		if (depth < 0 || (!depth && token__holds(t + 1, "el")))
			depth = INT_MIN / 2;
	}
	if (depth)
		rewrite__refuse_all(rw, item->first, "an #if starts or ends inside this declaration");
}

static const struct token *read_item(struct rewrite *rw, struct reader *reader,
				     const struct token *t)
{
	const struct token *colon = t + 1 + (token__is_word(t + 1) && token__is(t + 2, ":") &&
					     token__in(t, "public protected private"));
	struct item *item = rewrite__add_item(rw, t, token__next(t));

	if (!item)
		return token__partner(rw->body);

	item->access = reader->access;
	item->branch = reader->branch;
	if (token__is_directive(t)) {
		read_directive(rw, reader, item);
	} else if (c__is_cxx(rw) && token__is(colon, ":") &&
		   token__in(t, "public protected private signals Q_SIGNALS")) {
		item->end = colon + 1;
		item->is_label = true;
		/* Under an #if, the label holds in some builds only. */
		reader->access = reader->branch == NO_INDEX ? t : colon;
	} else if (find_macro_end(rw, t)) {
		item->end = find_macro_end(rw, t);
		add_opaque(rw, item);
		/* It may hold a label, as Qt's do. */
		if (c__is_cxx(rw))
			reader->access = t;
	} else {
		item->end = find_end(rw, t);
		check_directives(rw, item);
		read_fields(rw, item);
	}
	return item->end;
}

static void check_packing(struct rewrite *rw)
{
	const struct token *pragma = NULL;

	for (const struct token *t = rw->file->tokens + TOKEN_MARGIN; t < rw->tail; t++) {
		if (token__is(t - 1, "pragma") && token__is(t, "pack"))
			pragma = token__in(t + 2, "pop )") ? NULL : t;
		if (t >= rw->head && (t < rw->body || t > token__partner(rw->body)) &&
		    t != rw->name && !token__same(t, &rw->stem) && token__holds(t, "packed"))
			rewrite__refuse_all(rw, t, "it is packed");
	}
	if (pragma)
		rewrite__refuse_all(rw, pragma, "it is packed");
}

void c__read(struct rewrite *rw)
{
	struct reader reader = { .access = rw->keyword, .branch = NO_INDEX };
	const struct token *t, *parameters;

	rw->head = token__statement(rw->keyword);
	while (token__in(rw->head, "public protected private") && token__is(rw->head + 1, ":"))
		rw->head += 2;
	for (t = rw->body; !token__ends(t) && !token__is(t, ";");)
		t = token__next(t);
	rw->tail = t + token__is(t, ";");

	token__for_each_parent(rw->keyword, parent) {
		if (token__is_directive(parent))
			rewrite__refuse_all(rw, NULL, "a macro declares it");
	}
	check_packing(rw);

	for (t = rw->body + 1; !token__ends(t);)
		t = read_item(rw, &reader, t);
	if (reader.branch != NO_INDEX || t != token__partner(rw->body))
		rewrite__refuse_all(rw, t, "an #if reaches past the end of the struct");

	parameters = token__find(rw->head, rw->keyword, "template");
	vector__for_each(&rw->fields, field) {
		struct item *item = &rw->items.at[field->item];

		field->may_overlap = token__find_holding(item->first, item->end, "no_unique_address");
		field->is_optional = item->branch != NO_INDEX;
		field->is_generic = parameters && field->name &&
				    tokens__are_generic(item->first, field->name, parameters + 1);
	}
}
