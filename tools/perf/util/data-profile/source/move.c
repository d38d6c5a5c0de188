// SPDX-License-Identifier: GPL-2.0
/*
 * Take out the text of each piece that moves, and put it in at its new place: under the
 * same #if, with the same access, and on a line of its own if its neighbour has one.
 */
#include <linux/kernel.h>

#include "rewrite.h"

/* Longer padding has its comment above it. */
#define MAX_BESIDE	26

enum spacing {
	OWN_LINE,
	SPACE_BEFORE,
	SPACE_AFTER,
};

/**
 * struct pen - a place where text is put in
 * @home: the item whose access and branch the text after the place needs
 * @access: that which holds now, after what was put in; @branch likewise
 * @margin: the white space that starts a member's line, of @margin_size bytes
 */
struct pen {
	struct rewrite		*rw;
	const char		*at;
	enum spacing		spacing;
	const struct item	*home;
	const struct token	*access;
	int			branch;
	const char		*margin, *newline;
	int			margin_size;
};

static const char *skip_line_end(const char *text)
{
	return strchr(text, '\n') + 1;
}

static bool owns_lines(struct rewrite *rw, const char *start, const char *stop)
{
	return rewrite__starts_line(rw, start) && text__ends_line(stop);
}

/* Whether @text, at the start of its line, has an empty line above it. */
static bool follows_empty_line(struct rewrite *rw, const char *text)
{
	const char *line = rewrite__line_start(rw, text);

	return line > rw->body->text && rewrite__starts_line(rw, text) &&
	       text__ends_line(rewrite__line_start(rw, line - 1));
}

static void pen__write(struct pen *pen, int margin_size, const char *margin, const char *text,
		       int size, bool needs_line)
{
	if (needs_line && pen->spacing != OWN_LINE) {
		rewrite__insert(pen->rw, pen->at, "%s", pen->newline);
		pen->spacing = OWN_LINE;
	}
	if (pen->spacing == OWN_LINE)
		rewrite__insert(pen->rw, pen->at, "%.*s%.*s%s", margin_size, margin, size, text,
				pen->newline);
	else
		rewrite__insert(pen->rw, pen->at, pen->spacing == SPACE_BEFORE ? " %.*s" : "%.*s ",
				size, text);
}

static void pen__write_member(struct pen *pen, const char *text, const char *original)
{
	struct rewrite *rw = pen->rw;
	bool needs_line = !*rw->language->terminator || strstr(text, "//") || strpbrk(text, "#\n");

	if (original && rewrite__starts_line(rw, original))
		pen__write(pen, INDENTATION(rw, original), text, strlen(text), needs_line);
	else
		pen__write(pen, pen->margin_size, pen->margin, text, strlen(text), needs_line);
}

/* The lines that lead into a branch: those of the #ifs around it, and of earlier branches. */
static void pen__open(struct pen *pen, int index)
{
	const struct item *branch = index == NO_INDEX ? NULL : &pen->rw->items.at[index];

	if (!branch)
		return;

	pen__open(pen, branch->earlier_branch == NO_INDEX ? branch->branch :
							    branch->earlier_branch);
	pen__write(pen, INDENTATION(pen->rw, branch->first->text), branch->first->text,
		   branch->end[-1].text - branch->first->text, true);
}

static const char *access_name(const struct token *access)
{
	return token__in(access, "public struct") ? "public:" :
	       token__in(access, "private class") ? "private:" :
	       token__is(access, "protected") ? "protected:" : NULL;
}

static void pen__enter(struct pen *pen, const struct item *item)
{
	struct rewrite *rw = pen->rw;
	const char *label;

	if (pen->branch != item->branch) {
		for (; pen->branch != NO_INDEX; pen->branch = rw->items.at[pen->branch].branch)
			pen__write(pen, 0, "", "#endif", 6, true);
		pen__open(pen, item->branch);
		pen->branch = item->branch;
	}
	if (pen->access == item->access)
		return;

	label = access_name(item->access);
	if (!label)
		rewrite__refuse(rw, item->access, "the access of the members after this is not clear");
	else if (label != access_name(pen->access))
		pen__write(pen, INDENTATION(rw, (token__is(item->access + 1, ":") ? item->access :
						 pen->access)->text), label, strlen(label), false);
	pen->access = item->access;
}

/* Leave the place as the text after it needs it, and go to another. */
static void pen__go(struct pen *pen, const char *at, enum spacing spacing, const struct item *home)
{
	if (pen->home)
		pen__enter(pen, pen->home);
	pen->at = at;
	pen->spacing = spacing;
	pen->home = home;
	pen->access = home ? home->access : NULL;
	pen->branch = home ? home->branch : NO_INDEX;
}

