// SPDX-License-Identifier: GPL-2.0
/* How a rewrite refuses and edits, and what it asks of the text between tokens. */
#include <stdarg.h>

#include "rewrite.h"

static __printf(2, 0) char *format_list(struct rewrite *rw, const char *format, va_list args)
{
	char *text;

	return rewrite__check(rw, vasprintf(&text, format, args) < 0 ? NULL : text);
}

void source_change__exit(struct source_change *change)
{
	if (change->edits)
		source_edits__exit(change->edits);
	free(change->edits);
	free(change->file);
	free(change->reason);
	free(change->declaration);
	*change = (struct source_change) {};
}

void *rewrite__check(struct rewrite *rw, void *memory)
{
	if (!memory) {
		rw->is_short_of_memory = true;
		rw->change->outcome = SOURCE_REFUSED;
	}
	return memory;
}

char *rewrite__format(struct rewrite *rw, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_list(rw, format, args);
	va_end(args);
	return text;
}

struct source_file *rewrite__file_of(struct rewrite *rw, const char *text)
{
	if (rw->file && source_file__holds(rw->file, text))
		return rw->file;

	vector__for_each(&rw->files, file) {
		if (source_file__holds(*file, text))
			return *file;
	}
	return NULL;
}

void rewrite__stop(struct rewrite *rw, enum source_outcome outcome, const struct token *at,
		   const char *format, ...)
{
	struct source_change *change = rw->change;
	struct source_file *file;
	va_list args;

	if (rewrite__has_stopped(rw))
		return;

	change->outcome = outcome;
	at = at ?: rw->keyword;
	file = at ? rewrite__file_of(rw, at->text) : rw->file;
	change->line = at ? at->line : rw->type->line;
	change->file = file ? rewrite__format(rw, "%s", file->name) : NULL;
	va_start(args, format);
	change->reason = format_list(rw, format, args);
	va_end(args);
}

void rewrite__ask(struct rewrite *rw, int kind, const struct body_field *a,
		  const struct body_field *b)
{
	const struct body_field *first = a < b ? a : b, *last = a < b ? b : a;

	if (!rewrite__has_stopped(rw) && a && b && a->nr_members && b->nr_members)
		rw->change->rule = (struct source_rule) {
			kind, first->member, last->member + last->nr_members - 1,
		};
}

void rewrite__replace(struct rewrite *rw, const char *start, const char *end, const char *format,
		      ...)
{
	va_list args;

	va_start(args, format);
	if (source_edits__add(&rw->edits, rewrite__file_of(rw, start), start, end,
			      format_list(rw, format, args)))
		rewrite__check(rw, NULL);
	va_end(args);
}

const char *text__newline(const char *text)
{
	const char *end = strchr(text, '\n');

	return end && end > text && end[-1] == '\r' ? "\r\n" : "\n";
}

const char *rewrite__line_start(struct rewrite *rw, const char *text)
{
	return source_file__line_start(rewrite__file_of(rw, text), text);
}

bool rewrite__starts_line(struct rewrite *rw, const char *text)
{
	const char *start = rewrite__line_start(rw, text);

	return start + strspn(start, " \t") >= text;
}

static int column(struct rewrite *rw, const char *text)
{
	int width = 0;

	for (const char *p = rewrite__line_start(rw, text); p < text; p++)
		width += *p == '\t' ? 8 - width % 8 : 1;
	return width;
}

const char *rewrite__comments_beside(struct rewrite *rw, const char *text)
{
	const char *first = NULL, *start, *end;

	for (;; text = end) {
		start = text + strspn(text, " \t\r");
		/* A comment goes on in the lines below it that start at its column. */
		if (first && *start == '\n') {
			start += 1 + strspn(start + 1, " \t");
			if (column(rw, start) != column(rw, first))
				return text;
		}

		end = syntax__skip_comment(&rw->language->syntax, start);
		if (end == start)
			return text;
		first = first ?: start;
	}
}

const char *rewrite__comments_above(struct rewrite *rw, const char *from, const char *to)
{
	const char *start = NULL;
	int nr_newlines = 0;

	while (from < to) {
		const char *end = syntax__skip_comment(&rw->language->syntax, from);

		if (end > from) {
			start = start ?: from;
			nr_newlines = 0;
		} else if (*end++ == '\n' && ++nr_newlines > 1) {
			start = NULL;
		}
		from = end;
	}
	return start ?: to;
}
