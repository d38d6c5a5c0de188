// SPDX-License-Identifier: GPL-2.0
/* Find the program's files, and in them the declaration that has the binary's members. */
#include <limits.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "rewrite.h"
#include "text/md5.h"

struct candidate {
	struct source_file	*file;
	const struct token	*keyword;
	long			score;
};

/* Of "db::Table<a::b>::Row", "x.org/db.Row[int]" and "typeof(Row)", it is "Row". */
static struct token stem_of(const char *name)
{
	struct token stem = { .text = name, .kind = TOKEN_WORD };
	int depth = 0;

	for (const char *p = name; *p; p++) {
		depth += !!strchr("<[", *p) - !!strchr(">]", *p);
		if (!depth && strchr(":.(", *p))
			stem.text = p + 1;
	}
	stem.length = strcspn(stem.text, "<[)");
	return stem;
}

static bool is_library_file(const char *path)
{
	static const char * const folders[] = {
		"/usr/include/", "/usr/local/include/", "/usr/lib/", "/usr/share/", "/include/c++/",
		"/lib/gcc/", "/lib/clang/", "/lib/rustlib/", "/.cargo/registry/", "/.cargo/git/",
		"/pkg/mod/", "/go/src/runtime/", "/go/src/sync/", "/go/src/internal/",
	};

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		if (strstr(path, folders[i]))
			return true;
	}
	return false;
}

/* Returns the first that is missing from below the current folder, malloc()ed; or NULL. */
static char *list_files(struct rewrite *rw)
{
	char path[PATH_MAX], *missing = NULL;
	int err = rw->file ? source_file_list__add(&rw->program, rw->file) : 0;

	for (size_t i = 0; i < rw->type->nr_program_files; i++) {
		struct source_file *file, named = { .path = path };

		source_files__relocate(rw->sources, NULL, rw->type->program_files[i], path);
		file = source_files__find(rw->sources, path);
		if (file && !is_library_file(file->path) &&
		    (rw->language->has_declaration_lines ||
		     source_file__has_extension(file, rw->language->extensions)))
			err = err ?: source_file_list__add(&rw->program, file);
		else if (!file && !missing && strstarts(path, rw->sources->top) &&
			 source_file__has_extension(&named, rw->language->extensions))
			missing = rewrite__format(rw, "%s", path + strlen(rw->sources->top));
	}

	source_file_list__sort(&rw->program);
	vector__for_each(&rw->program, file)
		err = err ?: source_file_list__add(&rw->files, *file);

	if (err || source_files__add_neighbours(rw->sources, &rw->files, rw->language->extensions))
		rewrite__check(rw, NULL);
	return missing;
}

static void open_declaring_file(struct rewrite *rw)
{
	char path[PATH_MAX];

	if (!rw->type->file) {
		rewrite__stop(rw, SOURCE_NOT_AT_HAND, NULL,
			      "its debug information does not say where it is declared");
		return;
	}

	source_files__relocate(rw->sources, rw->type->build_dir, rw->type->file, path);
	rw->file = source_files__find(rw->sources, path);
	if (is_library_file(path) || strstr(path, "/uapi/"))
		rewrite__refuse_all(rw, NULL, "it is declared in a system or uapi header");
	else if (!rw->file)
		rewrite__stop(rw, SOURCE_NOT_AT_HAND, NULL,
			      "its source is not there; --prefix and --prefix-strip say where it is");
	else if (!source_file__tokens(rw->file, &rw->language->syntax))
		rewrite__stop(rw, SOURCE_NOT_AT_HAND, NULL, "its source cannot be read: %s",
			      rw->file->error);
#ifdef HAVE_LIBLLVM_SUPPORT
	else if (rw->type->md5 && md5__differs(rw->file->text, rw->type->md5))
		rewrite__stop(rw, SOURCE_NOT_AT_HAND, NULL,
			      "this is not the source of this build: its checksum differs");
#endif

	if (rewrite__has_stopped(rw) && !rw->change->file)
		rw->change->file = rewrite__format(rw, "%s", path);
}

/* How many of the scopes in its name are in the path of @file: "sync::mpsc::chan::". */
static long count_scopes(const struct rewrite *rw, const struct source_file *file)
{
	long nr = 0;

	for (const char *p = rw->type->name; p < rw->stem.text; p++) {
		size_t length = strcspn(p, ":./");

		nr += length && memmem(file->path, strlen(file->path), p, length);
		p += length;
	}
	return nr;
}

static bool choose(struct rewrite *rw, const struct candidate *candidate)
{
	source_change__exit(rw->change);
	rw->file = candidate->file;
	rw->keyword = candidate->keyword;
	rw->body = rw->language->definition(rw->keyword, &rw->name);
	if (rw->body->kind != TOKEN_OPEN || !rw->body->to_partner)
		rewrite__refuse_all(rw, NULL, "the end of its declaration cannot be found");
	else
		rewrite__read_body(rw);
	return !rewrite__has_stopped(rw);
}

/* A struct with no tag goes by the typedef or variable after it. */
static bool has_stem(struct rewrite *rw, const struct token *body, const struct token *name)
{
	const struct token *end = token__next(body);

	if (name)
		return token__same(name, &rw->stem);
	while (!token__ends(end) && !token__is(end, ";"))
		end = token__next(end);
	return token__find_same(token__next(body), end, &rw->stem);
}

static void find_declaration(struct rewrite *rw)
{
	struct source_file *declaring = rw->file;
	struct candidate best = {}, tied = {};

	vector__for_each(&rw->files, file) {
		const struct token *t, *body, *name;

		if (declaring ? *file != declaring :
		    !source_file__text(*file) ||
		    !memmem((*file)->text, (*file)->size, rw->stem.text, rw->stem.length))
			continue;

		t = source_file__tokens(*file, &rw->language->syntax);
		for (; t && t->kind != TOKEN_EDGE; t++) {
			struct candidate next = { .file = *file, .keyword = t };

			body = rw->language->definition(t, &name);
			if (!body || !has_stem(rw, body, name))
				continue;

			if (declaring)
				next.score = -labs((long)(name ?: t)->line - rw->type->line);
			else
				next.score = 2 * count_scopes(rw, *file) +
					     source_file_list__has(&rw->program, *file);
			/* Having the members counts for more than all else. */
			next.score += choose(rw, &next) ? INT_MAX : 0;
			if (best.file && next.score == best.score)
				tied = next;
			else if (!best.file || next.score > best.score)
				best = next;
		}
	}

	if (!best.file && declaring)
		rewrite__stop(rw, SOURCE_NOT_AT_HAND, NULL,
			      "no declaration of it is there: a macro makes it, or this is not the source of this build");
	else if (!best.file)
		rewrite__stop(rw, SOURCE_NOT_AT_HAND, NULL,
			      "the program's own source, as far as it is at hand, does not declare it");
	else if (choose(rw, &best) && tied.file && tied.score == best.score)
		rewrite__refuse_all(rw, tied.keyword, "it is declared alike here and at %s:%u",
				    best.file->name, best.keyword->line);
}

void rewrite__locate(struct rewrite *rw)
{
	char *missing;

	rw->stem = stem_of(rw->type->name);
	if (rw->language->has_declaration_lines)
		open_declaring_file(rw);
	if (rewrite__has_stopped(rw))
		return;

	missing = list_files(rw);
	if (!rewrite__has_stopped(rw))
		find_declaration(rw);
	if (missing)
		rewrite__stop(rw, SOURCE_NOT_AT_HAND, NULL,
			      "the program's file %s, which may depend on its order, is missing",
			      missing);
	free(missing);
}
