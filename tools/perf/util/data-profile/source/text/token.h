/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_TOKEN_H
#define __PERF_DATA_PROFILE_SOURCE_TOKEN_H

/*
 * The tokens of a source file, with its brackets paired.  Comments and white space
 * are the text between tokens.  No macro is expanded and no branch of an #if is left
 * out: a directive is a pair of brackets, from its "#" to the end of its line.
 */

#include <stdbool.h>
#include <string.h>
#include <linux/types.h>

/**
 * struct syntax - how a language's tokens differ from those of the others
 * @has_directives: also lines that a backslash continues, and "1'000"
 * @has_delimited_strings: R"x(...)x"
 * @has_hashed_strings: r#"..."#, the word r#type, and strings of several lines
 * @has_backquotes: `...`
 * @has_lifetimes: 'a
 * @nests_comments: a block comment may hold another
 */
struct syntax {
	bool	has_directives;
	bool	has_delimited_strings;
	bool	has_hashed_strings;
	bool	has_backquotes;
	bool	has_lifetimes;
	bool	nests_comments;
};

enum token_kind {
	TOKEN_EDGE,	/* before the first token and after the last */
	TOKEN_WORD,
	TOKEN_LITERAL,
	TOKEN_MARK,
	TOKEN_OPEN,
	TOKEN_CLOSE,
};

/* Code may look this many tokens before or after one of a file's. */
#define TOKEN_MARGIN	8

/**
 * struct token - a word, a literal or a mark; "<" and ">" are always marks of their own
 * @to_partner: the distance to the other bracket of its pair, or 0
 * @to_parent: the distance back to the bracket around it, or to an edge
 */
struct token {
	const char	*text;
	u32		length;
	u32		line;
	s32		to_partner;
	u32		to_parent : 28, kind : 4;
};

/* A malloc()ed array that starts and ends with TOKEN_MARGIN edges, or NULL. */
struct token *syntax__lex(const struct syntax *syntax, const char *text);
/* The end of the comment at @text, which is @text if there is none. */
const char *syntax__skip_comment(const struct syntax *syntax, const char *text);

#define PARAMS(...)	__VA_ARGS__
/* For printf("%.*s"). */
#define TOKEN_TEXT(t)	PARAMS((int)(t)->length, (t)->text)

static inline const char *token__end(const struct token *t)
{
	return t->text + t->length;
}

static inline bool token__is(const struct token *t, const char *text)
{
	return t->length == strlen(text) && !memcmp(t->text, text, t->length);
}

static inline bool token__same(const struct token *a, const struct token *b)
{
	return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

/* @list has a space between its entries. */
bool token__in(const struct token *t, const char *list);
/* Whether it is a word that holds an entry of @list, in either case. */
bool token__holds(const struct token *t, const char *list);

static inline bool token__is_word(const struct token *t)
{
	return t->kind == TOKEN_WORD;
}

static inline bool token__is_directive(const struct token *t)
{
	return t->kind == TOKEN_OPEN && *t->text == '#';
}

/* Whether a walk over the tokens of one bracket stops at @t, going forwards. */
static inline bool token__ends(const struct token *t)
{
	return t->kind == TOKEN_CLOSE || t->kind == TOKEN_EDGE;
}

/* Whether @t is the first token in its bracket, or in the file. */
static inline bool token__is_first(const struct token *t)
{
	return t[-1].kind == TOKEN_OPEN || t[-1].kind == TOKEN_EDGE;
}

/* The other bracket; any other token is its own partner. */
static inline const struct token *token__partner(const struct token *t)
{
	return t + t->to_partner;
}

static inline const struct token *token__parent(const struct token *t)
{
	return t - t->to_parent;
}

/* These two take a bracket, with all that it holds, for one token. */
static inline const struct token *token__next(const struct token *t)
{
	return t->kind == TOKEN_OPEN ? token__partner(t) + 1 : t + (t->kind != TOKEN_EDGE);
}

static inline const struct token *token__previous(const struct token *t)
{
	return t[-1].kind == TOKEN_CLOSE ? token__partner(t - 1) : t - 1;
}

#define token__for_each_child(open, t) \
	for (const struct token *t = (open) + 1; !token__ends(t); t = token__next(t))

#define token__for_each_parent(child, t)					\
	for (const struct token *t = token__parent(child); t->kind != TOKEN_EDGE;	\
	     t = token__parent(t))

/* If @t is a "<" that has its ">", the token after that; else @t. */
const struct token *token__skip_angles(const struct token *t);
/* The first token of the statement that holds @t, outside any parentheses; and its end. */
const struct token *token__statement(const struct token *t);
const struct token *token__statement_end(const struct token *t);
/* The first token from @from up to @to, at any depth, that is in @list; or NULL. */
const struct token *token__find(const struct token *from, const struct token *to,
				const char *list);
const struct token *token__find_holding(const struct token *from, const struct token *to,
					const char *list);
const struct token *token__find_same(const struct token *from, const struct token *to,
				     const struct token *word);
/* The "," after the element of a list that starts at @t, or the list's end. */
const struct token *token__element_end(const struct token *t);

static inline const struct token *token__next_element(const struct token *t)
{
	t = token__element_end(t);
	return t + token__is(t, ",");
}

#define token__for_each_element(open, t) \
	for (const struct token *t = (open) + 1; !token__ends(t); t = token__next_element(t))

u32 token__nr_elements(const struct token *open);

#endif /* __PERF_DATA_PROFILE_SOURCE_TOKEN_H */
