/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_EDITS_H
#define __PERF_DATA_PROFILE_SOURCE_EDITS_H

#include <stdio.h>
#include "files.h"

/* @text, which it owns, takes the place of [@start, @end) in the text of @file. */
struct source_edit {
	struct source_file	*file;
	const char		*start, *end;
	char			*text;
	size_t			serial;
};

/* Insertions at one place come in the order in which they were added. */
struct source_edits {
	struct source_edit	*at;
	size_t			nr, room;
	size_t			nr_added;
};

/* 0 or -ENOMEM.  @text is freed if that fails. */
int source_edits__add(struct source_edits *edits, struct source_file *file, const char *start,
		      const char *end, char *text);
void source_edits__exit(struct source_edits *edits);

/* Sort them.  Returns one that changes the same text as another, or NULL. */
const struct source_edit *source_edits__find_overlap(struct source_edits *edits);

static inline bool source_edit__is_within(const struct source_edit *edit,
					  const struct source_file *file, const char *start,
					  const char *end)
{
	return edit->file == file && edit->start >= start && edit->end <= end;
}

/* A malloc()ed copy of [@start, @end) with the edits within it made, or NULL. */
char *source_edits__apply(struct source_edits *edits, const struct source_file *file,
			  const char *start, const char *end);
void source_edits__drop(struct source_edits *edits, const struct source_file *file,
			const char *start, const char *end);

/* None may overlap.  *@diff is malloc()ed.  0 or -ENOMEM. */
int source_edits__diff(struct source_edits *edits, char **diff);

#endif /* __PERF_DATA_PROFILE_SOURCE_EDITS_H */
