// SPDX-License-Identifier: GPL-2.0
/* Two ways to mend a list that goes by the order of the fields: name them, or sort it. */
#include "rewrite.h"

static const struct token *find_directive(const struct token *from, const struct token *to)
{
	for (; from < to; from++) {
		if (token__is_directive(from))
			return from;
	}
	return NULL;
}

void rewrite__name_values(struct rewrite *rw, const struct token *list, const char *before,
			  const char *after)
{
	const struct body_field *field = rw->fields.at, *end = field + rw->fields.nr;

	if (find_directive(list, token__partner(list)))
		rewrite__refuse(rw, list, "an initializer without names has a directive in it");

	token__for_each_element(list, t) {
		while (field < end && !field->name && !rw->items.at[field->item].is_opaque)
			field++;
		if (field == end || !field->name || field->is_optional ||
		    token__is(field->name, "_")) {
			rewrite__refuse(rw, t,
					"an initializer has no names, and it is not clear which member this value is for");
			return;
		}
		rewrite__insert(rw, t->text, "%s%.*s%s", before, TOKEN_TEXT(field->name), after);
		field++;
	}
}

void rewrite__add_element(struct rewrite *rw, struct elements *elements, struct element element)
{
	struct element *slot = rewrite__push(rw, elements);

	if (slot)
		*slot = element;
}

/* An element's text, from the comments above it; and the comments beside its comma. */
struct slot {
	const char	*start, *stop;
	const char	*beside, *beside_stop;
};

static struct slot slot_of(struct rewrite *rw, const struct element *element)
{
	const char *before = rewrite__comments_beside(rw, token__end(element->first - 1));
	struct slot slot = { .stop = token__end(element->end - 1) };

	if (!text__ends_line(before))
		before = token__end(element->first - 1);
	slot.start = rewrite__comments_above(rw, before, element->first->text);
	slot.beside = token__is(element->end, ",") && element->end->text == slot.stop ?
		      token__end(element->end) : slot.stop;
	/* A comment after the "{" of a constructor is not the element's. */
	slot.beside_stop = rewrite__comments_beside(rw, slot.beside);
	if (!text__ends_line(slot.beside_stop))
		slot.beside_stop = slot.beside;
	return slot;
}

void rewrite__sort_elements(struct rewrite *rw, const struct elements *elements)
{
	vector__for_each(elements, element) {
		const struct element *place = elements->at;
		struct slot from, to;
		bool has_comment;

		vector__for_each(elements, other)
			place += other->field->rank < element->field->rank ||
				 (other->field == element->field && other < element);
		if (place == element)
			continue;

		if (find_directive(elements->at->first - 1, elements->at[elements->nr - 1].end + 1))
			rewrite__refuse(rw, element->first,
					"this list has to follow the new order, and has a directive in it");
		from = slot_of(rw, element);
		to = slot_of(rw, place);
		has_comment = from.beside != from.beside_stop;
		rewrite__replace(rw, to.start, to.stop, "%.*s", (int)(from.stop - from.start),
				 from.start);
		rewrite__replace(rw, to.beside, to.beside_stop, "%.*s",
				 (int)(from.beside_stop - from.beside), from.beside);
		if (has_comment && !text__ends_line(to.beside_stop))
			rewrite__insert(rw, to.beside_stop, "%s%.*s", text__newline(to.start),
					INDENTATION(rw, to.start));
	}
}
