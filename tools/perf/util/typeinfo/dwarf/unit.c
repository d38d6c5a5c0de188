// SPDX-License-Identifier: GPL-2.0
/* Find functions, variables and types in one unit, indexing only what is asked for. */
#include <string.h>
#include <linux/zalloc.h>
#include "provider.h"

#define MAX_ALIASES	8

static struct typeinfo_unit *indexed(struct dwarf_provider *dp, struct typeinfo_unit *unit);

static int add_import(struct dwarf_provider *dp, struct typeinfo_unit *unit,
		      const struct raw_die *die)
{
	void *target = raw_die__reference(unit->raw, die, DW_AT_import);
	struct typeinfo_unit *import = NULL;

	if (dp->depth++ < DWARF_MAX_NESTING)
		import = indexed(dp, dwarf_unit__holding(dp, target));
	dp->depth--;

	if (import && vector__reserve(&unit->imports, unit->imports.nr + 1))
		return -ENOMEM;
	if (import)
		unit->imports.at[unit->imports.nr++] = import;
	return 0;
}

static int add_entries(struct dwarf_provider *dp, struct typeinfo_unit *unit, struct raw_die *scope,
		       u32 parent, int depth)
{
	struct raw_die die;

	raw_for_each_child(&unit->reader, scope, &die) {
		unit->shows_types |= raw_die__shows_types(&die);
		if (die.tag == DW_TAG_imported_unit && add_import(dp, unit, &die))
			return -ENOMEM;
		if (die.tag != DW_TAG_subprogram && die.tag != DW_TAG_variable &&
		    die.tag != DW_TAG_typedef && die.tag != DW_TAG_namespace &&
		    !is_aggregate_tag(die.tag))
			continue;

		if (vector__reserve(&unit->entries, unit->entries.nr + 1))
			return -ENOMEM;
		unit->entries.at[unit->entries.nr++] = (struct dwarf_entry) {
			(void *)die.at, parent, die.tag, die.flags
		};
		if (die.tag == DW_TAG_namespace && depth < DWARF_MAX_NESTING &&
		    add_entries(dp, unit, &die, unit->entries.nr, depth + 1))
			return -ENOMEM;
	}
	return 0;
}

static void check_walk(struct dwarf_provider *dp, struct typeinfo_unit *unit, int err)
{
	dwarf_file__check(dp->file, unit->reader.failed ? -EINVAL : err);
}

static struct typeinfo_unit *indexed(struct dwarf_provider *dp, struct typeinfo_unit *unit)
{
	struct raw_die root;
	int err;

	if (!unit || unit->has_entries)
		return unit;

	err = raw_reader__start(&unit->reader, unit->raw);
	unit->has_entries = !err;
	unit->shows_types = dwarf_unit__language(unit)->keeps_types_apart;
	if (!err && raw_reader__die(&unit->reader, unit->raw->root, &root))
		err = add_entries(dp, unit, &root, 0, 0);
	check_walk(dp, unit, err);
	vector__trim(&unit->entries);
	vector__trim(&unit->reader.steps);
	return unit->has_entries ? unit : NULL;
}

struct typeinfo_unit *dwarf_unit__of(struct dwarf_provider *dp, Dwarf_Die *die)
{
	return indexed(dp, dwarf_unit__holding(dp, die->addr));
}

struct typeinfo_unit *dwarf_unit__full(struct dwarf_provider *dp, const struct raw_unit *raw)
{
	raw = dwarf_file__full_unit(dp->file, raw);
	return raw ? indexed(dp, dwarf_unit__holding(dp, raw->root)) : NULL;
}

void dwarf_unit__delete(struct typeinfo_unit *unit)
{
	raw_reader__exit(&unit->reader);
	free(unit->entries.at);
	free(unit->imports.at);
	free(unit->functions.at);
	free(unit->variables.at);
	free(unit->names.at);
	name_index__exit(&unit->by_name);
	hashmap__clear(&unit->typedefs);
	name_index__exit(&unit->typedefs_by_tag);
	free(unit);
}

