// SPDX-License-Identifier: GPL-2.0
/* Small questions about one DIE. */
#include <linux/string.h>
#include "provider.h"

static bool stepped(struct dwarf_provider *dp, int status)
{
	if (status < 0)
		dwarf_provider__damaged(dp);
	return !status;
}

bool dwarf_provider__first_child(struct dwarf_provider *dp, Dwarf_Die *parent, Dwarf_Die *child)
{
	return stepped(dp, dwarf_child(parent, child));
}

bool dwarf_provider__next_child(struct dwarf_provider *dp, Dwarf_Die *child)
{
	return stepped(dp, dwarf_siblingof(child, child));
}

bool die_is_produced_by(Dwarf_Die *root, const char *compiler)
{
	Dwarf_Attribute attr;

	return strstarts(dwarf_formstring(dwarf_attr(root, DW_AT_producer, &attr)) ?: "", compiler);
}

uintptr_t dwarf_type__ref(struct dwarf_provider *dp, Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	Dwarf_Die type;

	if (!dwarf_attr_integrate(die, DW_AT_type, &attr))
		return 0;
	if (die_reference(&attr, &type))
		return (uintptr_t)type.addr;

	dwarf_provider__damaged(dp);
	return 0;
}

enum dtype_language dwarf_type__language(Dwarf_Die *die)
{
	Dwarf_Die unit;

	return language__of_code(dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1);
}

u32 dwarf_type__alignment(Dwarf_Attribute *attr)
{
	Dwarf_Word bytes;

	return !dwarf_formudata(attr, &bytes) && !(bytes & (bytes - 1)) ? bytes : 0;
}

bool dwarf_type__is_passed(Dwarf_Die *die, Dwarf_Word how)
{
	Dwarf_Word convention;

	return die_number(die, DW_AT_calling_convention, &convention) && convention == how;
}

Dwarf_Die die_origin(const Dwarf_Die *die)
{
	Dwarf_Die origin = *die;

	for (int i = 0; i < DWARF_MAX_NESTING; i++) {
		if (!die_follow(&origin, DW_AT_abstract_origin, &origin))
			break;
	}
	return origin;
}
