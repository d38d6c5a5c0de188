// SPDX-License-Identifier: GPL-2.0
/*
 * Where each struct is defined and each variable lies, from one pass over all units
 * on all cores.  The pass steps over functions, and reads little of anything else.
 */
#include <linux/sizes.h>
#include <linux/zalloc.h>
#include "../../hashmap.h"
#include "../../binary/workers.h"
#include "file.h"
#include "../typeinfo.h"

#define NR_RUNS		256
#define CACHE_BITS	16
/* A header's struct is in every unit: past a few copies, its size and line must do. */
#define MAX_COPIES	8

/* What a run of neighbouring units holds. */
struct run {
	struct dwarf_index	index;
	struct raw_units	imports;
};

struct pass {
	struct dwarf_file	*file;
	const struct raw_units	*units;
	struct run		runs[NR_RUNS];
	size_t			next;
};

/* One thread's state.  Its caches skip most copies of a class that is in many units. */
struct scanner {
	struct dwarf_file	*file;
	struct raw_reader	reader;
	struct run		*run;
	int			err;
	struct {
		const char	*name;
		u64		hash;
	}			names[1 << CACHE_BITS];
	u64			groups[1 << CACHE_BITS];
};

/* @hash is that of the names of the namespaces and classes around a DIE. */
struct scope {
	u64	hash;
	int	depth;
	bool	is_unique;
};

static size_t cache_slot(u64 key)
{
	return mix_hash(0, key) >> (64 - CACHE_BITS);
}

static u64 hash_of_name(struct scanner *scanner, const char *name)
{
	typeof(*scanner->names) *cached = &scanner->names[cache_slot((uintptr_t)name)];

	if (cached->name != name) {
		cached->name = name;
		cached->hash = name_hash(name);
	}
	return cached->hash;
}

static const char *name_of(struct raw_reader *reader, const struct raw_die *die)
{
	const char *name = raw_die__string(reader->unit, die, DW_AT_name);
	struct raw_die declaration;

	if (!name && raw_reader__die(reader, raw_die__reference(reader->unit, die,
								DW_AT_specification), &declaration))
		name = raw_die__string(reader->unit, &declaration, DW_AT_name);
	return name;
}

/* With -gsimple-template-names, all instances of a template have one name, but no group. */
static bool lacks_arguments(struct raw_reader *reader, struct raw_die *die, const char *name)
{
	struct raw_die child;

	return raw_reader__first_child(reader, die, &child) &&
	       (child.tag == DW_TAG_template_type_parameter ||
		child.tag == DW_TAG_template_value_parameter ||
		child.tag == DW_TAG_GNU_template_template_param ||
		child.tag == DW_TAG_GNU_template_parameter_pack) && !strchr(name, '<');
}

static void add_definition(struct scanner *scanner, const struct raw_die *die, u64 hash,
			   const struct scope *own)
{
	const struct raw_unit *unit = scanner->reader.unit;
	u64 group = mix_hash(mix_hash(own->hash, raw_die__number(unit, die, DW_AT_byte_size)),
			     raw_die__number(unit, die, DW_AT_decl_line));
	struct dwarf_definition *definition;

	/* Each thread goes forward through the file, so the first of a group is always kept. */
	if (own->is_unique && scanner->groups[cache_slot(group)] == group)
		return;
	if (own->is_unique)
		scanner->groups[cache_slot(group)] = group;

	definition = vector__push(&scanner->run->index.definitions);
	if (definition)
		*definition = (struct dwarf_definition) {
			(void *)die->at, group, hash, own->is_unique, die->tag == DW_TAG_variable
		};
	else
		scanner->err = -ENOMEM;
}

/* Compilers may give a thread-local variable no location, so its symbol's name must find it. */
static void add_unplaced(struct scanner *scanner, const struct raw_die *die)
{
	struct raw_reader *reader = &scanner->reader;
	const char *name = raw_die__string(reader->unit, die, DW_AT_linkage_name);
	struct scope own = { .is_unique = true };
	struct raw_die member;

	if (!name && raw_reader__die(reader, raw_die__reference(reader->unit, die,
								DW_AT_specification), &member))
		name = raw_die__string(reader->unit, &member, DW_AT_linkage_name);
	else if (!name && raw_die__number(reader->unit, die, DW_AT_external))
		name = raw_die__string(reader->unit, die, DW_AT_name);
	if (!name)
		return;

	own.hash = hash_of_name(scanner, name);
	add_definition(scanner, die, own.hash, &own);
}

