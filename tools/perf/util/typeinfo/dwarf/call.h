/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_DWARF_CALL_H
#define __PERF_TYPEINFO_DWARF_CALL_H

#include "provider.h"
#include "../passing.h"

/* call.c */
/* The enum dtype_convention of @die, a subprogram or a subroutine type. */
u8 dwarf_call__convention(Dwarf_Die *die);
/* Read the parameter @die, which comes after @previous, if any.  False if it is to be left out. */
bool dwarf_call__parameter(struct dwarf_provider *dp, const struct dtype *function, Dwarf_Die *die,
			   const struct dtype_member *previous, struct dtype_member *member);
u8 dwarf_call__passing(struct typeinfo *info, struct dtype *plain);

/* folded.c */
#define DWARF_MAX_FOLDED	8

/* @has_more: there are further ones, or some that nothing describes. */
struct dwarf_folded {
	Dwarf_Die	dies[DWARF_MAX_FOLDED];
	u32		nr;
	bool		has_more;
};

/* True if several functions are at @symbol, which is from objfile__symbol_at() or NULL. */
bool dwarf_folded__find(struct dwarf_provider *dp, const struct objfile_symbol *symbol,
			struct dwarf_folded *folded);

/* prototype.c */
/* The prototype of @die, which has @symbol if that is not NULL. */
void dwarf_prototype__read(struct dwarf_provider *dp, Dwarf_Die *die,
			   const struct objfile_symbol *symbol,
			   struct typeinfo_prototype *prototype);
/* Fill in function->prototype.located, from the locations of its parameters. */
int dwarf_prototype__locate(struct typeinfo *info, struct typeinfo_function *function, u64 entry);
/* Fill in function->folded, for @die at @symbol. */
int dwarf_prototype__read_folded(struct dwarf_provider *dp, Dwarf_Die *die,
				 const struct objfile_symbol *symbol,
				 struct typeinfo_function *function);

#endif /* __PERF_TYPEINFO_DWARF_CALL_H */
