// SPDX-License-Identifier: GPL-2.0
/*
 * Rust.  Only #[repr(C)] makes the order of the fields that of memory.  Padding is a field,
 * and so is alignment: an empty array of a type that is aligned.  Each literal of the struct
 * has to name those too.
 */
#include <linux/kernel.h>

#include "languages.h"

/* What these do is the same in any order, and with more fields. */
#define PLAIN_ATTRIBUTES	"allow warn deny forbid expect doc cfg cfg_attr repr derive " \
				"must_use non_exhaustive deprecated"
#define PLAIN_DERIVES		"Clone Copy Debug Default PartialEq Eq"
/* A longer array has no Default. */
#define MAX_DEFAULT_ARRAY	32

static const struct token *definition(const struct token *t, const struct token **name)
{
	if (!token__is(t, "struct") || !token__is_word(t + 1))
		return NULL;

	*name = t + 1;
	for (t = token__skip_angles(t + 2); !token__ends(t) && !token__in(t, "; {");)
		t = token__next(t);
	/* The fields of a tuple struct are found, so that it can be refused. */
	return token__is(t, "{") ? t : token__is(token__skip_angles(*name + 1), "(") ?
				       token__skip_angles(*name + 1) : NULL;
}

static const struct token *skip_attributes(const struct token *t)
{
	while (token__is(t, "#") && token__is(t + 1, "["))
		t = token__next(t + 1);
	return t;
}

/* Where the item starts, but for its attributes: at "pub(crate)". */
static const struct token *find_visibility(const struct token *keyword)
{
	const struct token *t = token__is(keyword - 1, ")") ? token__previous(keyword) : keyword;

	return token__is(t - 1, "pub") ? t - 1 : keyword;
}

static void read_head(struct rewrite *rw)
{
	rw->head = find_visibility(rw->keyword);
	rw->tail = token__next(rw->body);
	while (token__is(rw->head - 1, "]") && token__is(token__previous(rw->head) - 1, "#"))
		rw->head = token__previous(rw->head) - 1;

	if (token__is(rw->body, "("))
		rewrite__refuse_all(rw, NULL, "the program names its fields by their places");
	if (token__find(rw->head, rw->keyword, "packed"))
		rewrite__refuse_all(rw, NULL, "it is packed");
}

static void read_fields(struct rewrite *rw)
{
	read_head(rw);
	for (const struct token *t = rw->body + 1, *end; !token__ends(t); t = end) {
		const struct token *name = skip_attributes(t);
		struct body_field *field;

		while (!token__ends(name) && !token__in(name + 1, ": ,"))
			name = token__next(name);
		for (end = name; !token__ends(end) && !token__is(end, ",");)
			end = token__skip_angles(end) != end ? token__skip_angles(end) :
							       token__next(end);

		field = rewrite__add_item(rw, t, end + token__is(end, ",")) ?
			rewrite__add_field(rw, t, end, name) : NULL;
		if (!field)
			return;
		field->is_optional = token__find(t, name, "cfg");
		field->is_generic = !token__in(name + 2, "PhantomData NonNull AtomicPtr") &&
				    tokens__are_generic(name + 1, end, rw->name + 1);
		end += token__is(end, ",");
	}
}

static void check_attributes(struct rewrite *rw)
{
	for (const struct token *t = rw->head; t < rw->keyword; t++) {
		if ((token__is(t - 2, "#") && !token__in(t, PLAIN_ATTRIBUTES)) ||
		    (token__is(token__parent(t) - 1, "derive") && token__in(t + 1, ", )") &&
		     token__is_word(t) && !token__in(t, PLAIN_DERIVES)) ||
		    (token__is(token__parent(t) - 1, "repr") && token__in(t, "transparent simd Rust")))
			rewrite__refuse_all(rw, t, "%.*s may depend on its fields and their order",
					    TOKEN_TEXT(t));
	}
}

static bool is_own_name(struct rewrite *rw, const struct token *t)
{
	vector__for_each(&rw->names, name) {
		if (name->is_type && !name->is_holder && token__same(name->word, t))
			return true;
	}
	return false;
}

/* The "Name" of "impl<T> Trait<U> for path::Name<T> {". */
static const struct token *find_implemented(const struct token *start, const struct token *body)
{
	const struct token *end = token__find(start, body, "where") ?: body;
	const struct token *t = token__find(start, end, "for") ?: token__find(start, end, "impl");

	for (t = token__skip_angles(t + 1); token__is(t + 1, "::");)
		t += 2;
	return t;
}

