// SPDX-License-Identifier: GPL-2.0
/* From each use of a type's name to what is declared with it, and to its initializers. */
#include "c.h"

static void read_declarators(struct rewrite *rw, struct name type, const struct token *start,
			     const struct token *t);

bool c__is_list(const struct token *t)
{
	const struct token *name;

	if (!token__is(t, "{") || token__ends(t + 1) ||
	    token__in(t - 1, "else do try const noexcept override final mutable ; } :"))
		return false;

	token__for_each_child(t, child) {
		if (token__in(child, "; if for while switch"))
			return false;
	}
	return !token__find(token__statement(t), t, "enum namespace") && !c__keyword_of(t, &name);
}

/* The struct whose body starts at @open is what @type says, or else holds the one in question. */
static void add_definition(struct rewrite *rw, const struct token *open, bool is_holder)
{
	struct name type = { .word = open, .is_type = true, .is_holder = is_holder };
	const struct token *keyword = c__keyword_of(open, &type.word);
	const struct token *tag = type.word;

	type.word = open;
	if (!keyword || !rewrite__add_name(rw, type))
		return;

	type.word = tag;
	if (tag)
		rewrite__add_name(rw, type);
	if (!tag && token__is(token__next(open), ";"))
		add_definition(rw, token__parent(open), true);
	read_declarators(rw, type, token__statement(keyword), token__next(open));
}

/* Step over the "*", the name and the "[]" of one declarator, and note them in @name. */
static const struct token *read_declarator(const struct token *t, struct name *name)
{
	name->word = NULL;
	for (;; t = token__next(t)) {
		if (token__is(t, "*")) {
			name->is_pointer = true;
		} else if (token__is(t, "[")) {
			name->depth += !token__is(t + 1, "[");
		} else if (token__is_word(t) && token__is(t + 1, "(") &&
			   (token__in(t, C_ATTRIBUTES) || (name->word && c__looks_like_macro(t)))) {
			t++;
		} else if (token__is_word(t)) {
			if (!token__in(t, C_QUALIFIERS) && !(name->word && c__looks_like_macro(t)))
				name->word = t;
		} else if (!token__in(t, "& && ::")) {
			return t;
		}
	}
}

/* What has no name: "(struct s){ 1 }", "S{ 1 }", "#define ALIAS struct s", "using A = S;". */
static void read_unnamed(struct rewrite *rw, struct name type, const struct token *start,
			 const struct token *t)
{
	const struct token *open = token__partner(t), *keyword = token__find(start, t, "using");

	if (token__is(t, ")") && (!token__is_word(open - 1) || token__is(open - 1, "return")))
		t++;

	if (token__is_directive(open) && token__is(open + 1, "define"))
		type.word = open + 2;
	else if (keyword && token__is(keyword + 2, "="))
		type.word = keyword + 1;
	else if (c__is_list(t) && !type.is_pointer)
		rewrite__add_value(rw, t, type);

	if (type.word && !type.is_pointer)
		rewrite__add_name(rw, type);
}

/* @t follows a type of which @type is true, in the statement that begins at @start. */
static void read_declarators(struct rewrite *rw, struct name type, const struct token *start,
			     const struct token *t)
{
	const struct token *parent = token__parent(t), *tag;
	bool is_typedef = !token__is(parent, "(") && token__find(start, t, "typedef");
	bool is_member = token__is(parent, "{") && c__keyword_of(parent, &tag);

	/* A function may be handed a list for its parameter. */
	if (c__is_cxx(rw) && token__is(parent, "(") && token__is_word(parent - 1) &&
	    !token__in(parent - 1, "sizeof alignof return if for while switch catch"))
		rewrite__add_name(rw, (struct name) {
			.word = parent - 1, .is_holder = true, .is_member = true,
			.is_pointer = true,
		});

	do {
		struct name name = type;

		t = read_declarator(t, &name);
		if (!name.word) {
			read_unnamed(rw, name, start, t);
			return;
		}

		name.is_member = is_member;
		if (!is_typedef)
			rewrite__add_object(rw, name.word, name);
		else if (!name.is_pointer)
			rewrite__add_name(rw, name);

		if (!name.is_pointer && !is_typedef && is_member && !token__is(t, "("))
			add_definition(rw, parent, true);
		if (!name.is_pointer && !is_typedef && token__in(t, "= {"))
			rewrite__add_value(rw, t + token__is(t, "="), name);

		while (!token__ends(t) && !token__in(t, ", ;") &&
		       !(token__is(t, "{") && token__is(t - 1, ")")))
			t = token__next(t);
	} while (token__is(t++, ",") && !token__is(parent, "("));
}

