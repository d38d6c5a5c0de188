// SPDX-License-Identifier: GPL-2.0
/* Find functions, variables and types in one unit, indexing only what is asked for. */
#include <string.h>
#include <linux/zalloc.h>
#include "dwarf-provider.h"

static void dwarf_spans__add(struct dwarf_spans *spans, u64 start, u64 end, Dwarf_Die *die)
{
	struct dwarf_span *span = vector__push(spans);

	if (span)
		*span = (struct dwarf_span) { .start = start, .end = end, .die = die->addr };
}

void dwarf_spans__add_code(struct dwarf_spans *spans, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	if (!dwarf_hasattr(die, DW_AT_low_pc) && !dwarf_hasattr(die, DW_AT_ranges))
		return;

	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0) {
		if (start < end)
			dwarf_spans__add(spans, start, end, die);
	}
}

static int compare_spans(const void *a, const void *b)
{
	const struct dwarf_span *left = a, *right = b;

	return compare_numbers(left->start, right->start) ?:
	       compare_numbers(left->end, right->end) ?: compare_numbers(right->die, left->die);
}

void dwarf_spans__sort(struct dwarf_spans *spans)
{
	vector__sort(spans, compare_spans);
}

/* The last to start at or before @address: what the linker discarded starts at 0. */
const struct dwarf_span *dwarf_spans__find(const struct dwarf_spans *spans, u64 address)
{
	size_t rank = vector__rank(spans, start, address);

	return rank && address < spans->at[rank - 1].end ? &spans->at[rank - 1] : NULL;
}

static void add_import(struct dwarf_provider *dp, struct typeinfo_unit *unit, Dwarf_Die *die)
{
	struct typeinfo_unit *import = NULL, **slot;
	Dwarf_Die target;

	if (dp->depth++ < DWARF_MAX_NESTING && die_follow(die, DW_AT_import, &target))
		import = dwarf_unit__of(dp, &target);
	dp->depth--;

	slot = import ? vector__push(&unit->imports) : NULL;
	if (slot)
		*slot = import;
}

static void add_entries(struct dwarf_provider *dp, struct typeinfo_unit *unit, Dwarf_Die *scope,
			u32 parent, int depth)
{
	Dwarf_Die die;

	die_for_each_child(dp, scope, &die) {
		int tag = dwarf_tag(&die);
		struct dwarf_entry *entry;

		if (tag == DW_TAG_imported_unit)
			add_import(dp, unit, &die);
		if (tag != DW_TAG_subprogram && tag != DW_TAG_variable && tag != DW_TAG_typedef &&
		    tag != DW_TAG_namespace && !is_aggregate_tag(tag))
			continue;

		entry = vector__push(&unit->entries);
		if (!entry)
			return;
		*entry = (struct dwarf_entry) { .die = die.addr, .parent = parent, .tag = tag };
		entry->is_abstract = tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_inline);
		if (tag == DW_TAG_namespace && depth < DWARF_MAX_NESTING)
			add_entries(dp, unit, &die, unit->entries.nr, depth + 1);
	}
}

struct typeinfo_unit *dwarf_unit__of(struct dwarf_provider *dp, Dwarf_Die *die)
{
	struct typeinfo_unit *unit;
	Dwarf_Die root;

	if (!dwarf_diecu(die, &root, NULL, NULL))
		return NULL;
	if (hashmap__find(&dp->units, root.addr, &unit))
		return unit;

	unit = zalloc(sizeof(*unit));
	if (!unit || hashmap__add(&dp->units, root.addr, unit)) {
		free(unit);
		return NULL;
	}
	unit->die = root;
	hashmap__init(&unit->typedefs, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	add_entries(dp, unit, &root, 0, 0);
	vector__trim(&unit->entries);
	return unit;
}

void dwarf_unit__delete(struct typeinfo_unit *unit)
{
	free(unit->entries.at);
	free(unit->imports.at);
	free(unit->functions.at);
	free(unit->variables.at);
	free(unit->names.at);
	name_index__exit(&unit->by_name);
	hashmap__clear(&unit->typedefs);
	free(unit);
}

/* Step *@next past the next entry with @tag, and give its DIE. */
static bool next_entry(struct dwarf_provider *dp, const struct typeinfo_unit *unit, int tag,
		       size_t *next, Dwarf_Die *die)
{
	while (*next < unit->entries.nr) {
		const struct dwarf_entry *entry = &unit->entries.at[(*next)++];

		if (entry->tag == tag && !entry->is_abstract &&
		    dwarf_provider__die(dp, entry->die, die))
			return true;
	}
	return false;
}

#define unit_for_each_die(dp, unit, tag, die) \
	for (size_t __next = 0; next_entry(dp, unit, tag, &__next, die);)

static const char *symbol_name(Dwarf_Die *die, bool in_namespace)
{
	Dwarf_Attribute attr;
	const char *name = NULL;

	if (dwarf_hasattr(die, DW_AT_linkage_name) || !dwarf_hasattr(die, DW_AT_name))
		name = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attr));
	return name || in_namespace ? name : dwarf_diename(die);
}

