// SPDX-License-Identifier: GPL-2.0
/* Code that relies on where the members are, and code that would not honour an alignment. */
#include "c.h"

#define OFFSETOF	"offsetof __builtin_offsetof offsetofend"
#define MEASURES	OFFSETOF " sizeof"
/* What is in the name of a function whose result depends on each byte. */
#define BYTE_FUNCTIONS	"read write send recv _user cmp hash crc checksum"

/* The function that has @t in one of its arguments, or a token that is no word. */
static const struct token *callee_of(const struct token *t)
{
	t = token__parent(t);
	while (token__is(t, "(") && !token__is_word(t - 1))
		t = token__parent(t);
	return token__is(t, "(") ? t - 1 : t;
}

static bool is_macro_parameter(const struct token *t)
{
	token__for_each_parent(t, parent) {
		if (token__is_directive(parent))
			return *token__end(parent + 2) == '(' &&
			       token__find_same(parent + 3, token__next(parent + 3), t);
	}
	return false;
}

/*
 * An offset is harmless if it leads to its own member, as in container_of() and in a
 * table, or if it sizes an object up to its last.  Any other may be the end of a range:
 *
 *	memset(s, 0, offsetof(struct s, name));
 */
static bool is_harmless(struct rewrite *rw, const struct token *t, const struct token *member)
{
	const struct token *start = token__statement(t), *end = token__statement_end(t);
	const struct token *after = token__next(t + 1);
	const struct body_field *field = rewrite__field(rw, member);
	struct source_file *file = rewrite__file_of(rw, t->text);
	size_t last = rw->fields.nr - 1;

	/* A check of the layout, in a file that is no part of the program. */
	if (!source_file_list__has(&rw->program, file) &&
	    source_file__has_extension(file, C_UNIT_EXTENSIONS))
		return true;
	if (field == &rw->fields.at[last] && field->rank == last && !token__is(after, "-"))
		return true;
	if (token__holds(callee_of(t), "print") || token__is(after, "/") ||
	    (token__in(t - 1, "{ , =") && token__in(after, ", }") && token__is(token__parent(t), "{")))
		return true;
	if (token__find(start, t, MEASURES) || token__find(after, end, MEASURES))
		return false;
	return is_macro_parameter(member) ||
	       (token__in(t - 1, "+ -") && !token__holds(callee_of(t), "mem"));
}

static void check_offsetof(struct rewrite *rw, const struct token *t)
{
	const struct token *comma = token__element_end(t + 2);
	const struct token *word = rewrite__find_name(rw, t + 2, comma);
	const struct name *name = word ? rewrite__name(rw, word) : NULL;
	const struct token *member = comma + 1;

	if (!name || (name->is_holder && !token__is(member + 1, ".")))
		return;

	if (name->is_holder)
		member += 2;
	if (name->is_holder && !rewrite__field(rw, member))
		return;

	if (token__find_holding(token__statement(t), t, "assert BUILD_BUG"))
		rewrite__refuse_all(rw, t, "the offset of a member is asserted");
	else if (token__is(t, "offsetofend") || !is_harmless(rw, t, member))
		rewrite__refuse_all(rw, t, "offsetof() may stand for a range of its members");
}

static void check_sizeof(struct rewrite *rw, const struct token *t)
{
	const struct token *end = token__next(t + 1 + token__is(t + 1, "*"));
	const struct token *word = token__in(end, ". ->") ? NULL :
				   rewrite__find_name(rw, t + 1, end);
	const struct name *name = word ? rewrite__name(rw, word) : NULL;

	if (!name || token__is(word + 1, "*") ||
	    (name->is_pointer && !token__find(t, end, "* [")))
		return;

	if (token__find_holding(token__statement(t), t, "static_assert BUILD_BUG CTASSERT") ||
	    (token__in(end, "== !=") && end[1].kind == TOKEN_LITERAL && !token__is(end + 1, "0")))
		rewrite__refuse_all(rw, t, "its size is asserted");
	else if (token__holds(callee_of(t), BYTE_FUNCTIONS) &&
		 !token__holds(callee_of(t), "thread alloc"))
		rewrite__refuse_all(rw, t, "%.*s() takes it as bytes", TOKEN_TEXT(callee_of(t)));
}

