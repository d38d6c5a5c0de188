// SPDX-License-Identifier: GPL-2.0
/*
 * Initializers in braces.  In C, values without names get their names:
 *
 *	struct limits all[] = { { 1, "plain" } };	{ { .low = 1, .label = "plain" } }
 *
 * In C++ they are put in the new order, with names or without.  A list that may be for
 * the struct, but not for certain, is a reason to refuse.
 */
#include "c.h"

/* Macros in macros, and lists in lists, are followed this deep. */
#define MAX_DEPTH	16

static bool is_designated(const struct token *t)
{
	return token__in(t, ". [") || (token__is_word(t) && token__is(t + 1, ":"));
}

static bool is_zero(const struct token *list)
{
	token__for_each_element(list, t) {
		if (token__is(t, "{") ? !is_zero(t) : !token__in(t, "0 NULL nullptr") ||
						      !token__in(t + 1, ", }"))
			return false;
	}
	return true;
}

/* "{ 0 }" means the same in any order, but C++ gives what it leaves out its default. */
static bool is_empty(const struct rewrite *rw, const struct token *list)
{
	return token__ends(list + 1) || (!c__is_cxx(rw) && is_zero(list));
}

static bool is_plain_zero(const struct token *list)
{
	return token__ends(list + 1) || (token__is(list + 1, "0") && token__nr_elements(list) == 1);
}

/* "{ other }" copies, but in C, and if that is a pointer, it is the value of the first member. */
static bool is_copy(const struct rewrite *rw, const struct token *list)
{
	const struct token *word = token__nr_elements(list) == 1 && !is_designated(list + 1) ?
				   rewrite__whole(rw, list + 1, token__partner(list)) : NULL;

	return word && c__is_cxx(rw) && !token__is(list + 1, "&") &&
	       rewrite__name(rw, word)->is_pointer == token__is(list + 1, "*");
}

/* How many values without names @t stands for, at most; -1 if a macro makes that unclear. */
static int count_values(struct rewrite *rw, const struct token *t, int depth)
{
	const struct token *body;
	int nr = !is_designated(t) && !token__is_directive(t);

	if (token__is(t, "__VA_ARGS__") || depth > MAX_DEPTH)
		return -1;

	c__for_each_macro(rw, t, body) {
		int sum = 0;

		for (; !token__ends(body) && sum >= 0; body = token__next_element(body)) {
			int more = token__same(body, t) ? 1 : count_values(rw, body, depth + 1);

			sum = more < 0 || (more && token__is(token__element_end(body), ",")) ? -1 :
			      sum + more;
		}
		if (sum < 0)
			return -1;
		nr = sum;
	}
	return nr;
}

/* Those of a list.  One that follows a name goes on from that member, so it is unclear too. */
static int count_list(struct rewrite *rw, const struct token *list)
{
	bool has_name = false;
	int nr = 0;

	token__for_each_element(list, t) {
		int more;

		while (token__is_directive(t) && !token__ends(token__next(t)))
			t = token__next(t);
		more = count_values(rw, t, 0);
		if (more < 0 || (more && has_name))
			return -1;
		has_name |= !more;
		nr += more;
	}
	return nr;
}

static bool names_fields_out_of_order(struct rewrite *rw, const struct token *list)
{
	const struct body_field *previous = NULL;

	token__for_each_element(list, t) {
		const struct body_field *field = token__is(t, ".") ?
						 rewrite__field(rw, t + 1) : NULL;

		if (field && previous && field->rank < previous->rank)
			return true;
		previous = field ?: previous;
	}
	return false;
}

static const struct token *find_harm(struct rewrite *rw, const struct token *list, int depth)
{
	const struct token *end = token__partner(list), *harm = NULL, *body;

	if (depth > MAX_DEPTH)
		return list;

	for (const struct token *t = list; !harm && t <= end; t++) {
		c__for_each_macro(rw, t, body) {
			if (token__is(body, "{") && find_harm(rw, body, depth + 1))
				harm = t;
		}
		if (!c__is_list(t) || is_empty(rw, t) || is_copy(rw, t))
			continue;
		if ((u32)count_list(rw, t) > rw->nr_kept ||
		    (c__is_cxx(rw) && names_fields_out_of_order(rw, t)))
			harm = t;
	}
	return harm;
}

