// SPDX-License-Identifier: GPL-2.0
/* The units of a binary's DWARF, and which of them has the code at an address. */
#include <stdio.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "../../binary/workers.h"
#include "file.h"

static bool is_cut_short(const struct byte_range *section, enum debug_section id)
{
	struct cursor cursor = cursor__at(section, 0);
	size_t end_of_list = 2 * sizeof(u64);
	u8 offset_size;

	/* This section has no lengths, but each list ends in two zero addresses. */
	if (id == DEBUG_LOC)
		return section->size < end_of_list ||
		       memchr_inv(cursor.end - end_of_list, 0, end_of_list);

	while (cursor.at < cursor.end)
		cursor__table(&cursor, &offset_size);
	return cursor.failed;
}

/* The name of a truncated section.  What it lost would look like code with no debug info. */
static const char *find_cut_section(const struct debug_file *debug)
{
	static const u8 ids[] = { DEBUG_LOC, DEBUG_LOCLISTS, DEBUG_RNGLISTS, DEBUG_INFO };
	const char *name = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		const struct byte_range *section = &debug->sections[ids[i]];

		if (section->size && is_cut_short(section, ids[i]))
			name = debug_section_names[ids[i]];
		if (ids[i] == DEBUG_LOCLISTS)
			debug_file__release_section(debug, ids[i]);
	}
	return name;
}

bool raw_die__shows_types(const struct raw_die *die)
{
	return die->flags & (RAW_TYPE | RAW_PROTOTYPED) ||
	       (die->tag != DW_TAG_subprogram && die->tag != DW_TAG_variable &&
		die->tag != DW_TAG_namespace);
}

static bool may_have_types(struct raw_reader *reader, const struct raw_unit *unit)
{
	struct raw_die root, die;

	if (unit->type != DW_UT_compile || raw_reader__start(reader, unit) ||
	    !raw_reader__die(reader, unit->root, &root))
		return true;

	raw_for_each_child(reader, &root, &die) {
		if (raw_die__shows_types(&die))
			return true;
	}
	return reader->failed;
}

/* Whether the DWARF has no types, as with -g1.  A kernel's BTF is then the better source. */
static bool has_lines_only(const struct dwarf_part *part)
{
	struct raw_reader reader = {};
	bool is_bare = false;

	vector__for_each(&part->units[DEBUG_INFO], unit) {
		if (unit->language == DW_LANG_Mips_Assembler)
			continue;
		is_bare = !may_have_types(&reader, unit);
		if (!is_bare)
			break;
	}
	raw_reader__exit(&reader);
	return is_bare;
}

static bool open_part(struct dwarf_file *file, struct dwarf_part *part, struct debug_file *debug)
{
	int err;

	part->file = debug;
	memcpy(part->sections, debug->sections, sizeof(part->sections));
	err = dwarf_part__read_units(part);
	return dwarf_file__check(file, err) || err != -ENOMEM;
}

struct opening {
	struct dwarf_file	*file;
	struct debug_file	*debug;
	const char		*cut_section;
	int			nr_workers;
	bool			is_open;
};

/* In a large file that is not compressed, both walks mostly wait for page faults. */
static void open_and_check(void *ctx, int number)
{
	struct opening *opening = ctx;
	struct dwarf_file *file = opening->file;
	struct debug_file *debug = opening->debug;

	if (!number)
		opening->is_open = open_part(file, &file->main, debug) &&
				   (!debug->alt || open_part(file, &file->alt, debug->alt));
	if (number == opening->nr_workers - 1)
		opening->cut_section = find_cut_section(debug);
}

struct dwarf_file *dwarf_file__new(struct objfile *binary, struct debug_file *debug)
{
	struct dwarf_file *file = zalloc(sizeof(*file));
	struct opening opening = {
		.file = file, .debug = debug,
		.nr_workers = min(workers__count(debug->sections[DEBUG_INFO].size, SZ_16M), 2),
	};
	int cause = ENOMEM;
	struct raw_die root;
	char what[64];

	if (!file)
		goto fail;

	file->binary = binary;
	file->may_be_folded = objfile__may_be_folded(binary);
	mutex_init(&file->lock);
	mutex_init(&file->index_lock);
	file->main.alt = debug->alt ? &file->alt : NULL;
	workers__run(opening.nr_workers, open_and_check, &opening);
	if (!opening.is_open)
		goto fail;

	cause = OBJFILE_LINES_ONLY;
	if (has_lines_only(&file->main))
		goto fail;

	if (opening.cut_section) {
		snprintf(what, sizeof(what), "%s is cut short", opening.cut_section);
		dwarf_file__damaged(file, what);
	}

	/* Clang writes no .debug_aranges, and the linker leaves discarded code in those of GCC. */
	vector__for_each(&file->main.units[DEBUG_INFO], unit) {
		if ((unit->type == DW_UT_compile || unit->type == DW_UT_skeleton) &&
		    raw_unit__root(unit, &root))
			dwarf_spans__add_code(&file->code, file, unit, &root);
	}
	dwarf_spans__sort(&file->code);
	debug_file__release_pages(debug);
	return file;
fail:
	objfile__note(binary, OBJFILE_LOST_DWARF, cause, debug->path, NULL);
	dwarf_file__delete(file);
	return NULL;
}

void dwarf_file__delete(struct dwarf_file *file)
{
	if (!file)
		return;

	dwarf_index__exit(&file->index);
	dwarf_file__close_splits(file);
	dwarf_part__exit(&file->main);
	dwarf_part__exit(&file->alt);
	mutex_destroy(&file->lock);
	mutex_destroy(&file->index_lock);
	free(file->code.at);
	free(file);
}

const struct raw_unit *dwarf_file__unit_of(struct dwarf_file *file, const void *die)
{
	return dwarf_part__unit_of(&file->main, die) ?: dwarf_part__unit_of(&file->alt, die) ?:
	       dwarf_file__split_unit_of(file, die);
}

const struct raw_unit *dwarf_file__unit_at(struct dwarf_file *file, u64 address)
{
	const struct dwarf_span *span = dwarf_spans__find(&file->code, address);

	return span ? dwarf_part__unit_of(&file->main, span->die) : NULL;
}
