// SPDX-License-Identifier: GPL-2.0
/*
 * How a function is called.  DWARF gives the source's prototype, but a compiler
 * that sees all the callers may drop, split or replace parameters.  The locations
 * of the parameters at the entry hold even then.
 */
#include <errno.h>
#include <string.h>
#include <linux/string.h>
#include "../../binary/objfile.h"
#include "call.h"
#include "../layout.h"

/* GCC's link-time optimization renames functions without changing them. */
static bool is_clone(const char *name)
{
	const char *suffix = strchr(name, '.');

	if (suffix && strstarts(suffix, ".lto_priv."))
		suffix = strchr(suffix + strlen(".lto_priv."), '.');
	return suffix;
}

static bool follows_abi(Dwarf_Die *die, const struct objfile_symbol *symbol,
			const struct dtype *function)
{
	Dwarf_Die root;

	if (!symbol || !function || !dtype__has_fixed_places(function))
		return false;
	if (is_clone(symbol->name) || !dwarf_diecu(die, &root, NULL, NULL))
		return false;

	/*
	 * GCC renames a function whose parameters it changes.  LLVM does not, and at
	 * link time it makes external ones local with no word of that in their DWARF.
	 */
	if (!symbol->is_local || symbol->is_hidden || die_is_produced_by(&root, "GNU "))
		return true;
	return !dwarf_hasattr(&root, DW_AT_producer) && die_flag(die, DW_AT_external);
}

void dwarf_prototype__read(struct dwarf_provider *dp, Dwarf_Die *die,
			   const struct objfile_symbol *symbol,
			   struct typeinfo_prototype *prototype)
{
	const struct language *language = language__for_quirks(dwarf_type__language(die));

	*prototype = (struct typeinfo_prototype) {};
	if (language->read_prototype && language->read_prototype(dp, die, symbol, prototype))
		return;

	/* A concrete instance may leave parameters out, or reorder them. */
	prototype->type = typeinfo__type(&dp->info, (uintptr_t)die_origin(die).addr);
	if (prototype->type && prototype->type->kind != DTYPE_FUNCTION)
		prototype->type = NULL;
	prototype->follows_abi = follows_abi(die, symbol, prototype->type);
	prototype->no_return = die_flag(die, DW_AT_noreturn);
}

int dwarf_prototype__read_folded(struct dwarf_provider *dp, Dwarf_Die *die,
				 const struct objfile_symbol *symbol,
				 struct typeinfo_function *function)
{
	struct dwarf_folded folded;

	if (!dwarf_folded__find(dp, symbol, &folded))
		return 0;

	function->folded = calloc(folded.nr + 1, sizeof(*function->folded));
	if (!function->folded)
		return -ENOMEM;

	function->nr_folded = folded.has_more;
	for (u32 i = 0; i < folded.nr && !folded.has_more; i++) {
		struct typeinfo_prototype *other = &function->folded[function->nr_folded];

		if (die_origin(&folded.dies[i]).addr == die_origin(die).addr)
			continue;

		dwarf_prototype__read(dp, &folded.dies[i], symbol, other);
		function->nr_folded++;
	}
	return 0;
}

static bool is_argument(const struct typeinfo_location *location, u64 entry)
{
	return location->is_parameter && !location->depth && location->start == entry &&
	       location->reg < TYPEINFO_REG_CFA && !location->offset && !location->addend &&
	       !location->index_scale && !(location->in_memory && location->piece_size);
}

static struct dtype *type_in_register(const struct typeinfo_location *location)
{
	struct dtype_leaf leaf;

	if (location->in_memory)
		return dtype__pointer_to(location->type);

	dtype__leaf_at(location->type, location->piece_offset, location->piece_size ?: sizeof(u64),
		       &leaf);
	return leaf.pointer ?: dtype__pointee(leaf.type) ? NULL : leaf.type;
}

int dwarf_prototype__locate(struct typeinfo *info, struct typeinfo_function *function, u64 entry)
{
	struct typeinfo_prototype *prototype = &function->prototype;
	const struct dtype_member *parameters;
	struct typeinfo_argument *located;
	const char *first = NULL;
	u32 nr = 0;

	for (u32 i = 0; i < function->nr_locations; i++)
		nr += is_argument(&function->locations[i], entry);
	if (!nr)
		return 0;

	located = typeinfo__alloc(info, nr * sizeof(*located));
	if (!located)
		return -ENOMEM;
	if (prototype->type && dtype__members(prototype->type, &parameters))
		first = parameters[0].name;

	prototype->located = located;
	prototype->nr_located = nr;
	for (u32 i = 0; i < function->nr_locations; i++) {
		const struct typeinfo_location *location = &function->locations[i];

		if (is_argument(location, entry))
			*located++ = (struct typeinfo_argument) {
				.type = type_in_register(location),
				.reg = location->reg,
				.is_first = first && location->name && !location->piece_offset &&
					    !strcmp(location->name, first),
			};
	}
	return 0;
}
