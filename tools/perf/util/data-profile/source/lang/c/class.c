// SPDX-License-Identifier: GPL-2.0
/* What else goes by the order of the members in C++. */
#include "c.h"

static bool is_constructor(const struct rewrite *rw, const struct token *t)
{
	if (!rw->name || !token__same(t, rw->name) || !token__is(t + 1, "("))
		return false;
	if (token__parent(t) == rw->body)
		return !token__in(t - 1, "~ = new");
	return token__is(t - 1, "::") && (token__same(t - 2, t) || token__is(t - 2, ">"));
}

static bool is_public(const struct rewrite *rw)
{
	vector__for_each(&rw->items, item) {
		if (item->nr_fields && rw->fields.at[item->first_field].nr_members &&
		    token__in(item->access, "class private protected"))
			return false;
	}
	return true;
}

bool cxx__is_aggregate(const struct rewrite *rw)
{
	token__for_each_child(rw->body, t) {
		if (token__is(t, "virtual") ||
		    (is_constructor(rw, t) &&
		     !token__find(t, token__statement_end(t), "default delete")))
			return false;
	}
	return is_public(rw);
}

/* "Name(int n) noexcept : Base(n), a(n), b{ n } {" */
static void mend_constructor(struct rewrite *rw, const struct token *name)
{
	struct elements elements = {}, values = {};
	const struct token *t = name, *open;
	bool is_rival = false;

	while (!token__ends(t) && !token__in(t, ": ; { ="))
		t = token__next(t);

	for (; token__in(t, ": ,"); t = token__next(open)) {
		const struct body_field *field;

		for (t++; token__is_directive(t);)
			t = token__next(t);
		for (open = t; !token__ends(open) && !token__in(open, "( { ;");)
			open = token__skip_angles(open + 1);

		field = open == t + 1 ? rewrite__field(rw, t) : NULL;
		is_rival |= !field && elements.nr;
		if (field) {
			rewrite__add_element(rw, &elements,
					     (struct element) { t, token__next(open), field });
			rewrite__add_element(rw, &values,
					     (struct element) { open, token__next(open), field });
		}
		while (token__is_directive(token__next(open)))
			open = token__next(open);
	}

	/* Bases come first, so a later entry that is no member is a macro or another class's. */
	if (is_rival && (!rw->rivals.nr || token__parent(name) == rw->body))
		rewrite__refuse(rw, name, "this constructor's list has an entry that is no member");
	if (!is_rival) {
		c__check_effects(rw, &values, name + 1);
		rewrite__sort_elements(rw, &elements);
	}
	free(elements.at);
	free(values.at);
}

static void visit_class(struct rewrite *rw, const struct token *t)
{
	if (is_constructor(rw, t))
		mend_constructor(rw, t);

	/* "operator<=>(const Name &) const = default" compares member by member. */
	if (token__is(t, "operator") && token__is(t + 1, "<=") && token__is(t + 2, ">") &&
	    token__find(t, token__statement_end(t), "default") &&
	    (token__parent(t) == rw->body || rewrite__find_name(rw, t, token__next(t + 3))))
		rewrite__refuse(rw, t, "this operator compares its members in their order");
}

/* In "object.member" it is the member that counts. */
static bool names_it(struct rewrite *rw, const struct token *from, const struct token *to)
{
	for (; from < to; from++) {
		const struct name *name = rewrite__name(rw, from);

		if (name && (name->is_holder || !token__in(from + 1, ". ->") ||
			     !rewrite__field(rw, from + 2)))
			return true;
	}
	return false;
}

/* Whether a template around @t has it as a parameter, which the struct may be given for. */
static bool is_parameter(const struct token *t)
{
	token__for_each_parent(t, parent) {
		const struct token *word = token__find_same(token__statement(parent), parent, t);

		if (word && token__in(word - 1, "class typename") && token__in(word + 1, ", > ="))
			return true;
	}
	return false;
}

