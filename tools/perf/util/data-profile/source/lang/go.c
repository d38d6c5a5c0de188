// SPDX-License-Identifier: GPL-2.0
/* Go.  It has no alignment to ask for, and its padding is a blank array. */
#include "languages.h"

static const struct token *definition(const struct token *t, const struct token **name)
{
	if (!token__is(t, "struct") || !token__is(t + 1, "{"))
		return NULL;

	*name = token__is(t - 1, "]") ? token__previous(t) - 1 : t - 1;
	if (token__is(token__parent(t), "("))
		return token__is(token__parent(t) - 1, "type") ? t + 1 : NULL;
	return token__is(*name - 1, "type") ? t + 1 : NULL;
}

/* After the ";", or the last token of the line. */
static const struct token *find_end(const struct token *t)
{
	do {
		t = token__next(t);
	} while (!token__ends(t) && !token__is(t - 1, ";") &&
		 (t->line == t[-1].line || token__in(t - 1, ", . *")));
	return t;
}

/* An embedded field has the name of its type: "*sync.Mutex", "List[T] `tag`". */
static const struct token *find_embedded(const struct token *t, const struct token *end)
{
	const struct token *after;

	t += token__is(t, "*");
	t += token__is(t + 1, ".") ? 2 : 0;
	after = token__is(t + 1, "[") ? token__next(t + 1) : t + 1;
	return after >= end || after->kind == TOKEN_LITERAL || token__is(after, ";") ? t : NULL;
}

static void read_fields(struct rewrite *rw)
{
	rw->head = rw->name - token__is(rw->name - 1, "type");
	rw->tail = token__next(rw->body);

	for (const struct token *t = rw->body + 1, *end; !token__ends(t); t = end) {
		end = find_end(t);
		if (!rewrite__add_item(rw, t, end))
			return;
		if (find_embedded(t, end)) {
			rewrite__add_field(rw, t, end, find_embedded(t, end));
			continue;
		}
		do {
			rewrite__add_field(rw, t, t + 1, t);
			t += 2;
		} while (token__is(t - 1, ",") && t < end);
	}
}

static bool share_folder(struct rewrite *rw, const struct token *a, const struct token *b)
{
	const char *left = rewrite__file_of(rw, a->text)->path;
	const char *right = rewrite__file_of(rw, b->text)->path;
	size_t length = strrchr(left, '/') + 1 - left;

	return !strncmp(left, right, length) && !strchr(right + length, '/');
}

/* "package name" is what each file starts with. */
static const struct token *package_of(struct rewrite *rw, const struct token *t)
{
	return rewrite__file_of(rw, t->text)->tokens + TOKEN_MARGIN + 1;
}

/* The name of the function whose results have @t, or NULL. */
static const struct token *find_function(const struct token *t)
{
	if (token__is(token__parent(t), "(") && token__is(token__parent(t) - 1, ")"))
		t = token__parent(t);
	return token__is(t - 1, ")") && t[-1].line == t->line ? token__previous(t) - 1 : NULL;
}

/* What is declared with the type that starts at @start. */
static void add_declared(struct rewrite *rw, struct name type, const struct token *start)
{
	const struct token *word = start - 1, *body = token__parent(start), *holder;

	if (find_function(start)) {
		rewrite__add_name(rw, (struct name) { .word = find_function(start) });
		return;
	}
	while (token__in(word, "& ( new make := =") && word->line == start->line)
		word--;
	if (definition(body - 1, &holder))
		rewrite__add_name(rw, (struct name) { holder, .is_type = true, .is_holder = true });
	if (!token__is_word(word) || word->line != start->line || token__in(word, "return func case"))
		return;

	type.word = word;
	type.is_member = token__is(body - 1, "struct");
	if (token__is(word - 1, "type") || token__is(token__parent(word) - 1, "type"))
		rewrite__add_name(rw, type);
	else
		rewrite__add_object(rw, word, type);
}

static void visit_type(struct rewrite *rw, struct name type, const struct token *t)
{
	const struct token *after = token__is(t + 1, "[") ? token__next(t + 1) : t + 1;
	const struct token *start = token__is(t - 1, ".") ? t - 2 : t, *parent = token__parent(t);

	if (start == t && !share_folder(rw, t, type.word))
		return;
	if (token__is(after, "struct") && token__is(after + 1, "{")) {
		if (!type.is_holder)
			rewrite__add_rival(rw, t);
		return;
	}
	/* Under another name it may be this package, imported so, or another. */
	type.is_unsure |= start != t && !token__same(start, package_of(rw, type.word));

	/* A key or an argument is not followed: "map[Name]int{ ... }", "List[Name]{ ... }" */
	if (token__is(parent, "[") && token__is_word(parent - 1)) {
		type.is_unsure = true;
		type.depth++;
		start = parent - 1;
		for (after = token__next(parent);
		     !token__ends(after) && !token__is(after, "{") && after->line == t->line;)
			after = token__next(after);
	}
	while (token__in(start - 1, "] * map") && start[-1].line == t->line) {
		type.depth += token__is(start - 1, "]");
		start = token__previous(start);
	}

	/* After the parameters of a function, the brace is its body. */
	if (token__is(after, "{") && !type.is_holder && !find_function(start))
		rewrite__add_value(rw, after, type);
	add_declared(rw, type, start);
}

