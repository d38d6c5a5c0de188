// SPDX-License-Identifier: GPL-2.0
/*
 * One lexer for C, C++, Rust and Go, whose tokens differ only as struct syntax says.
 * It takes any text: what is left open ends with its line or with the file.
 */
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "util/binary/vector.h"
#include "token.h"

/**
 * struct lexer - a file, as far as it is read
 * @open: the index of the innermost open bracket, or of an edge
 * @directive: the index of the "#" that started this line, or 0
 * @branches: @open at each #if that is not yet ended.  Each branch starts from that,
 *	since two branches often open or close the same brace.
 */
struct lexer {
	const struct syntax	*syntax;
	DECLARE_VECTOR(tokens, struct token);
	DECLARE_VECTOR(branches, u32);
	u32			open, directive, line;
	bool			failed;
};

static bool is_word_byte(char c)
{
	return (u8)c >= 0x80 || isalnum(c) || c == '_' || c == '$';
}

/* The length of a backslash at @p with the end of its line, or 0. */
static int splice_length(const struct syntax *syntax, const char *p)
{
	if (!syntax->has_directives || *p != '\\')
		return 0;
	return p[1] == '\n' ? 2 : strstarts(p + 1, "\r\n") ? 3 : 0;
}

static bool is_line_end(const char *p)
{
	return !*p || *p == '\n' || (*p == '\r' && p[1] == '\n');
}

const char *syntax__skip_comment(const struct syntax *syntax, const char *p)
{
	int depth = 1;

	if (p[0] == '/' && p[1] == '/') {
		while (!is_line_end(p))
			p += splice_length(syntax, p) ?: 1;
		return p;
	}
	if (p[0] != '/' || p[1] != '*')
		return p;

	for (p += 2; *p && depth; p++) {
		if (p[0] == '*' && p[1] == '/') {
			depth--;
			p++;
		} else if (syntax->nests_comments && p[0] == '/' && p[1] == '*') {
			depth++;
			p++;
		}
	}
	return p;
}

static const char *skip_quoted(const struct syntax *syntax, const char *p)
{
	char quote = *p++;
	bool spans_lines = quote == '"' && syntax->has_hashed_strings;

	while (*p && *p != quote && (spans_lines || !is_line_end(p)))
		p += splice_length(syntax, p) ?: 1 + (*p == '\\' && p[1]);
	return p + (*p == quote);
}

/* Past the first @before, then @length bytes like those of @mark, then @after. */
static const char *skip_raw(const char *p, const char *before, const char *mark, size_t length,
			    const char *after)
{
	for (; *p; p++) {
		if (*p == *before && !strncmp(p + 1, mark, length) &&
		    strstarts(p + 1 + length, after))
			return p + 1 + length + strlen(after);
	}
	return p;
}

static void scan_word(const struct syntax *syntax, struct token *t)
{
	const char *p = t->text;
	size_t marks;

	if (syntax->has_hashed_strings && strstarts(p, "r#") && is_word_byte(p[2]))
		p += 2;
	while (is_word_byte(*p))
		p++;
	t->length = p - t->text;
	t->kind = TOKEN_WORD;

	if (syntax->has_delimited_strings && *p == '"' && token__in(t, "R LR uR UR u8R")) {
		marks = strcspn(p + 1, "(\n");
		p = skip_raw(p + 1 + marks, ")", p + 1, marks, "\"");
	} else if (syntax->has_hashed_strings && p[strspn(p, "#")] == '"' &&
		   token__in(t, "r br cr")) {
		marks = strspn(p, "#");
		p = skip_raw(p + marks + 1, "\"", p, marks, "");
	} else {
		return;
	}
	t->length = p - t->text;
	t->kind = TOKEN_LITERAL;
}

static const char *skip_number(const struct syntax *syntax, const char *p)
{
	while (is_word_byte(*p) || (*p == '.' && p[1] != '.') ||
	       (*p == '\'' && syntax->has_directives && is_word_byte(p[1])))
		p++;
	return p;
}

static bool is_lifetime(const struct syntax *syntax, const char *p)
{
	if (!syntax->has_lifetimes || *p++ != '\'' || !is_word_byte(*p))
		return false;
	while (is_word_byte(*p))
		p++;
	return *p != '\'';
}

