/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_DWARF_TYPE_H
#define __PERF_TYPEINFO_DWARF_TYPE_H

#include <elfutils/libdw.h>
#include "../dtype.h"

/* Namespaces and classes around a type. */
#define DWARF_MAX_SCOPES	64

struct dwarf_provider;

/* The handle of the type of @die; 0 for void. */
uintptr_t dwarf_type__ref(struct dwarf_provider *dp, Dwarf_Die *die);
/* The language of the compile unit that holds @die. */
enum dtype_language dwarf_type__language(Dwarf_Die *die);
/* The value of a DW_AT_alignment; 0 if it is none. */
u32 dwarf_type__alignment(Dwarf_Attribute *attr);
/* Whether the class @die is said to be passed @how, a DW_CC_ constant. */
bool dwarf_type__is_passed(Dwarf_Die *die, Dwarf_Word how);

/* Fill in the DIEs around @die, outermost first, and return how many. */
int dwarf_name__parents(struct dwarf_provider *dp, Dwarf_Die *die, Dwarf_Die *parents);
/* Their names, as in "ns::Outer::". */
const char *dwarf_name__scopes(struct dwarf_provider *dp, Dwarf_Die *die);
/* @name, with the template arguments of @die if it lacks them. */
const char *dwarf_name__with_arguments(struct dwarf_provider *dp, Dwarf_Die *die, const char *name);

/* For struct typeinfo_ops. */
uintptr_t dwarf_type__skip_qualifiers(struct typeinfo *info, uintptr_t ref);
int dwarf_type__read(struct typeinfo *info, struct dtype *type);
void dwarf_type__reshape(struct typeinfo *info, struct dtype *type);
const char *dwarf_type__declared_at(struct typeinfo *info, struct dtype *type, unsigned int *line);
int dwarf_member__read_all(struct typeinfo *info, struct dtype *type);
u32 dwarf_member__list(struct typeinfo *info, struct dtype *type, enum dtype_list which,
		       const struct dtype_member **members);
const char *dwarf_name__of(struct typeinfo *info, struct dtype *type);
const char *dwarf_name__scope_of(struct typeinfo *info, struct dtype *type);
struct dtype *dwarf_definition__find(struct typeinfo *info, struct dtype *declaration);

#endif /* __PERF_TYPEINFO_DWARF_TYPE_H */
