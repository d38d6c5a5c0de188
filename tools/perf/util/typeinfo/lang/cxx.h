/* SPDX-License-Identifier: GPL-2.0 */
/* What the files about C++ share. */
#ifndef __PERF_TYPEINFO_CXX_H
#define __PERF_TYPEINFO_CXX_H

#include "quirk.h"

/* cxx-coroutine.c and cxx-extern.c: for struct language */
bool cxx_coroutine__prototype(struct dwarf_provider *dp, Dwarf_Die *die,
			      const struct objfile_symbol *symbol,
			      struct typeinfo_prototype *prototype);
struct dtype *cxx_extern__define(struct dtype *declaration);

/* cxx-vtable.c and cxx-library.c: the parts of reshaping a class */
void cxx_vtable__attach(struct dtype *plain);
void cxx_library__reshape(struct dtype *plain);

#endif /* __PERF_TYPEINFO_CXX_H */