static void add_name(struct typeinfo_unit *unit, Dwarf_Die *die, bool in_namespace)
{
	const char *name = symbol_name(die, in_namespace);
	struct dwarf_name *slot = name ? vector__push(&unit->names) : NULL;

	if (slot)
		*slot = (struct dwarf_name) {
			name, die->addr, dwarf_hasattr(die, DW_AT_declaration)
		};
}

static void add_variable(struct typeinfo_unit *unit, Dwarf_Die *die)
{
	u64 address;

	/* Its type will say where it ends.  The linker leaves what it discards at 0. */
	if (dwarf_expr__static(die, &address) && address)
		dwarf_spans__add(&unit->variables, address, UINT64_MAX, die);
}

static void add_nested(struct dwarf_provider *dp, struct typeinfo_unit *unit, Dwarf_Die *scope,
		       int depth)
{
	Dwarf_Die die;

	die_for_each_child(dp, scope, &die) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_variable && dwarf_hasattr(&die, DW_AT_declaration))
			add_name(unit, &die, is_aggregate_tag(dwarf_tag(scope)));
		else if (tag == DW_TAG_variable)
			add_variable(unit, &die);
		else if (tag == DW_TAG_subprogram)
			dwarf_spans__add_code(&unit->functions, &die);

		if (depth < DWARF_MAX_NESTING &&
		    (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
		     (is_aggregate_tag(tag) && !dwarf_hasattr(&die, DW_AT_declaration))))
			add_nested(dp, unit, &die, depth + 1);
	}
}

/* Static locals, lambdas and methods: this reads most of the unit. */
static void index_nested(struct dwarf_provider *dp, struct typeinfo_unit *unit)
{
	bool is_c = dwarf_srclang(&unit->die) == DW_LANG_C11;
	Dwarf_Die die;

	unit->has_nested = true;
	vector__for_each(&unit->entries, entry) {
		if ((entry->tag == DW_TAG_subprogram || (!is_c && is_aggregate_tag(entry->tag))) &&
		    dwarf_provider__die(dp, entry->die, &die))
			add_nested(dp, unit, &die, 0);
	}
	dwarf_spans__sort(&unit->functions);
	dwarf_spans__sort(&unit->variables);
}

void *dwarf_unit__function(struct dwarf_provider *dp, struct typeinfo_unit *unit, u64 address)
{
	const struct dwarf_span *span;
	Dwarf_Die die;

	if (!unit->has_functions) {
		unit->has_functions = true;
		unit_for_each_die(dp, unit, DW_TAG_subprogram, &die)
			dwarf_spans__add_code(&unit->functions, &die);
		dwarf_spans__sort(&unit->functions);
	}

	span = dwarf_spans__find(&unit->functions, address);
	if ((!span || !span->start) && !unit->has_nested) {
		index_nested(dp, unit);
		span = dwarf_spans__find(&unit->functions, address);
	}
	return span ? span->die : NULL;
}

const struct dwarf_spans *dwarf_unit__variables(struct dwarf_provider *dp,
						struct typeinfo_unit *unit, bool nested)
{
	Dwarf_Die die;

	if (!unit->has_variables) {
		unit->has_variables = true;
		unit_for_each_die(dp, unit, DW_TAG_variable, &die)
			add_variable(unit, &die);
		dwarf_spans__sort(&unit->variables);
	}
	if (nested && !unit->has_nested)
		index_nested(dp, unit);
	return &unit->variables;
}

typedef void *(*unit_lookup_t)(struct dwarf_provider *dp, struct typeinfo_unit *unit,
			       const void *key);

static void *search_imports(struct dwarf_provider *dp, struct typeinfo_unit *unit,
			    unit_lookup_t lookup, const void *key)
{
	void *found;

	if (unit->last_search == dp->nr_searches)
		return NULL;
	unit->last_search = dp->nr_searches;

	found = lookup(dp, unit, key);
	for (size_t i = 0; !found && i < unit->imports.nr; i++)
		found = search_imports(dp, unit->imports.at[i], lookup, key);
	return found;
}

