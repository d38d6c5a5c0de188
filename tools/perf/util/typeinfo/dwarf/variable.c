// SPDX-License-Identifier: GPL-2.0
/* The static variable at an address. */
#include <string.h>
#include <linux/string.h>
#include "call.h"

static bool read_variable(struct dwarf_provider *dp, Dwarf_Die *die, u64 start, u64 address,
			  struct typeinfo_variable *variable)
{
	struct dtype *type = typeinfo__type(&dp->info, dwarf_type__ref(dp, die));
	struct dtype *plain = dtype__plain(type);

	if (!plain)
		return false;

	*variable = (struct typeinfo_variable) { type, dwarf_diename(die), start };
	return address - start < plain->size;
}

static bool variable_in_spans(struct dwarf_provider *dp, const struct dwarf_spans *spans,
			      const struct objfile_symbol *symbol, u64 address,
			      struct typeinfo_variable *variable)
{
	const struct dwarf_span *span = dwarf_spans__find(spans, address);
	struct typeinfo_variable found = {};
	Dwarf_Die die;

	if (!span || (symbol && span->start < symbol->start) ||
	    !dwarf_provider__die(dp, span->die, &die))
		return false;

	/* The linker leaves a discarded TLS variable at offset 0, where a live one is. */
	if (symbol && span->start == OBJFILE_TLS_BASE &&
	    !strstr(symbol->name, dwarf_diename(&die) ?: ""))
		return false;

	/* A flexible array makes the symbol longer than the type. */
	if (!read_variable(dp, &die, span->start - span->offset, address, &found) &&
	    !(found.type && symbol && symbol->start == span->start))
		return false;

	*variable = found;
	return true;
}

/* Whether @die has a fixed address, and that is not the symbol's. */
static bool is_elsewhere(struct dwarf_provider *dp, Dwarf_Die *die, u64 start)
{
	struct typeinfo_unit *unit = dwarf_unit__of(dp, die);
	struct dwarf_spans spans = {};
	struct raw_die raw;
	bool result;

	if (unit && raw_reader__die(&unit->reader, die->addr, &raw))
		dwarf_spans__add_variable(&spans, unit->raw, &raw);
	result = spans.nr && spans.at->start < OBJFILE_TLS_BASE && spans.at->start != start;
	free(spans.at);
	return result;
}

/* GCC gives no location for a TLS variable, so a name must do for definitions too. */
static bool variable_by_name(struct dwarf_provider *dp, struct typeinfo_unit *unit,
			     const struct objfile_symbol *symbol,
			     struct typeinfo_variable *variable)
{
	Dwarf_Die die;

	if (!dwarf_provider__named(dp, unit, symbol, DW_TAG_variable, &die) ||
	    is_elsewhere(dp, &die, symbol->start))
		return false;

	variable->type = NULL;
	read_variable(dp, &die, symbol->start, symbol->start, variable);
	return variable->type;
}

struct variable_search {
	struct dwarf_provider		*dp;
	const struct objfile_symbol	*symbol;
	struct typeinfo_variable	*variable;
	bool				is_found;
};

static bool consider(void *handle, void *ctx)
{
	struct variable_search *search = ctx;
	u64 start = search->symbol->start;
	Dwarf_Attribute attr;
	const char *name;
	Dwarf_Die die;

	if (!dwarf_provider__die(search->dp, handle, &die))
		return true;

	name = dwarf_formstring(dwarf_attr_integrate(&die, DW_AT_linkage_name, &attr)) ?:
	       dwarf_diename(&die);
	search->is_found = name && !strcmp(name, search->symbol->name) &&
			   read_variable(search->dp, &die, start, start, search->variable);
	return !search->is_found;
}

static bool variable_in_any_unit(struct dwarf_provider *dp, const struct objfile_symbol *symbol,
				 u64 address, struct typeinfo_variable *variable)
{
	struct variable_search search = { dp, symbol, variable, false };

	if (variable_in_spans(dp, &dwarf_file__index(dp->file)->variables, symbol, address,
			      variable))
		return true;

	dwarf_file__visit_definitions(dp->file, symbol->name, true, consider, &search);
	return search.is_found;
}

static bool is_made_by_compiler(const char *name)
{
	return strstarts(name, "_ZTV") || strstarts(name, "_ZTT") || strstarts(name, "_ZTC") ||
	       strstarts(name, "_ZTI") || strstarts(name, "_ZTS") || strstarts(name, "_ZGV");
}

bool dwarf_variable__find(struct typeinfo *info, struct typeinfo_unit *unit,
			  const struct objfile_symbol *symbol, u64 address,
			  struct typeinfo_variable *variable)
{
	struct dwarf_provider *dp = dwarf_provider(info);

	if (unit && variable_in_spans(dp, dwarf_unit__variables(dp, unit, false), symbol, address,
				      variable))
		return true;
	/* To look for a vtable, RTTI or a guard would read the whole unit in vain. */
	if (!symbol || is_made_by_compiler(symbol->name))
		return false;
	for_each_language(id) {
		if (languages[id]->made_variable &&
		    languages[id]->made_variable(info, symbol, variable))
			return true;
	}
	if (variable_by_name(dp, unit, symbol, variable))
		return true;
	if (symbol->is_undefined)
		return false;
	if (unit && (variable_in_spans(dp, dwarf_unit__variables(dp, unit, true), symbol, address,
				       variable) || variable_by_name(dp, unit, symbol, variable)))
		return true;

	/*
	 * GCC declares each variable that a unit uses, but for the static members of a
	 * class.  Clang and the link-time optimizer declare none.
	 */
	if (unit && die_is_produced_by(&unit->die, "GNU C") && !strstarts(symbol->name, "_ZN"))
		return false;
	/* A static local or a compiler's table is in this unit or in none. */
	if (symbol->is_local && strchr(symbol->name, '.') && !strstr(symbol->name, ".lto_priv.") &&
	    !strstr(symbol->name, ".llvm."))
		return false;
	return variable_in_any_unit(dp, symbol, address, variable);
}