/* For a comment: the name of the field that has the member at @position, or @otherwise. */
static struct token name_at(const struct rewrite *rw, u32 position, const char *otherwise)
{
	vector__for_each(&rw->fields, field) {
		if (field->name && field->nr_members && rw->positions[field->member] == position)
			return *field->name;
	}
	return (struct token) { .text = otherwise, .length = strlen(otherwise) };
}

static void pen__write_gap(struct pen *pen, u32 position, const struct body_field *neighbour)
{
	struct rewrite *rw = pen->rw;
	const struct source_language *language = rw->language;
	struct token before = name_at(rw, position - 1, "what is before it");
	struct token after = name_at(rw, position, "what follows");
	char *newline = rewrite__format(rw, "%s%.*s", pen->newline, pen->margin_size, pen->margin);
	char *gap = newline ?
		    language->spell_gap(rw, &rw->gaps[position], neighbour, newline) : NULL;
	char *why = rewrite__format(rw, "%s keeps %.*s out of the cache line of %.*s%s",
				    language->comment, TOKEN_TEXT(&after), TOKEN_TEXT(&before),
				    language->comment_end);
	char *text = NULL;

	if (gap && why && strlen(gap) <= MAX_BESIDE)
		text = rewrite__format(rw, "%s %s", gap, why);
	else if (gap && why)
		text = rewrite__format(rw, "%s%s%s", why, newline, gap);
	if (text)
		pen__write_member(pen, text, NULL);
	free(text);
	free(why);
	free(gap);
	free(newline);
}

/* The "long *b;" of "long a, *b;", with the comments that are about it. */
static char *spell_split(struct rewrite *rw, const struct piece *piece)
{
	const struct item *item = &rw->items.at[piece->item];
	const struct body_field *all = &rw->fields.at[item->first_field];
	const struct body_field *first = &rw->fields.at[piece->first_field];
	const struct token *end = first[piece->nr_fields - 1].end;
	const char *shared = token__end(all[item->nr_fields - 1].end - 1);
	const char *after = token__end(item->end - 1), *beside = after, *stop = item->stop;
	const char *lead = first == all ? item->start : item->first->text;
	const char *above = first->first->text, *prefix_end = all->first->text;
	char *own, *text;

	if (token__is(end, ",") && end->line != item->end[-1].line) {
		beside = token__end(end);
		stop = rewrite__comments_beside(rw, beside);
	}
	if (first != all)
		above = rewrite__comments_above(rw,
				rewrite__comments_beside(rw, token__end(first->first - 1)), above);

	own = rewrite__check(rw, source_edits__apply(&rw->edits, rw->file, first->first->text,
						     token__end(end - 1)));
	text = rewrite__format(rw, "%.*s%.*s%s%s%.*s%.*s", (int)(first->first->text - above), above,
			       (int)(prefix_end - lead), lead,
			       prefix_end > lead && token__end(all->first - 1) == prefix_end &&
			       token__is_word(first->first) ? " " : "",
			       own ?: "", (int)(after - shared), shared, (int)(stop - beside),
			       beside);
	free(own);
	return text;
}

/* Rust's last field may have no comma, which it needs once something follows it. */
static void terminate(struct rewrite *rw, const struct piece *piece)
{
	const struct token *last = rw->items.at[piece->last_item].end - 1;
	const char *terminator = rw->language->terminator;

	if (token__is(last + 1, "}") && piece->nr_members && last->length &&
	    !token__in(last, ", ;") && *terminator == ',')
		rewrite__insert(rw, token__end(last), "%s", terminator);
}

/* The text that goes when the items of @piece do, and how text is put in there. */
static enum spacing find_extent(struct rewrite *rw, const struct piece *piece, const char *taken,
				const char **from, const char **to)
{
	*from = rw->items.at[piece->item].start;
	*to = rw->items.at[piece->last_item].stop;
	if (owns_lines(rw, *from, *to)) {
		*from = rewrite__line_start(rw, *from);
		*to = skip_line_end(*to);
		return OWN_LINE;
	}
	if (rewrite__starts_line(rw, *from) || *from == taken) {
		*to += strspn(*to, " \t");
		return SPACE_AFTER;
	}
	while (strchr(" \t", (*from)[-1]))
		--*from;
	return SPACE_BEFORE;
}

/* A label with no comment goes too, if all that it holds for moves away. */
static bool is_emptied_label(struct rewrite *rw, const struct piece *piece)
{
	const struct item *label = &rw->items.at[piece->item];
	const struct piece *next = piece + 1, *end = rw->pieces.at + rw->pieces.nr;

	while (next < end && next->moves)
		next++;
	return label->is_label && label->branch == NO_INDEX && next > piece + 1 &&
	       owns_lines(rw, label->first->text, token__end(label->end - 1)) &&
	       label->start == label->first->text &&
	       (next == end || rw->items.at[next->item].is_label);
}

struct cut {
	const char	*from, *to;
	enum spacing	spacing;
	char		*text;
};

