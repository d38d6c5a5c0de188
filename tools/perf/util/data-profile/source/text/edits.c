// SPDX-License-Identifier: GPL-2.0
/* Changes to the text of files, which itself stays as it was read. */
#include <linux/zalloc.h>

#include "edits.h"

int source_edits__add(struct source_edits *edits, struct source_file *file, const char *start,
		      const char *end, char *text)
{
	struct source_edit *edit = text ? vector__push(edits) : NULL;

	if (!edit) {
		free(text);
		return -ENOMEM;
	}
	*edit = (struct source_edit) { file, start, end, text, edits->nr_added++ };
	return 0;
}

void source_edits__exit(struct source_edits *edits)
{
	vector__for_each(edits, edit)
		free(edit->text);
	free(edits->at);
	*edits = (struct source_edits) {};
}

static int compare_edits(const void *a, const void *b)
{
	const struct source_edit *left = a, *right = b;

	if (left->file != right->file)
		return strcmp(left->file->path, right->file->path);
	return compare_numbers(left->start, right->start) ?:
	       compare_numbers(left->end, right->end) ?:
	       compare_numbers(left->serial, right->serial);
}

const struct source_edit *source_edits__find_overlap(struct source_edits *edits)
{
	vector__sort(edits, compare_edits);
	for (size_t i = 1; i < edits->nr; i++) {
		const struct source_edit *edit = &edits->at[i];

		if (edit->file == edit[-1].file && edit->start < edit[-1].end)
			return edit;
	}
	return NULL;
}

char *source_edits__apply(struct source_edits *edits, const struct source_file *file,
			  const char *start, const char *end)
{
	char *text = NULL;
	bool failed;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return NULL;

	vector__sort(edits, compare_edits);
	vector__for_each(edits, edit) {
		if (source_edit__is_within(edit, file, start, end)) {
			fwrite(start, 1, edit->start - start, out);
			fputs(edit->text, out);
			start = edit->end;
		}
	}
	fwrite(start, 1, end - start, out);
	failed = ferror(out);
	if (fclose(out) || failed)
		zfree(&text);
	return text;
}

void source_edits__drop(struct source_edits *edits, const struct source_file *file,
			const char *start, const char *end)
{
	size_t nr = 0;

	vector__for_each(edits, edit) {
		if (source_edit__is_within(edit, file, start, end))
			free(edit->text);
		else
			edits->at[nr++] = *edit;
	}
	edits->nr = nr;
}
