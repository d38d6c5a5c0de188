// SPDX-License-Identifier: GPL-2.0
/* Questions about tokens that mean the same in each language. */
#include <strings.h>

#include "token.h"

/* A "<" whose ">" is further away than this many tokens is taken for a comparison. */
#define MAX_ANGLE_TOKENS	512

bool token__in(const struct token *t, const char *list)
{
	for (size_t length; *list; list += length + !!list[length]) {
		length = strcspn(list, " ");
		if (length == t->length && !memcmp(list, t->text, length))
			return true;
	}
	return false;
}

bool token__holds(const struct token *t, const char *list)
{
	for (size_t length; token__is_word(t) && *list; list += length + !!list[length]) {
		length = strcspn(list, " ");
		for (size_t at = 0; at + length <= t->length; at++) {
			if (!strncasecmp(list, t->text + at, length))
				return true;
		}
	}
	return false;
}

const struct token *token__skip_angles(const struct token *t)
{
	int depth = 0;

	if (!token__is(t, "<"))
		return t;

	for (const struct token *at = t; at < t + MAX_ANGLE_TOKENS; at = token__next(at)) {
		if (token__ends(at) || token__in(at, "; {"))
			break;
		depth += token__is(at, "<") - token__is(at, ">");
		if (!depth)
			return at + 1;
	}
	return t;
}

static const struct token *outside_parentheses(const struct token *t)
{
	while (token__in(token__parent(t), "( ["))
		t = token__parent(t);
	return t;
}

/* After a ";", a directive, or a block; a list in braces has a mark behind it. */
static bool starts_statement(const struct token *t)
{
	return token__is(t - 1, ";") || (t[-1].kind == TOKEN_CLOSE && !t[-1].length) ||
	       (token__is(t - 1, "}") && t->kind != TOKEN_MARK);
}

const struct token *token__statement(const struct token *t)
{
	t = outside_parentheses(t);
	while (!token__is_first(t) && !starts_statement(t))
		t = token__previous(t);
	return t;
}

const struct token *token__statement_end(const struct token *t)
{
	t = outside_parentheses(t);
	do {
		t = token__next(t);
	} while (!token__ends(t) && !starts_statement(t));
	return t;
}

const struct token *token__find(const struct token *from, const struct token *to, const char *list)
{
	for (; from < to; from++) {
		if (token__in(from, list))
			return from;
	}
	return NULL;
}

const struct token *token__find_holding(const struct token *from, const struct token *to,
					const char *list)
{
	for (; from < to; from++) {
		if (token__holds(from, list))
			return from;
	}
	return NULL;
}

const struct token *token__find_same(const struct token *from, const struct token *to,
				     const struct token *word)
{
	for (; from < to; from++) {
		if (token__same(from, word))
			return from;
	}
	return NULL;
}

const struct token *token__element_end(const struct token *t)
{
	while (!token__ends(t) && !token__is(t, ",")) {
		const struct token *after = token__skip_angles(t);

		/* The comma in "make<A, B>()" ends nothing. */
		t = after != t && token__in(after, "( { ::") ? after : token__next(t);
	}
	return t;
}

u32 token__nr_elements(const struct token *open)
{
	u32 nr = 0;

	token__for_each_element(open, t)
		nr++;
	return nr;
}
