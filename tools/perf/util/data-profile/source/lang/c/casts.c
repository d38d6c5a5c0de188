// SPDX-License-Identifier: GPL-2.0
/* Code that takes the struct for something else: for bytes, or for its first member. */
#include "c.h"

#define BYTE_TYPES	"char u8 __u8 uint8_t int8_t u_char uchar byte"
/* The second argument of each, or a later one, is memory that another program knows. */
#define SYSTEM_CALLS	"read write pread pwrite send recv sendto recvfrom ioctl setsockopt " \
			"getsockopt syscall"

/* The last word of the type in "(type *)" or "_cast<type *>" that ends at @t; or NULL. */
static const struct token *find_cast(const struct token *t)
{
	const struct token *open = token__partner(t), *word = t - 1;

	if (!token__in(t, ") >") || !token__is(word, "*"))
		return NULL;
	while (token__in(word, "* " C_QUALIFIERS))
		word--;
	if (token__is(t, ")"))
		return token__is_word(open - 1) && !token__is(open - 1, "return") ? NULL : word;

	for (open = word; token__is_word(open) || token__is(open, "::");)
		open--;
	return token__is(open - 1, "reinterpret_cast") ? word : NULL;
}

/* After "&a->b[i]" or "(a + b)". */
static const struct token *operand_end(const struct token *t)
{
	while (token__in(t, "& *"))
		t++;
	for (t = token__next(t); token__in(t, "( [ . ->");)
		t = token__next(t + token__in(t, ". ->"));
	return t;
}

/* The last word of the type that the nearest declaration before @word gives it; or NULL. */
static const struct token *find_type(const struct token *word)
{
	for (const struct token *t = word - 1; token__is_word(word) && t->kind != TOKEN_EDGE; t--) {
		const struct token *type = t - 1 - token__is(t - 1, "*");

		if (token__same(t, word) && token__is_word(type) && !token__is(type, "return") &&
		    token__in(t + 1, type == t - 1 ? "[" : ", ; = )"))
			return type;
	}
	return NULL;
}

static void keep_first(struct rewrite *rw, const struct token *cast)
{
	const struct body_field *first = rw->fields.at;

	if (rw->fields.nr && !rw->type->members->is_implicit && !rewrite__keeps_place(rw, first))
		rewrite__refuse_move(rw, first, first, cast,
				     "this cast may rely on '%.*s' being its first member",
				     FIELD_TEXT(first));
}

/* "(struct base *)object", "*(int *)object" and "(char *)object + 8" */
static void check_cast_from(struct rewrite *rw, const struct token *type, const struct token *end)
{
	bool is_to_pointer = token__is(type + 2, "*");

	if (token__in(type, BYTE_TYPES) && !is_to_pointer) {
		if (token__is(end, "+") && end[1].kind == TOKEN_LITERAL)
			rewrite__refuse_all(rw, type, "this reaches into it by a number of bytes");
	} else if (!token__is(type, "void") || is_to_pointer) {
		keep_first(rw, type);
	}
}

/* "(struct header *)(packet + 14)", but not of memory that is fresh from an allocator. */
static void check_cast_to(struct rewrite *rw, const struct token *t, const struct token *end)
{
	const struct token *word = t + 1, *type;

	while (token__in(word, "( &"))
		word++;
	type = token__in(word + 1, ". -> (") ? NULL : find_type(word);
	if (!type || token__is(type, "void") || rewrite__name(rw, type) || token__find(t, end, "-"))
		return;

	if (!token__in(type, BYTE_TYPES))
		keep_first(rw, t);
	else if (!token__find_holding(token__statement(type), token__statement_end(type),
				      "alloc new align"))
		rewrite__refuse_all(rw, t, "it is laid over the bytes of '%.*s'", TOKEN_TEXT(word));
}

static void check_call(struct rewrite *rw, const struct token *t)
{
	const struct token *start = token__statement(t), *end = token__next(t + 1);

	if (token__in(t, "mmap shmat") && !token__find_holding(t, end, "ANON") &&
	    rewrite__find_name(rw, start, end))
		rewrite__refuse_all(rw, t, "%.*s() maps it from outside the program",
				    TOKEN_TEXT(t));

	if (!token__in(t, "fread fwrite " SYSTEM_CALLS) || token__in(t - 1, ". ->"))
		return;
	token__for_each_element(t + 1, argument) {
		const struct token *word = rewrite__whole(rw, argument,
							  token__element_end(argument));

		if (word && rewrite__name(rw, word)->word != word &&
		    (argument == t + 2) == (*t->text == 'f'))
			rewrite__refuse_all(rw, t, "%.*s() takes it as bytes", TOKEN_TEXT(t));
	}
}

