// SPDX-License-Identifier: GPL-2.0
/*
 * Types from DWARF.  Each question goes first to the unit of the function that
 * asks, then to the unit at an address, and only then to a scan of all units.
 */
#include <string.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "call.h"

static void *first_struct(struct dwarf_provider *dp, const char *tag)
{
	void *die = NULL;

	if (hashmap__find(&dp->first_structs, tag, &die))
		return die;

	for (size_t i = 0; !die && i < dp->file->main.units[DEBUG_INFO].nr; i++) {
		struct typeinfo_unit *unit;

		unit = dwarf_unit__full(dp, &dp->file->main.units[DEBUG_INFO].at[i]);
		die = unit ? dwarf_unit__struct(dp, unit, tag) : NULL;
	}
	hashmap__add(&dp->first_structs, tag, die);
	return die;
}

/* A unit lacks a struct that only the compiler's own code uses, as for the stack protector. */
static struct dtype *find_struct(struct typeinfo *info, struct typeinfo_unit *unit, const char *tag)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	void *die = unit ? dwarf_unit__struct(dp, unit, tag) : NULL;

	return typeinfo__type(info, (uintptr_t)(die ?: first_struct(dp, tag)));
}

static size_t dwarf_name__hash(long key, void *ctx __maybe_unused)
{
	return name_hash((const char *)key);
}

static bool dwarf_name__equal(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

static struct typeinfo *new_provider(struct dwarf_file *file);

static struct typeinfo *copy_for_worker(struct typeinfo *info)
{
	struct typeinfo *copy = new_provider(dwarf_provider(info)->file);

	if (copy)
		copy->original = info;
	return copy;
}

static void delete_provider(struct typeinfo *info)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&dp->units, entry, bucket)
		dwarf_unit__delete(entry->pvalue);
	hashmap__clear(&dp->units);
	hashmap__for_each_entry(&dp->views, entry, bucket)
		dwarf_view__delete(entry->pvalue);
	hashmap__clear(&dp->views);
	hashmap__clear(&dp->definitions);
	hashmap__clear(&dp->first_structs);
	free(dp->functions.at);
	name_index__exit(&dp->functions_by_name);
	if (info->original == info)
		dwarf_file__delete(dp->file);
	free(dp);
}

static void visit_peers(struct dtype *plain, void (*visit)(struct dtype *peer, void *ctx),
			void *ctx)
{
	struct dwarf_provider *dp = dwarf_provider(plain->info);
	Dwarf_Die die;

	if (dwarf_provider__die(dp, (void *)plain->ref, &die))
		dwarf_unit__visit_structs(plain->info, dwarf_unit__of(dp, &die), visit, ctx);
}

static const struct typeinfo_ops dwarf_ops = {
	.name		 = "DWARF",
	.read_type	 = dwarf_type__read,
	.read_members	 = dwarf_member__read_all,
	.skip_qualifiers = dwarf_type__skip_qualifiers,
	.name_of	 = dwarf_name__of,
	.scope_of	 = dwarf_name__scope_of,
	.reshape	 = dwarf_type__reshape,
	.list		 = dwarf_member__list,
	.declared_at	 = dwarf_type__declared_at,
	.definition	 = dwarf_definition__find,
	.function	 = dwarf_function__find,
	.prototype	 = dwarf_function__prototype,
	.passing	 = dwarf_call__passing,
	.variable	 = dwarf_variable__find,
	.struct_named	 = find_struct,
	.for_each_struct = dwarf_unit__visit_structs,
	.for_each_typedef = dwarf_function__visit_typedefs,
	.for_each_peer	 = visit_peers,
	.for_worker	 = copy_for_worker,
	.delete		 = delete_provider,
};

static struct typeinfo *new_provider(struct dwarf_file *file)
{
	struct dwarf_provider *dp = zalloc(sizeof(*dp));

	if (!dp || typeinfo__init(&dp->info, &dwarf_ops, file->binary)) {
		dwarf_file__check(file, -ENOMEM);
		free(dp);
		return NULL;
	}
	dp->file = file;
	hashmap__init(&dp->views, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	hashmap__init(&dp->units, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	hashmap__init(&dp->definitions, dwarf_name__hash, dwarf_name__equal, NULL);
	hashmap__init(&dp->first_structs, dwarf_name__hash, dwarf_name__equal, NULL);
	return &dp->info;
}

struct typeinfo *typeinfo__from_dwarf(struct objfile *binary)
{
	struct debug_file *debug = objfile__debug_file(binary);
	struct dwarf_file *file = debug ? dwarf_file__new(binary, debug) : NULL;
	struct typeinfo *info = file ? new_provider(file) : NULL;

	if (info)
		*objfile__source(binary) = (struct objfile_source) { dwarf_ops.name, debug->path };
	else
		dwarf_file__delete(file);
	return info;
}