const struct token *c__find_harm(struct rewrite *rw, const struct token *list)
{
	return find_harm(rw, list, 0);
}

/* In "{ 1, 2 }" both values go to the first member if that is an array or a struct. */
static bool may_lack_braces(struct rewrite *rw, const struct body_field *field,
			    const struct token *t)
{
	const struct token *body;

	if (!rw->type->members[field->member].is_aggregate || token__is(t, "{") ||
	    token__is(token__element_end(t) - 1, "}") || token__ends(token__next_element(t)))
		return false;

	c__for_each_macro(rw, t, body) {
		if (token__is(body, "{") || *body->text == '"')
			return false;
	}
	/* A string is all of a char array, and of a class. */
	if (field->name && token__is(field->name + 1, "["))
		return *t->text != '"' || token__is(field->first, "*") ||
		       token__is(token__next(field->name + 1), "[") ||
		       !token__holds(field->first - 1, "char u8 int8");
	return !c__is_cxx(rw) || !rw->type->members[field->member].owns_memory;
}

/* Returns false if it is unclear which field a value is for. */
static bool read_elements(struct rewrite *rw, const struct token *list, struct elements *elements)
{
	const struct body_field *field = rw->fields.at, *end = field + rw->fields.nr;

	token__for_each_element(list, t) {
		if (token__is(t, ".")) {
			field = rewrite__field(rw, t + 1);
		} else {
			while (field < end && !field->name && !rw->items.at[field->item].is_opaque)
				field++;
			if (field == end || field->is_optional || field->nr_members != 1 ||
			    is_designated(t) || count_values(rw, t, 0) != 1 ||
			    may_lack_braces(rw, field, t))
				return false;
		}
		if (!field)
			return false;
		rewrite__add_element(rw, elements,
				     (struct element) { t, token__element_end(t), field++ });
	}
	return true;
}

/* In a file that may not even see the struct, or that may mean another, nothing is edited. */
static bool is_certain(struct rewrite *rw, const struct token *list)
{
	struct source_file *file = rewrite__file_of(rw, list->text);

	return file == rw->file ? !rw->rivals.nr || !c__is_cxx(rw) :
	       !rw->rivals.nr && (source_file_list__has(&rw->program, file) ||
				  strstr(file->text, strrchr(rw->file->path, '/') + 1));
}

static bool runs_code(const struct token *list)
{
	token__for_each_parent(list, parent) {
		if (!c__is_list(parent) && token__is(parent, "{"))
			return true;
	}
	return false;
}

static void mend_struct(struct rewrite *rw, const struct token *list, bool may_edit)
{
	struct source_file *file = rewrite__file_of(rw, list->text);
	bool is_cxx = source_file__has_extension(file, CXX_EXTENSIONS) || c__is_cxx(rw);
	bool has_bases = rw->name && token__find(rw->name, rw->body, ":");
	int nr = count_list(rw, list);
	struct elements elements = {};
	bool is_clear = read_elements(rw, list, &elements) && nr >= 0 && !(nr && has_bases);

	if (rw->is_reordered && (is_cxx || runs_code(list)))
		c__check_effects(rw, &elements, NULL);

	if ((u32)nr <= rw->nr_kept && !(is_cxx && names_fields_out_of_order(rw, list)))
		goto out;

	if (!is_clear || !may_edit || !is_certain(rw, list) || (nr && (size_t)nr != elements.nr) ||
	    (is_cxx && nr && ((u32)nr != rw->nr_positions || (rw->is_padded && !c__is_cxx(rw)))))
		rewrite__refuse(rw, list,
				"this initializer goes by the order of the members, and cannot be mended for certain");
	else if (is_cxx)
		rewrite__sort_elements(rw, &elements);
	else
		rewrite__name_values(rw, list, ".", " = ");
out:
	free(elements.at);
}

static void mend_value(struct rewrite *rw, struct name type, const struct token *t, bool may_edit,
		       int depth);

