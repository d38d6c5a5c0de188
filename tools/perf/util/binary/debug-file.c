// SPDX-License-Identifier: GPL-2.0
/* Gather the DWARF sections of one ELF file in memory, or find what stands in the way. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <linux/bits.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "internal.h"
#include "workers.h"

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE	23
#endif
#define POPULATE_STEP		SZ_8M

const char * const debug_section_names[NR_DEBUG_SECTIONS] = {
	[DEBUG_INFO]		= ".debug_info",
	[DEBUG_TYPES]		= ".debug_types",
	[DEBUG_ABBREV]		= ".debug_abbrev",
	[DEBUG_STR]		= ".debug_str",
	[DEBUG_LINE_STR]	= ".debug_line_str",
	[DEBUG_STR_OFFSETS]	= ".debug_str_offsets",
	[DEBUG_ADDR]		= ".debug_addr",
	[DEBUG_RANGES]		= ".debug_ranges",
	[DEBUG_RNGLISTS]	= ".debug_rnglists",
	[DEBUG_LOC]		= ".debug_loc",
	[DEBUG_LOCLISTS]	= ".debug_loclists",
	[DEBUG_LINE]		= ".debug_line",
	[DEBUG_CU_INDEX]	= ".debug_cu_index",
	[DEBUG_TU_INDEX]	= ".debug_tu_index",
};

/* An ELF section that is all or part of a DWARF section. */
struct piece {
	const struct elf_section	*section;
	struct section_packing		packing;
	enum debug_section		id;
	size_t				offset;
	int				err;
};

struct loader {
	struct debug_file	*file;
	DECLARE_VECTOR(pieces, struct piece);
	size_t			next;
};

/* An object built with -gsplit-dwarf=single has sections of both kinds. */
static bool is_named(const struct debug_file *file, const char *name, enum debug_section id)
{
	const char *wanted = debug_section_names[id] + 1;

	if (name[0] != '.')
		return false;
	name += strstarts(name, ".zdebug_") ? 2 : 1;
	return strstarts(name, wanted) &&
	       !strcmp(name + strlen(wanted), file->is_split && id < DEBUG_CU_INDEX ? ".dwo" : "");
}

/* GCC gives each type unit of a .dwo file a section of its own. */
static int loader__add_pieces(struct loader *loader, enum debug_section id, size_t *size)
{
	const struct elf_image *image = loader->file->image;

	*size = 0;
	for (size_t i = 0; i < image->nr_sections; i++) {
		const struct elf_section *section = &image->sections[i];
		struct piece *piece;

		if (!section->bytes || !is_named(loader->file, section->name, id))
			continue;

		piece = vector__push(&loader->pieces);
		if (!piece)
			return -ENOMEM;
		*piece = (struct piece) { .section = section, .id = id, .offset = *size };
		piece->err = elf_section__packing(section, &piece->packing);
		*size += piece->err ? 0 : piece->packing.size;
	}
	return 0;
}

static bool needs_relocation(const struct debug_file *file)
{
	return file->image->is_relocatable && !file->is_split;
}

/* A section is used where it lies in the file if it can be, else gets memory of its own. */
static int loader__place(struct loader *loader, enum debug_section id)
{
	struct debug_file *file = loader->file;
	size_t first = loader->pieces.nr, size;
	int err = loader__add_pieces(loader, id, &size);
	void *memory;

	if (err || !size)
		return err;

	if (loader->pieces.nr == first + 1 && !loader->pieces.at[first].packing.method &&
	    !needs_relocation(file)) {
		file->sections[id] = loader->pieces.at[--loader->pieces.nr].packing.data;
		return 0;
	}

	memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (memory == MAP_FAILED)
		return -ENOMEM;

	/* Faults on small pages would take a third of the time. */
	madvise(memory, size, MADV_HUGEPAGE);
	file->sections[id] = (struct byte_range) { memory, size };
	file->owned |= BIT(id);
	if (id == DEBUG_LINE)
		loader->pieces.nr = first;
	return 0;
}

static u8 *piece__memory(const struct piece *piece, const struct debug_file *file)
{
	return (u8 *)file->sections[piece->id].bytes + piece->offset;
}

