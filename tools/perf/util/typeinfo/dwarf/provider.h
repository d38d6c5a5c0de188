/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_DWARF_PROVIDER_H
#define __PERF_TYPEINFO_DWARF_PROVIDER_H

#include <linux/kernel.h>
#include "../../hashmap.h"
#include "file.h"
#include "type.h"
#include "../language.h"

struct dtype_origin;
struct dwarf_view;

/* A DIE at file or namespace scope.  @parent is 1 + the index of its namespace; see raw_flag. */
struct dwarf_entry {
	void		*die;
	u32		parent;
	u16		tag;
	u16		flags;
};

struct dwarf_name {
	const char	*name;
	void		*die;
	bool		is_declaration;
};

/* One thread's index of one unit.  dwarf_unit__of() fills in @entries and @imports. */
struct typeinfo_unit {
	const struct raw_unit		*raw;
	Dwarf_Die			die;
	struct raw_reader		reader;
	DECLARE_VECTOR(entries, struct dwarf_entry);
	DECLARE_VECTOR(imports, struct typeinfo_unit *);
	struct dwarf_spans		functions;
	struct dwarf_spans		variables;
	DECLARE_VECTOR(names, struct dwarf_name);
	struct name_index		by_name;
	size_t				nr_indexed;
	struct hashmap			typedefs;
	struct name_index		typedefs_by_tag;
	u64				last_search;
	bool				has_entries, has_functions, has_variables, has_nested;
	bool				has_names, has_typedefs, has_typedefs_by_tag;
	bool				shows_types;
};

#define DWARF_ORIGIN_BITS	10

/* What the DIE of a local variable says, apart from where it is. */
struct dwarf_origin {
	void		*die;
	struct dtype	*type;
	const char	*name;
};

/**
 * struct dwarf_provider - one thread's types from DWARF
 * @file: shared with the workers' providers
 * @views: struct dwarf_view by struct dwarf_part
 * @units: struct typeinfo_unit by struct raw_unit
 * @functions: all that have code, if a linker may have folded some
 * @origins: a cache
 * @recent: the unit of the DIE that was last asked for
 */
struct dwarf_provider {
	struct typeinfo		info;
	struct dwarf_file	*file;
	struct hashmap		views;
	struct hashmap		units;
	struct typeinfo_unit	*recent;
	struct hashmap		definitions;
	struct hashmap		first_structs;
	DECLARE_VECTOR(functions, struct dwarf_name);
	struct name_index	functions_by_name;
	bool			has_functions;
	struct dwarf_origin	origins[1 << DWARF_ORIGIN_BITS];
	u64			nr_searches;
	u32			depth;
};

/* view.c */
void dwarf_view__delete(struct dwarf_view *view);
bool die_packaged_type(Dwarf_Attribute *attr, Dwarf_Die *target);

/* The compile unit that holds a DIE, perhaps with no index yet. */
struct typeinfo_unit *dwarf_unit__holding(struct dwarf_provider *dp, const void *handle);

static inline const struct language *dwarf_unit__language(const struct typeinfo_unit *unit)
{
	return languages[language__of_code(unit->raw->language)];
}

static inline struct dwarf_provider *dwarf_provider(struct typeinfo *info)
{
	return container_of(info, struct dwarf_provider, info);
}

static inline bool dwarf_provider__die(struct dwarf_provider *dp, void *handle, Dwarf_Die *die)
{
	struct typeinfo_unit *unit = dp->recent;

	if (!unit || (const u8 *)handle < unit->raw->root || (const u8 *)handle >= unit->raw->end)
		unit = dwarf_unit__holding(dp, handle);
	if (unit)
		*die = (Dwarf_Die) { .addr = handle, .cu = unit->die.cu };
	return unit;
}

/* dwarf_formref_die(), but it also finds the type units of a package. */
static inline bool die_reference(Dwarf_Attribute *attr, Dwarf_Die *target)
{
	return dwarf_formref_die(attr, target) ||
	       (attr && attr->form == DW_FORM_ref_sig8 && die_packaged_type(attr, target));
}

static inline bool die_flag(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attr;
	bool flag;

	return !dwarf_formflag(dwarf_attr_integrate(die, name, &attr), &flag) && flag;
}

static inline bool die_number(Dwarf_Die *die, unsigned int name, Dwarf_Word *number)
{
	Dwarf_Attribute attr;

	return dwarf_attr(die, name, &attr) && !dwarf_formudata(&attr, number);
}

