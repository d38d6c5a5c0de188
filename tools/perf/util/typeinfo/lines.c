// SPDX-License-Identifier: GPL-2.0
/* Source lines, from the DWARF that the types came from. */
#include <string.h>
#include <linux/string.h>
#include "../binary/internal.h"
#include "dwarf-provider.h"
#include "lines.h"

const char *objfile__source_line(struct objfile *binary, u64 address, unsigned int *line)
{
	Dwarf_Line *entry;
	Dwarf_Die unit;
	int number;

	if (!binary->dwarf_types ||
	    !dwarf_provider__unit_at(dwarf_provider(binary->dwarf_types), address, &unit))
		return NULL;

	entry = dwarf_getsrc_die(&unit, address);
	if (!entry || dwarf_lineno(entry, &number))
		return NULL;

	*line = number;
	return dwarf_linesrc(entry, NULL, NULL);
}

/* A toolchain may be installed anywhere, and its files are then known by their folders. */
static bool is_system_file(struct objfile *binary, const char *path)
{
	static const char * const folders[] = {
		"/usr/include/", "/include/c++/", "/lib/gcc/", "/lib/clang/", "/rustc/",
		"/lib/rustlib/", "/go/src/sync/", "/go/src/runtime/", "/go/src/internal/",
	};

	if (objfile__is_kernel(binary))
		return strstarts(path, "include/") || strstr(path, "/include/");

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		if (strstr(path, folders[i]))
			return true;
	}
	return strstarts(path, "/usr/") && !strstarts(path, "/usr/src/") &&
	       !strstarts(path, "/usr/local/src/");
}

/* Step from @scope into its block or inlined call that holds @address. */
static bool enter_scope(struct dwarf_provider *dp, Dwarf_Die *scope, u64 address)
{
	Dwarf_Die child;

	die_for_each_child(dp, scope, &child) {
		int tag = dwarf_tag(&child);

		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
		    dwarf_haspc(&child, address) > 0) {
			*scope = child;
			return true;
		}
	}
	return false;
}

const char *objfile__own_caller(struct objfile *binary, u64 address, unsigned int *line)
{
	const char *own = NULL, *file = objfile__source_line(binary, address, line);
	struct typeinfo_unit *unit;
	struct dwarf_provider *dp;
	Dwarf_Die root, scope;
	Dwarf_Files *files;

	if (!file || !is_system_file(binary, file))
		return NULL;

	dp = dwarf_provider(binary->dwarf_types);
	unit = dwarf_provider__unit_at(dp, address, &root) ? dwarf_provider__full_unit(dp, &root) :
							     NULL;
	if (!unit || dwarf_getsrcfiles(&root, &files, NULL) ||
	    !dwarf_provider__die(dp, dwarf_unit__function(dp, unit, address), &scope))
		return NULL;

	while (enter_scope(dp, &scope, address)) {
		Dwarf_Word index, number;

		if (!die_number(&scope, DW_AT_call_file, &index) ||
		    !die_number(&scope, DW_AT_call_line, &number))
			continue;

		file = dwarf_filesrc(files, index, NULL, NULL);
		if (file && !is_system_file(binary, file)) {
			own = file;
			*line = number;
		}
	}
	return own;
}
