// SPDX-License-Identifier: GPL-2.0
/*
 * Any bytes as DWARF give answers or none, with no fault, leak or hang.  They take the place
 * of the debug sections of the program $FUZZ_DWARF_SUBJECT, laid end to end.  Run with no input
 * but FUZZ_WRITE_SEED=FILE, it writes the program's own sections in that form.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include "util/annotate-arch/arm64/elf.h"
#include "annotate-arch/arm64/flow/flow.h"
#include "binary/internal.h"
#include "data-access/solution.h"
#include "typeinfo/lines.h"
#include "fuzzer.h"

static struct elf_image *image;
static struct elf_section *sections[NR_DEBUG_SECTIONS];
static size_t sizes[NR_DEBUG_SECTIONS];

/* An input starts with this.  One section is cut short, so that walks meet its end anywhere. */
struct cut {
	u8	section;
	u8	bytes[2];
};

int LLVMFuzzerInitialize(int *argc __maybe_unused, char ***argv __maybe_unused)
{
	const char *path = getenv("FUZZ_DWARF_SUBJECT"), *seed_path = getenv("FUZZ_WRITE_SEED");
	FILE *seed = fopen(seed_path ?: "/dev/null", "w");

	elf_version(EV_CURRENT);
	assert(path && seed && !elf_image__open(path, 0, &arm64_objfile, &image));
	fwrite(&(struct cut) {}, sizeof(struct cut), 1, seed);
	for (int id = 0; id < NR_DEBUG_SECTIONS; id++) {
		sections[id] = (void *)elf_image__section(image, debug_section_names[id]);
		sizes[id] = sections[id] ? sections[id]->size : 0;
		if (sizes[id])
			fwrite(sections[id]->bytes, sizes[id], 1, seed);
	}
	fclose(seed);
	if (seed_path)
		exit(0);
	return 0;
}

/* What the views ask of a type. */
static void describe(struct dtype *type)
{
	struct dtype *plain = dtype__plain(type);
	const struct dtype_member *members;
	unsigned int line;

	assert(dtype__name(type) && dtype__short_name(type));
	dtype__signature(type);
	dtype__alignment(type);
	dtype__declared_at(type, &line);
	if (!dtype__is_aggregate(plain))
		return;

	if (plain->is_declaration)
		plain->info->ops->definition(plain->info, plain);
	for (u32 i = 0, nr = dtype__members(plain, &members); i < nr; i++) {
		dtype__member_size(plain, &members[i]);
		dtype__name(dtype__member_type(plain, &members[i]));
	}
}

static void ask_about(struct objfile *binary, struct typeinfo *info,
		      const struct objfile_symbol *symbol)
{
	const struct access_solution *solution;
	struct typeinfo_variable variable;
	unsigned int line;

	if (!symbol->is_function) {
		if (info->ops->variable(info, NULL, symbol, symbol->start, &variable) &&
		    variable.type)
			describe(variable.type);
		return;
	}

	objfile__own_caller(binary, symbol->start + symbol->size / 2, &line);
	solution = access_solver__solve(access_solver__of(&arm64_typeflow, binary), symbol->start);
	vector__for_each(&solution->answers, kept) {
		if (kept->answer.result == DATA_ACCESS_TYPED)
			describe(kept->answer.type);
	}
}

static void read_all(void)
{
	struct objfile *binary = objfile__new(&arm64_objfile, NULL, NULL, image->path);
	struct typeinfo *info;

	binary->code = elf_image__get(image);
	binary->debug = elf_image__get(image);
	info = objfile__prepare(binary) ? objfile__typeinfo(binary) : NULL;
	vector__for_each(&binary->symbols.entries, entry) {
		if (info && entry->symbol.size && !entry->symbol.is_undefined)
			ask_about(binary, info, &entry->symbol);
	}
	objfile__delete(binary);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	const struct cut *cut = (const void *)data;
	size_t at = sizeof(*cut);

	if (size < at)
		return -1;

	/* Each section has memory of its own, so that a read past its end shows. */
	for (int id = 0; id < NR_DEBUG_SECTIONS; id++) {
		size_t given = min(sizes[id], size - at), kept = given;

		if (!sections[id])
			continue;
		if (id == cut->section % NR_DEBUG_SECTIONS)
			kept -= (cut->bytes[0] | cut->bytes[1] << 8) % (given + 1);
		sections[id]->bytes = memcpy(malloc(kept), data + at, kept);
		sections[id]->size = kept;
		at += given;
	}

	read_all();
	for (int id = 0; id < NR_DEBUG_SECTIONS; id++) {
		if (sections[id])
			free((void *)sections[id]->bytes);
	}
	return 0;
}
