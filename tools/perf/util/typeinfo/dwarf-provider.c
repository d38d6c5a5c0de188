// SPDX-License-Identifier: GPL-2.0
/*
 * Types from DWARF.  Each question goes first to the unit of the function that
 * asks, then to the unit at an address, and only then to a scan of all units.
 */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "binary.h"
#include "dwarf-provider.h"

#define MAX_ALIASES	8
#define MAX_COMPARED	64

void dwarf_provider__damaged(struct dwarf_provider *dp)
{
	binary__warn(dp->info.binary, "its DWARF is damaged (%s), so some types are missing",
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

static bool next_unit(struct dwarf_provider *dp, Dwarf_CU **cu, Dwarf_Die *die)
{
	return stepped(dp, dwarf_get_units(dp->dwarf, *cu, cu, NULL, NULL, die, NULL));
}

/* The index of the unit that has the DIEs: with split DWARF, another than @root's. */
static struct typeinfo_unit *full_unit(struct dwarf_provider *dp, Dwarf_Die *root)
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

	binary__warn(dp->info.binary,
		     "its split DWARF file '%s' is missing or stale; put it back where it was built, or beside the binary",
		     dwarf_formstring(dwarf_attr(root, DW_AT_dwo_name, &attr) ?:
				      dwarf_attr(root, DW_AT_GNU_dwo_name, &attr)) ?: "?");
	return NULL;
}

/* Clang writes no .debug_aranges, so each unit must be asked for its ranges. */
static bool unit_by_ranges(struct dwarf_provider *dp, u64 address, Dwarf_Die *root)
{
	const struct dwarf_span *span;
	Dwarf_CU *cu = NULL;

	if (!dp->has_code) {
		dp->has_code = true;
		while (next_unit(dp, &cu, root)) {
			if (root->addr)
				dwarf_spans__add_code(&dp->code, root);
		}
		dwarf_spans__sort(&dp->code);
	}
	span = dwarf_spans__find(&dp->code, address);
	return span && dwarf_provider__die(dp, span->die, root);
}

static int function_in_unit(struct dwarf_provider *dp, Dwarf_Die *root, u64 address,
			    Dwarf_Die *die)
{
	struct typeinfo_unit *unit;

	if (dwarf_srclang(root) == DW_LANG_Mips_Assembler)
		return -ENOEXEC;

	unit = full_unit(dp, root);
	if (unit && dwarf_provider__die(dp, dwarf_unit__function(dp, unit, address), die))
		return 0;
	return -ENOENT;
}

bool dwarf_provider__unit_at(struct dwarf_provider *dp, u64 address, Dwarf_Die *root)
{
	return dwarf_addrdie(dp->dwarf, address, root) || unit_by_ranges(dp, address, root);
}

static int function_at(struct dwarf_provider *dp, u64 address, Dwarf_Die *die)
{
	Dwarf_Die root;

	if (dwarf_provider__unit_at(dp, address, &root))
		return function_in_unit(dp, &root, address, die);
	return -ENOENT;
}

static bool is_produced_by(Dwarf_Die *root, const char *compiler)
{
	Dwarf_Attribute attr;

	return strstarts(dwarf_formstring(dwarf_attr(root, DW_AT_producer, &attr)) ?: "", compiler);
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
	return is_produced_by(&root, "GNU ");
}

static void read_prototype(struct dwarf_provider *dp, Dwarf_Die *die, const char *symbol,
			   struct typeinfo_prototype *prototype)
{
	Dwarf_Die origin = *die;

	/* A concrete instance may leave parameters out, or reorder them. */
	for (int i = 0; i < DWARF_MAX_NESTING; i++) {
		if (!die_follow(&origin, DW_AT_abstract_origin, &origin))
			break;
	}
	prototype->type = typeinfo__type(&dp->info, (uintptr_t)origin.addr);
	if (prototype->type && prototype->type->kind != TYPE_FUNCTION)
		prototype->type = NULL;
	prototype->follows_abi = follows_abi(die, symbol);
	prototype->no_return = die_flag(die, DW_AT_noreturn);
}

static bool is_cold_part(struct binary *binary, u64 address)
{
	const struct binary_symbol *symbol = binary__symbol_at(binary, address);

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

/* The DIE that @unit has for @symbol, whose name may end in a version or a clone's suffix. */
static bool find_named(struct dwarf_provider *dp, struct typeinfo_unit *unit,
		       const struct binary_symbol *symbol, int tag, Dwarf_Die *die)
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

/* GCC describes no code for a function that it found identical to another. */
static int describe_by_name(struct dwarf_provider *dp, u64 address,
			    struct typeinfo_function *function)
{
	const struct binary_symbol *symbol = binary__symbol_at(dp->info.binary, address);
	Dwarf_Die die;

	if (!symbol || !symbol->is_function || !dwarf_provider__unit_at(dp, address, &die))
		return -ENOENT;

	function->unit = full_unit(dp, &die);
	if (!find_named(dp, function->unit, symbol, DW_TAG_subprogram, &die) ||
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

static int find_function(struct typeinfo *info, u64 address, struct typeinfo_function *function)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const struct binary_symbol *symbol;
	Dwarf_Die die;
	int err;

	*function = (struct typeinfo_function) {};
	err = function_at(dp, address, &die) ?: read_ranges(dp, &die, function);
	if (err)
		return err == -ENOENT ? describe_by_name(dp, address, function) : err;

	symbol = binary__symbol_at(info->binary, function->ranges[0].start);
	function->unit = dwarf_unit__of(dp, &die);
	read_prototype(dp, &die, symbol ? symbol->name : ".", &function->prototype);

	err = dwarf_location__read_all(dp, &die, function);
	if (err)
		typeinfo_function__exit(function);
	return err;
}

static bool find_prototype(struct typeinfo *info, struct typeinfo_unit *unit,
			   const struct binary_symbol *symbol, struct typeinfo_prototype *prototype)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	Dwarf_Die die;

	if (!find_named(dp, unit, symbol, DW_TAG_subprogram, &die) &&
	    (symbol->is_undefined || function_at(dp, symbol->start, &die)))
		return false;

	read_prototype(dp, &die, symbol->name, prototype);
	prototype->is_in_unit = unit && !symbol->is_undefined &&
				(symbol->is_local || (die.cu == unit->die.cu &&
						      !dwarf_hasattr(&die, DW_AT_declaration)));
	return true;
}

static bool read_variable(struct dwarf_provider *dp, Dwarf_Die *die, u64 start, u64 address,
			  struct typeinfo_variable *variable)
{
	struct type *type = typeinfo__type(&dp->info, dwarf_type__ref(dp, die));
	struct type *plain = type__plain(type);

	if (!plain)
		return false;

	*variable = (struct typeinfo_variable) { type, dwarf_diename(die), start };
	return address - start < plain->size;
}

static bool variable_in_spans(struct dwarf_provider *dp, const struct dwarf_spans *spans,
			      const struct binary_symbol *symbol, u64 address,
			      struct typeinfo_variable *variable)
{
	const struct dwarf_span *span = dwarf_spans__find(spans, address);
	struct typeinfo_variable found = {};
	Dwarf_Die die;

	if (!span || (symbol && span->start < symbol->start) ||
	    !dwarf_provider__die(dp, span->die, &die))
		return false;

	/* A flexible array makes the symbol longer than the type. */
	if (!read_variable(dp, &die, span->start, address, &found) &&
	    !(found.type && symbol && symbol->start == span->start))
		return false;

	*variable = found;
	return true;
}

/* GCC gives no location for a TLS variable, so a name must do for definitions too. */
static bool variable_by_name(struct dwarf_provider *dp, struct typeinfo_unit *unit,
			     const struct binary_symbol *symbol, struct typeinfo_variable *variable)
{
	Dwarf_Die die;
	u64 address;

	if (!find_named(dp, unit, symbol, DW_TAG_variable, &die) ||
	    (dwarf_expr__static(&die, &address) && address < BINARY_TLS_BASE &&
	     address != symbol->start))
		return false;

	variable->type = NULL;
	read_variable(dp, &die, symbol->start, symbol->start, variable);
	return variable->type;
}

static const struct dwarf_spans *all_variables(struct dwarf_provider *dp)
{
	Dwarf_CU *cu = NULL;
	Dwarf_Die root;

	if (dp->has_variables)
		return &dp->variables;

	dp->has_variables = true;
	while (next_unit(dp, &cu, &root)) {
		struct typeinfo_unit *unit = root.addr ? full_unit(dp, &root) : NULL;

		if (!unit)
			continue;
		vector__for_each(dwarf_unit__variables(dp, unit, false), span) {
			struct dwarf_span *copy = vector__push(&dp->variables);

			if (copy)
				*copy = *span;
		}
	}
	dwarf_spans__sort(&dp->variables);
	return &dp->variables;
}

static bool find_variable(struct typeinfo *info, struct typeinfo_unit *unit,
			  const struct binary_symbol *symbol, u64 address,
			  struct typeinfo_variable *variable)
{
	struct dwarf_provider *dp = dwarf_provider(info);

	if (unit && variable_in_spans(dp, dwarf_unit__variables(dp, unit, false), symbol, address,
				      variable))
		return true;
	if (!symbol)
		return false;
	if (variable_by_name(dp, unit, symbol, variable))
		return true;
	if (symbol->is_undefined)
		return false;
	if (unit && (variable_in_spans(dp, dwarf_unit__variables(dp, unit, true), symbol, address,
				       variable) || variable_by_name(dp, unit, symbol, variable)))
		return true;

	/* GCC declares each variable that a unit uses; Clang and the link-time optimizer do not. */
	if (unit && is_produced_by(&unit->die, "GNU C"))
		return false;
	/* A static local or a compiler's table is in this unit or in none. */
	if (symbol->is_local && strchr(symbol->name, '.') && !strstr(symbol->name, ".lto_priv.") &&
	    !strstr(symbol->name, ".llvm."))
		return false;
	return variable_in_spans(dp, all_variables(dp), symbol, address, variable);
}

static void index_structs(struct dwarf_provider *dp)
{
	Dwarf_CU *cu = NULL;
	Dwarf_Die die;

	dp->has_structs = true;
	while (next_unit(dp, &cu, &die)) {
		struct typeinfo_unit *unit = die.addr ? full_unit(dp, &die) : NULL;

		if (!unit)
			continue;
		vector__for_each(&unit->entries, entry) {
			struct dwarf_name *slot;
			const char *tag;

			if (!is_aggregate_tag(entry->tag) ||
			    !dwarf_provider__die(dp, entry->die, &die) ||
			    dwarf_hasattr(&die, DW_AT_declaration))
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

/* The struct with this tag and full name, if all units agree on it. */
static struct type *only_definition(struct dwarf_provider *dp, const char *tag, const char *name)
{
	struct type *only = NULL;
	int nr_compared = 0;

	if (!dp->has_structs)
		index_structs(dp);

	name_index__for_each(&dp->by_tag, tag, number) {
		struct type *type = typeinfo__type(&dp->info, (uintptr_t)dp->structs.at[number].die);

		if (!type || strcmp(name, type__name(type)))
			continue;
		/* A header's struct is in every unit: past a few, the size must do. */
		if (only && (nr_compared++ < MAX_COMPARED ? !type__same(only, type) :
							    only->size != type->size))
			return NULL;
		only = only ?: type;
	}
	return only;
}

static struct type *find_definition(struct typeinfo *info, struct type *declaration)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const char *name = type__name(declaration);
	struct type *type;

	if (!declaration->tag)
		return NULL;
	if (!hashmap__find(&dp->definitions, name, &type)) {
		type = only_definition(dp, declaration->tag, name);
		hashmap__add(&dp->definitions, name, type);
	}
	return type;
}

static struct type *find_struct(struct typeinfo *info, struct typeinfo_unit *unit, const char *tag)
{
	void *die = unit ? dwarf_unit__struct(dwarf_provider(info), unit, tag) : NULL;

	return typeinfo__type(info, (uintptr_t)die);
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
	free(dp->code.at);
	free(dp->variables.at);
	if (info->original != info)
		dwarf_end(dp->dwarf);
	free(dp);
}

static const struct typeinfo_ops dwarf_ops = {
	.name		 = "DWARF",
	.read_type	 = dwarf_type__read,
	.read_members	 = dwarf_type__read_members,
	.skip_qualifiers = dwarf_type__skip_qualifiers,
	.name_of	 = dwarf_type__name,
	.definition	 = find_definition,
	.function	 = find_function,
	.prototype	 = find_prototype,
	.variable	 = find_variable,
	.struct_named	 = find_struct,
	.for_each_struct = dwarf_unit__visit_structs,
	.twin		 = make_twin,
	.delete		 = delete_provider,
};

struct typeinfo *typeinfo__from_dwarf(struct Dwarf *dwarf, struct binary *binary)
{
	struct dwarf_provider *dp = zalloc(sizeof(*dp));

	if (!dp || typeinfo__init(&dp->info, &dwarf_ops, binary)) {
		free(dp);
		return NULL;
	}
	dp->dwarf = dwarf;
	hashmap__init(&dp->units, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	hashmap__init(&dp->definitions, dwarf_name__hash, dwarf_name__equal, NULL);
	return &dp->info;
}
