// SPDX-License-Identifier: GPL-2.0
/* Which provider answers for a binary. */
#include "binary-internal.h"
#include "typeinfo.h"

struct typeinfo *binary__typeinfo(struct binary *binary)
{
	if (binary->has_types)
		return binary->types;

	binary->has_types = true;
	binary->delete_types = typeinfo__delete;
	if (binary->dwarf.dwarf)
		binary->types = typeinfo__from_dwarf(binary->dwarf.dwarf, binary);
	if (!binary->types)
		binary__tell_no_dwarf(binary);
	return binary->types;
}
