/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_DWARF_TYPE_H
#define __PERF_TYPEINFO_DWARF_TYPE_H

#include <elfutils/libdw.h>
#include "dtype.h"

struct dwarf_provider;

/* The handle of the type of @die; 0 for void. */
uintptr_t dwarf_type__ref(struct dwarf_provider *dp, Dwarf_Die *die);
/* Of the unit that holds @die. */
enum dtype_language dwarf_type__language(Dwarf_Die *die);

/* For struct typeinfo_ops. */
uintptr_t dwarf_type__skip_qualifiers(struct typeinfo *info, uintptr_t ref);
int dwarf_type__read(struct typeinfo *info, struct dtype *type);
int dwarf_type__read_members(struct typeinfo *info, struct dtype *type);
const char *dwarf_type__name(struct typeinfo *info, struct dtype *type);
const char *dwarf_type__declared_at(struct typeinfo *info, struct dtype *type, unsigned int *line);

#endif /* __PERF_TYPEINFO_DWARF_TYPE_H */