/* One thread has to inflate all of .debug_info.  Another can spare it the clearing of pages. */
static void loader__populate(const struct loader *loader)
{
	const struct byte_range *info = &loader->file->sections[DEBUG_INFO];

	if (!(loader->file->owned & BIT(DEBUG_INFO)) || loader->file->has_lines)
		return;

	for (size_t at = POPULATE_STEP; at + POPULATE_STEP <= info->size; at += POPULATE_STEP)
		madvise((void *)info->bytes + at, POPULATE_STEP, MADV_POPULATE_WRITE);
}

static void loader__unpack(void *ctx, int number)
{
	struct loader *loader = ctx;
	size_t next;

	if (number == 1)
		loader__populate(loader);

	while ((next = __atomic_fetch_add(&loader->next, 1, __ATOMIC_RELAXED)) <
	       loader->pieces.nr) {
		struct piece *piece = &loader->pieces.at[next];

		if (piece->err || !piece->packing.size)
			continue;
		piece->err = section_packing__unpack(&piece->packing,
						     piece__memory(piece, loader->file));
		elf_image__release_pages(loader->file->image, &piece->packing.data);
	}
}

static void loader__finish(struct loader *loader, struct objfile_problem *problem)
{
	struct debug_file *file = loader->file;
	size_t size = 0;

	vector__for_each(&loader->pieces, piece)
		size += piece->packing.data.size;
	workers__run(min_t(size_t, workers__count(size, SZ_512K), loader->pieces.nr ?: 1),
		     loader__unpack, loader);

	vector__for_each(&loader->pieces, piece) {
		if (piece->err)
			objfile_problem__set(problem, -piece->err, file->path,
					     piece->section->name);
		else if (needs_relocation(file) && piece->packing.size)
			elf_image__relocate(file->image, piece->section, piece__memory(piece, file),
					    piece->packing.size);
	}
}

static void check_strings(const struct debug_file *file, enum debug_section id,
			  struct objfile_problem *problem)
{
	const struct byte_range *strings = &file->sections[id];

	if (strings->size && strings->bytes[strings->size - 1])
		objfile_problem__set(problem, OBJFILE_BAD_DWARF, file->path,
				     "its strings are cut short");
}

struct debug_file *debug_file__new(struct elf_image *image, bool is_split,
				   struct objfile_problem *problem)
{
	struct debug_file *file = zalloc(sizeof(*file));
	struct loader loader = { .file = file };
	int err = 0;

	if (!file) {
		objfile_problem__set(problem, ENOMEM, image->path, NULL);
		return NULL;
	}
	file->image = elf_image__get(image);
	file->path = image->path;
	file->is_split = is_split;

	for (int id = 0; !err && id < NR_DEBUG_SECTIONS; id++)
		err = loader__place(&loader, id);
	if (err)
		objfile_problem__set(problem, -err, file->path, NULL);
	else
		loader__finish(&loader, problem);
	free(loader.pieces.at);

	check_strings(file, DEBUG_STR, problem);
	check_strings(file, DEBUG_LINE_STR, problem);
	if (!problem->cause)
		return file;

	debug_file__delete(file);
	return NULL;
}

void debug_file__delete(struct debug_file *file)
{
	if (!file)
		return;

	for (int id = 0; id < NR_DEBUG_SECTIONS; id++) {
		if (file->owned & BIT(id))
			munmap((void *)file->sections[id].bytes, file->sections[id].size);
	}
	debug_file__delete(file->alt);
	elf_image__put(file->image);
	free(file);
}

/* If this fails, the table stays all zeros, and libdw finds no lines. */
void debug_file__read_lines(struct debug_file *file)
{
	struct loader loader = { .file = file };
	struct objfile_problem problem = {};
	size_t size;

	if (file->has_lines || !(file->owned & BIT(DEBUG_LINE)))
		return;

	file->has_lines = true;
	if (!loader__add_pieces(&loader, DEBUG_LINE, &size))
		loader__finish(&loader, &problem);
	if (problem.cause)
		memset((void *)file->sections[DEBUG_LINE].bytes, 0, size);
	objfile_problem__clear(&problem);
	free(loader.pieces.at);
}

void debug_file__release_pages(struct debug_file *file)
{
	if (file->sections[DEBUG_INFO].size >= SZ_32M)
		elf_image__release_pages(file->image, &file->image->file);
}

void debug_file__release_section(const struct debug_file *file, enum debug_section id)
{
	if (!(file->owned & BIT(id)) && file->sections[id].size >= SZ_8M)
		elf_image__release_pages(file->image, &file->sections[id]);
}