static void scan_children(struct scanner *scanner, struct raw_die *parent,
			  const struct scope *scope);

static void scan_scope(struct scanner *scanner, struct raw_die *die, const struct scope *outer)
{
	struct raw_reader *reader = &scanner->reader;
	const char *name = name_of(reader, die);
	u64 hash = name ? hash_of_name(scanner, name) : 0;
	struct scope own = {
		.hash = mix_hash(outer->hash, hash),
		.depth = outer->depth + 1,
		.is_unique = outer->is_unique && name,
	};

	if (name && !raw_unit__is_c(reader->unit) && lacks_arguments(reader, die, name))
		own.hash = mix_hash(own.hash, (uintptr_t)die->at);

	if (name && die->tag != DW_TAG_namespace && !(die->flags & RAW_DECLARATION))
		add_definition(scanner, die, hash, &own);
	if (!raw_unit__is_c(reader->unit) && own.depth < DWARF_MAX_NESTING)
		scan_children(scanner, die, &own);
}

static void scan_children(struct scanner *scanner, struct raw_die *parent,
			  const struct scope *scope)
{
	const struct raw_unit *unit = scanner->reader.unit;
	struct run *run = scanner->run;
	struct raw_die die;
	int err = 0;

	raw_for_each_child(&scanner->reader, parent, &die) {
		if (die.tag == DW_TAG_namespace ||
		    (is_aggregate_tag(die.tag) &&
		     (die.flags & RAW_CHILDREN || !(die.flags & RAW_DECLARATION))))
			scan_scope(scanner, &die, scope);
		else if (die.tag == DW_TAG_variable &&
			 !(die.flags & (RAW_LOCATION | RAW_DECLARATION)))
			add_unplaced(scanner, &die);
		else if (die.tag == DW_TAG_variable)
			err = dwarf_spans__add_variable(&run->index.variables, unit, &die);
		else if (die.tag == DW_TAG_imported_unit)
			err = raw_units__add(&run->imports,
					     dwarf_part__unit_of(&scanner->file->alt,
								 raw_die__reference(unit, &die,
										    DW_AT_import)));
		scanner->err = scanner->err ?: err;
	}
}

static void scan_unit(struct scanner *scanner, const struct raw_unit *unit)
{
	/* dwz leaves the language out of its partial units. */
	struct scope scope = { .is_unique = unit->language && !raw_unit__is_c(unit) };
	struct raw_die root;

	scanner->err = raw_reader__start(&scanner->reader, unit);
	if (!scanner->err && raw_reader__die(&scanner->reader, unit->root, &root))
		scan_children(scanner, &root, &scope);
	dwarf_file__check(scanner->file, scanner->reader.failed ? -EINVAL : scanner->err);
}

static void scan_runs(void *ctx, int number __maybe_unused)
{
	struct scanner *scanner = zalloc(sizeof(*scanner));
	struct pass *pass = ctx;
	size_t run, nr = pass->units->nr;

	if (!dwarf_file__check(pass->file, scanner ? 0 : -ENOMEM))
		return;

	scanner->file = pass->file;
	while ((run = __atomic_fetch_add(&pass->next, 1, __ATOMIC_RELAXED)) < NR_RUNS) {
		scanner->run = &pass->runs[run];
		for (size_t i = nr * run / NR_RUNS; i < nr * (run + 1) / NR_RUNS; i++)
			scan_unit(scanner, pass->units->at[i]);
		if (run % 16 == 15)
			debug_file__release_pages(pass->file->main.file);
	}
	raw_reader__exit(&scanner->reader);
	free(scanner);
}

#define vector__append(to, from) ({							\
	int __err = vector__reserve(to, (to)->nr + (from)->nr);				\
											\
	if (!__err && (from)->nr) {							\
		memcpy((to)->at + (to)->nr, (from)->at, (from)->nr * sizeof(*(to)->at));	\
		(to)->nr += (from)->nr;							\
	}										\
	__err;										\
})

