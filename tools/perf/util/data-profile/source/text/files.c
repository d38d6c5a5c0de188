// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "files.h"

static size_t hash_path(long key, void *ctx __maybe_unused)
{
	return str_hash((const char *)key);
}

static bool equal_paths(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

int source_files__init(struct source_files *files, const char *prefix, const char *prefix_strip)
{
	char top[PATH_MAX];

	*files = (struct source_files) {
		.prefix = prefix, .prefix_strip = prefix_strip ? atoi(prefix_strip) : 0,
	};
	hashmap__init(&files->by_path, hash_path, equal_paths, NULL);
	/* If the current folder is gone, no file is below it. */
	if (!getcwd(top, sizeof(top)))
		strcpy(top, ".");
	return asprintf(&files->top, "%s/", strcmp(top, "/") ? top : "") < 0 ? -ENOMEM : 0;
}

void source_files__exit(struct source_files *files)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&files->by_path, entry, bucket) {
		struct source_file *file = entry->pvalue;

		free(file->path);
		free(file->text);
		free(file->tokens);
		free(file);
	}
	hashmap__clear(&files->by_path);
	free(files->below_top.at);
	free(files->top);
}

/* As objdump does it: --prefix-strip drops folders, and has no effect without --prefix. */
void source_files__relocate(const struct source_files *files, const char *build_dir,
			    const char *path, char *moved)
{
	char whole[PATH_MAX];
	const char *rest = whole, *slash;

	if (*path != '/' && build_dir && *build_dir == '/')
		scnprintf(whole, sizeof(whole), "%s/%s", build_dir, path);
	else
		scnprintf(whole, sizeof(whole), "%s", path);

	for (unsigned int i = 0; files->prefix && *rest && i < files->prefix_strip; i++) {
		slash = strchr(rest + 1, '/');
		rest = slash ?: rest;
	}
	scnprintf(moved, PATH_MAX, "%s%s%s", files->prefix ?: "", files->prefix ? "/" : "", rest);
}

/* The source is often at hand when the folder of "build/../src/x.c" is not. */
static void drop_parents(char *path)
{
	char *up;

	while ((up = strstr(path, "/../"))) {
		char *folder = memrchr(path, '/', up - path);

		if (!folder || strstarts(folder, "/./"))
			return;
		memmove(folder, up + 3, strlen(up + 3) + 1);
	}
}

struct source_file *source_files__find(struct source_files *files, const char *path)
{
	char real[PATH_MAX], plain[PATH_MAX];
	struct source_file *file;
	struct stat st;

	strlcpy(plain, path, sizeof(plain));
	drop_parents(plain);
	if (!realpath(path, real) && !realpath(plain, real))
		return NULL;
	if (hashmap__find(&files->by_path, real, &file))
		return file;
	if (stat(real, &st) || !S_ISREG(st.st_mode)) {
		errno = EINVAL;
		return NULL;
	}

	file = zalloc(sizeof(*file));
	if (file)
		file->path = strdup(real);
	if (!file || !file->path || hashmap__add(&files->by_path, file->path, file)) {
		free(file ? file->path : NULL);
		free(file);
		errno = ENOMEM;
		return NULL;
	}
	file->name = file->path + (strstarts(real, files->top) ? strlen(files->top) : 0);
	file->size = st.st_size;
	file->error = st.st_size > SOURCE_MAX_SIZE ? "it has more than 64 MiB" : NULL;
	return file;
}

int source_file_list__add(struct source_file_list *list, struct source_file *file)
{
	struct source_file **slot = vector__push(list);

	if (slot)
		*slot = file;
	return slot ? 0 : -ENOMEM;
}

static int compare_files(const void *a, const void *b)
{
	return strcmp((*(struct source_file * const *)a)->path,
		      (*(struct source_file * const *)b)->path);
}

void source_file_list__sort(struct source_file_list *list)
{
	size_t nr = 0;

	vector__sort(list, compare_files);
	for (size_t i = 0; i < list->nr; i++) {
		if (!nr || list->at[i] != list->at[nr - 1])
			list->at[nr++] = list->at[i];
	}
	list->nr = nr;
}

bool source_file_list__has(const struct source_file_list *list, const struct source_file *file)
{
	return list->nr && bsearch(&file, list->at, list->nr, sizeof(*list->at), compare_files);
}

/*
 * Add the files in the folder whose path, with its "/", has @length bytes.  With @budget,
 * which counts entries down, also those of the folders in it that are not hidden.
 */