/* Step *@next past the next entry with @tag and all of @flags, and give its DIE. */
static bool next_entry(struct typeinfo_unit *unit, int tag, int flags, size_t *next,
		       struct raw_die *die)
{
	while (*next < unit->entries.nr) {
		const struct dwarf_entry *entry = &unit->entries.at[(*next)++];

		if (entry->tag == tag && (entry->flags & flags) == flags &&
		    raw_reader__die(&unit->reader, entry->die, die))
			return true;
	}
	return false;
}

#define unit_for_each_die(unit, tag, flags, die) \
	for (size_t __next = 0; next_entry(unit, tag, flags, &__next, die);)

static const char *symbol_name(struct dwarf_provider *dp, struct typeinfo_unit *unit,
			       const struct raw_die *die, bool in_namespace)
{
	const char *linked = raw_die__string(unit->raw, die, DW_AT_linkage_name);
	const char *plain = linked ? NULL : raw_die__string(unit->raw, die, DW_AT_name);
	Dwarf_Attribute attr;
	Dwarf_Die full;

	/* A DIE with neither name refers to the DIE that has them. */
	if (!linked && !plain && dwarf_provider__die(dp, (void *)die->at, &full)) {
		linked = dwarf_formstring(dwarf_attr_integrate(&full, DW_AT_linkage_name, &attr));
		plain = linked ? NULL : dwarf_diename(&full);
	}
	return linked || in_namespace ? linked : plain;
}

static void add_name(struct dwarf_provider *dp, struct typeinfo_unit *unit,
		     const struct raw_die *die, bool in_namespace)
{
	const char *name = symbol_name(dp, unit, die, in_namespace);

	if (name && dwarf_file__check(dp->file, vector__reserve(&unit->names, unit->names.nr + 1)))
		unit->names.at[unit->names.nr++] = (struct dwarf_name) {
			name, (void *)die->at, die->flags & RAW_DECLARATION
		};
}

static void add_variable(struct dwarf_provider *dp, struct typeinfo_unit *unit,
			 const struct raw_die *die)
{
	dwarf_file__check(dp->file, dwarf_spans__add_variable(&unit->variables, unit->raw, die));
}

static void add_nested(struct dwarf_provider *dp, struct typeinfo_unit *unit, struct raw_die *scope,
		       int depth)
{
	struct raw_die die;

	raw_for_each_child(&unit->reader, scope, &die) {
		if (die.tag == DW_TAG_variable && die.flags & RAW_DECLARATION)
			add_name(dp, unit, &die, is_aggregate_tag(scope->tag));
		else if (die.tag == DW_TAG_variable)
			add_variable(dp, unit, &die);
		else if (die.tag == DW_TAG_subprogram && die.flags & RAW_CODE)
			dwarf_spans__add_code(&unit->functions, dp->file, unit->raw, &die);

		if (depth < DWARF_MAX_NESTING &&
		    (die.tag == DW_TAG_subprogram || die.tag == DW_TAG_lexical_block ||
		     (is_aggregate_tag(die.tag) && !(die.flags & RAW_DECLARATION))))
			add_nested(dp, unit, &die, depth + 1);
	}
}

/* Static locals, lambdas and methods: this reads most of the unit. */
static void index_nested(struct dwarf_provider *dp, struct typeinfo_unit *unit)
{
	bool is_c = raw_unit__is_c(unit->raw);
	struct raw_die die;

	unit->has_nested = true;
	vector__for_each(&unit->entries, entry) {
		if ((entry->tag == DW_TAG_subprogram || (!is_c && is_aggregate_tag(entry->tag))) &&
		    raw_reader__die(&unit->reader, entry->die, &die))
			add_nested(dp, unit, &die, 0);
	}
	check_walk(dp, unit, 0);
	dwarf_spans__sort(&unit->functions);
	dwarf_spans__sort(&unit->variables);
}

void *dwarf_unit__function(struct dwarf_provider *dp, struct typeinfo_unit *unit, u64 address)
{
	const struct dwarf_span *span;
	struct raw_die die;

	if (!unit->has_functions) {
		unit->has_functions = true;
		unit_for_each_die(unit, DW_TAG_subprogram, RAW_CODE, &die)
			dwarf_spans__add_code(&unit->functions, dp->file, unit->raw, &die);
		dwarf_spans__sort(&unit->functions);
	}

	span = dwarf_spans__find(&unit->functions, address);
	if (!span && !unit->has_nested) {
		index_nested(dp, unit);
		span = dwarf_spans__find(&unit->functions, address);
	}
	return span ? span->die : NULL;
}