/* Fill in @cuts, by piece, and take out what does not stay as it is. */
static void take_out(struct rewrite *rw, struct cut *cuts)
{
	const char *taken = NULL;

	vector__for_each(&rw->pieces, piece) {
		struct cut *cut = &cuts[piece - rw->pieces.at];

		terminate(rw, piece);
		if (piece->is_split)
			cut->text = spell_split(rw, piece);
		else if (piece->moves)
			cut->text = rewrite__check(rw, source_edits__apply(&rw->edits, rw->file,
						   rw->items.at[piece->item].start,
						   rw->items.at[piece->last_item].stop));
	}

	vector__for_each(&rw->pieces, piece) {
		const struct item *item = &rw->items.at[piece->item];
		struct cut *cut = &cuts[piece - rw->pieces.at];

		if (piece->is_split && piece->first_field != item->first_field) {
			cut->from = cut[-1].from;
			cut->to = cut[-1].to;
			cut->spacing = cut[-1].spacing;
			continue;
		}

		cut->spacing = find_extent(rw, piece, taken, &cut->from, &cut->to);
		if (is_emptied_label(rw, piece)) {
			if (cut->from != taken && follows_empty_line(rw, item->start))
				cut->from = rewrite__line_start(rw, cut->from - 1);
			rewrite__replace(rw, cut->from, cut->to, "%s", "");
			taken = cut->to;
		}
		if (!cut->text)
			continue;

		/* Of the empty lines around a member, one goes with it. */
		if (!piece->is_split && cut->spacing == OWN_LINE && cut->from != taken &&
		    follows_empty_line(rw, item->start) &&
		    (text__ends_line(cut->to) || token__is(rw->items.at[piece->last_item].end, "}")))
			cut->from = rewrite__line_start(rw, cut->from - 1);
		source_edits__drop(&rw->edits, rw->file, item->start,
				   rw->items.at[piece->last_item].stop);
		rewrite__replace(rw, cut->from, cut->to, "%s", "");
		taken = cut->to;
	}
}

static void find_margin(struct pen *pen)
{
	struct rewrite *rw = pen->rw;

	vector__for_each(&rw->items, item) {
		if (item->nr_fields && rewrite__starts_line(rw, item->first->text)) {
			pen->margin = rewrite__line_start(rw, item->first->text);
			pen->margin_size = item->first->text - pen->margin;
			return;
		}
	}
	pen->margin = "\t";
	pen->margin_size = 1;
}

static void put_in(struct rewrite *rw, const struct cut *cuts)
{
	struct pen pen = { .rw = rw, .newline = text__newline(rw->body->text) };

	find_margin(&pen);
	vector__for_each(&rw->order, index) {
		const struct piece *piece = &rw->pieces.at[*index], *stayer = piece;
		const struct body_field *field = &rw->fields.at[piece->first_field];
		const struct item *item = &rw->items.at[piece->item];
		const char *stop = rw->items.at[piece->last_item].stop;
		const struct cut *cut = &cuts[*index];

		if (!piece->position) {
			for (const u32 *next = index; stayer->moves; next++)
				stayer = &rw->pieces.at[*next];
			pen__go(&pen, cuts[stayer - rw->pieces.at].from,
				cuts[stayer - rw->pieces.at].spacing, &rw->items.at[stayer->item]);
			pen__write_gap(&pen, 0, field);
		}

		if (!piece->moves && cut->text && pen.at != cut->from)
			pen__go(&pen, cut->from, cut->spacing, item);
		if (cut->text) {
			bool is_spaced = piece->moves && !piece->is_split &&
					 pen.spacing == OWN_LINE && cut->spacing == OWN_LINE &&
					 cut->from != rewrite__line_start(rw, item->start);

			pen__enter(&pen, item);
			if (is_spaced && piece->position)
				pen__write(&pen, 0, "", "", 0, true);
			pen__write_member(&pen, cut->text, item->start);
			if (is_spaced && !piece->position)
				pen__write(&pen, 0, "", "", 0, true);
		} else if (piece->nr_members && text__ends_line(stop)) {
			pen__go(&pen, skip_line_end(stop), OWN_LINE, item);
		} else if (piece->nr_members) {
			pen__go(&pen, stop, SPACE_BEFORE, item);
		}

		if (piece->nr_members)
			pen__write_gap(&pen, piece->position + piece->nr_members, field);
	}
	pen__go(&pen, NULL, OWN_LINE, NULL);
}

void rewrite__move(struct rewrite *rw)
{
	struct cut *cuts = rewrite__check(rw, calloc(rw->pieces.nr + 1, sizeof(*cuts)));

	if (!cuts)
		return;

	take_out(rw, cuts);
	if (!rewrite__has_stopped(rw))
		put_in(rw, cuts);
	for (size_t i = 0; i < rw->pieces.nr; i++)
		free(cuts[i].text);
	free(cuts);
}
