/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_SYMBOLS_H
#define __PERF_BINARY_SYMBOLS_H

#include "objfile.h"
#include "name-index.h"
#include "vector.h"

/* @owns_name says that the name is to be freed with it. */
struct symbol_entry {
	struct objfile_symbol	symbol;
	bool			owns_name;
};

/* @outer is the index of a span that goes on after this one ends, or its own. */
struct symbol_span {
	u64	start;
	u32	entry;
	u32	outer;
};

/* Add all entries, then call symbol_table__index(), then look up. */
struct symbol_table {
	DECLARE_VECTOR(entries, struct symbol_entry);
	DECLARE_VECTOR(spans, struct symbol_span);
	DECLARE_VECTOR(labels, struct symbol_span);
	struct name_index		names;
};

int symbol_table__index(struct symbol_table *table);
void symbol_table__exit(struct symbol_table *table);
struct symbol_entry *symbol_table__at(struct symbol_table *table, u64 address);
/* It builds an index on first use, so threads must hold a lock. */
struct symbol_entry *symbol_table__near(struct symbol_table *table, u64 address);
/* *@is_shared tells whether a symbol at another address has the name too. */
struct symbol_entry *symbol_table__named(struct symbol_table *table, const char *name,
					 bool *is_shared);

#endif /* __PERF_BINARY_SYMBOLS_H */