static int add_folder(struct source_files *files, const char *folder, int length, long *budget,
		      struct source_file_list *list)
{
	struct dirent *entry;
	char *path;
	int err = 0;
	DIR *dir;

	path = strndup(folder, length);
	if (!path)
		return -ENOMEM;
	dir = opendir(path);
	free(path);

	while (!err && dir && (entry = readdir(dir)) && (!budget || --*budget > 0)) {
		struct source_file *file;
		struct stat st;

		if (entry->d_name[0] == '.')
			continue;
		if (asprintf(&path, "%.*s%s/", length, folder, entry->d_name) < 0) {
			err = -ENOMEM;
			break;
		}

		if (!fstatat(dirfd(dir), entry->d_name, &st, AT_SYMLINK_NOFOLLOW) &&
		    S_ISDIR(st.st_mode)) {
			err = budget ? add_folder(files, path, strlen(path), budget, list) : 0;
		} else {
			path[strlen(path) - 1] = '\0';
			file = source_files__find(files, path);
			err = file ? source_file_list__add(list, file) : 0;
		}
		free(path);
	}
	if (dir)
		closedir(dir);
	return err;
}

int source_files__add_neighbours(struct source_files *files, struct source_file_list *list,
				 const char *extensions)
{
	struct source_file_list found = {};
	const char *previous = NULL;
	bool is_below_top = !list->nr;
	int err = 0;

	source_file_list__sort(list);
	vector__for_each(list, file)
		is_below_top |= source_file__is_below_top(*file);

	if (is_below_top && !files->has_searched_top) {
		long budget = SOURCE_MAX_ENTRIES;

		files->has_searched_top = true;
		err = add_folder(files, files->top, strlen(files->top), &budget, &files->below_top);
		if (budget <= 0)
			files->below_top.nr = 0;
	}
	for (size_t i = 0; is_below_top && i < files->below_top.nr; i++)
		err = err ?: source_file_list__add(&found, files->below_top.at[i]);

	vector__for_each(list, file) {
		const char *path = (*file)->path;
		int length = strrchr(path, '/') + 1 - path;

		if (source_file__is_below_top(*file) && files->below_top.nr)
			continue;
		if (!previous || strncmp(previous, path, length) || strchr(previous + length, '/'))
			err = err ?: add_folder(files, path, length, NULL, &found);
		previous = path;
	}

	vector__for_each(&found, file) {
		if (source_file__has_extension(*file, extensions))
			err = err ?: source_file_list__add(list, *file);
	}
	free(found.at);
	source_file_list__sort(list);
	return err;
}

bool source_file__has_extension(const struct source_file *file, const char *extensions)
{
	const char *dot = strrchr(file->path, '.');

	return dot && token__in(&(struct token) { .text = dot + 1, .length = strlen(dot + 1) },
				extensions);
}

const char *source_file__text(struct source_file *file)
{
	int fd;

	if (file->text || file->error)
		return file->text;

	fd = open(file->path, O_RDONLY);
	file->text = fd < 0 ? NULL : zalloc(file->size + 1);
	errno = fd < 0 ? errno : 0;
	if (!file->text || readn(fd, file->text, file->size) != (ssize_t)file->size)
		file->error = strerror(errno ?: EIO);
	else if (strlen(file->text) != file->size)
		file->error = "it has a NUL byte";

	if (file->error)
		zfree(&file->text);
	if (fd >= 0)
		close(fd);
	return file->text;
}

static bool nests_too_deeply(const struct token *t)
{
	for (; t->kind != TOKEN_EDGE; t++) {
		int depth = 0;

		if (t->kind != TOKEN_OPEN)
			continue;
		token__for_each_parent(t, parent) {
			if (++depth == SOURCE_MAX_NESTING)
				return true;
		}
	}
	return false;
}

const struct token *source_file__tokens(struct source_file *file, const struct syntax *syntax)
{
	if (!file->tokens && source_file__text(file) && !file->error) {
		file->tokens = syntax__lex(syntax, file->text);
		if (!file->tokens)
			file->error = strerror(ENOMEM);
		else if (nests_too_deeply(file->tokens + TOKEN_MARGIN))
			file->error = "its brackets nest more than 1000 deep";
	}
	return file->error ? NULL : file->tokens + TOKEN_MARGIN;
}

const char *source_file__line_start(const struct source_file *file, const char *text)
{
	while (text > file->text && text[-1] != '\n')
		text--;
	return text;
}

u32 source_file__line(const struct source_file *file, const char *text)
{
	u32 line = 1;

	for (const char *p = file->text; p < text; p++)
		line += *p == '\n';
	return line;
}