/* The member in "&object->member", at or after a cast; else NULL. */
static const struct token *find_address(struct rewrite *rw, const struct token *t)
{
	while (token__is(t, "("))
		t = token__in(t + 1, "& (") ? t + 1 : token__next(t);
	if (!token__is(t, "&") || !rewrite__name(rw, t + 1) || !token__in(t + 2, ". ->"))
		return NULL;
	return rewrite__field(rw, t + 3) ? t + 3 : NULL;
}

/*
 *	memset(&s->first, 0, (char *)&s->last - (char *)&s->first);
 *	memset(&s->first, 0, sizeof(s->first) + sizeof(s->second));
 *	memset(&s->first, 0, 3 * sizeof(s->first));
 *	memset(&s->first, 0, 24);
 */
static void check_range(struct rewrite *rw, const struct token *t)
{
	const struct token *member = find_address(rw, t + 1), *size = t + 1;
	bool is_range = member && token__is(t, "-");

	if (member && token__is(t, "(") && token__in(t - 1, "memset memcpy memmove bzero") &&
	    token__is(member + 1, ",") &&
	    !rw->type->members[rewrite__field(rw, member)->member].is_aggregate) {
		token__for_each_element(t, argument)
			size = argument;
		is_range = size->kind == TOKEN_LITERAL &&
			   strtoul(size->text, NULL, 0) > sizeof(u64);
		for (; !token__ends(size); size = token__next(size))
			is_range |= token__in(size, "+ - *");
	}
	if (is_range)
		rewrite__refuse_all(rw, t, "a range of its members starts at '%.*s'",
				    TOKEN_TEXT(member));
}

/* "(char *)&s->last - (char *)s", "&s->x + 1" and "(&x)[i]" go from a member to others. */
static void check_address(struct rewrite *rw, const struct token *t)
{
	const struct token *member = find_address(rw, t);

	if (!member && token__is(t - 1, "(") && t > rw->body && t < rw->tail)
		member = t + 1;
	if (!member || !rewrite__field(rw, member) || !token__in(t - 1, "( ) = , return") ||
	    rw->type->members[rewrite__field(rw, member)->member].is_aggregate)
		return;

	if (token__in(member + 1, "+ -") ||
	    (token__is(member + 1, ")") && token__partner(member + 1) == t - 1 &&
	     !token__is_word(t - 2 + token__is(t - 2, "return")) && token__in(member + 2, "[ + -")))
		rewrite__refuse_all(rw, t, "the address of '%.*s' leads to other members",
				    TOKEN_TEXT(member));
}

/* "ASSERT_OFFSET(struct s, name, 8)" */
static void check_assertion(struct rewrite *rw, const struct token *t)
{
	const struct token *word = rewrite__whole(rw, t + 2, token__element_end(t + 2));

	if (word && rewrite__name(rw, word)->is_type && token__holds(t, "offset size layout"))
		rewrite__refuse_all(rw, t, "its layout is asserted");
}

/* malloc() gives 16 bytes of alignment, and so do "new" and containers before C++17. */
static void check_allocation(struct rewrite *rw, const struct token *t)
{
	const struct name *name = rewrite__name(rw, t);

	if (!name || token__in(t + 1, ". ->"))
		return;
	if ((name->is_type &&
	     (token__is(t + 1, ">") || (token__in(t - 1, "< ::") && token__is(t + 1, ",")))) ||
	    token__find_holding(token__statement(t), token__statement_end(t), "alloc") ||
	    token__find(token__statement(t), t, "new"))
		rewrite__refuse(rw, t, "it is allocated here, where an alignment may not be honoured");
}

static void visit(struct rewrite *rw, const struct token *t)
{
	if (t->kind == TOKEN_LITERAL)
		return;

	if (token__in(t, "- ("))
		check_range(rw, t);
	else if (token__is(t, "sizeof"))
		check_sizeof(rw, t);
	else if (token__is(t + 1, "(") && token__in(t, OFFSETOF))
		check_offsetof(rw, t);
	else if (token__is(t, "&"))
		check_address(rw, t);
	else if (token__is(t + 1, "(") && token__holds(t, "assert check"))
		check_assertion(rw, t);
}

void c__check_layout(struct rewrite *rw)
{
	rewrite__scan(rw, visit);
	if (rw->is_aligned && !rw->plan->is_never_allocated)
		rewrite__refuse(rw, NULL, "it may be allocated where an alignment is not honoured");
	if (rw->is_aligned)
		rewrite__scan(rw, check_allocation);
}
