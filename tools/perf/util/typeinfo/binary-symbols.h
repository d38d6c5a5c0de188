/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_BINARY_SYMBOLS_H
#define __PERF_TYPEINFO_BINARY_SYMBOLS_H

#include "binary.h"
#include "vector.h"

struct hashmap;

/**
 * struct symbol_entry - a symbol with what it takes to find it
 * @owns_name: the name is to be freed with it
 * @name_is_shared: a symbol at another address has this name too
 */
struct symbol_entry {
	struct binary_symbol	symbol;
	bool			owns_name;
	bool			name_is_shared;
};

/* @outer is the index of a span that goes on after this one ends, or its own. */
struct symbol_span {
	u64	start;
	u32	entry;
	u32	outer;
};

/* All entries are added before the first lookup, which builds the index that it needs. */
struct symbol_table {
	VECTOR(struct symbol_entry)	entries;
	VECTOR(struct symbol_span)	spans;
	VECTOR(struct symbol_span)	labels;
	struct hashmap			*names;
	unsigned int			nr_searches;
	bool				has_spans;
};

void symbol_table__exit(struct symbol_table *table);
struct symbol_entry *symbol_table__at(struct symbol_table *table, u64 address);
struct symbol_entry *symbol_table__near(struct symbol_table *table, u64 address);
struct symbol_entry *symbol_table__named(struct symbol_table *table, const char *name);

/* For a hashmap whose keys are strings. */
size_t name__hash(long name, void *ctx);
bool name__equal(long a, long b, void *ctx);

#endif /* __PERF_TYPEINFO_BINARY_SYMBOLS_H */
