// SPDX-License-Identifier: GPL-2.0
/* Find the files that a debug file refers to: dwz's shared file, and .dwo and .dwp files. */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include "../dso.h"
#include "../path.h"
#include "../symbol.h"
#include "internal.h"
#include "workers.h"

#define NR_NEIGHBOURS	3

/* Beside the debug file, wherever links or perf's cache have put that, or beside the binary. */
static void neighbour_path(const struct objfile *binary, int which, const char *name, char *path)
{
	char buf[PATH_MAX];

	if (which == 2)
		symbol__join_symfs(buf, dso__long_name(binary->dso));
	else if (which == 0 || !realpath(binary->debug->path, buf))
		strlcpy(buf, binary->debug->path, sizeof(buf));
	path__join(path, PATH_MAX, dirname(buf), name[0] == '/' ? perf_basename(name) : name);
}

static struct elf_image *try_file(struct objfile *binary, const char *path,
				  const struct build_id *build_id, struct objfile_problem *problem)
{
	struct elf_image *image;
	int err = objfile__open_image(binary, path, /*comp=*/0, &image);

	if (!err && (!build_id || build_id__matches(build_id, &image->build_id)))
		return image;
	if (!err)
		elf_image__put(image);
	if (err != -ENOENT && err != -ENOTDIR)
		objfile_problem__set(problem, -err ?: OBJFILE_OTHER_BUILD, path, NULL);
	return NULL;
}

bool elf_image__alt_link(const struct elf_image *image, const char **name,
			 struct build_id *build_id)
{
	const struct elf_section *link = elf_image__section(image, ".gnu_debugaltlink");
	struct cursor cursor;

	if (!link || !link->bytes)
		return false;

	cursor = (struct cursor) { link->bytes, link->bytes + link->size, false };
	*name = cursor__string(&cursor);
	build_id__init(build_id, cursor.at, min_t(size_t, (cursor.end - cursor.at), BUILD_ID_SIZE));
	return build_id->size;
}

struct elf_image *objfile__find_alt_image(struct objfile *binary, const char *name,
					  const struct build_id *build_id,
					  struct objfile_problem *problem)
{
	char paths[2 + NR_NEIGHBOURS][PATH_MAX];
	struct elf_image *image = NULL;

	symbol__join_symfs(paths[0], name);
	build_id__debug_path(build_id, paths[1]);
	for (int i = 0; i < NR_NEIGHBOURS; i++)
		neighbour_path(binary, i, name, paths[2 + i]);

	for (size_t i = 0; !image && i < ARRAY_SIZE(paths); i++)
		image = try_file(binary, paths[i], build_id, problem);

	if (image)
		objfile_problem__clear(problem);
	else
		objfile_problem__set(problem, ENOENT, paths[name[0] == '/' ? 0 : 2], NULL);
	return image;
}

static bool open_alt_file(struct objfile *binary, struct debug_file *file)
{
	struct objfile_problem *problem = &binary->debug_problem;
	struct build_id build_id;
	const char *name;

	/* libdw follows a DW_FORM_ref_sup4 into the wrong file, and so to a wrong type. */
	if (elf_image__section(binary->debug, ".debug_sup")) {
		objfile_problem__set(problem, OBJFILE_SUPPLEMENTARY, file->path, NULL);
		return false;
	}
	if (!elf_image__alt_link(binary->debug, &name, &build_id))
		return true;

	if (!binary->alt)
		binary->alt = objfile__find_alt_image(binary, name, &build_id, problem);
	file->alt = binary->alt ? debug_file__new(binary->alt, /*is_split=*/false, problem) : NULL;
	return file->alt;
}

static void read_in_parallel(void *ctx, int number)
{
	struct objfile *binary = ctx;

	if (number)
		objfile__prepare(binary);
	else
		binary->debug_file = debug_file__new(binary->debug, /*is_split=*/false,
						     &binary->debug_problem);
}

struct debug_file *objfile__debug_file(struct objfile *binary)
{
	if (binary->has_debug_file)
		return binary->debug_file;

	binary->has_debug_file = true;
	/* Without the file's code there is only kcore's, at other addresses than the DWARF's. */
	if (binary->code && binary->debug) {
		/* Index the symbols meanwhile, unless relocating needs libelf as well. */
		workers__run(binary->debug->is_relocatable ? 1 :
			     min(workers__count(binary->debug->file.size, SZ_1M), 2),
			     read_in_parallel, binary);
		if (binary->debug_file && !open_alt_file(binary, binary->debug_file)) {
			debug_file__delete(binary->debug_file);
			binary->debug_file = NULL;
		}
	}
	objfile__note_kept(binary, OBJFILE_LOST_DWARF, &binary->debug_problem);
	return binary->debug_file;
}

static struct debug_file *try_split_file(struct objfile *binary, const char *path,
					 struct objfile_problem *first_problem)
{
	struct objfile_problem problem = {};
	struct elf_image *image = try_file(binary, path, NULL, &problem);
	struct debug_file *file = image ? debug_file__new(image, /*is_split=*/true, &problem) :
					  NULL;

	objfile_problem__set(first_problem, problem.cause, problem.path, problem.detail);
	objfile_problem__clear(&problem);
	elf_image__put(image);
	return file;
}

struct debug_file *objfile__open_dwo(struct objfile *binary, const char *name,
				     const char *directory,
				     bool (*is_right)(struct debug_file *file, void *ctx),
				     void *ctx)
{
	char paths[2 + 2 * NR_NEIGHBOURS][PATH_MAX];
	struct objfile_problem problem = {};
	struct debug_file *file = NULL;

	path__join(paths[0], PATH_MAX, name[0] == '/' ? "" : directory, name);
	symbol__join_symfs(paths[1], paths[0]);
	for (int i = 0; i < NR_NEIGHBOURS; i++) {
		neighbour_path(binary, i, name, paths[2 + 2 * i]);
		neighbour_path(binary, i, perf_basename(name), paths[3 + 2 * i]);
	}

	for (size_t i = 0; !file && i < ARRAY_SIZE(paths); i++) {
		file = try_split_file(binary, paths[i], &problem);
		if (file && !is_right(file, ctx)) {
			objfile_problem__set(&problem, OBJFILE_OTHER_BUILD, paths[i], NULL);
			debug_file__delete(file);
			file = NULL;
		}
	}
	if (!file) {
		objfile_problem__set(&problem, OBJFILE_NO_SPLIT_FILE, NULL, name);
		objfile__note_kept(binary, OBJFILE_LOST_SOME_TYPES, &problem);
	}
	objfile_problem__clear(&problem);
	return file;
}

struct debug_file *objfile__open_dwp(struct objfile *binary)
{
	char name[PATH_MAX], paths[1 + NR_NEIGHBOURS][PATH_MAX];
	struct objfile_problem problem = {};
	struct debug_file *file = NULL;

	scnprintf(paths[0], PATH_MAX, "%s.dwp", binary->debug->path);
	scnprintf(name, sizeof(name), "%s.dwp", perf_basename(dso__long_name(binary->dso)));
	for (int i = 0; i < NR_NEIGHBOURS; i++)
		neighbour_path(binary, i, name, paths[1 + i]);

	for (size_t i = 0; !file && i < ARRAY_SIZE(paths); i++)
		file = try_split_file(binary, paths[i], &problem);
	if (!file)
		objfile__note_kept(binary, OBJFILE_LOST_SOME_TYPES, &problem);
	objfile_problem__clear(&problem);
	return file;
}
