// SPDX-License-Identifier: GPL-2.0
/* The function at an address, and the prototype of a callee. */
#include <errno.h>
#include <string.h>
#include <linux/string.h>
#include "call.h"

static int function_at(struct dwarf_provider *dp, u64 address, Dwarf_Die *die)
{
	const struct raw_unit *raw = dwarf_file__unit_at(dp->file, address);
	struct typeinfo_unit *unit;
	const char *refusal;

	if (raw && raw->language == DW_LANG_Mips_Assembler)
		return -ENOEXEC;

	unit = dwarf_unit__full(dp, raw);
	refusal = unit ? languages[dwarf_type__language(&unit->die)]->refusal : NULL;
	if (refusal) {
		objfile__warn(dp->info.binary, "%s", refusal);
		return -ENOTSUP;
	}
	if (unit && dwarf_provider__die(dp, dwarf_unit__function(dp, unit, address), die))
		return 0;
	return -ENOENT;
}

/* The unit of a function that was built with -g1, whose DIE looks like one of void f(void). */
static struct typeinfo_unit *unit_without_types(struct dwarf_provider *dp, const Dwarf_Die *die)
{
	Dwarf_Die origin = die_origin(die);
	struct typeinfo_unit *unit = dwarf_unit__of(dp, &origin);

	return unit && !unit->shows_types &&
	       dwarf_tag(&unit->die) == DW_TAG_compile_unit ? unit : NULL;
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
	int err;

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
	dwarf_prototype__read(dp, &die, symbol, &function->prototype);
	err = dwarf_prototype__read_folded(dp, &die, symbol, function);
	if (err)
		typeinfo_function__exit(function);
	return err;
}

int dwarf_function__find(struct typeinfo *info, u64 address, struct typeinfo_function *function)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const struct objfile_symbol *symbol;
	struct typeinfo_unit *bare;
	struct dtype *type;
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
	dwarf_prototype__read(dp, &die, symbol, &function->prototype);
	type = function->prototype.type;
	if (type && dtype__language(type)->read_closure)
		function->prototype.closure = dtype__language(type)->read_closure(dp, &die, type);

	err = dwarf_location__read_all(dp, &raw, function) ?:
	      dwarf_prototype__locate(info, function, function->ranges[0].start) ?:
	      dwarf_prototype__read_folded(dp, &die, symbol, function);
	if (err)
		typeinfo_function__exit(function);
	return err;
}

void dwarf_function__visit_typedefs(struct typeinfo *info, u64 address, const char *tag,
				    void (*visit)(struct dtype *type, void *ctx), void *ctx)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	Dwarf_Die die;

	if (function_at(dp, address, &die))
		return;

	/* With LTO, the types are in the unit of the function's source. */
	die = die_origin(&die);
	dwarf_unit__visit_typedefs(dp, dwarf_unit__of(dp, &die), tag, visit, ctx);
}

/* A declaration does not show what became of the parameters, so ask the definition. */
static void read_definition(struct dwarf_provider *dp, const struct objfile_symbol *symbol,
			    struct typeinfo_prototype *prototype)
{
	struct typeinfo_function callee = {};
	struct raw_die raw;
	Dwarf_Die die;

	if (symbol->is_undefined || function_at(dp, symbol->start, &die) ||
	    unit_without_types(dp, &die))
		return;

	dwarf_prototype__read(dp, &die, symbol, &callee.prototype);
	callee.unit = dwarf_unit__of(dp, &die);
	if (callee.unit && raw_reader__die(&callee.unit->reader, die.addr, &raw) &&
	    dwarf_file__check(dp->file,
			      dwarf_location__read_parameters(dp, &raw, &callee) ?:
			      dwarf_prototype__locate(&dp->info, &callee, symbol->start))) {
		callee.prototype.no_return |= prototype->no_return;
		*prototype = callee.prototype;
	}
	typeinfo_function__exit(&callee);
}

bool dwarf_function__prototype(struct typeinfo *info, struct typeinfo_unit *unit,
			       const struct objfile_symbol *symbol,
			       struct typeinfo_prototype *prototype)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	struct dwarf_folded folded;
	Dwarf_Die die;

	if (!dwarf_provider__named(dp, unit, symbol, DW_TAG_subprogram, &die) &&
	    (symbol->is_undefined || function_at(dp, symbol->start, &die)))
		return false;
	if (unit_without_types(dp, &die))
		return false;

	dwarf_prototype__read(dp, &die, symbol, prototype);
	if (!prototype->follows_abi)
		read_definition(dp, symbol, prototype);
	prototype->is_in_unit = unit && !symbol->is_undefined &&
				(symbol->is_local || (die.cu == unit->die.cu &&
						      !dwarf_hasattr(&die, DW_AT_declaration)));

	/* Nothing says which of several folded functions the source called. */
	if (dwarf_folded__find(dp, symbol, &folded))
		*prototype = (struct typeinfo_prototype) { .no_return = prototype->no_return };
	return true;
}