/* Add what @units hold to @index, and the units of the dwz file that they import to @imports. */
static int scan(struct dwarf_file *file, const struct raw_units *units, struct dwarf_index *index,
		struct raw_units *imports)
{
	struct pass *pass = zalloc(sizeof(*pass));
	size_t size = 0;
	int err = 0;

	if (!pass)
		return -ENOMEM;

	pass->file = file;
	pass->units = units;
	vector__for_each(units, unit)
		size += (*unit)->end - (*unit)->start;
	workers__run(workers__count(size, SZ_1M), scan_runs, pass);

	for (struct run *run = pass->runs; run < pass->runs + NR_RUNS; run++) {
		err = err ?: vector__append(&index->definitions, &run->index.definitions) ?:
		      vector__append(&index->variables, &run->index.variables) ?:
		      vector__append(imports, &run->imports);
		dwarf_index__exit(&run->index);
		free(run->imports.at);
	}
	free(pass);
	return err;
}

/* A dwz file serves several binaries, so only what this one imports is scanned. */
static int scan_with_imports(struct dwarf_file *file, struct raw_units *units,
			     struct dwarf_index *index)
{
	const struct raw_unit *first = file->alt.units[DEBUG_INFO].at;
	bool *is_seen = calloc(file->alt.units[DEBUG_INFO].nr + 1, sizeof(*is_seen));
	struct raw_units imports = {};
	int err = is_seen ? 0 : -ENOMEM;

	while (!err && units->nr) {
		err = scan(file, units, index, &imports);
		units->nr = 0;
		vector__for_each(&imports, unit) {
			if (!is_seen[*unit - first])
				err = err ?: raw_units__add(units, *unit);
			is_seen[*unit - first] = true;
		}
		imports.nr = 0;
	}
	free(imports.at);
	free(is_seen);
	return err;
}

/* A skeleton stands for all that is in its .dwo file. */
static int add_units(struct dwarf_file *file, const struct dwarf_part *part,
		     struct raw_units *units)
{
	int err = 0;

	for (int id = DEBUG_INFO; id <= DEBUG_TYPES; id++) {
		vector__for_each(&part->units[id], unit) {
			const struct raw_unit *full = unit;

			if (part == &file->main)
				full = dwarf_file__full_unit(file, unit);
			if (full == unit)
				err = err ?: raw_units__add(units, unit);
			else if (full)
				err = err ?: add_units(file, full->part, units);
		}
	}
	return err;
}

static int build_index(struct dwarf_file *file, struct dwarf_index *index)
{
	struct raw_units units = {};
	int err = add_units(file, &file->main, &units) ?:
		  dwarf_file__packaged_types(file, &units) ?:
		  scan_with_imports(file, &units, index) ?:
		  name_index__init(&index->by_name, index->definitions.nr);

	/* A lookup meets the newest entry first. */
	for (size_t i = index->definitions.nr; !err && i--;)
		name_index__add_hash(&index->by_name, index->definitions.at[i].hash, i);
	dwarf_spans__sort(&index->variables);
	free(units.at);
	return err;
}

const struct dwarf_index *dwarf_file__index(struct dwarf_file *file)
{
	mutex_lock(&file->index_lock);
	if (!file->has_index)
		dwarf_file__check(file, build_index(file, &file->index));
	file->has_index = true;
	mutex_unlock(&file->index_lock);
	return &file->index;
}

void dwarf_file__visit_definitions(struct dwarf_file *file, const char *tag, bool of_variable,
				   bool (*visit)(void *die, void *ctx), void *ctx)
{
	const struct dwarf_index *index = dwarf_file__index(file);
	struct hashmap nr_visits;

	hashmap__init(&nr_visits, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	name_index__for_each(&index->by_name, tag, number) {
		const struct dwarf_definition *definition = &index->definitions.at[number];
		long nr = 0;

		hashmap__find(&nr_visits, definition->group, &nr);
		if (definition->is_variable != of_variable ||
		    nr >= (definition->is_unique ? 1 : MAX_COPIES))
			continue;
		hashmap__set(&nr_visits, definition->group, nr + 1, NULL, NULL);
		if (!visit(definition->die, ctx))
			break;
	}
	hashmap__clear(&nr_visits);
}

void dwarf_index__exit(struct dwarf_index *index)
{
	name_index__exit(&index->by_name);
	free(index->definitions.at);
	free(index->variables.at);
}
