/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_FILES_H
#define __PERF_DATA_PROFILE_SOURCE_FILES_H

/* The user's source files: where they are, and their text and tokens, each read once. */

#include "util/binary/vector.h"
#include "util/hashmap.h"
#include "token.h"

/* No file is read that is larger. */
#define SOURCE_MAX_SIZE		(64 << 20)
/* Nor one whose brackets nest deeper. */
#define SOURCE_MAX_NESTING	1000
/* A folder is not searched through if it has more entries than this, at all depths. */
#define SOURCE_MAX_ENTRIES	30000

/**
 * struct source_file - a regular file
 * @path: absolute, and with no symbolic link
 * @name: @path, but relative to the current folder if it is in that
 * @text: NULL until source_file__text()
 * @tokens: NULL until source_file__tokens()
 * @error: why it cannot be read, or NULL
 */
struct source_file {
	char		*path;
	const char	*name;
	char		*text;
	size_t		size;
	struct token	*tokens;
	const char	*error;
};

struct source_file_list {
	struct source_file	**at;
	size_t			nr, room;
};

/**
 * struct source_files - all files that were asked for
 * @top: the current folder, with a "/" at its end
 * @by_path: struct source_file
 * @below_top: all files in @top, once @has_searched_top; none if they are too many
 */
struct source_files {
	const char		*prefix;
	unsigned int		prefix_strip;
	char			*top;
	struct hashmap		by_path;
	struct source_file_list	below_top;
	bool			has_searched_top;
};

int source_files__init(struct source_files *files, const char *prefix, const char *prefix_strip);
void source_files__exit(struct source_files *files);

/* Where a path of the debug information is now.  @moved has PATH_MAX bytes. */
void source_files__relocate(const struct source_files *files, const char *build_dir,
			    const char *path, char *moved);
/* NULL, with errno, if there is no such file. */
struct source_file *source_files__find(struct source_files *files, const char *path);
/*
 * Add to @list, which is sorted and has no file twice when this returns, the files that
 * may be built with those in it: the ones beside them, and all below the current folder
 * if one of @list is there, or it is empty.  They have one of @extensions.  0 or -ENOMEM.
 */
int source_files__add_neighbours(struct source_files *files, struct source_file_list *list,
				 const char *extensions);

int source_file_list__add(struct source_file_list *list, struct source_file *file);
void source_file_list__sort(struct source_file_list *list);
/* In a sorted list. */
bool source_file_list__has(const struct source_file_list *list, const struct source_file *file);

static inline bool source_file__is_below_top(const struct source_file *file)
{
	return file->name != file->path;
}

/* @extensions is a list for token__in(), with no dots. */
bool source_file__has_extension(const struct source_file *file, const char *extensions);
/* These two return NULL, and set file->error, if it cannot be read. */
const char *source_file__text(struct source_file *file);
/* The first token, or an edge if there is none. */
const struct token *source_file__tokens(struct source_file *file, const struct syntax *syntax);

static inline bool source_file__holds(const struct source_file *file, const char *text)
{
	return file->text && (uintptr_t)text - (uintptr_t)file->text <= file->size;
}

const char *source_file__line_start(const struct source_file *file, const char *text);
u32 source_file__line(const struct source_file *file, const char *text);

#endif /* __PERF_DATA_PROFILE_SOURCE_FILES_H */
