// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that were folded into one.  Each keeps its symbol, now an alias of
 * the others, and its DIE.  An alias that the source asks for has no DIE of its own.
 */
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <linux/string.h>
#include "call.h"

/* "f" and "f.localalias", or the variants of one constructor or destructor. */
static bool are_one_function(const char *a, const char *b)
{
	size_t same = 0;

	while (a[same] && a[same] == b[same])
		same++;
	if ((a[same] == '.' && !b[same]) || (b[same] == '.' && !a[same]))
		return true;

	return strstarts(a, "_Z") && same && strchr("CD", a[same - 1]) && isdigit(a[same]) &&
	       isdigit(b[same]) && !strncmp(a + same + 1, b + same + 1, strcspn(a + same + 1, "."));
}

static bool has_other_names(const struct objfile_symbol *symbol)
{
	for (const struct objfile_symbol *alias = symbol->alias; alias; alias = alias->alias) {
		if (alias->is_function && alias->size &&
		    !are_one_function(symbol->name, alias->name))
			return true;
	}
	return false;
}

static int add_definitions(struct dwarf_provider *dp, struct typeinfo_unit *unit)
{
	Dwarf_Attribute attr;
	Dwarf_Die die;

	vector__for_each(&unit->entries, entry) {
		struct dwarf_name *slot;
		const char *name;

		if (entry->tag != DW_TAG_subprogram || !(entry->flags & RAW_CODE) ||
		    !dwarf_provider__die(dp, entry->die, &die))
			continue;

		name = dwarf_formstring(dwarf_attr_integrate(&die, DW_AT_linkage_name, &attr)) ?:
		       dwarf_diename(&die);
		slot = name ? vector__push(&dp->functions) : NULL;
		if (slot)
			*slot = (struct dwarf_name) { .name = name, .die = die.addr };
		else if (name)
			return -ENOMEM;
	}
	return 0;
}

static void index_definitions(struct dwarf_provider *dp)
{
	int err = 0;

	dp->has_functions = true;
	vector__for_each(&dp->file->main.units[DEBUG_INFO], raw) {
		struct typeinfo_unit *unit = err ? NULL : dwarf_unit__full(dp, raw);

		if (unit)
			err = add_definitions(dp, unit);
	}
	if (!dwarf_file__check(dp->file,
			       err ?: name_index__init(&dp->functions_by_name, dp->functions.nr)))
		return;
	vector__for_each(&dp->functions, function)
		name_index__add(&dp->functions_by_name, function->name,
				function - dp->functions.at);
}

static bool add_function(struct dwarf_folded *folded, Dwarf_Die *die)
{
	void *origin = die_origin(die).addr;

	for (u32 i = 0; i < folded->nr; i++) {
		if (die_origin(&folded->dies[i]).addr == origin)
			return false;
	}
	if (folded->nr < ARRAY_SIZE(folded->dies))
		folded->dies[folded->nr++] = *die;
	else
		folded->has_more = true;
	return true;
}

/* A compiler folds within a unit, and only some linkers do across units. */
static bool add_alias(struct dwarf_provider *dp, struct typeinfo_unit *unit,
		      const struct objfile_symbol *alias, struct dwarf_folded *folded)
{
	struct objfile_symbol alone = *alias;
	bool is_known;
	Dwarf_Die die;

	alone.alias = NULL;
	is_known = dwarf_provider__named(dp, unit, &alone, DW_TAG_subprogram, &die) &&
		   !dwarf_hasattr(&die, DW_AT_declaration);
	if ((is_known && add_function(folded, &die)) || !dp->file->may_be_folded)
		return is_known;

	if (!dp->has_functions)
		index_definitions(dp);
	name_index__for_each(&dp->functions_by_name, alias->name, number) {
		if (!strcmp(dp->functions.at[number].name, alias->name) &&
		    dwarf_provider__die(dp, dp->functions.at[number].die, &die) &&
		    add_function(folded, &die))
			return true;
	}
	return is_known;
}

bool dwarf_folded__find(struct dwarf_provider *dp, const struct objfile_symbol *symbol,
			struct dwarf_folded *folded)
{
	struct typeinfo_unit *unit;

	folded->nr = 0;
	folded->has_more = false;
	if (!symbol || !has_other_names(symbol))
		return false;

	unit = dwarf_unit__full(dp, dwarf_file__unit_at(dp->file, symbol->start));
	for (; unit && symbol && !folded->has_more; symbol = symbol->alias) {
		if (symbol->is_function && !add_alias(dp, unit, symbol, folded))
			folded->has_more |= dwarf_unit__language(unit)->merges_functions &&
					    symbol->name[0] == '_';
	}
	return folded->nr > 1 || folded->has_more;
}
