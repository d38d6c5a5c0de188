// SPDX-License-Identifier: GPL-2.0
/* Source lines, from the DWARF that the types came from. */
#include "../binary/internal.h"
#include "dwarf-provider.h"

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
