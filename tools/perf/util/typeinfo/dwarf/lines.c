// SPDX-License-Identifier: GPL-2.0
/* Source lines, from the DWARF that the types came from. */
#include <string.h>
#include <linux/string.h>
#include "provider.h"
#include "../lines.h"
#include "../source.h"

const struct raw_unit *dwarf_provider__unit_with_lines(struct dwarf_provider *dp,
						       const struct raw_unit *unit)
{
	if (!unit)
		return NULL;

	/* A split unit leaves its line table to its skeleton. */
	if (unit->type == DW_UT_split_compile && unit->part->skeleton)
		unit = unit->part->skeleton;
	mutex_lock(&dp->file->lock);
	debug_file__read_lines(unit->part->file);
	mutex_unlock(&dp->file->lock);
	return unit;
}

static bool root_with_lines(struct dwarf_provider *dp, const struct raw_unit *unit, Dwarf_Die *root)
{
	unit = dwarf_provider__unit_with_lines(dp, unit);
	return unit && dwarf_provider__die(dp, (void *)unit->root, root);
}

static const char *file_name(struct dwarf_provider *dp, const struct raw_unit *unit, u64 number)
{
	Dwarf_Files *files;
	Dwarf_Die root;

	if (!root_with_lines(dp, unit, &root) || dwarf_getsrcfiles(&root, &files, NULL))
		return NULL;
	return dwarf_filesrc(files, number, NULL, NULL);
}

const char *die_decl_file(struct dwarf_provider *dp, Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	Dwarf_Word number;
	Dwarf_Die root;

	if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attr), &number) ||
	    !dwarf_cu_die(attr.cu, &root, NULL, NULL, NULL, NULL, NULL, NULL))
		return NULL;
	return file_name(dp, dwarf_file__unit_of(dp->file, root.addr), number);
}

struct dwarf_provider *objfile__dwarf_provider(struct objfile *binary)
{
	struct objfile_types *types = objfile__types(binary);

	return types && types->dwarf ? dwarf_provider(types->dwarf) : NULL;
}

const char *objfile__source_line(struct objfile *binary, u64 address, unsigned int *line)
{
	struct dwarf_provider *dp = objfile__dwarf_provider(binary);
	Dwarf_Line *entry;
	Dwarf_Die root;
	int number;

	if (!dp || !root_with_lines(dp, dwarf_file__unit_at(dp->file, address), &root))
		return NULL;

	entry = dwarf_getsrc_die(&root, address);
	if (!entry || dwarf_lineno(entry, &number))
		return NULL;

	*line = number;
	return dwarf_linesrc(entry, NULL, NULL);
}

static bool is_in_any(const char *path, const char * const *folders)
{
	while (folders && *folders && !strstr(path, *folders))
		folders++;
	return folders && *folders;
}

/* A toolchain may be installed anywhere, and its files are then known by their folders. */
bool objfile__is_system_file(struct objfile *binary, const char *path)
{
	if (objfile__is_kernel(binary))
		return strstarts(path, "include/") || strstr(path, "/include/");

	for_each_language(id) {
		if (is_in_any(path, languages[id]->system_folders))
			return true;
	}
	return strstarts(path, "/usr/") && !strstarts(path, "/usr/src/") &&
	       !strstarts(path, "/usr/local/src/");
}

/* Step from @scope into its block or inlined call that holds @address. */
static bool enter_scope(struct typeinfo_unit *unit, struct raw_die *scope, u64 address)
{
	struct raw_die child;

	raw_for_each_child(&unit->reader, scope, &child) {
		struct raw_list list = raw_list__of_code(unit->raw, &child);

		while ((child.tag == DW_TAG_inlined_subroutine ||
			child.tag == DW_TAG_lexical_block) &&
		       raw_list__next(&list)) {
			if (address >= list.start && address < list.end) {
				*scope = child;
				return true;
			}
		}
	}
	return false;
}

const char *objfile__own_caller(struct objfile *binary, u64 address, unsigned int *line)
{
	const char *own = NULL, *file = objfile__source_line(binary, address, line);
	struct dwarf_provider *dp = objfile__dwarf_provider(binary);
	struct typeinfo_unit *unit;
	struct raw_die scope;

	if (!file || !objfile__is_system_file(binary, file))
		return NULL;

	unit = dwarf_unit__full(dp, dwarf_file__unit_at(dp->file, address));
	if (!unit ||
	    !raw_reader__die(&unit->reader, dwarf_unit__function(dp, unit, address), &scope))
		return NULL;

	while (enter_scope(unit, &scope, address)) {
		u64 number = raw_die__number(unit->raw, &scope, DW_AT_call_line);
		u64 index = raw_die__number(unit->raw, &scope, DW_AT_call_file);

		file = number ? file_name(dp, unit->raw, index) : NULL;
		if (file && !objfile__is_system_file(binary, file)) {
			own = file;
			*line = number;
		}
	}
	return own;
}
