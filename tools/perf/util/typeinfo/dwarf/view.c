// SPDX-License-Identifier: GPL-2.0
/*
 * libdw's handles.  Each thread needs its own, and libdw opens only ELF files.  So a
 * handle is opened on section headers alone, whose data is then pointed at ours.
 */
#include <stdio.h>
#include <linux/zalloc.h>
#include "provider.h"

#define NR_SHOWN	(DEBUG_LINE + 1)
#define NAME_SIZE	24
/* The null section and the section of names come first. */
#define FIRST_SHOWN	2

struct dwarf_view {
	struct {
		Elf64_Ehdr	header;
		Elf64_Shdr	sections[FIRST_SHOWN + NR_SHOWN];
		char		names[1 + NR_SHOWN][NAME_SIZE];
	} image;
	struct dwarf_provider	*dp;
	Elf			*elf;
	Dwarf			*dwarf;
};

static void write_image(struct dwarf_view *view)
{
	typeof(view->image) *image = &view->image;

	image->header = (Elf64_Ehdr) {
		.e_ident	= { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
				    EV_CURRENT },
		.e_version	= cpu_to_le32(EV_CURRENT),
		.e_shoff	= cpu_to_le64(offsetof(typeof(*image), sections)),
		.e_shentsize	= cpu_to_le16(sizeof(Elf64_Shdr)),
		.e_shnum	= cpu_to_le16(ARRAY_SIZE(image->sections)),
		.e_shstrndx	= cpu_to_le16(1),
	};
	image->sections[1] = (Elf64_Shdr) {
		.sh_type	= cpu_to_le32(SHT_STRTAB),
		.sh_offset	= cpu_to_le64(offsetof(typeof(*image), names)),
		.sh_size	= cpu_to_le64(sizeof(image->names)),
	};
	for (int id = 0; id < NR_SHOWN; id++) {
		snprintf(image->names[1 + id], NAME_SIZE, "%s", debug_section_names[id]);
		image->sections[FIRST_SHOWN + id].sh_name = cpu_to_le32((1 + id) * NAME_SIZE);
		image->sections[FIRST_SHOWN + id].sh_type = cpu_to_le32(SHT_PROGBITS);
	}
}

static Dwarf *open_dwarf(struct dwarf_view *view, const struct dwarf_part *part)
{
	/* libdw wants a .debug_info, also beside .debug_types or a dwz file's strings. */
	static const struct byte_range no_units = { (const u8 *)"", 1 };

	write_image(view);
	view->elf = elf_memory((char *)&view->image, sizeof(view->image));
	for (int id = 0; id < NR_SHOWN; id++) {
		Elf_Data *data = elf_getdata(elf_getscn(view->elf, FIRST_SHOWN + id), NULL);
		const struct byte_range *section = &part->sections[id];

		if (!data)
			return NULL;
		if (id == DEBUG_INFO && !section->size)
			section = &no_units;
		data->d_buf = (void *)section->bytes;
		data->d_size = section->size;
	}
	return dwarf_begin_elf(view->elf, DWARF_C_READ, NULL);
}

void dwarf_view__delete(struct dwarf_view *view)
{
	dwarf_end(view->dwarf);
	elf_end(view->elf);
	free(view);
}

static Dwarf *dwarf_of(struct dwarf_provider *dp, const struct dwarf_part *part)
{
	struct dwarf_view *view;
	Dwarf *alt;

	if (hashmap__find(&dp->views, part, &view))
		return view->dwarf;

	alt = part->alt ? dwarf_of(dp, part->alt) : NULL;
	view = alt || !part->alt ? zalloc(sizeof(*view)) : NULL;
	if (!view)
		return NULL;

	view->dp = dp;
	view->dwarf = open_dwarf(view, part);
	if (!view->dwarf || hashmap__add(&dp->views, part, view)) {
		dwarf_view__delete(view);
		return NULL;
	}
	if (alt)
		dwarf_setalt(view->dwarf, alt);
	return view->dwarf;
}

static bool open_root(struct dwarf_provider *dp, const struct raw_unit *unit, Dwarf_Die *root)
{
	const struct byte_range *sections = unit->part->sections;
	Dwarf *dwarf = dwarf_of(dp, unit->part);
	bool is_found;

	if (!dwarf_file__check(dp->file, dwarf ? 0 : -ENOMEM))
		return false;

	if (byte_range__holds(&sections[DEBUG_INFO], unit->root))
		is_found = dwarf_offdie(dwarf, unit->root - sections[DEBUG_INFO].bytes, root);
	else
		is_found =
			dwarf_offdie_types(dwarf, unit->root - sections[DEBUG_TYPES].bytes, root);
	if (!is_found)
		dwarf_provider__damaged(dp);
	return is_found;
}

struct typeinfo_unit *dwarf_unit__holding(struct dwarf_provider *dp, const void *handle)
{
	const struct raw_unit *raw = handle ? dwarf_file__unit_of(dp->file, handle) : NULL;
	struct typeinfo_unit *unit;
	Dwarf_Die root;

	if (!raw)
		return NULL;

	if (!hashmap__find(&dp->units, raw, &unit)) {
		if (!open_root(dp, raw, &root))
			return NULL;
		unit = zalloc(sizeof(*unit));
		if (!dwarf_file__check(dp->file,
				       unit ? hashmap__add(&dp->units, raw, unit) : -ENOMEM)) {
			free(unit);
			return NULL;
		}
		unit->raw = raw;
		unit->die = root;
		hashmap__init(&unit->typedefs, typeinfo__hash_number, typeinfo__equal_numbers,
			      NULL);
	}
	dp->recent = unit;
	return unit;
}

/* In a package each type unit has slices of its own, and so a handle of its own. */
bool die_packaged_type(Dwarf_Attribute *attr, Dwarf_Die *target)
{
	char *image = elf_rawfile(dwarf_getelf(dwarf_cu_getdwarf(attr->cu)), NULL);
	struct dwarf_provider *dp = ((struct dwarf_view *)image)->dp;
	const struct raw_unit *unit = dwarf_file__unit_of(dp->file, attr->valp);
	struct cursor signature;

	if (!unit)
		return false;

	signature = (struct cursor) { attr->valp, unit->end, false };
	unit = dwarf_file__packaged_type(dp->file, cursor__number(&signature, sizeof(u64)));
	return unit && unit->type_offset < (u64)(unit->end - unit->start) &&
	       dwarf_provider__die(dp, (void *)unit->start + unit->type_offset, target);
}