static inline bool die_follow(Dwarf_Die *die, unsigned int name, Dwarf_Die *target)
{
	Dwarf_Attribute attr;

	return dwarf_hasattr(die, name) && dwarf_attr(die, name, &attr) &&
	       die_reference(&attr, target);
}

/* damage.c */
void dwarf_provider__damaged(struct dwarf_provider *dp);

/* die.c */
/* The abstract DIE of which @die is an instance, else itself. */
Dwarf_Die die_origin(const Dwarf_Die *die);
bool die_is_produced_by(Dwarf_Die *root, const char *compiler);
bool dwarf_provider__first_child(struct dwarf_provider *dp, Dwarf_Die *parent, Dwarf_Die *child);
bool dwarf_provider__next_child(struct dwarf_provider *dp, Dwarf_Die *child);

#define die_for_each_child(dp, parent, child)					\
	for (bool __more = dwarf_provider__first_child(dp, parent, child); __more;	\
	     __more = dwarf_provider__next_child(dp, child))

/* function.c */
int dwarf_function__find(struct typeinfo *info, u64 address, struct typeinfo_function *function);
bool dwarf_function__prototype(struct typeinfo *info, struct typeinfo_unit *unit,
			       const struct objfile_symbol *symbol,
			       struct typeinfo_prototype *prototype);
void dwarf_function__visit_typedefs(struct typeinfo *info, u64 address, const char *tag,
				    void (*visit)(struct dtype *type, void *ctx), void *ctx);

/* variable.c */
bool dwarf_variable__find(struct typeinfo *info, struct typeinfo_unit *unit,
			  const struct objfile_symbol *symbol, u64 address,
			  struct typeinfo_variable *variable);

/* unit.c */
struct typeinfo_unit *dwarf_unit__of(struct dwarf_provider *dp, Dwarf_Die *die);
/* The same for a unit or a skeleton, which may be NULL. */
struct typeinfo_unit *dwarf_unit__full(struct dwarf_provider *dp, const struct raw_unit *raw);
void dwarf_unit__delete(struct typeinfo_unit *unit);
void *dwarf_unit__function(struct dwarf_provider *dp, struct typeinfo_unit *unit, u64 address);
const struct dwarf_spans *dwarf_unit__variables(struct dwarf_provider *dp,
						struct typeinfo_unit *unit, bool nested);
void *dwarf_unit__named(struct dwarf_provider *dp, struct typeinfo_unit *unit, const char *name);
bool dwarf_provider__named(struct dwarf_provider *dp, struct typeinfo_unit *unit,
			   const struct objfile_symbol *symbol, int tag, Dwarf_Die *die);
void *dwarf_unit__struct(struct dwarf_provider *dp, struct typeinfo_unit *unit, const char *tag);
void dwarf_unit__visit_structs(struct typeinfo *info, struct typeinfo_unit *unit,
			       void (*visit)(struct dtype *type, void *ctx), void *ctx);
void dwarf_unit__visit_typedefs(struct dwarf_provider *dp, struct typeinfo_unit *unit,
				const char *tag, void (*visit)(struct dtype *type, void *ctx),
				void *ctx);
void *dwarf_unit__typedef_of(struct dwarf_provider *dp, struct typeinfo_unit *unit, void *type);

/* lines.c */
const char *die_decl_file(struct dwarf_provider *dp, Dwarf_Die *die);
/* The unit whose line table, which this reads in, serves @unit. */
const struct raw_unit *dwarf_provider__unit_with_lines(struct dwarf_provider *dp,
						       const struct raw_unit *unit);
struct dwarf_provider *objfile__dwarf_provider(struct objfile *binary);
bool objfile__is_system_file(struct objfile *binary, const char *path);

/* sources.c */
/* Fill in the file, line, build directory and checksum of @die. */
void dwarf_sources__locate(struct dwarf_provider *dp, Dwarf_Die *die, struct dtype_origin *origin);

/* expr.c */
bool dwarf_expr__register(Dwarf_Op *op, u8 *reg);
bool dwarf_expr__location(Dwarf_Op *op, Dwarf_Op *end, struct typeinfo_location *location);

/* location.c */
/* The locations of the parameters alone.  function->unit must be set. */
int dwarf_location__read_parameters(struct dwarf_provider *dp, struct raw_die *subprogram,
				    struct typeinfo_function *function);
int dwarf_location__read_all(struct dwarf_provider *dp, struct raw_die *subprogram,
			     struct typeinfo_function *function);

#endif /* __PERF_TYPEINFO_DWARF_PROVIDER_H */
