// SPDX-License-Identifier: GPL-2.0
/* The function at an address, and the prototype of a callee. */
#include <errno.h>
#include <string.h>
#include <linux/string.h>
#include "dwarf-provider.h"

static int function_at(struct dwarf_provider *dp, u64 address, Dwarf_Die *die)
{
	const struct raw_unit *raw = dwarf_file__unit_at(dp->file, address);
	struct typeinfo_unit *unit;

	if (raw && raw->language == DW_LANG_Mips_Assembler)
		return -ENOEXEC;

	unit = dwarf_unit__full(dp, raw);
	/* An array's bounds move its address into other members, which the flow would believe. */
	if (unit && dwarf_type__language(&unit->die) == DTYPE_LANG_FORTRAN) {
		objfile__warn(dp->info.binary, "its Fortran is not supported, and gets no types");
		return -ENOTSUP;
	}
	if (unit && dwarf_provider__die(dp, dwarf_unit__function(dp, unit, address), die))
		return 0;
	return -ENOENT;
}

/* A concrete instance may leave parameters out, or reorder them. */
static Dwarf_Die origin_of(const Dwarf_Die *die)
{
	Dwarf_Die origin = *die;

	for (int i = 0; i < DWARF_MAX_NESTING; i++) {
		if (!die_follow(&origin, DW_AT_abstract_origin, &origin))
			break;
	}
	return origin;
}

/* The unit of a function that was built with -g1, whose DIE looks like one of void f(void). */
static struct typeinfo_unit *unit_without_types(struct dwarf_provider *dp, const Dwarf_Die *die)
{
	Dwarf_Die origin = origin_of(die);
	struct typeinfo_unit *unit = dwarf_unit__of(dp, &origin);

	return unit && !unit->shows_types &&
	       dwarf_tag(&unit->die) == DW_TAG_compile_unit ? unit : NULL;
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
	Dwarf_Die origin = origin_of(die);

	prototype->type = dwarf_coroutine__prototype(dp, die, symbol);
	if (prototype->type) {
		prototype->follows_abi = true;
		return;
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

static int read_ranges(struct dwarf_provider *dp, const struct raw_die *die,
		       struct typeinfo_function *function)
{
	struct dwarf_spans spans = {};
	size_t entry = 0;

	dwarf_spans__add_code(&spans, dp->file, function->unit->raw, die);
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

	if (!symbol || !symbol->is_function)
		return -ENOENT;

	function->unit = dwarf_unit__full(dp, dwarf_file__unit_at(dp->file, address));
	if (!dwarf_provider__named(dp, function->unit, symbol, DW_TAG_subprogram, &die) ||
	    dwarf_hasattr(&die, DW_AT_declaration) || unit_without_types(dp, &die))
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
	struct typeinfo_unit *bare;
	struct raw_die raw;
	Dwarf_Die die;
	int err;

	*function = (struct typeinfo_function) {};
	err = function_at(dp, address, &die);
	if (err)
		return err == -ENOENT ? describe_by_name(dp, address, function) : err;

	bare = unit_without_types(dp, &die);
	if (bare) {
		objfile__note(info->binary, OBJFILE_LOST_SOME_TYPES, OBJFILE_UNIT_LINES_ONLY, NULL,
			      dwarf_diename(&bare->die));
		return -ENOENT;
	}

	function->unit = dwarf_unit__of(dp, &die);
	if (!function->unit || !raw_reader__die(&function->unit->reader, die.addr, &raw) ||
	    read_ranges(dp, &raw, function))
		return -ENOENT;

	symbol = objfile__symbol_at(info->binary, function->ranges[0].start);
	read_prototype(dp, &die, symbol ? symbol->name : ".", &function->prototype);

	err = dwarf_location__read_all(dp, &raw, function);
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
	if (unit_without_types(dp, &die))
		return false;

	read_prototype(dp, &die, symbol->name, prototype);
	prototype->is_in_unit = unit && !symbol->is_undefined &&
				(symbol->is_local || (die.cu == unit->die.cu &&
						      !dwarf_hasattr(&die, DW_AT_declaration)));
	return true;
}