/* Whether the "impl" block around @t is for the struct. */
static bool is_in_impl(struct rewrite *rw, const struct token *t)
{
	token__for_each_parent(t, parent) {
		const struct token *start = skip_attributes(token__statement(parent));

		if (token__is(parent, "{") && token__is(start + token__is(start, "unsafe"), "impl"))
			return is_own_name(rw, find_implemented(start, parent));
	}
	return false;
}

static void visit_type(struct rewrite *rw, struct name type, const struct token *t)
{
	const struct token *start = skip_attributes(token__statement(t)), *before = t;
	const struct token *keyword = token__find(start, t, "type fn"), *holder;
	const struct token *outer = token__find(token__statement(token__parent(t)),
						token__parent(t), "struct");

	while (token__in(before - 1, "& mut :: < [") || token__in(before, ":: <"))
		before--;

	if (token__is(t - 1, "struct")) {
		if (!type.is_holder)
			rewrite__add_rival(rw, t);
	} else if (token__is(t + 1, "as") && token__is_word(t + 2)) {
		type.word = t + 2;
		rewrite__add_name(rw, type);
	} else if (keyword && token__is(keyword, "type") && token__is(before - 1, "=")) {
		type.word = keyword + 1;
		type.is_holder |= token__find(before, t, "< [") != NULL;
		rewrite__add_name(rw, type);
	} else if (keyword && token__is(before - 1, "->")) {
		rewrite__add_name(rw, (struct name) { .word = keyword + 1, .is_holder = true });
	} else if (token__is(before - 1, ":") && token__is_word(before - 2)) {
		type.is_holder |= token__find(before, t, "<") != NULL;
		type.is_member = outer && definition(outer, &holder) == token__parent(t);
		rewrite__add_object(rw, before - 2, type);
		if (type.is_member)
			rewrite__add_name(rw, (struct name) {
				.word = holder, .is_type = true, .is_holder = true,
			});
	}
}

/* "let a = Arc::new(Name::new());" and "for b in &names {" */
static void visit_deduced(struct rewrite *rw, const struct token *t)
{
	const struct token *word = t + 1 + token__is(t + 1, "mut"), *end = word;

	if (!token__in(t, "let for") || !token__in(word + 1, "= in"))
		return;
	while (!token__ends(end) && !token__is(end, token__is(t, "let") ? ";" : "{"))
		end = token__next(end);
	if (rewrite__find_name(rw, word + 2, end))
		rewrite__add_object(rw, word, (struct name) { .is_holder = true });
}

/* Whether the "{" at @open names each field, as a literal must, and a pattern with no "..". */
static bool names_all_fields(struct rewrite *rw, const struct token *open)
{
	u32 nr = 0;

	token__for_each_element(open, element) {
		const struct token *t = skip_attributes(element);
		const struct body_field *field;

		if (token__is(t, ".."))
			return false;
		while (token__in(t, "ref mut"))
			t++;
		field = token__in(t + 1, ": , }") ? rewrite__field(rw, t) : NULL;
		nr += field && field->nr_members;
	}
	return nr >= rw->nr_positions;
}

static bool is_pattern(const struct token *open)
{
	for (const struct token *t = open; t->kind != TOKEN_EDGE; t = token__parent(t)) {
		const struct token *after = token__next(t);

		if (token__is(token__parent(t) - 2, "matches"))
			return token__element_end(token__parent(t) + 1) < t;
		if (!token__in(after, ", ) ] }"))
			return token__in(after, "= => : in if |") &&
			       (t == open || token__find(t, open, "( [ :"));
		if (token__find(token__parent(t), token__partner(token__parent(t)), "; =>") &&
		    token__is(token__parent(t), "{"))
			break;
	}
	return false;
}

static bool needs_marker(const struct rewrite *rw, const struct gap *gap)
{
	return gap->align && (gap != rw->gaps || gap->pad);
}

static bool has_new_fields(const struct rewrite *rw)
{
	for (u32 i = 0; i <= rw->nr_positions; i++) {
		if (rw->gaps[i].pad || needs_marker(rw, &rw->gaps[i]))
			return true;
	}
	return false;
}

static u32 chunk_of(const struct rewrite *rw, u32 size)
{
	u32 chunk = MAX_DEFAULT_ARRAY;

	if (size <= chunk || !token__find(rw->head, rw->keyword, "Default"))
		return 0;
	while (size % chunk)
		chunk--;
	return chunk;
}

