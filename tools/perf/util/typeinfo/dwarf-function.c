// SPDX-License-Identifier: GPL-2.0
/* The function at an address, and the prototype of a callee. */
#include <errno.h>
#include <string.h>
#include <linux/string.h>
#include "../binary/objfile.h"
#include "dwarf-provider.h"

static int function_in_unit(struct dwarf_provider *dp, Dwarf_Die *root, u64 address,
			    Dwarf_Die *die)
{
	struct typeinfo_unit *unit;

	if (dwarf_srclang(root) == DW_LANG_Mips_Assembler)
		return -ENOEXEC;
	/* An array's bounds move its address into other members, which the flow would believe. */
	if (dwarf_type__language(root) == DTYPE_LANG_FORTRAN) {
		objfile__warn(dp->info.binary, "its Fortran is not supported, and gets no types");
		return -ENOTSUP;
	}

	unit = dwarf_provider__full_unit(dp, root);
	if (unit && dwarf_provider__die(dp, dwarf_unit__function(dp, unit, address), die))
		return 0;
	return -ENOENT;
}

static int function_at(struct dwarf_provider *dp, u64 address, Dwarf_Die *die)
{
	Dwarf_Die root;

	if (dwarf_provider__unit_at(dp, address, &root))
		return function_in_unit(dp, &root, address, die);
	return -ENOENT;
}

static bool follows_abi(Dwarf_Die *die, const char *symbol)
{
	const char *suffix = strchr(symbol, '.');
	Dwarf_Word convention;
	Dwarf_Die root;

	/* Link-time optimization renames functions without changing them. */
	if (suffix && !strstarts(suffix, ".lto_priv."))
		return false;
	if (suffix && strchr(suffix + strlen(".lto_priv."), '.'))
		return false;
	if (die_number(die, DW_AT_calling_convention, &convention) && convention == DW_CC_nocall)
		return false;
	if (!dwarf_diecu(die, &root, NULL, NULL) || dwarf_srclang(&root) == DW_LANG_Rust)
		return false;
	if (die_flag(die, DW_AT_external))
		return true;

	/* GCC renames a static function whose parameters it changes; LLVM does not. */
	return die_is_produced_by(&root, "GNU ");
}

static void read_prototype(struct dwarf_provider *dp, Dwarf_Die *die, const char *symbol,
			   struct typeinfo_prototype *prototype)
{
	Dwarf_Die origin = *die;

	prototype->type = dwarf_coroutine__prototype(dp, die, symbol);
	if (prototype->type) {
		prototype->follows_abi = true;
		return;
	}

	/* A concrete instance may leave parameters out, or reorder them. */
	for (int i = 0; i < DWARF_MAX_NESTING; i++) {
		if (!die_follow(&origin, DW_AT_abstract_origin, &origin))
			break;
	}
	prototype->type = typeinfo__type(&dp->info, (uintptr_t)origin.addr);
	if (prototype->type && prototype->type->kind != DTYPE_FUNCTION)
		prototype->type = NULL;
	prototype->follows_abi = follows_abi(die, symbol);
	prototype->no_return = die_flag(die, DW_AT_noreturn);
}

static bool is_cold_part(struct objfile *binary, u64 address)
{
	const struct objfile_symbol *symbol = objfile__symbol_at(binary, address);

	return symbol && strstr(symbol->name, ".cold");
}

static int read_ranges(struct dwarf_provider *dp, Dwarf_Die *die,
		       struct typeinfo_function *function)
{
	struct dwarf_spans spans = {};
	size_t entry = 0;

	dwarf_spans__add_code(&spans, die);
	function->ranges = spans.nr ? calloc(spans.nr, sizeof(*function->ranges)) : NULL;
	if (!function->ranges) {
		free(spans.at);
		return -ENOENT;
	}

	while (entry + 1 < spans.nr && is_cold_part(dp->info.binary, spans.at[entry].start))
		entry++;
	for (size_t i = 0; i < spans.nr; i++) {
		const struct dwarf_span *span = &spans.at[(entry + i) % spans.nr];

		function->ranges[i] = (struct typeinfo_range) { span->start, span->end };
	}
	function->nr_ranges = spans.nr;
	free(spans.at);
	return 0;
}

/* GCC describes no code for a function that it found identical to another. */
static int describe_by_name(struct dwarf_provider *dp, u64 address,
			    struct typeinfo_function *function)
{
	const struct objfile_symbol *symbol = objfile__symbol_at(dp->info.binary, address);
	Dwarf_Die die;

	if (!symbol || !symbol->is_function || !dwarf_provider__unit_at(dp, address, &die))
		return -ENOENT;

	function->unit = dwarf_provider__full_unit(dp, &die);
	if (!dwarf_provider__named(dp, function->unit, symbol, DW_TAG_subprogram, &die) ||
	    dwarf_hasattr(&die, DW_AT_declaration))
		return -ENOENT;

	function->ranges = malloc(sizeof(*function->ranges));
	if (!function->ranges)
		return -ENOMEM;

	*function->ranges = (struct typeinfo_range) { symbol->start, symbol->start + symbol->size };
	function->nr_ranges = 1;
	read_prototype(dp, &die, symbol->name, &function->prototype);
	return 0;
}

int dwarf_function__find(struct typeinfo *info, u64 address, struct typeinfo_function *function)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const struct objfile_symbol *symbol;
	Dwarf_Die die;
	int err;

	*function = (struct typeinfo_function) {};
	err = function_at(dp, address, &die) ?: read_ranges(dp, &die, function);
	if (err)
		return err == -ENOENT ? describe_by_name(dp, address, function) : err;

	symbol = objfile__symbol_at(info->binary, function->ranges[0].start);
	function->unit = dwarf_unit__of(dp, &die);
	read_prototype(dp, &die, symbol ? symbol->name : ".", &function->prototype);

	err = dwarf_location__read_all(dp, &die, function);
	if (err)
		typeinfo_function__exit(function);
	return err;
}

bool dwarf_function__prototype(struct typeinfo *info, struct typeinfo_unit *unit,
			       const struct objfile_symbol *symbol,
			       struct typeinfo_prototype *prototype)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	Dwarf_Die die;

	if (!dwarf_provider__named(dp, unit, symbol, DW_TAG_subprogram, &die) &&
	    (symbol->is_undefined || function_at(dp, symbol->start, &die)))
		return false;

	read_prototype(dp, &die, symbol->name, prototype);
	prototype->is_in_unit = unit && !symbol->is_undefined &&
				(symbol->is_local || (die.cu == unit->die.cu &&
						      !dwarf_hasattr(&die, DW_AT_declaration)));
	return true;
}