const struct dwarf_spans *dwarf_unit__variables(struct dwarf_provider *dp,
						struct typeinfo_unit *unit, bool nested)
{
	struct raw_die die;

	if (!unit->has_variables) {
		unit->has_variables = true;
		unit_for_each_die(unit, DW_TAG_variable, RAW_LOCATION, &die)
			add_variable(dp, unit, &die);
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
	struct raw_die die;

	vector__for_each(&unit->entries, entry) {
		if (unit->has_names)
			break;
		/* An inline function has a symbol only if it has a second DIE, for its code. */
		if ((entry->tag == DW_TAG_subprogram || entry->tag == DW_TAG_variable) &&
		    !(entry->flags & RAW_INLINE) &&
		    raw_reader__die(&unit->reader, entry->die, &die))
			add_name(dp, unit, &die, entry->parent);
	}
	unit->has_names = true;
	unit->nr_indexed = unit->names.nr;
	vector__trim(&unit->names);

	name_index__exit(&unit->by_name);
	if (!dwarf_file__check(dp->file, name_index__init(&unit->by_name, unit->names.nr)))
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

static void *lookup_struct(struct dwarf_provider *dp __maybe_unused, struct typeinfo_unit *unit,
			   const void *tag)
{
	struct raw_die die;

	unit_for_each_die(unit, DW_TAG_structure_type, 0, &die) {
		if (!(die.flags & RAW_DECLARATION) &&
		    !strcmp(raw_die__string(unit->raw, &die, DW_AT_name) ?: "", tag))
			return (void *)die.at;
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
	const char *tag;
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
	const struct visitor visitor = { visit, ctx, NULL };

	if (unit)
		search(dwarf_provider(info), unit, visit_structs, &visitor);
}

/* The tag of the aggregate that the typedef @handle stands for; NULL if it is of none. */
static const char *tag_behind(struct dwarf_provider *dp, void *handle)
{
	Dwarf_Die die;

	if (!dwarf_provider__die(dp, handle, &die) || dwarf_peel_type(&die, &die))
		return NULL;

	/* Only a stub is left of a type that has moved to a type unit. */
	die_follow(&die, DW_AT_signature, &die);
	return is_aggregate_tag(dwarf_tag(&die)) ? dwarf_diename(&die) ?: "" : NULL;
}

static void index_typedefs(struct dwarf_provider *dp, struct typeinfo_unit *unit)
{
	unit->has_typedefs_by_tag = true;
	if (!dwarf_file__check(dp->file,
			       name_index__init(&unit->typedefs_by_tag, unit->entries.nr)))
		return;

	vector__for_each(&unit->entries, entry) {
		const char *tag = entry->tag == DW_TAG_typedef ? tag_behind(dp, entry->die) : NULL;

		if (tag)
			name_index__add(&unit->typedefs_by_tag, tag, entry - unit->entries.at);
	}
}

static void *visit_typedefs(struct dwarf_provider *dp, struct typeinfo_unit *unit, const void *key)
{
	const struct visitor *visitor = key;

	if (!unit->has_typedefs_by_tag)
		index_typedefs(dp, unit);
	name_index__for_each(&unit->typedefs_by_tag, visitor->tag, i)
		visitor->visit(typeinfo__type(&dp->info, (uintptr_t)unit->entries.at[i].die),
			       visitor->ctx);
	return NULL;
}

void dwarf_unit__visit_typedefs(struct dwarf_provider *dp, struct typeinfo_unit *unit,
				const char *tag, void (*visit)(struct dtype *type, void *ctx),
				void *ctx)
{
	const struct visitor visitor = { visit, ctx, tag };

	if (unit)
		search(dp, unit, visit_typedefs, &visitor);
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
		vector__for_each(&unit->entries, entry) {
			if (entry->tag == DW_TAG_typedef &&
			    dwarf_provider__die(dp, entry->die, &die))
				add_typedef(unit, &die);
		}
	}
	hashmap__find(&unit->typedefs, type, &found);
	return found;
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
