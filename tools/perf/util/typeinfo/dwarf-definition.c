// SPDX-License-Identifier: GPL-2.0
/* The definition of a struct that a unit only declares.  This takes a scan of all units. */
#include <string.h>
#include "dwarf-provider.h"
#include "habit.h"

#define MAX_COMPARED	64

/**
 * struct search - for the struct on which all units agree
 * @path: the classes around it, outermost first, and then itself
 */
struct search {
	struct dwarf_provider	*dp;
	const char		*name;
	const char		*path[DWARF_MAX_SCOPES + 1];
	int			nr_path;
	int			nr_compared;
	struct dtype		*only;
	bool			is_disputed;
};

static void index_structs(struct dwarf_provider *dp)
{
	struct typeinfo_unit *unit;
	Dwarf_CU *cu = NULL;
	Dwarf_Die die;

	dp->has_structs = true;
	while ((unit = dwarf_provider__next_full_unit(dp, &cu))) {
		vector__for_each(&unit->entries, entry) {
			struct dwarf_name *slot;
			const char *tag;

			/* A class that is only declared may hold the definition of another. */
			if (!is_aggregate_tag(entry->tag) ||
			    !dwarf_provider__die(dp, entry->die, &die) ||
			    (dwarf_hasattr(&die, DW_AT_declaration) && !dwarf_haschildren(&die)))
				continue;
			tag = dwarf_diename(&die);
			slot = tag ? vector__push(&dp->structs) : NULL;
			if (slot)
				*slot = (struct dwarf_name) { .name = tag, .die = die.addr };
		}
	}
	if (name_index__init(&dp->by_tag, dp->structs.nr))
		return;
	vector__for_each(&dp->structs, each)
		name_index__add(&dp->by_tag, each->name, each - dp->structs.at);
}

static void consider(struct search *search, struct dtype *type)
{
	struct dtype *only = search->only;

	/* A header's struct is in every unit: past a few, the size must do. */
	if (type->is_declaration || (search->nr_compared >= MAX_COMPARED && only->size == type->size) ||
	    strcmp(search->name, dtype__name(type)))
		return;

	search->only = only ?: type;
	search->nr_compared++;
	search->is_disputed |= only && !dtype__same(only, type);
}

/* @handle may be the class at @level of the path. */
static void descend(struct search *search, void *handle, int level)
{
	struct dwarf_provider *dp = search->dp;
	struct dtype *type = typeinfo__type(&dp->info, (uintptr_t)handle);
	Dwarf_Die scope, die;

	if (!dtype__is_aggregate(type) || !type->tag || strcmp(type->tag, search->path[level]))
		return;

	if (level == search->nr_path - 1) {
		consider(search, type);
	} else if (search->nr_compared < MAX_COMPARED && dwarf_provider__die(dp, handle, &scope)) {
		die_for_each_child(dp, &scope, &die) {
			if (is_aggregate_tag(dwarf_tag(&die)))
				descend(search, die.addr, level + 1);
		}
	}
}

static void search_under(struct search *search, const char *key, int level)
{
	struct dwarf_provider *dp = search->dp;

	name_index__for_each(&dp->by_tag, key, number)
		descend(search, dp->structs.at[number].die, level);
}

/* Among the structs at namespace scope, for the class at @level of the path. */
static void search_from(struct search *search, int level)
{
	const char *tag = search->path[level];
	char *stem = strchr(tag, '<') ? strndup(tag, strcspn(tag, "<")) : NULL;

	search_under(search, tag, level);
	/* What -gsimple-template-names calls it. */
	if (stem && !search->only)
		search_under(search, stem, level);
	free(stem);
}

static struct dtype *only_definition(struct dwarf_provider *dp, struct dtype *declaration)
{
	struct search search = { .dp = dp, .name = dtype__name(declaration) };
	Dwarf_Die parents[DWARF_MAX_SCOPES], die;
	int nr = 0;

	if (!dp->has_structs)
		index_structs(dp);

	if (declaration->is_class && declaration->info == &dp->info &&
	    dwarf_provider__die(dp, (void *)declaration->ref, &die))
		nr = dwarf_name__parents(dp, &die, parents);
	for (int i = 0; i < nr; i++) {
		struct dtype *parent = !is_aggregate_tag(dwarf_tag(&parents[i])) ? NULL :
				       typeinfo__type(&dp->info, (uintptr_t)parents[i].addr);

		if (parent && parent->tag)
			search.path[search.nr_path++] = parent->tag;
	}
	search.path[search.nr_path++] = declaration->tag;

	/* GCC may define a nested class outside the one that declares it. */
	search_from(&search, search.nr_path - 1);
	if (!search.only && search.nr_path > 1)
		search_from(&search, 0);
	return search.is_disputed ? NULL : search.only;
}

struct dtype *dwarf_definition__find(struct typeinfo *info, struct dtype *declaration)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const char *name = dtype__name(declaration);
	struct dtype *type = NULL;

	if (!declaration->tag || hashmap__find(&dp->definitions, name, &type))
		return type;

	/* It has none while it is looked for, in case that leads back here. */
	if (dp->depth++ < DWARF_MAX_SCOPES && !hashmap__add(&dp->definitions, name, NULL)) {
		type = only_definition(dp, declaration) ?: cxx_extern__define(declaration);
		hashmap__set(&dp->definitions, name, type, NULL, NULL);
	}
	dp->depth--;
	return type;
}