/* What "return" is handed has the type that the head of a function around it names. */
static bool is_in_question(struct rewrite *rw, const struct token *t, const struct token *end)
{
	if (names_it(rw, token__statement(t), end) || is_parameter(t - 1))
		return true;
	if (!token__in(t - 1, "return co_return co_yield ? :"))
		return false;

	token__for_each_parent(t, parent) {
		if (token__is(parent, "{") && names_it(rw, token__statement(parent), parent))
			return true;
	}
	return false;
}

static void visit_binding(struct rewrite *rw, const struct token *t)
{
	const struct token *list = t + 1;

	while (token__in(list, "& && const volatile"))
		list++;
	if (token__is(t, "auto") && token__is(list, "[") &&
	    token__nr_elements(list) == rw->nr_positions &&
	    (is_public(rw) || token__find(t, token__statement_end(t), "this") ||
	     (t > rw->body && t < rw->tail)))
		rewrite__refuse(rw, t, "this structured binding may take its members in their order");
}

static bool is_settled(const struct rewrite *rw, const struct token *list)
{
	vector__for_each(&rw->values, value) {
		if (value->first == list)
			return true;
	}
	return false;
}

/* "use({ 1, 2 })", "object = { 1, 2 }" and "return { 1, 2 }" do not say of what they are. */
static void visit_aggregate(struct rewrite *rw, const struct token *t)
{
	const struct name *name;

	if (c__is_list(t) && !token__is(t - 1, ")") && !c__is_list(token__parent(t)) &&
	    !is_settled(rw, t) && token__parent(t) != rw->body && is_in_question(rw, t, t) &&
	    c__find_harm(rw, t))
		rewrite__refuse(rw, t, "this list may initialize it by the order of its members");

	/* Since C++20, parentheses do what braces do. */
	if (!token__is(t, "(") || token__nr_elements(t) <= (rw->nr_kept ?: 1))
		return;
	name = rewrite__name(rw, t - 1);
	if ((name && !name->is_holder && (name->is_type || (name->word == t - 1 && name->scope))) ||
	    ((token__holds(t - 1, "emplace") || token__is(t - 1, ">")) && is_in_question(rw, t, t)))
		rewrite__refuse(rw, t, "these arguments may initialize it by the order of its members");
}

/* Refuse lists and bindings that cannot be mended. */
static void check_positions(struct rewrite *rw)
{
	if (cxx__is_aggregate(rw)) {
		rewrite__add_objects_users(rw);
		rewrite__scan(rw, visit_aggregate);
	}
	/* A template may take it apart in a file that never names it. */
	if (is_public(rw))
		rewrite__add_users(rw, &(struct token) { .text = "auto", .length = 4 });
	rewrite__scan(rw, visit_binding);
}

const char *cxx__pad_suffix(struct rewrite *rw)
{
	bool has_code = false, has_scalar = false, is_noticed = false;

	vector__for_each(&rw->fields, field) {
		const struct source_member *member = &rw->type->members[field->member];

		has_code |= field->nr_members && (field->value || member->owns_memory);
		has_scalar |= field->nr_members && !member->is_aggregate;
	}
	vector__for_each(&rw->values, value)
		is_noticed |= cxx__is_aggregate(rw) && !token__ends(value->first + 1);
	token__for_each_child(rw->body, t)
		is_noticed |= token__is(t, "operator") && token__in(t + 1, "== <=");

	check_positions(rw);
	is_noticed |= rewrite__has_stopped(rw);
	source_change__exit(rw->change);

	/* Only a class that initializes members anyway gets one more initializer. */
	if (is_noticed || (!has_code && !(has_scalar && cxx__is_aggregate(rw))))
		return NULL;
	if (!has_code)
		return "";
	return is_public(rw) ? " = {}" : " __attribute__((unused)) = {}";
}

void cxx__mend_class(struct rewrite *rw)
{
	c__check_effects(rw, &(struct elements) {}, NULL);
	rewrite__scan(rw, visit_class);
	check_positions(rw);
}
