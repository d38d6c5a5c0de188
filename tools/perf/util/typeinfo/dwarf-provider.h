/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_DWARF_PROVIDER_H
#define __PERF_TYPEINFO_DWARF_PROVIDER_H

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <linux/kernel.h>
#include "../hashmap.h"
#include "../binary/name-index.h"
#include "dwarf-type.h"
#include "typeinfo.h"
#include "../binary/vector.h"

/* Blocks, inlined calls, namespaces and imported units may nest this deep. */
#define DWARF_MAX_NESTING	512

/*
 * The handle of a DIE is its address in memory, which unlike its offset is
 * unique across type units, split units and an alternate file.
 */

/* Something that a DIE describes at [@start, @end). */
struct dwarf_span {
	u64		start, end;
	void		*die;
};

struct dwarf_spans {
	struct dwarf_span	*at;
	size_t			nr, room;
};

/* A DIE at file or namespace scope.  @parent is 1 + the index of its namespace. */
struct dwarf_entry {
	void		*die;
	u32		parent;
	u16		tag;
	bool		is_abstract;
};

struct dwarf_name {
	const char	*name;
	void		*die;
	bool		is_declaration;
};

/* The index of one unit.  Only @entries and @imports are there from the start. */
struct typeinfo_unit {
	Dwarf_Die			die;
	DECLARE_VECTOR(entries, struct dwarf_entry);
	DECLARE_VECTOR(imports, struct typeinfo_unit *);
	struct dwarf_spans		functions;
	struct dwarf_spans		variables;
	DECLARE_VECTOR(names, struct dwarf_name);
	struct name_index		by_name;
	size_t				nr_indexed;
	struct hashmap			typedefs;
	u64				last_search;
	bool				has_functions, has_variables, has_nested;
	bool				has_names, has_typedefs;
};

struct dwarf_provider {
	struct typeinfo		info;
	Dwarf			*dwarf;
	struct hashmap		units;
	Dwarf_Die		recent;
	void			*recent_end;
	u64			nr_searches;
	u32			depth;

	/* Each of these takes a scan of all units, so it is the last resort. */
	struct dwarf_spans	code;
	struct dwarf_spans	variables;
	DECLARE_VECTOR(structs, struct dwarf_name);
	struct name_index	by_tag;
	struct hashmap		definitions;
	struct hashmap		first_structs;
	bool			has_code, has_variables, has_structs;
};

static inline struct dwarf_provider *dwarf_provider(struct typeinfo *info)
{
	return container_of(info, struct dwarf_provider, info);
}

static inline bool dwarf_provider__die(struct dwarf_provider *dp, void *handle, Dwarf_Die *die)
{
	/* This spares libdw a search: what lies between two DIEs of a unit is in that unit. */
	if (handle && handle >= dp->recent.addr && handle <= dp->recent_end) {
		*die = (Dwarf_Die) { .addr = handle, .cu = dp->recent.cu };
		return true;
	}
	if (!handle || !dwarf_die_addr_die(dp->dwarf, handle, die))
		return false;

	if (die->cu != dp->recent.cu || handle > dp->recent_end)
		dp->recent_end = handle;
	if (die->cu != dp->recent.cu || handle < dp->recent.addr)
		dp->recent = *die;
	return true;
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
	       dwarf_formref_die(&attr, target);
}

static inline bool is_aggregate_tag(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
	       tag == DW_TAG_class_type;
}

/* dwarf-provider.c */
bool dwarf_provider__unit_at(struct dwarf_provider *dp, u64 address, Dwarf_Die *root);
void dwarf_provider__damaged(struct dwarf_provider *dp);
struct typeinfo_unit *dwarf_provider__next_full_unit(struct dwarf_provider *dp, Dwarf_CU **cu);
struct typeinfo_unit *dwarf_provider__full_unit(struct dwarf_provider *dp, Dwarf_Die *root);
bool die_is_produced_by(Dwarf_Die *root, const char *compiler);
bool dwarf_provider__named(struct dwarf_provider *dp, struct typeinfo_unit *unit,
			   const struct objfile_symbol *symbol, int tag, Dwarf_Die *die);
bool dwarf_provider__first_child(struct dwarf_provider *dp, Dwarf_Die *parent, Dwarf_Die *child);
bool dwarf_provider__next_child(struct dwarf_provider *dp, Dwarf_Die *child);

#define die_for_each_child(dp, parent, child)					\
	for (bool __more = dwarf_provider__first_child(dp, parent, child); __more;	\
	     __more = dwarf_provider__next_child(dp, child))

/* dwarf-function.c */
int dwarf_function__find(struct typeinfo *info, u64 address, struct typeinfo_function *function);
bool dwarf_function__prototype(struct typeinfo *info, struct typeinfo_unit *unit,
			       const struct objfile_symbol *symbol,
			       struct typeinfo_prototype *prototype);

/* dwarf-variable.c */
bool dwarf_variable__find(struct typeinfo *info, struct typeinfo_unit *unit,
			  const struct objfile_symbol *symbol, u64 address,
			  struct typeinfo_variable *variable);

/* dwarf-unit.c */
void dwarf_spans__add_code(struct dwarf_spans *spans, Dwarf_Die *die);
void dwarf_spans__sort(struct dwarf_spans *spans);
const struct dwarf_span *dwarf_spans__find(const struct dwarf_spans *spans, u64 address);
struct typeinfo_unit *dwarf_unit__of(struct dwarf_provider *dp, Dwarf_Die *die);
void dwarf_unit__delete(struct typeinfo_unit *unit);
void *dwarf_unit__function(struct dwarf_provider *dp, struct typeinfo_unit *unit, u64 address);
const struct dwarf_spans *dwarf_unit__variables(struct dwarf_provider *dp,
						struct typeinfo_unit *unit, bool nested);
void *dwarf_unit__named(struct dwarf_provider *dp, struct typeinfo_unit *unit, const char *name);
void *dwarf_unit__struct(struct dwarf_provider *dp, struct typeinfo_unit *unit, const char *tag);
void dwarf_unit__visit_structs(struct typeinfo *info, struct typeinfo_unit *unit,
			       void (*visit)(struct dtype *type, void *ctx), void *ctx);
void *dwarf_unit__typedef_of(struct dwarf_provider *dp, struct typeinfo_unit *unit, void *type);

/* dwarf-expr.c */
bool dwarf_expr__static(Dwarf_Die *variable, u64 *address);
bool dwarf_expr__register(Dwarf_Op *op, u8 *reg);
bool dwarf_expr__location(Dwarf_Attribute *attr, Dwarf_Op *op, Dwarf_Op *end,
			  struct typeinfo_location *location);

/* dwarf-location.c */
int dwarf_location__read_all(struct dwarf_provider *dp, Dwarf_Die *subprogram,
			     struct typeinfo_function *function);

#endif /* __PERF_TYPEINFO_DWARF_PROVIDER_H */