/* In @unit, then in the partial units into which dwz moved some of it. */
static void *search(struct dwarf_provider *dp, struct typeinfo_unit *unit, unit_lookup_t lookup,
		    const void *key)
{
	dp->nr_searches++;
	return search_imports(dp, unit, lookup, key);
}

static void index_names(struct dwarf_provider *dp, struct typeinfo_unit *unit)
{
	Dwarf_Die die;

	vector__for_each(&unit->entries, entry) {
		if (unit->has_names)
			break;
		/* What is only ever inlined has no symbol; else another DIE refers to this. */
		if ((entry->tag == DW_TAG_subprogram || entry->tag == DW_TAG_variable) &&
		    !entry->is_abstract && dwarf_provider__die(dp, entry->die, &die))
			add_name(unit, &die, entry->parent);
	}
	unit->has_names = true;
	unit->nr_indexed = unit->names.nr;
	vector__trim(&unit->names);

	name_index__exit(&unit->by_name);
	if (name_index__init(&unit->by_name, unit->names.nr))
		return;
	vector__for_each(&unit->names, name)
		name_index__add(&unit->by_name, name->name, name - unit->names.at);
}

static void *lookup_name(struct dwarf_provider *dp, struct typeinfo_unit *unit, const void *name)
{
	const struct dwarf_name *found = NULL;

	if (!unit->has_names || unit->nr_indexed != unit->names.nr)
		index_names(dp, unit);

	/* A definition may complete the type of a declaration. */
	name_index__for_each(&unit->by_name, name, number) {
		if ((!found || found->is_declaration) && !strcmp(unit->names.at[number].name, name))
			found = &unit->names.at[number];
	}
	return found ? found->die : NULL;
}

/* The function or variable that has this name in the symbol table. */
void *dwarf_unit__named(struct dwarf_provider *dp, struct typeinfo_unit *unit, const char *name)
{
	return search(dp, unit, lookup_name, name);
}

static void *lookup_struct(struct dwarf_provider *dp, struct typeinfo_unit *unit, const void *tag)
{
	Dwarf_Die die;

	unit_for_each_die(dp, unit, DW_TAG_structure_type, &die) {
		if (!strcmp(dwarf_diename(&die) ?: "", tag) &&
		    !dwarf_hasattr(&die, DW_AT_declaration))
			return die.addr;
	}
	return NULL;
}

void *dwarf_unit__struct(struct dwarf_provider *dp, struct typeinfo_unit *unit, const char *tag)
{
	return search(dp, unit, lookup_struct, tag);
}

struct visitor {
	void	(*visit)(struct dtype *type, void *ctx);
	void	*ctx;
};

static void *visit_structs(struct dwarf_provider *dp, struct typeinfo_unit *unit, const void *key)
{
	const struct visitor *visitor = key;

	vector__for_each(&unit->entries, entry) {
		struct dtype *type = entry->tag != DW_TAG_structure_type ? NULL :
				    typeinfo__type(&dp->info, (uintptr_t)entry->die);

		if (dtype__is_aggregate(type) && !type->is_declaration)
			visitor->visit(type, visitor->ctx);
	}
	return NULL;
}

void dwarf_unit__visit_structs(struct typeinfo *info, struct typeinfo_unit *unit,
			       void (*visit)(struct dtype *type, void *ctx), void *ctx)
{
	const struct visitor visitor = { visit, ctx };

	if (unit)
		search(dwarf_provider(info), unit, visit_structs, &visitor);
}

static void add_typedef(struct typeinfo_unit *unit, Dwarf_Die *die)
{
	Dwarf_Die target;

	if (die_follow(die, DW_AT_type, &target) && !dwarf_hasattr(&target, DW_AT_name) &&
	    (is_aggregate_tag(dwarf_tag(&target)) || dwarf_tag(&target) == DW_TAG_enumeration_type))
		hashmap__add(&unit->typedefs, target.addr, die->addr);
}

/* The first typedef in @unit that names @type directly. */
void *dwarf_unit__typedef_of(struct dwarf_provider *dp, struct typeinfo_unit *unit, void *type)
{
	Dwarf_Die die;
	void *found = NULL;

	if (!unit->has_typedefs) {
		unit->has_typedefs = true;
		unit_for_each_die(dp, unit, DW_TAG_typedef, &die)
			add_typedef(unit, &die);
	}
	hashmap__find(&unit->typedefs, type, &found);
	return found;
}
