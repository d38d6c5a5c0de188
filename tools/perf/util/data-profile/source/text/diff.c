// SPDX-License-Identifier: GPL-2.0
/* Edits as a unified diff.  They say which lines change, so no two texts are compared. */
#include <linux/kernel.h>

#include "edits.h"

#define CONTEXT_LINES	3

/* Whole lines, [@start, @end), and the lines that take their place. */
struct change {
	const char	*start, *end;
	char		*text;
};

struct changes {
	struct change	*at;
	size_t		nr, room;
};

static const char *next_line(const char *text)
{
	text += strcspn(text, "\n");
	return text + !!*text;
}

static long count_lines(const char *start, const char *end)
{
	long nr = 0;

	for (; start < end; start = next_line(start))
		nr++;
	return nr;
}

static void put_lines(FILE *out, char mark, const char *start, const char *end)
{
	for (const char *next; start < end; start = next) {
		next = next_line(start);
		fprintf(out, "%c%.*s%s", mark, (int)(next - start), start,
			next[-1] == '\n' ? "" : "\n\\ No newline at end of file\n");
	}
}

/* Both patch and git read a name in C's quotes, and one with a space up to a tab. */
static void put_name(FILE *out, const char *lead, char side, const char *name)
{
	bool is_quoted = false;

	for (const char *p = name; *p; p++)
		is_quoted |= (u8)*p < ' ' || (u8)*p > '~' || strchr("\"\\", *p);

	fprintf(out, "%s %s%c/", lead, is_quoted ? "\"" : "", side);
	for (const char *p = name; *p; p++) {
		if ((u8)*p < ' ' || (u8)*p > '~' || strchr("\"\\", *p))
			fprintf(out, "\\%03o", (u8)*p);
		else
			fputc(*p, out);
	}
	fputs(is_quoted ? "\"\n" : strchr(name, ' ') ? "\t\n" : "\n", out);
}

/* Widen the edits from @edit on to whole lines.  Returns the first that is not in @change. */
static struct source_edit *gather(struct source_edit *edit, const struct source_edit *last,
				  struct change *change)
{
	struct source_edits run = { .at = edit };
	struct source_file *file = edit->file;
	bool is_whole = true;

	change->start = source_file__line_start(file, edit->start);
	change->end = edit->start;
	for (const char *at = change->start;
	     edit <= last && edit->file == file && edit->start <= change->end; edit++) {
		size_t length = strlen(edit->text);

		/* Whether the new text so far ends a line. */
		if (length)
			is_whole = edit->text[length - 1] == '\n';
		else if (edit->start > at)
			is_whole = edit->start[-1] == '\n';

		at = edit->end;
		change->end = is_whole && at == source_file__line_start(file, at) ? at :
										    next_line(at);
		run.nr++;
	}
	change->text = source_edits__apply(&run, file, change->start, change->end);
	return edit;
}

/* Leave out the first and the last lines, as far as they stay the same.  False if all do. */
static bool trim(const struct source_file *file, struct change *change)
{
	while (change->start < change->end) {
		const char *last = source_file__line_start(file, change->end - 1);
		size_t length = next_line(change->start) - change->start;
		long rest = (long)strlen(change->text) - (change->end - last);

		if (next_line(change->text) == change->text + length &&
		    !memcmp(change->start, change->text, length)) {
			change->start += length;
			memmove(change->text, change->text + length,
				strlen(change->text + length) + 1);
		} else if (rest >= 0 && (!rest || change->text[rest - 1] == '\n') &&
			   !memcmp(last, change->text + rest, change->end - last)) {
			change->end = last;
			change->text[rest] = '\0';
		} else {
			break;
		}
	}
	return change->start < change->end || *change->text;
}

static void put_hunks(FILE *out, const struct source_file *file, const struct changes *changes)
{
	const struct change *end = changes->at + changes->nr, *next;
	const char *counted = file->text;
	long line = 1, growth = 0;

	put_name(out, "---", 'a', file->name);
	put_name(out, "+++", 'b', file->name);
	for (const struct change *first = changes->at; first < end; first = next) {
		const char *from = first->start, *to;
		long nr_old, nr_added = 0;

		for (next = first; next == first || (next < end &&
		     count_lines(next[-1].end, next->start) <= 2 * CONTEXT_LINES); next++)
			nr_added += count_lines(next->text, strchr(next->text, '\0')) -
				    count_lines(next->start, next->end);

		to = next[-1].end;
		for (int i = 0; i < CONTEXT_LINES; i++) {
			from = source_file__line_start(file, from - (from > file->text));
			to = next_line(to);
		}
		line += count_lines(counted, from);
		counted = from;
		nr_old = count_lines(from, to);
		fprintf(out, "@@ -%ld,%ld +%ld,%ld @@\n", line, nr_old, line + growth,
			nr_old + nr_added);
		growth += nr_added;

		/* Of changes that touch, all old lines come before all new ones. */
		for (const struct change *change = first, *added = first; change < next; change++) {
			put_lines(out, ' ', from, change->start);
			put_lines(out, '-', change->start, change->end);
			from = change->end;
			if (change + 1 < next && change[1].start == from)
				continue;
			for (; added <= change; added++)
				put_lines(out, '+', added->text, strchr(added->text, '\0'));
		}
		put_lines(out, ' ', from, to);
	}
}

static int put_files(struct source_edits *edits, FILE *out)
{
	struct source_edit *edit, *end;
	int err = 0;

	if (!edits->nr)
		return 0;

	source_edits__find_overlap(edits);
	for (edit = edits->at, end = edit + edits->nr; !err && edit < end;) {
		struct source_file *file = edit->file;
		struct changes changes = {};

		while (!err && edit < end && edit->file == file) {
			struct change *change = vector__push(&changes);

			if (change)
				edit = gather(edit, end - 1, change);
			err = change && change->text ? 0 : -ENOMEM;
			if (!err && !trim(file, change))
				free(changes.at[--changes.nr].text);
		}
		if (!err && changes.nr)
			put_hunks(out, file, &changes);
		vector__for_each(&changes, change)
			free(change->text);
		free(changes.at);
	}
	return err;
}

int source_edits__diff(struct source_edits *edits, char **diff)
{
	size_t size;
	FILE *out = open_memstream(diff, &size);
	int err = out ? put_files(edits, out) : -ENOMEM;

	return out && (ferror(out) | fclose(out)) ? -ENOMEM : err;
}
