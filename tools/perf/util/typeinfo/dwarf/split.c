// SPDX-License-Identifier: GPL-2.0
/*
 * Split DWARF.  The binary keeps a skeleton of each unit, and its addresses.  The
 * rest is in a .dwo file, in the object file, or in slices of one .dwp package.
 */
#include <linux/zalloc.h>
#include "file.h"

/* The table of a package's units, as in section 7.3.5 of DWARF 5.  Rows count from 1. */
struct package_index {
	const struct debug_file	*package;
	const u8		*signatures, *rows, *columns, *offsets, *sizes;
	u32			version, nr_columns, nr_rows, nr_slots;
};

static u64 entry_at(const u8 *table, u64 index, unsigned int size)
{
	struct cursor cursor = { table + index * size, table + (index + 1) * size, false };

	return cursor__number(&cursor, size);
}

static struct package_index package_index(struct dwarf_file *file, enum debug_section id)
{
	struct package_index index = {};
	struct cursor cursor;
	u64 nr_cells;

	if (!file->has_package)
		file->package = objfile__open_dwp(file->binary);
	file->has_package = true;
	if (!file->package || !file->package->sections[id].size)
		return index;

	cursor = cursor__at(&file->package->sections[id], 0);
	index.package = file->package;
	index.version = cursor__number(&cursor, 4);
	index.nr_columns = cursor__number(&cursor, 4);
	index.nr_rows = cursor__number(&cursor, 4);
	index.nr_slots = cursor__number(&cursor, 4);
	nr_cells = (u64)index.nr_rows * index.nr_columns;
	index.signatures = cursor__skip(&cursor, index.nr_slots * 8ULL);
	index.rows = cursor__skip(&cursor, index.nr_slots * 4ULL);
	index.columns = cursor__skip(&cursor, index.nr_columns * 4ULL);
	index.offsets = cursor__skip(&cursor, nr_cells * 4);
	index.sizes = cursor__skip(&cursor, nr_cells * 4);

	if (cursor.failed || nr_cells > UINT32_MAX || index.nr_rows > index.nr_slots ||
	    (index.version != 2 && index.version != 5)) {
		objfile__note(file->binary, OBJFILE_LOST_SOME_TYPES, OBJFILE_DAMAGED,
			      file->package->path, "the index of its units is invalid");
		return (struct package_index) {};
	}
	return index;
}

static u32 package_index__row(const struct package_index *index, u64 signature)
{
	u64 mask = index->nr_slots - 1, slot = signature & mask;

	for (u32 i = 0; i < index->nr_slots; i++) {
		u32 row = entry_at(index->rows, slot, 4);

		if (!row || entry_at(index->signatures, slot, 8) == signature)
			return row <= index->nr_rows ? row : 0;
		slot = (slot + (signature >> 32 | 1)) & mask;
	}
	return 0;
}

/* Version 2 is GNU's, for DWARF 4.  -1 for a section that is not needed. */
static int section_of_column(u32 version, u32 column)
{
	switch (column) {
	case DW_SECT_INFO:
		return DEBUG_INFO;
	case DW_SECT_INFO + 1:
		return DEBUG_TYPES;
	case DW_SECT_ABBREV:
		return DEBUG_ABBREV;
	case DW_SECT_LINE:
		return DEBUG_LINE;
	case DW_SECT_LOCLISTS:
		return version == 2 ? DEBUG_LOC : DEBUG_LOCLISTS;
	case DW_SECT_STR_OFFSETS:
		return DEBUG_STR_OFFSETS;
	case DW_SECT_RNGLISTS:
		return version == 2 ? -1 : DEBUG_RNGLISTS;
	default:
		return -1;
	}
}