/* After the last field, on lines of their own if that has one. */
static void mend_literal(struct rewrite *rw, const struct token *open)
{
	const struct token *last = token__partner(open) - 1, *first = open + 1;
	const char *at = rewrite__comments_beside(rw, token__end(last)), *comma = ",";
	bool has_lines = text__ends_line(at) && rewrite__starts_line(rw, first->text);
	char *lead = has_lines ? rewrite__format(rw, "%s%.*s", text__newline(at),
						 INDENTATION(rw, first->text)) :
				 rewrite__format(rw, ", ");

	if (rw->rivals.nr && rewrite__file_of(rw, open->text) != rw->file)
		rewrite__refuse(rw, open, "this literal may be of another struct of its name");
	if (!has_lines) {
		at = token__end(last - token__is(last, ","));
		comma = "";
	} else if (!token__is(last, ",")) {
		rewrite__insert(rw, token__end(last), ",");
	}

	for (struct gap *gap = rw->gaps; lead && gap <= rw->gaps + rw->nr_positions; gap++) {
		u32 number = rewrite__gap_number(rw, gap), chunk = chunk_of(rw, gap->pad);

		if (gap->pad && is_pattern(open))
			rewrite__insert(rw, at, "%s_cache_pad%u: _%s", lead, number, comma);
		else if (gap->pad && chunk)
			rewrite__insert(rw, at, "%s_cache_pad%u: [[0; %u]; %u]%s", lead, number,
					chunk, gap->pad / chunk, comma);
		else if (gap->pad)
			rewrite__insert(rw, at, "%s_cache_pad%u: [0; %u]%s", lead, number, gap->pad,
					comma);
		if (needs_marker(rw, gap))
			rewrite__insert(rw, at, "%s_cache_line%u: []%s", lead, number, comma);
	}
	free(lead);
}

/* Whether a macro's arguments, at @open, have "{:?}" and one of the struct's objects. */
static bool prints_debug(struct rewrite *rw, const struct token *open)
{
	bool has_debug = token__is(open - 2, "dbg");

	token__for_each_element(open, t) {
		const char *end = t->text;

		while (t->kind == TOKEN_LITERAL &&
		       (end = memmem(end, token__end(t) - end, "?}", 2))) {
			struct token captured = { .kind = TOKEN_WORD };

			captured.text = (const char *)memrchr(t->text, '{', end - t->text) ?: end;
			captured.length = strcspn(++captured.text, ":?}");
			vector__for_each(&rw->names, name) {
				if (token__same(name->word, &captured) &&
				    (!name->scope || (name->scope < t && t < name->scope_end)))
					return true;
			}
			has_debug = true;
			end++;
		}
		if (has_debug &&
		    (rewrite__find_name(rw, t, token__element_end(t)) ||
		     (token__is(token__element_end(t) - 1, "self") && is_in_impl(rw, t))))
			return true;
	}
	return false;
}

/* Without repr(C) no code may rely on the offsets; but transmute needs its very size. */
static void check_layout_use(struct rewrite *rw, const struct token *t)
{
	const struct token *word = token__statement(t), *end = token__statement_end(t);
	bool has_c = token__find(rw->head, rw->keyword, "C");

	/* Of a function with a body, only the head is another language's concern. */
	if (token__is(t, "extern") && token__in(t + 2, "fn"))
		end = token__find(t, end, "{") ?: end;

	for (; (word = rewrite__find_name(rw, word, end)); word++) {
		if (has_c || (token__holds(t, "transmute") && !rewrite__name(rw, word)->is_holder))
			rewrite__refuse_all(rw, t, "%.*s may rely on its layout", TOKEN_TEXT(t));
	}
}

static void visit(struct rewrite *rw, const struct token *t)
{
	const struct token *after = token__is(t + 1, "::") ? token__skip_angles(t + 2) : t + 1;

	if (!token__is_word(t))
		return;

	if (token__holds(t, "transmute offset_of") || token__is(t, "extern"))
		check_layout_use(rw, t);
	if (token__is(t + 1, "!") && token__is(t + 2, "(") &&
	    token__holds(t, "print write format dbg") &&
	    token__find(rw->head, rw->keyword, "Debug") && prints_debug(rw, t + 2) &&
	    (rw->is_reordered || has_new_fields(rw)))
		rewrite__refuse(rw, t, "this may print its fields, in their order");

	if (has_new_fields(rw) && token__is(after, "{") && after != rw->body &&
	    !token__is(t - 1, "struct") && names_all_fields(rw, after) &&
	    (token__is(t, "Self") ? is_in_impl(rw, t) : is_own_name(rw, t)))
		mend_literal(rw, after);
}