/* "a, err := NewName()" and "for _, b := range names" */
static void visit_deduced(struct rewrite *rw, const struct token *t)
{
	const struct token *end = t + 1;

	if (!token__is(t, ":=") && !(token__is(t, "=") && token__is(t - 2, "var")))
		return;
	while (!token__ends(end) && end->line == end[-1].line && !token__in(end, "; {"))
		end = token__next(end);
	if (rewrite__whole(rw, t + 1, end))
		rewrite__add_object(rw, token__is(t - 2, ",") && !token__is(t + 1, "range") ?
					t - 3 : t - 1, (struct name) {});
}

/* The value of "key: value", or @t. */
static const struct token *skip_key(const struct token *t)
{
	for (const struct token *at = t; at < token__element_end(t); at = token__next(at)) {
		if (token__is(at, ":"))
			return at + 1;
	}
	return t;
}

/* A literal with no keys has a value for each field.  In "[]Name{ { 1, 2 } }" it has no type. */
static void mend_literal(struct rewrite *rw, struct name type, const struct token *list)
{
	if (type.depth--) {
		token__for_each_element(list, t) {
			if (token__is(t, "{"))
				mend_literal(rw, type, t);
			if (skip_key(t) != t && token__is(skip_key(t), "{"))
				mend_literal(rw, type, skip_key(t));
		}
	} else if (token__nr_elements(list) == rw->fields.nr && skip_key(list + 1) == list + 1) {
		if (type.is_unsure || rw->rivals.nr)
			rewrite__refuse(rw, list, "this literal has no keys, and may be of another type");
		rewrite__name_values(rw, list, "", ": ");
	}
}

/* Two struct types convert to each other only while their fields are the same, in one order. */
static bool is_twin(struct rewrite *rw, const struct token *open)
{
	const struct token *t = open;
	u32 nr = 0;

	vector__for_each(&rw->fields, field) {
		t = token__find_same(t + 1, token__partner(open), field->name);
		if (!t)
			return false;
	}
	for (t = open + 1; !token__ends(t); t = find_end(t)) {
		for (nr++; token__is(t + 1, ","); t += 2)
			nr++;
	}
	return open != rw->body && nr == rw->fields.nr;
}

/* @t is the function in "fmt.Println(" or "encoder.Encode(". */
static bool sees_order(const struct rewrite *rw, const struct token *t)
{
	return token__in(t - 2, "binary fmt log reflect") || token__is(t, "Offsetof") ||
	       (rw->is_reordered && token__holds(t, "Marshal Encode")) ||
	       (token__is(t - 2, "unsafe") && !token__is(token__parent(t) - 3, "atomic"));
}

static void visit(struct rewrite *rw, const struct token *t)
{
	if (token__is(t, "struct") && token__is(t + 1, "{") && is_twin(rw, t + 1))
		rewrite__refuse_all(rw, t, "this struct has the same fields, and may be converted to it");

	/* "var _ [64 - unsafe.Sizeof(Name{})]byte" */
	if (token__is(t, "Sizeof") && token__is(token__parent(t), "[") &&
	    rewrite__whole(rw, t + 2, token__partner(t + 1)))
		rewrite__refuse_all(rw, t, "the length of an array depends on its size");

	if (!token__is(t - 1, ".") || !token__is(t + 1, "(") || !sees_order(rw, t) ||
	    token__in(t, "Sizeof Alignof DeepEqual"))
		return;

	token__for_each_element(t + 1, argument) {
		const struct token *end = token__element_end(argument);

		if (rewrite__whole(rw, argument, end - 2 * token__is(t, "Offsetof")))
			rewrite__refuse(rw, t, "%.*s() may go by the order of its fields",
					TOKEN_TEXT(t));
	}
}

static void mend(struct rewrite *rw)
{
	if (rw->is_aligned)
		rewrite__refuse(rw, NULL, "Go has no way to ask for an alignment");

	rewrite__follow_names(rw, visit_type);
	if (rw->fields.nr)
		rewrite__add_users(rw, rw->fields.at->name);
	rewrite__add_objects_users(rw);
	rewrite__scan(rw, visit_deduced);
	rewrite__scan(rw, visit);
	vector__for_each(&rw->values, value)
		mend_literal(rw, value->name, value->first);
}

/* The type is in the column of its neighbour's, as gofmt would have it. */
static char *spell_gap(struct rewrite *rw, const struct gap *gap,
		       const struct body_field *neighbour, const char *newline __maybe_unused)
{
	const struct item *item = &rw->items.at[neighbour->item];
	int width = item->nr_fields == 1 && neighbour->end < item->end ?
		    neighbour->end->text - neighbour->first->text : 2;

	return gap->pad ? rewrite__format(rw, "%-*s[%u]byte", width, "_", gap->pad) : NULL;
}

const struct source_language source_go = {
	.name		= "Go",
	.extensions	= "go",
	.comment	= "//",
	.comment_end	= "",
	.terminator	= "",
	.syntax		= { .has_backquotes = true },
	.definition	= definition,
	.read		= read_fields,
	.mend		= mend,
	.spell_gap	= spell_gap,
};
