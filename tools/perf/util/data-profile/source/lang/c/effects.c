// SPDX-License-Identifier: GPL-2.0
/* Initializers run in the order of the members.  Which two of them must keep their order? */
#include <linux/ctype.h>

#include "c.h"

#define CONSTANTS	C_TYPE_WORDS " nullptr true false this sizeof alignof std " TAKERS
/* Functions of the standard library that change their argument, and that change nothing. */
#define TAKERS		"move forward exchange"
#define PURE_FUNCTIONS	"make_unique make_shared min max strlen to_string"
#define PURE_METHODS	"size length empty c_str data begin end"

/**
 * struct initializer - the value of a field, [@first, @end), and what it may do
 * @changes: it may change the variables that it names
 * @calls: it may read and change anything that is not a parameter
 * @sees_object: it may read any member: through "this", or in a member function
 */
struct initializer {
	const struct token	*first, *end;
	const struct body_field	*field;
	bool			changes, calls, sees_object;
};

static bool is_method(const struct rewrite *rw, const struct token *t)
{
	vector__for_each(&rw->items, item) {
		for (const struct token *word = item->first; !item->nr_fields && word < item->end &&
		     !token__in(word, "static ("); word = token__next(word)) {
			if (token__same(word, t) && token__is(word + 1, "("))
				return true;
		}
	}
	return false;
}

static bool is_call(const struct token *t)
{
	const struct token *after = token__skip_angles(t + 1);

	if (token__is(t - 2, "std") ? token__in(t, PURE_FUNCTIONS) :
				      token__is(t - 1, ".") && token__in(t, PURE_METHODS))
		return false;
	return token__is_word(t) && token__is(after, "(") && !token__in(t, CONSTANTS) &&
	       !token__holds(t, "_cast") && !c__looks_like_macro(t);
}

static struct initializer read_initializer(const struct rewrite *rw, const struct body_field *field,
					   const struct token *first, const struct token *end)
{
	struct initializer init = {
		.first = first, .end = end, .field = field,
		.calls = field->nr_members && rw->type->members[field->member].has_destructor,
	};

	for (const struct token *t = first; t < end; t++) {
		init.calls |= is_call(t) || token__is(t, "new");
		init.changes |= token__in(t, "++ -- " TAKERS) ||
				(t > first && token__is(t, "=") && !token__is(t - 2, ".") &&
				 !token__is(t - 1, ">"));
		init.sees_object |= (token__is(t, "this") && !token__is(t + 1, "->")) ||
				    (token__is(t, "[") && token__in(t + 1, "& =")) ||
				    (is_call(t) && !token__is(t - 1, ".") && is_method(rw, t) &&
				     (!token__is(t - 1, "->") || token__is(t - 2, "this")));
	}
	init.changes |= init.calls;
	/* In "next(this)", a pointer only keeps the address. */
	if (end - first == 3 && field->nr_members && !rw->type->members[field->member].is_aggregate)
		init.sees_object &= !token__is(first + 1, "this");
	return init;
}

/* "LIMIT" and "kLimit" are constants. */
static bool is_variable(const struct token *t)
{
	return token__is_word(t) && !token__in(t, CONSTANTS) && !token__in(t - 1, ". ->") &&
	       !c__looks_like_macro(t) && !(t->text[0] == 'k' && isupper(t->text[1]));
}

static bool is_parameter(const struct token *parameters, const struct token *t)
{
	return parameters && token__find_same(parameters, token__partner(parameters), t);
}

static bool is_member_of(const struct token *t)
{
	return token__is(t + 1, ".") && !token__is(t + 3, "(");
}

/* Whether @writer names the variable @t; "std::move(other.a)" leaves "other.b" alone. */
static bool shares(const struct initializer *writer, const struct token *t)
{
	for (const struct token *u = writer->first; u < writer->end; u++) {
		if (token__same(u, t) &&
		    !(is_member_of(u) && is_member_of(t) && !token__same(u + 2, t + 2)))
			return true;
	}
	return false;
}

/* Whether @reader could notice that @writer has run. */
static bool notices(const struct rewrite *rw, const struct initializer *reader,
		    const struct initializer *writer, const struct token *parameters)
{
	bool has_arguments = false;

	if (reader->calls && writer->calls)
		return true;

	for (const struct token *t = writer->first; t < writer->end; t++)
		has_arguments |= is_variable(t) && !is_call(t);

	for (const struct token *t = reader->first; writer->changes && t < reader->end; t++) {
		bool is_global = !is_parameter(parameters, t) && !rewrite__field(rw, t);
		bool is_followed = token__in(t + 1, ". -> [") || token__is(t - 1, "*");

		if (is_variable(t) &&
		    (shares(writer, t) ||
		     (writer->calls && (is_global || (is_followed && has_arguments)))))
			return true;
	}
	return false;
}

static void check_reads(struct rewrite *rw, const struct initializer *init,
			const struct token *parameters)
{
	const struct body_field *other;

	for (const struct token *t = init->first; t < init->end; t++) {
		bool is_own = token__is(t - 1, "->") ? token__is(t - 2, "this") :
			      !token__is(t - 1, ".") && !is_parameter(parameters, t);

		other = is_own ? rewrite__field(rw, t) : NULL;
		if (other && fields__swap(init->field, other))
			rewrite__refuse_swap(rw, init->field, other, t,
					     "the initializer of '%.*s' reads '%.*s'",
					     FIELD_TEXT(init->field), TOKEN_TEXT(t));
	}

	for (other = rw->fields.at; init->sees_object && other < init->field; other++) {
		if (fields__swap(init->field, other))
			rewrite__refuse_swap(rw, init->field, other, init->first,
					     "the initializer of '%.*s' may read '%.*s'",
					     FIELD_TEXT(init->field), FIELD_TEXT(other));
	}
}

void c__check_effects(struct rewrite *rw, const struct elements *given,
		      const struct token *parameters)
{
	struct initializer *inits = rewrite__check(rw, calloc(rw->fields.nr + 1, sizeof(*inits)));
	struct initializer *end = inits;

	if (!inits)
		return;

	vector__for_each(&rw->fields, field) {
		const struct element *element = NULL;

		vector__for_each(given, other)
			element = other->field == field ? other : element;

		/* A default initializer sees no parameter, and a list in braces no member. */
		if (element)
			*end++ = read_initializer(rw, field, element->first, element->end);
		else if (field->value)
			*end++ = read_initializer(rw, field, field->value, field->end);
		else if (field->nr_members && rw->type->members[field->member].has_destructor)
			*end++ = read_initializer(rw, field, field->first, field->first);
		if (element ? !!parameters : !!field->value)
			check_reads(rw, end - 1, element ? parameters : NULL);
	}

	for (const struct initializer *a = inits; a < end; a++) {
		for (const struct initializer *b = inits; a->changes && b < end; b++) {
			if (fields__swap(a->field, b->field) && notices(rw, b, a, parameters))
				rewrite__refuse_swap(rw, a->field, b->field, b->first,
						     "the initializers of '%.*s' and '%.*s' may depend on the order in which they run",
						     FIELD_TEXT(a->field), FIELD_TEXT(b->field));
		}
	}
	free(inits);
}
