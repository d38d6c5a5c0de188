// SPDX-License-Identifier: GPL-2.0
/* The definition of a struct that a unit only declares.  This takes a scan of all units. */
#include <string.h>
#include "provider.h"

/* For the struct with this full name on which all units agree. */
struct search {
	struct typeinfo	*info;
	const char	*name;
	struct dtype	*only;
	bool		is_disputed;
};

static bool consider(void *die, void *ctx)
{
	struct search *search = ctx;
	struct dtype *type = typeinfo__type(search->info, (uintptr_t)die);

	if (!dtype__is_aggregate(type) || type->is_declaration ||
	    strcmp(search->name, dtype__name(type)))
		return true;

	search->is_disputed = search->only && !dtype__same(search->only, type);
	search->only = search->only ?: type;
	return !search->is_disputed;
}

static struct dtype *only_definition(struct dwarf_provider *dp, struct dtype *declaration)
{
	struct search search = { .info = &dp->info, .name = dtype__name(declaration) };
	const char *tag = declaration->tag;
	char *stem = strchr(tag, '<') ? strndup(tag, strcspn(tag, "<")) : NULL;

	dwarf_file__visit_definitions(dp->file, tag, false, consider, &search);
	/* What -gsimple-template-names calls it. */
	if (stem && !search.only)
		dwarf_file__visit_definitions(dp->file, stem, false, consider, &search);
	free(stem);
	return search.is_disputed ? NULL : search.only;
}

struct dtype *dwarf_definition__find(struct typeinfo *info, struct dtype *declaration)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const struct language *language = language__for_quirks(declaration->language);
	const char *name = dtype__name(declaration);
	struct dtype *type = NULL;

	if (!declaration->tag || hashmap__find(&dp->definitions, name, &type))
		return type;

	/* Note "no definition" first, in case the search leads back to this name. */
	if (dp->depth++ < DWARF_MAX_SCOPES && !hashmap__add(&dp->definitions, name, NULL)) {
		type = only_definition(dp, declaration);
		if (!type && language->define)
			type = language->define(declaration);
		hashmap__set(&dp->definitions, name, type, NULL, NULL);
	}
	dp->depth--;
	return type;
}