/* @t is at a designator of an array or a holder, or after the last of them. */
static void mend_element(struct rewrite *rw, struct name type, const struct token *t, bool may_edit,
			 int depth)
{
	if (token__is(t, "[") && type.depth) {
		type.depth--;
		mend_element(rw, type, token__next(t), may_edit, depth);
	} else if (token__is(t, ".") && type.is_holder) {
		/* Another holder may have a member of this name, so it is not certain. */
		vector__for_each(&rw->names, member) {
			if (member->is_member && !member->is_pointer &&
			    token__same(member->word, t + 1))
				mend_element(rw, *member, t + 2, false, depth);
		}
	} else if (!token__in(t, ". [")) {
		mend_value(rw, type, t + token__is(t, "="), may_edit, depth + 1);
	}
}

/* @depth is 0 for all of an initializer, which is then no list with its braces left out. */
static void mend_value(struct rewrite *rw, struct name type, const struct token *t, bool may_edit,
		       int depth)
{
	const struct token *body, *end = token__element_end(t), *harm;
	bool is_macro = false;

	c__for_each_macro(rw, t, body) {
		is_macro = true;
		if (depth < MAX_DEPTH && !token__same(body, t) && !token__ends(body) &&
		    (depth || token__is(body, "{") || c__looks_like_macro(body)))
			mend_element(rw, type, body, false, depth);
	}
	if (!token__is(t, "{")) {
		if (depth && !is_macro && !token__is(end - 1, "}") &&
		    !rewrite__find_name(rw, t, end) && !token__is_directive(t))
			rewrite__refuse(rw, t, "this initializer may go by the order of the members");
		return;
	}

	if (is_copy(rw, t))
		return;
	/* "{ NULL }" is all zeros in any order too, but the compiler would warn. */
	if (!type.depth && !type.is_holder &&
	    !(is_empty(rw, t) && (!may_edit || is_plain_zero(t)))) {
		mend_struct(rw, t, may_edit);
		return;
	}
	if (is_empty(rw, t) && (!type.depth || is_plain_zero(t)))
		return;

	harm = type.depth || (!c__is_cxx(rw) && !count_list(rw, t)) ? NULL : c__find_harm(rw, t);
	if (harm)
		rewrite__refuse(rw, harm,
				"this initializer, of something that holds it, goes by the order of the members");

	token__for_each_element(t, element) {
		struct name inner = type;

		while (token__is_directive(element) && !token__ends(token__next(element)))
			element = token__next(element);
		inner.depth -= type.depth && !token__is(element, "[");
		if (type.depth || token__is(element, "."))
			mend_element(rw, inner, element, may_edit, depth);
	}
}

/* A macro may declare the object: "DEFINE(struct s, name)" with "type name = { 1, 2 }". */
static void check_macro_call(struct rewrite *rw, const struct token *t)
{
	const struct token *body;

	if (!token__is(t + 1, "(") || token__is_directive(t - 2))
		return;

	c__for_each_macro(rw, t, body) {
		for (; body->length; body++) {
			const struct token *word;

			if (!token__in(body - 1, "= )") || !c__is_list(body))
				continue;
			word = rewrite__find_name(rw, t + 1, token__next(t + 1));
			if (word && rewrite__name(rw, word)->is_type && c__find_harm(rw, body))
				rewrite__refuse(rw, t, "this macro may initialize it without names");
		}
	}
}

/* In C, a file that defines a struct of the same name means that one. */
static bool means_rival(struct rewrite *rw, const struct token *t)
{
	struct source_file *file = rewrite__file_of(rw, t->text);

	vector__for_each(&rw->rivals, rival) {
		if (c__is_cxx(rw) || !source_file__holds(file, (*rival)->text))
			continue;
		if (file != rw->file && token__parent(*rival)->kind == TOKEN_EDGE)
			return true;
		if (file == rw->file && c__find_harm(rw, t))
			rewrite__refuse(rw, t, "this initializer may be for another struct of its name");
	}
	return false;
}

void c__mend_values(struct rewrite *rw)
{
	vector__for_each(&rw->values, value) {
		if (!rewrite__has_stopped(rw) && !means_rival(rw, value->first))
			mend_value(rw, value->name, value->first, true, 0);
	}
	rewrite__scan(rw, check_macro_call);
}