static struct dwarf_part *slice_package(struct dwarf_file *file, const struct package_index *index,
					u32 row)
{
	struct dwarf_part *part = zalloc(sizeof(*part));

	if (!dwarf_file__check(file, part ? 0 : -ENOMEM))
		return NULL;

	part->file = file->package;
	part->sections[DEBUG_STR] = file->package->sections[DEBUG_STR];
	for (u32 i = 0; i < index->nr_columns; i++) {
		int id = section_of_column(index->version, entry_at(index->columns, i, 4));
		u64 cell = (u64)(row - 1) * index->nr_columns + i;
		u64 size = entry_at(index->sizes, cell, 4);
		struct cursor cursor;

		if (id < 0)
			continue;
		cursor =
			cursor__at(&file->package->sections[id], entry_at(index->offsets, cell, 4));
		part->sections[id].bytes = cursor__skip(&cursor, size);
		part->sections[id].size = cursor.failed ? 0 : size;
	}
	dwarf_file__check(file, dwarf_part__read_units(part));
	return part;
}

static void delete_part(struct dwarf_file *file, struct dwarf_part *part)
{
	dwarf_part__exit(part);
	if (part->file != file->package)
		debug_file__delete(part->file);
	free(part);
}

/* Deletes @part if memory is short. */
static bool add_part(struct dwarf_file *file, struct dwarf_part *part)
{
	typeof(file->split_ranges) *ranges = &file->split_ranges;

	if (!dwarf_file__check(file, vector__reserve(&file->splits, file->splits.nr + 1) ?:
				     vector__reserve(ranges, ranges->nr + 2))) {
		delete_part(file, part);
		return false;
	}

	file->splits.at[file->splits.nr++] = part;
	for (int id = DEBUG_INFO; id <= DEBUG_TYPES; id++) {
		size_t rank = vector__rank(ranges, start, part->sections[id].bytes);

		if (!part->sections[id].size)
			continue;
		memmove(ranges->at + rank + 1, ranges->at + rank,
			(ranges->nr++ - rank) * sizeof(*ranges->at));
		ranges->at[rank] = (struct split_range) { part->sections[id].bytes, part };
	}
	return true;
}

static struct raw_unit *unit_for(struct dwarf_part *part, const struct raw_unit *skeleton)
{
	vector__for_each(&part->units[DEBUG_INFO], unit) {
		if (unit->type == DW_UT_split_compile && unit->id == skeleton->id)
			return unit;
	}
	return NULL;
}

static bool read_dwo(struct debug_file *dwo, void *ctx)
{
	struct dwarf_part *part = ctx;

	dwarf_part__exit(part);
	*part = (struct dwarf_part) { .file = dwo, .skeleton = part->skeleton };
	memcpy(part->sections, dwo->sections, sizeof(part->sections));
	if (dwarf_part__read_units(part) != -ENOMEM && unit_for(part, part->skeleton))
		return true;

	part->file = NULL;
	return false;
}

static struct dwarf_part *open_dwo(struct dwarf_file *file, const struct raw_unit *skeleton,
				   const struct raw_die *root)
{
	struct dwarf_part *part = zalloc(sizeof(*part));

	if (!dwarf_file__check(file, part ? 0 : -ENOMEM))
		return NULL;

	part->skeleton = skeleton;
	if (objfile__open_dwo(file->binary,
			      raw_die__string(skeleton, root, DW_AT_dwo_name) ?:
			      raw_die__string(skeleton, root, DW_AT_GNU_dwo_name) ?: "?",
			      raw_die__string(skeleton, root, DW_AT_comp_dir) ?: "", read_dwo,
			      part))
		return part;

	delete_part(file, part);
	return NULL;
}

/* What has addresses in it stays in the binary, where the linker can relocate it. */
static void tie(struct dwarf_part *part, struct raw_unit *unit, const struct raw_unit *skeleton,
		const struct raw_die *root)
{
	const struct byte_range *sections = skeleton->part->sections;
	struct cursor addresses = cursor__at(&sections[DEBUG_ADDR], skeleton->addr_base);

	part->skeleton = skeleton;
	part->sections[DEBUG_ADDR] =
		(struct byte_range){ addresses.at, addresses.end - addresses.at };
	unit->base_address = skeleton->base_address;
	if (unit->version < 5) {
		part->sections[DEBUG_RANGES] = sections[DEBUG_RANGES];
		unit->ranges_base = raw_die__number(skeleton, root, DW_AT_GNU_ranges_base);
	} else if (!part->sections[DEBUG_RNGLISTS].size) {
		/* As GCC had it before version 11. */
		part->sections[DEBUG_RNGLISTS] = sections[DEBUG_RNGLISTS];
		unit->ranges_base = skeleton->ranges_base;
	}
}

