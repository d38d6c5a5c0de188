// SPDX-License-Identifier: GPL-2.0
/* Source lines, from the DWARF that the types came from. */
#include "binary-internal.h"

/* Clang writes no .debug_aranges, without which dwarf_addrdie() finds nothing. */
static bool find_unit(Dwarf *dwarf, u64 address, Dwarf_Die *unit)
{
	Dwarf_CU *cu = NULL;

	if (dwarf_addrdie(dwarf, address, unit))
		return true;

	while (!dwarf_get_units(dwarf, cu, &cu, NULL, NULL, unit, NULL)) {
		if (dwarf_haspc(unit, address) > 0)
			return true;
	}
	return false;
}

const char *binary__source_line(struct binary *binary, u64 address, unsigned int *line)
{
	Dwarf_Line *entry;
	Dwarf_Die unit;
	int number;

	if (!binary->dwarf.dwarf || !find_unit(binary->dwarf.dwarf, address, &unit))
		return NULL;

	entry = dwarf_getsrc_die(&unit, address);
	if (!entry || dwarf_lineno(entry, &number))
		return NULL;

	*line = number;
	return dwarf_linesrc(entry, NULL, NULL);
}
