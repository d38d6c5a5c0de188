// SPDX-License-Identifier: GPL-2.0
/* What the program's own macros stand for.  Only a file that defines one in question is lexed. */
#include <linux/ctype.h>

#include "c.h"

bool c__looks_like_macro(const struct token *t)
{
	for (u32 i = 0; i < t->length; i++) {
		if (islower(t->text[i]))
			return t->text[0] == '_' && t->text[1] == '_';
	}
	return token__is_word(t);
}

static int compare_names(const struct token *a, const struct token *b)
{
	return compare_numbers(a->length, b->length) ?: memcmp(a->text, b->text, a->length);
}

/* The line of one of rw->macros is the index of its file. */
static int compare_macros(const void *a, const void *b)
{
	const struct token *left = a, *right = b;

	return compare_names(left, right) ?: compare_numbers(left->line, right->line) ?:
	       compare_numbers(left->text, right->text);
}

static void list_macros(struct rewrite *rw)
{
	rw->has_macros = true;
	for (size_t i = 0; i < rw->files.nr; i++) {
		const char *at = source_file__text(rw->files.at[i]);

		while (at && (at = strstr(at, "define"))) {
			struct token *macro = rewrite__push(rw, &rw->macros);

			if (!macro)
				return;
			at += strlen("define");
			*macro = (struct token) { .text = at + strspn(at, " \t"), .line = i };
			while (isalnum(*token__end(macro)) || *token__end(macro) == '_')
				macro->length++;
		}
	}
	vector__sort(&rw->macros, compare_macros);
}

static const struct token *body_of(struct rewrite *rw, const struct token *macro)
{
	const struct token *t = source_file__tokens(rw->files.at[macro->line],
						    &rw->language->syntax);

	for (; t && t->kind != TOKEN_EDGE && t->text <= macro->text; t++) {
		if (t->text == macro->text && token__is_directive(t - 2))
			return *token__end(t) == '(' ? token__next(t + 1) : t + 1;
	}
	return NULL;
}

const struct token *c__next_macro(struct rewrite *rw, const struct token *t, size_t *index)
{
	const struct token *body = NULL;

	if (!token__is_word(t))
		return NULL;
	if (!rw->has_macros)
		list_macros(rw);

	for (size_t high = *index ? 0 : rw->macros.nr; *index < high;) {
		size_t middle = (*index + high) / 2;

		if (compare_names(&rw->macros.at[middle], t) < 0)
			*index = middle + 1;
		else
			high = middle;
	}
	while (!body && *index < rw->macros.nr && token__same(&rw->macros.at[*index], t))
		body = body_of(rw, &rw->macros.at[(*index)++]);
	return body;
}
