// SPDX-License-Identifier: GPL-2.0
/*
 * Types from DWARF.  Each question goes first to the unit of the function that
 * asks, then to the unit at an address, and only then to a scan of all units.
 */
#include <string.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "../binary/objfile.h"
#include "dwarf-provider.h"

#define MAX_ALIASES	8

void dwarf_provider__damaged(struct dwarf_provider *dp)
{
	objfile__warn(dp->info.binary, "its DWARF is damaged (%s), so some types are missing",
		      dwarf_errmsg(0) ?: "a reference leads to no type");
}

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

static bool dwarf_provider__next_unit(struct dwarf_provider *dp, Dwarf_CU **cu, Dwarf_Die *die)
{
	return stepped(dp, dwarf_get_units(dp->dwarf, *cu, cu, NULL, NULL, die, NULL));
}

/* The index of the unit that has the DIEs: with split DWARF, another than @root's. */
struct typeinfo_unit *dwarf_provider__full_unit(struct dwarf_provider *dp, Dwarf_Die *root)
{
	Dwarf_Attribute attr;
	Dwarf_Die split;
	u8 unit_type;

	if (dwarf_cu_info(root->cu, NULL, &unit_type, NULL, &split, NULL, NULL, NULL))
		return NULL;
	if (unit_type != DW_UT_skeleton)
		return dwarf_unit__of(dp, root);
	if (split.addr)
		return dwarf_unit__of(dp, &split);

	objfile__warn(dp->info.binary,
		      "its split DWARF file '%s' is missing or stale; put it back where it was built, or beside the binary",
		      dwarf_formstring(dwarf_attr(root, DW_AT_dwo_name, &attr) ?:
				       dwarf_attr(root, DW_AT_GNU_dwo_name, &attr)) ?: "?");
	return NULL;
}

/* Units that cannot be read are passed over. */
struct typeinfo_unit *dwarf_provider__next_full_unit(struct dwarf_provider *dp, Dwarf_CU **cu)
{
	struct typeinfo_unit *unit = NULL;
	Dwarf_Die root;

	while (!unit && dwarf_provider__next_unit(dp, cu, &root))
		unit = root.addr ? dwarf_provider__full_unit(dp, &root) : NULL;
	return unit;
}

/* Clang writes no .debug_aranges, so each unit must be asked for its ranges. */
static bool unit_by_ranges(struct dwarf_provider *dp, u64 address, Dwarf_Die *root)
{
	const struct dwarf_span *span;
	Dwarf_CU *cu = NULL;

	if (!dp->has_code) {
		dp->has_code = true;
		while (dwarf_provider__next_unit(dp, &cu, root)) {
			if (root->addr)
				dwarf_spans__add_code(&dp->code, root);
		}
		dwarf_spans__sort(&dp->code);
	}
	span = dwarf_spans__find(&dp->code, address);
	return span && dwarf_provider__die(dp, span->die, root);
}

bool dwarf_provider__unit_at(struct dwarf_provider *dp, u64 address, Dwarf_Die *root)
{
	return dwarf_addrdie(dp->dwarf, address, root) || unit_by_ranges(dp, address, root);
}

bool die_is_produced_by(Dwarf_Die *root, const char *compiler)
{
	Dwarf_Attribute attr;

	return strstarts(dwarf_formstring(dwarf_attr(root, DW_AT_producer, &attr)) ?: "", compiler);
}

/* The DIE that @unit has for @symbol, whose name may end in a version or a clone's suffix. */
bool dwarf_provider__named(struct dwarf_provider *dp, struct typeinfo_unit *unit,
			   const struct objfile_symbol *symbol, int tag, Dwarf_Die *die)
{
	for (int i = 0; unit && symbol && i < MAX_ALIASES; i++, symbol = symbol->alias) {
		size_t length = strcspn(symbol->name, tag == DW_TAG_subprogram ? ".@" : "@");
		char *name = symbol->name[length] ? strndup(symbol->name, length) : NULL;
		void *found = dwarf_unit__named(dp, unit, name ?: symbol->name);

		free(name);
		if (dwarf_provider__die(dp, found, die) && dwarf_tag(die) == tag)
			return true;
	}
	return false;
}

static void *first_struct(struct dwarf_provider *dp, const char *tag)
{
	struct typeinfo_unit *unit;
	Dwarf_CU *cu = NULL;
	void *die = NULL;

	if (hashmap__find(&dp->first_structs, tag, &die))
		return die;

	while (!die && (unit = dwarf_provider__next_full_unit(dp, &cu)))
		die = dwarf_unit__struct(dp, unit, tag);
	hashmap__add(&dp->first_structs, tag, die);
	return die;
}

/* A unit lacks a struct that only code of the compiler's own uses, as the stack protector's. */
static struct dtype *find_struct(struct typeinfo *info, struct typeinfo_unit *unit, const char *tag)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	void *die = unit ? dwarf_unit__struct(dp, unit, tag) : NULL;

	return typeinfo__type(info, (uintptr_t)(die ?: first_struct(dp, tag)));
}

static size_t dwarf_name__hash(long key, void *ctx __maybe_unused)
{
	return str_hash((const char *)key);
}

static bool dwarf_name__equal(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

/* libdw lets threads work at once only on handles of their own. */
static struct typeinfo *make_twin(struct typeinfo *info)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	struct Dwarf *dwarf = NULL;
	struct typeinfo *twin;

	if (!dwarf_getalt(dp->dwarf))
		dwarf = dwarf_begin_elf(dwarf_getelf(dp->dwarf), DWARF_C_READ, NULL);

	twin = dwarf ? typeinfo__from_dwarf(dwarf, info->binary) : NULL;
	if (twin)
		twin->original = info;
	else
		dwarf_end(dwarf);
	return twin;
}

static void delete_provider(struct typeinfo *info)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&dp->units, entry, bucket)
		dwarf_unit__delete(entry->pvalue);
	hashmap__clear(&dp->units);
	free(dp->structs.at);
	name_index__exit(&dp->by_tag);
	hashmap__clear(&dp->definitions);
	hashmap__clear(&dp->first_structs);
	free(dp->code.at);
	free(dp->variables.at);
	if (info->original != info)
		dwarf_end(dp->dwarf);
	free(dp);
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
	.variable	 = dwarf_variable__find,
	.struct_named	 = find_struct,
	.for_each_struct = dwarf_unit__visit_structs,
	.twin		 = make_twin,
	.delete		 = delete_provider,
};

struct typeinfo *typeinfo__from_dwarf(struct Dwarf *dwarf, struct objfile *binary)
{
	struct dwarf_provider *dp = zalloc(sizeof(*dp));

	if (!dp || typeinfo__init(&dp->info, &dwarf_ops, binary)) {
		free(dp);
		return NULL;
	}
	dp->dwarf = dwarf;
	hashmap__init(&dp->units, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	hashmap__init(&dp->definitions, dwarf_name__hash, dwarf_name__equal, NULL);
	hashmap__init(&dp->first_structs, dwarf_name__hash, dwarf_name__equal, NULL);
	return &dp->info;
}