/* If @t follows an argument of a template, the token after the outermost ">"; else @t. */
static const struct token *leave_angles(const struct token *t)
{
	const struct token *after = t;
	int depth = 0;

	if (!token__in(t, "> , ["))
		return t;

	for (; !token__ends(t) && !token__in(t, "; = { ("); t = token__next(t)) {
		if (token__is(t, ">") && !depth)
			after = t + 1;
		else
			depth += token__is(t, "<") - token__is(t, ">");
	}
	return after;
}

static void visit_type(struct rewrite *rw, struct name type, const struct token *t)
{
	const struct token *start = token__statement(t), *after = token__skip_angles(t + 1);
	const struct token *body, *tag;

	/* In "struct other name = { 1 }" the word is that of a variable. */
	if (token__in(t - 1, ". -> ~") || token__is(after, "::") ||
	    (token__is_word(t - 1) && token__in(t - 2, "struct union enum") && !token__is(after, "{")))
		return;
	if (token__is(t - 1, "}") && token__is(after, ";") && !type.is_holder) {
		rewrite__add_rival(rw, t);
		return;
	}

	for (const struct token *keyword = start; keyword < t; keyword = token__next(keyword)) {
		body = c__definition(keyword, &tag);
		if (!body || body < t)
			continue;
		if (tag != t)
			add_definition(rw, body, true);
		else if (!type.is_holder && body != rw->body)
			rewrite__add_rival(rw, t);
		return;
	}

	/* "Other name{ 1 }" */
	if (token__is(after, "{") && token__is_word(t - 1) && !token__is_directive(t - 3) &&
	    !token__in(t - 1, "return co_return co_yield throw new else typename"))
		return;

	type.is_holder |= leave_angles(after) != after;
	read_declarators(rw, type, start, leave_angles(after));
}

/* "typeof(object) copy" and "auto &element = objects[0]" have no type's name in them. */
static void visit_deduced(struct rewrite *rw, const struct token *t)
{
	struct name name = { .is_type = true, .is_holder = true };

	if (!token__is_word(t))
		return;

	if (token__in(t, C_TYPE_OPERATORS) && token__is(t + 1, "(") &&
	    rewrite__find_name(rw, t + 1, token__next(t + 1))) {
		read_declarators(rw, name, token__statement(t), token__next(t + 1));
	} else if (token__in(t, "auto __auto_type")) {
		const struct token *value = read_declarator(t + 1, &name);

		for (t = value; name.word && t < token__statement_end(value); t++) {
			if (rewrite__name(rw, t)) {
				rewrite__add_object(rw, name.word, name);
				return;
			}
		}
	}
}

/* Two files may each declare the struct, and hand each other its objects. */
static void check_copy(struct rewrite *rw, const struct token *t)
{
	const struct token *name, *body = c__definition(t, &name), *at = body;

	if (!body || !token__same(name ?: token__next(body), &rw->stem))
		return;

	vector__for_each(&rw->fields, field) {
		if (at && field->name && field->nr_members)
			at = token__find_same(at, token__partner(body), field->name);
	}
	if (at)
		rewrite__refuse_all(rw, t, "the program declares it here too");
}

/* What a file such as "table.c" declares is hidden from those that do not include it. */
static void choose_files(struct rewrite *rw)
{
	bool is_hidden = source_file__has_extension(rw->file, C_UNIT_EXTENSIONS);
	const char *base = strrchr(rw->file->path, '/') + 1;
	size_t nr = 0;

	vector__for_each(&rw->program, file) {
		const struct token *t = *file == rw->file ? NULL :
					rewrite__use(rw, *file, &rw->stem);

		for (; t && t->kind != TOKEN_EDGE; t++)
			check_copy(rw, t);
	}
	rw->users.nr = 0;

	vector__for_each(&rw->files, file) {
		if (!is_hidden || *file == rw->file ||
		    !source_file__has_extension(*file, C_UNIT_EXTENSIONS) ||
		    !source_file__text(*file) || strstr((*file)->text, base) ||
		    strstr(rw->file->text, strrchr((*file)->path, '/') + 1))
			rw->files.at[nr++] = *file;
	}
	rw->files.nr = nr;
}

void c__find_names(struct rewrite *rw)
{
	choose_files(rw);
	add_definition(rw, rw->body, false);
	rewrite__follow_names(rw, visit_type);
	rewrite__scan(rw, visit_deduced);
}
