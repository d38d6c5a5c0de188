// SPDX-License-Identifier: GPL-2.0
/*
 * Leave out of a C++ name what its programmer did: inline namespaces, and template
 * arguments that have their default.  The debug info marks both, but only where it
 * defines the type, so those of the standard library are also known by name.
 */
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "../../strbuf.h"
#include "short-name.h"
#include "spelling.h"
#include "../typeinfo.h"

/* A list that is deeper or longer is left as it is. */
#define MAX_LEVELS	32
#define MAX_ARGUMENTS	32

struct writer {
	struct strbuf			*text;
	const struct dtype_member	*inline_scopes;
	u32				nr_inline_scopes;
	int				level;
};

struct arguments {
	struct spelling			at[MAX_ARGUMENTS];
	u32				nr;
	/* NULL, or one for each. */
	const struct dtype_member	*described;
};

static const char * const respellings[][2] = {
	{ "(anonymous namespace)::", "" },
	{ "long long unsigned int", "unsigned long long" },
	{ "long long int", "long long" },
	{ "long unsigned int", "unsigned long" },
	{ "long int", "long" },
	{ "short unsigned int", "unsigned short" },
	{ "short int", "short" },
};

static bool is_word_char(char c)
{
	return isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

static bool equals(const char *text, size_t length, const char *word)
{
	return length == strlen(word) && !memcmp(text, word, length);
}

/* @name is a qualified name up to a "::", of which @last is the last part. */
static bool is_inline_scope(struct writer *w, const char *name, const char *last, const char *end)
{
	static const char * const standard[] = {
		"__cxx11::", "_V2::", "__n4861::", "__1::", "__2::", "__ndk1::", "__Cr::", "__fs::",
	};

	for (size_t i = 0; i < ARRAY_SIZE(standard); i++) {
		if (strstarts(name, "std::") && equals(last, end - last, standard[i]))
			return true;
	}
	for (u32 i = 0; i < w->nr_inline_scopes; i++) {
		if (equals(name, end - name, w->inline_scopes[i].name))
			return true;
	}
	return false;
}

/* The arguments of std::@stem, if @argument is one; else NULL. */
static const char *standard_template(const struct spelling *argument, const char *stem)
{
	const char *open = memchr(argument->text, '<', argument->length);
	size_t length = strlen(stem);

	if (!open || !strstarts(argument->text, "std::") ||
	    (size_t)(open - argument->text) < strlen("std::") + length)
		return NULL;
	return *(open - length - 1) == ':' && !memcmp(open - length, stem, length) ? open : NULL;
}

/* As the last argument of the standard template @stem. */
static bool is_standard_default(const struct spelling *stem, const struct arguments *arguments)
{
	static const char * const of_first[] = {
		"less", "hash", "equal_to", "char_traits", "default_delete", "deque", "vector",
	};
	const struct spelling *first = arguments->at, *last = &arguments->at[arguments->nr - 1];
	bool is_heap = equals(stem->text, stem->length, "priority_queue");
	bool is_adaptor = equals(stem->text, stem->length, "stack") ||
			  equals(stem->text, stem->length, "queue");
	struct spelling inner;

	if (equals(stem->text, stem->length, "pair") || equals(stem->text, stem->length, "tuple") ||
	    equals(stem->text, stem->length, "variant"))
		return false;
	if (standard_template(last, "allocator") ||
	    strstarts(last->text, "(__gnu_cxx::_Lock_policy)"))
		return true;

	for (size_t i = 0; i < ARRAY_SIZE(of_first); i++) {
		const char *open = standard_template(last, of_first[i]);

		if (!open || !spelling__argument(open, 0, &inner) ||
		    inner.length != first->length || memcmp(inner.text, first->text, inner.length))
			continue;
		if (!strcmp(of_first[i], "deque"))
			return is_adaptor;
		return is_heap || strcmp(of_first[i], "vector");
	}
	return false;
}

/* Returns the end of the list at @open, or NULL. */
static const char *read_arguments(const char *open, struct dtype *type, struct arguments *arguments)
{
	arguments->nr = 0;
	while (arguments->nr < MAX_ARGUMENTS &&
	       spelling__next_argument(&open, &arguments->at[arguments->nr]))
		arguments->nr++;
	if (*open != '>')
		return NULL;

	/* Those of an outer class are not the type's own. */
	if (!type || strstarts(open + 1, "::") ||
	    dtype__list(type, DTYPE_ARGUMENTS, &arguments->described) != arguments->nr)
		arguments->described = NULL;
	return open + 1;
}

static void put_text(struct writer *w, const char *at, const char *end, struct dtype *type);

/* The class that a template argument names, through pointers and arrays. */
static struct dtype *class_of(struct dtype *owner, const struct dtype_member *argument)
{
	struct dtype *type = dtype__described_plain(typeinfo__type(owner->info, argument->ref));

	for (int depth = 0; type && depth < MAX_LEVELS &&
	     (type->kind == DTYPE_POINTER || type->kind == DTYPE_ARRAY); depth++)
		type = dtype__described_plain(dtype__described_target(type));
	return dtype__is_aggregate(type) ? dtype__plain(type) : NULL;
}

static void put_arguments(struct writer *w, const struct arguments *arguments, struct dtype *type)
{
	strbuf_addch(w->text, '<');
	w->level++;
	for (u32 i = 0; i < arguments->nr; i++) {
		const char *at = arguments->at[i].text, *end = at + arguments->at[i].length;
		const char *suffix = end - strlen(" const");

		if (i)
			strbuf_addstr(w->text, ", ");
		/* GCC has "int const". */
		if (suffix > at && strstarts(suffix, " const") && !strchr("*)", suffix[-1])) {
			strbuf_addstr(w->text, "const ");
			end = suffix;
		}
		put_text(w, at, end,
			 arguments->described ? class_of(type, &arguments->described[i]) : NULL);
	}
	w->level--;
	strbuf_addch(w->text, '>');
}

/* std::basic_string<char> is std::string, and so on for streams. */
static bool put_alias(struct writer *w, const struct spelling *stem,
		      const struct arguments *arguments)
{
	const struct spelling *first = arguments->at;
	bool is_wide;

	if (arguments->nr != 1 || !strstarts(stem->text, "basic_"))
		return false;

	is_wide = equals(first->text, first->length, "wchar_t");
	if (!is_wide && !equals(first->text, first->length, "char"))
		return false;

	strbuf_addf(w->text, "%s%.*s", is_wide ? "w" : "", stem->length - (int)strlen("basic_"),
		    stem->text + strlen("basic_"));
	return true;
}

/* Returns where the arguments that follow @stem end. */
static const char *put_template(struct writer *w, const struct spelling *stem, bool is_standard,
				struct dtype *type)
{
	const char *open = stem->text + stem->length, *end;
	struct arguments arguments;

	end = w->level < MAX_LEVELS ? read_arguments(open, type, &arguments) : NULL;
	while (end && arguments.nr > 1 &&
	       ((arguments.described && arguments.described[arguments.nr - 1].is_default) ||
		(is_standard && is_standard_default(stem, &arguments))))
		arguments.nr--;

	if (end && is_standard && put_alias(w, stem, &arguments))
		return end;

	strbuf_add(w->text, stem->text, stem->length);
	if (end)
		put_arguments(w, &arguments, type);
	return end ?: open;
}

/* Returns the end of the qualified name at @name. */
static const char *put_name(struct writer *w, const char *name, struct dtype *type)
{
	const char *at = name;

	while (is_word_char(*at)) {
		struct spelling word = { at, 0 };

		while (is_word_char(*at))
			at++;
		word.length = at - word.text;

		if (strstarts(at, "::") && is_inline_scope(w, name, word.text, at + 2)) {
			at += 2;
			continue;
		}
		if (*at == '<')
			at = put_template(w, &word, strstarts(name, "std::"), type);
		else
			strbuf_add(w->text, word.text, word.length);

		if (!strstarts(at, "::"))
			break;
		strbuf_addstr(w->text, "::");
		at += 2;
	}
	return at;
}

static bool put_respelled(struct writer *w, const char **at)
{
	for (size_t i = 0; i < ARRAY_SIZE(respellings); i++) {
		const char *from = respellings[i][0], *to = respellings[i][1];

		if (strstarts(*at, from) && (!*to || !is_word_char((*at)[strlen(from)]))) {
			strbuf_addstr(w->text, to);
			*at += strlen(from);
			return true;
		}
	}
	return false;
}

static void put_text(struct writer *w, const char *at, const char *end, struct dtype *type)
{
	while (at < end) {
		if (put_respelled(w, &at))
			continue;

		if (is_word_char(*at))
			at = put_name(w, at, type);
		else if (*at++ != ' ' || (*at != '*' && *at != '&'))
			strbuf_addch(w->text, at[-1]);
	}
}

void cxx_name__shorten(struct strbuf *text, const char *name, struct dtype *type)
{
	struct writer w = { .text = text };

	if (strstr(name, "::"))
		w.nr_inline_scopes = dtype__list(type, DTYPE_INLINE_SCOPES, &w.inline_scopes);
	put_text(&w, name, name + strlen(name), dtype__is_aggregate(type) ? type : NULL);
}