/* In "union { struct s parts; u64 raw[2]; }", the array is another view of it. */
static void check_union(struct rewrite *rw, const struct name *member)
{
	const struct token *body = token__parent(member->word), *tag;
	const struct token *keyword = token__is(body, "{") ? c__keyword_of(body, &tag) : NULL;

	if (!keyword || !token__is(keyword, "union"))
		return;

	token__for_each_child(body, t) {
		if (token__is(t + 1, "[") && !token__holds(t, "pad align dummy") &&
		    (token__in(t - 1, C_TYPE_WORDS) || token__holds(t - 1, "8 16 32 64")))
			rewrite__refuse_all(rw, t, "a union lays '%.*s' over it", TOKEN_TEXT(t));
	}
}

static void visit(struct rewrite *rw, const struct token *t)
{
	const struct token *type = t->kind == TOKEN_WORD ? NULL : find_cast(t);
	const struct name *name;

	if (token__is_word(t) && token__is(t + 1, "("))
		check_call(rw, t);
	if (!type)
		return;

	name = rewrite__name(rw, type);
	if (!name && rewrite__whole(rw, t + 1, operand_end(t + 1)))
		check_cast_from(rw, type, operand_end(t + 1));
	else if (name && name->is_type && !token__is(type + 2, "*"))
		check_cast_to(rw, t, operand_end(t + 1));
}

/*
 *	struct block { char room[ROOM]; struct state state; };
 *	#define room_of(state)	((char *)(state) - ROOM)
 *
 * The length of an array, taken from a pointer to bytes, leads back from the member after it.
 */
static void visit_headroom(struct rewrite *rw, const struct token *t)
{
	const struct token *type = find_cast(t), *end = type ? operand_end(t + 1) : t;

	if (!token__is(end, "-") || !type || !token__in(type, BYTE_TYPES))
		return;

	for (size_t i = 0; i + 1 < rw->fields.nr; i++) {
		const struct body_field *f = &rw->fields.at[i];

		if (f->name && token__is(f->name + 1, "[") && token__is_word(end + 1) &&
		    token__same(f->name + 2, end + 1) &&
		    (f[1].rank != f->rank + 1 || rw->is_padded || rw->is_aligned))
			rewrite__refuse_move(rw, f, f + 1, end,
					     "this may reach '%.*s' from the member after it",
					     FIELD_TEXT(f));
	}
}

/* Where a file casts to the struct @peer, or takes an offset in it; else NULL. */
static const struct token *find_overlay(struct rewrite *rw, const struct token *peer)
{
	vector__for_each(&rw->files, file) {
		for (const struct token *t = rewrite__use(rw, *file, peer);
		     t && t->kind != TOKEN_EDGE; t++) {
			if (token__same(t, peer) &&
			    (find_cast(t + 2) == t || token__is(token__parent(t) - 1, "offsetof")))
				return t;
		}
	}
	return NULL;
}

/*
 *	struct blob { int tag; size_t len; void *links[1]; };
 *	struct bare_blob { int tag; size_t len; char bytes[]; };
 *
 * A struct that starts with the same declarations may be another view of this one.  The debug
 * information lacks it if the code only casts to it, or takes its offsets.
 */
static void check_peer(struct rewrite *rw, const struct token *keyword)
{
	const struct token *name, *body = c__definition(keyword, &name), *t = rw->body, *use;
	const struct body_field *last = NULL;
	bool is_kept = true;

	if (!body || body == rw->body)
		return;

	while (t < token__partner(rw->body) && token__same(t, body + (t - rw->body)))
		t++;
	vector__for_each(&rw->fields, field) {
		if (rw->items.at[field->item].end <= t && field->nr_members) {
			is_kept &= rewrite__keeps_place(rw, field) &&
				   !rw->gaps[rw->positions[field->member]].pad;
			last = field;
		}
	}
	use = is_kept || last == rw->fields.at ? NULL : find_overlay(rw, name ?: token__next(body));
	if (use)
		rewrite__refuse_move(rw, rw->fields.at, last, use,
				     "%.*s starts with the same members, and may be laid over it",
				     TOKEN_TEXT(use));
}

void c__check_casts(struct rewrite *rw)
{
	vector__for_each(&rw->fields, field) {
		const struct token *name = field->name;

		if (name && token__is(name + 1, "[") && token__is_word(name + 2) &&
		    token__holds(name - 1, BYTE_TYPES))
			rewrite__add_users(rw, name + 2);
	}
	rewrite__scan(rw, visit_headroom);
	rewrite__scan(rw, visit);
	vector__for_each(&rw->names, name) {
		if (name->is_member && !name->is_pointer && !name->is_holder)
			check_union(rw, name);
	}
	for (const struct token *t = rw->file->tokens + TOKEN_MARGIN; t->kind != TOKEN_EDGE; t++)
		check_peer(rw, t);
}