/* That of the least visible field, so that whoever could write a literal still can. */
static struct token visibility(const struct rewrite *rw)
{
	struct token least = {};

	vector__for_each(&rw->fields, field) {
		const struct token *start = skip_attributes(field->first);
		struct token own = {
			.text = start->text, .length = field->name->text - start->text,
		};

		if (!least.text || !own.length || (least.length && own.length > least.length))
			least = own;
	}
	return least;
}

static void add_representation(struct rewrite *rw)
{
	const char *at = find_visibility(rw->keyword)->text, *newline = text__newline(at);
	u32 align = max(rw->plan->align, rw->gaps->align), line = 0;
	bool has_c = token__find(rw->head, rw->keyword, "C");
	struct token visible = visibility(rw);

	if (align)
		rewrite__insert(rw, at, "#[repr(%salign(%u))]", has_c ? "" : "C, ", align);
	else if (!has_c)
		rewrite__insert(rw, at, "#[repr(C)]");
	if ((align || !has_c) && rewrite__starts_line(rw, at))
		rewrite__insert(rw, at, "%s%.*s", newline, INDENTATION(rw, at));
	else if (align || !has_c)
		rewrite__insert(rw, at, " ");

	for (const struct gap *gap = rw->gaps; gap < rw->gaps + rw->nr_positions; gap++)
		line = max(line, needs_marker(rw, gap) ? gap->align : 0);
	if (!line)
		return;

	rewrite__insert(rw, token__end(rw->tail - 1),
			"%s%s%.*s/// An empty array of these starts a cache line.%s%.*s#[allow(dead_code)]%s%.*s#[derive(Clone, Copy, Debug, PartialEq, Eq)]%s%.*s#[repr(align(%u))]%s%.*s%.*sstruct %.*sCacheLine%u;",
			newline, newline, INDENTATION(rw, at), newline, INDENTATION(rw, at),
			newline, INDENTATION(rw, at), newline, INDENTATION(rw, at), line, newline,
			INDENTATION(rw, at), TOKEN_TEXT(&visible), TOKEN_TEXT(rw->name),
			rewrite__gap_number(rw, rw->gaps));
}

static void mend(struct rewrite *rw)
{
	check_attributes(rw);
	rewrite__follow_names(rw, visit_type);
	rewrite__scan(rw, visit_deduced);
	rewrite__scan(rw, visit);
	add_representation(rw);
}

static char *spell_gap(struct rewrite *rw, const struct gap *gap,
		       const struct body_field *neighbour __maybe_unused, const char *newline)
{
	u32 number = rewrite__gap_number(rw, gap), chunk = chunk_of(rw, gap->pad);
	struct token visible = visibility(rw);
	const char *hidden = token__is(&visible, "pub ") ? "#[doc(hidden)] " : "";
	char *pad = NULL, *both;

	if (chunk && gap->pad / chunk > MAX_DEFAULT_ARRAY)
		rewrite__refuse(rw, NULL, "an array of %u bytes would have no Default", gap->pad);
	if (chunk)
		pad = rewrite__format(rw, "%s%.*s_cache_pad%u: [[u8; %u]; %u],", hidden,
				      TOKEN_TEXT(&visible), number, chunk, gap->pad / chunk);
	else if (gap->pad)
		pad = rewrite__format(rw, "%s%.*s_cache_pad%u: [u8; %u],", hidden,
				      TOKEN_TEXT(&visible), number, gap->pad);
	if (!needs_marker(rw, gap))
		return pad;

	both = rewrite__format(rw, "%s%s%s%.*s_cache_line%u: [%.*sCacheLine%u; 0],", pad ?: "",
			       pad ? newline : "", hidden, TOKEN_TEXT(&visible), number,
			       TOKEN_TEXT(rw->name), rewrite__gap_number(rw, rw->gaps));
	free(pad);
	return both;
}

const struct source_language source_rust = {
	.name		 = "Rust",
	.extensions	 = "rs",
	.comment	 = "//",
	.comment_end	 = "",
	.terminator	 = ",",
	.syntax		 = { .has_hashed_strings = true, .has_lifetimes = true,
			     .nests_comments = true },
	.lays_out_freely = true,
	.definition	 = definition,
	.read		 = read_fields,
	.mend		 = mend,
	.spell_gap	 = spell_gap,
};