static struct raw_unit *open_split_unit(struct dwarf_file *file, const struct raw_unit *skeleton)
{
	struct package_index index = package_index(file, DEBUG_CU_INDEX);
	u32 row = package_index__row(&index, skeleton->id);
	struct dwarf_part *part;
	struct raw_unit *unit;
	struct raw_die root;

	if (!raw_unit__root(skeleton, &root))
		return NULL;

	part = row ? slice_package(file, &index, row) : open_dwo(file, skeleton, &root);
	if (!part || !add_part(file, part))
		return NULL;

	unit = unit_for(part, skeleton);
	if (dwarf_file__check(file, unit ? 0 : -EINVAL))
		tie(part, unit, skeleton, &root);
	return unit;
}

const struct raw_unit *dwarf_file__full_unit(struct dwarf_file *file, const struct raw_unit *unit)
{
	struct raw_unit *skeleton = (struct raw_unit *)unit;

	if (!unit || unit->type != DW_UT_skeleton)
		return unit;

	mutex_lock(&file->lock);
	if (!skeleton->has_split)
		skeleton->split = open_split_unit(file, skeleton);
	skeleton->has_split = true;
	unit = skeleton->split;
	mutex_unlock(&file->lock);
	return unit;
}

const struct raw_unit *dwarf_file__split_unit_of(struct dwarf_file *file, const void *die)
{
	const struct raw_unit *unit;
	size_t rank;

	mutex_lock(&file->lock);
	rank = vector__rank(&file->split_ranges, start, (const u8 *)die);
	unit = rank ? dwarf_part__unit_of(file->split_ranges.at[rank - 1].part, die) : NULL;
	mutex_unlock(&file->lock);
	return unit;
}

static const struct raw_unit *type_in_row(struct dwarf_file *file,
					  const struct package_index *index, u32 row)
{
	struct dwarf_part *part;

	if (row && !file->type_parts)
		file->type_parts = calloc(index->nr_rows + 1UL, sizeof(*file->type_parts));
	if (!row || !dwarf_file__check(file, file->type_parts ? 0 : -ENOMEM))
		return NULL;

	part = file->type_parts[row];
	if (!part) {
		part = slice_package(file, index, row);
		if (!part || !add_part(file, part))
			return NULL;
		file->type_parts[row] = part;
	}
	return part->units[DEBUG_INFO].at ?: part->units[DEBUG_TYPES].at;
}

const struct raw_unit *dwarf_file__packaged_type(struct dwarf_file *file, u64 signature)
{
	struct package_index index = {};
	const struct raw_unit *unit;

	mutex_lock(&file->lock);
	if (file->package)
		index = package_index(file, DEBUG_TU_INDEX);
	unit = type_in_row(file, &index, package_index__row(&index, signature));
	mutex_unlock(&file->lock);
	return unit;
}

int dwarf_file__packaged_types(struct dwarf_file *file, struct raw_units *units)
{
	struct package_index index = {};
	int err = 0;

	mutex_lock(&file->lock);
	if (file->package)
		index = package_index(file, DEBUG_TU_INDEX);
	for (u32 row = 1; !err && row <= index.nr_rows; row++)
		err = raw_units__add(units, type_in_row(file, &index, row));
	mutex_unlock(&file->lock);
	return err;
}

void dwarf_file__close_splits(struct dwarf_file *file)
{
	vector__for_each(&file->splits, part)
		delete_part(file, *part);
	debug_file__delete(file->package);
	free(file->splits.at);
	free(file->split_ranges.at);
	free(file->type_parts);
}