/* Set the length and kind of the token at t->text. */
static void scan(const struct syntax *syntax, struct token *t)
{
	const char *p = t->text;

	t->kind = TOKEN_LITERAL;
	if (isdigit(*p) || is_lifetime(syntax, p)) {
		t->length = skip_number(syntax, p + 1) - p;
	} else if (is_word_byte(*p)) {
		scan_word(syntax, t);
	} else if (*p == '"' || *p == '\'') {
		t->length = skip_quoted(syntax, p) - p;
	} else if (*p == '`' && syntax->has_backquotes) {
		t->length = skip_raw(p + 1, "`", "", 0, "") - p;
	} else {
		t->kind = strchr("([{", *p) ? TOKEN_OPEN : strchr(")]}", *p) ? TOKEN_CLOSE :
									       TOKEN_MARK;
		t->length = 2;
		if (!p[1] || !token__in(t, ":: -> => == != <= := .. ++ -- ## && ||"))
			t->length = 1;
	}
}

static void lexer__add(struct lexer *lexer, struct token token)
{
	u32 index = lexer->tokens.nr;
	struct token *t = vector__push(&lexer->tokens), *open;

	lexer->failed |= !t;
	if (!t)
		return;

	*t = token;
	t->line = lexer->line;
	open = &lexer->tokens.at[lexer->open];
	if (t->kind == TOKEN_CLOSE && t->length &&
	    !token__is(open, *t->text == ')' ? "(" : *t->text == ']' ? "[" : "{"))
		t->kind = TOKEN_MARK;

	if (t->kind == TOKEN_CLOSE) {
		open->to_partner = t - open;
		t->to_partner = open - t;
		lexer->open -= open->to_parent;
	}
	t->to_parent = t->kind == TOKEN_EDGE ? 0 : index - lexer->open;
	if (t->kind == TOKEN_OPEN)
		lexer->open = index;
}

static void lexer__end_directive(struct lexer *lexer, const char *p)
{
	const struct token *name;
	u32 *branch;

	/* A macro may leave brackets open. */
	for (u32 i = lexer->open; i > lexer->directive; i -= lexer->tokens.at[i].to_parent)
		lexer->tokens.at[i].kind = TOKEN_MARK;
	lexer->open = lexer->directive;
	lexer__add(lexer, (struct token) { .text = p, .kind = TOKEN_CLOSE });
	if (lexer->failed)
		return;

	name = &lexer->tokens.at[lexer->directive + 1];
	lexer->directive = 0;
	if (token__in(name, "if ifdef ifndef")) {
		branch = vector__push(&lexer->branches);
		lexer->failed |= !branch;
		if (branch)
			*branch = lexer->open;
	} else if (lexer->branches.nr && token__in(name, "else elif elifdef elifndef")) {
		lexer->open = lexer->branches.at[lexer->branches.nr - 1];
	} else if (lexer->branches.nr && token__is(name, "endif")) {
		lexer->branches.nr--;
	}
}

struct token *syntax__lex(const struct syntax *syntax, const char *text)
{
	struct lexer lexer = { .syntax = syntax, .open = TOKEN_MARGIN - 1, .line = 1 };
	const char *p = text + (strstarts(text, "\xef\xbb\xbf") ? 3 : 0);
	bool starts_line = true;

	if (vector__reserve(&lexer.tokens, TOKEN_MARGIN))
		return NULL;
	while (lexer.tokens.nr < TOKEN_MARGIN)
		lexer.tokens.at[lexer.tokens.nr++] = (struct token) { .text = text };

	while (!lexer.failed) {
		const char *end = syntax__skip_comment(syntax, p) + splice_length(syntax, p);
		struct token token = { .text = p };

		if (is_line_end(p) && lexer.directive)
			lexer__end_directive(&lexer, p);
		if (!*p)
			break;

		if (end == p && isspace(*p) && isascii(*p)) {
			starts_line |= *p == '\n';
			end++;
		} else if (end == p) {
			scan(syntax, &token);
			if (starts_line && syntax->has_directives && token__is(&token, "#")) {
				token.kind = TOKEN_OPEN;
				lexer.directive = lexer.tokens.nr;
			}
			lexer__add(&lexer, token);
			starts_line = false;
			end = token__end(&token);
		}
		for (; p < end; p++)
			lexer.line += *p == '\n';
	}

	for (int i = 0; i < TOKEN_MARGIN; i++)
		lexer__add(&lexer, (struct token) { .text = p });
	free(lexer.branches.at);
	if (!lexer.failed)
		return lexer.tokens.at;
	free(lexer.tokens.at);
	return NULL;
}
