// SPDX-License-Identifier: GPL-2.0
/* A table of symbols, to be searched by address and by name. */
#include <stdlib.h>
#include <string.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include "../hashmap.h"
#include "binary-symbols.h"

struct symbol_entry *symbol_table__add(struct symbol_table *table)
{
	if (table->nr_entries == table->nr_allocated) {
		size_t nr = table->nr_allocated * 2 + 64;
		struct symbol_entry *entries = reallocarray(table->entries, nr, sizeof(*entries));

		if (!entries)
			return NULL;
		table->entries = entries;
		table->nr_allocated = nr;
	}
	return memset(&table->entries[table->nr_entries++], 0, sizeof(*table->entries));
}

void symbol_table__exit(struct symbol_table *table)
{
	for (size_t i = 0; i < table->nr_entries; i++) {
		if (table->entries[i].owns_name)
			free((char *)table->entries[i].symbol.name);
	}
	free(table->entries);
	free(table->spans);
	hashmap__free(table->names);
}

/* How far it reaches.  Nothing says that of an undefined symbol. */
static u64 extent(const struct binary_symbol *symbol)
{
	return symbol->is_undefined ? BINARY_UNDEFINED_STRIDE / 2 : symbol->size;
}

static struct symbol_entry *span__entry(const struct symbol_table *table, size_t span)
{
	return &table->entries[table->spans[span].entry];
}

static u64 span__end(const struct symbol_table *table, size_t span)
{
	return table->spans[span].start + extent(&span__entry(table, span)->symbol);
}

static int span__cmp(const void *left, const void *right)
{
	const struct symbol_span *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return a->entry < b->entry ? -1 : 1;
}

static bool is_better_alias(const struct binary_symbol *a, const struct binary_symbol *b)
{
	if (a->size != b->size)
		return a->size > b->size;
	return !a->is_local && b->is_local;
}

static void symbol_table__drop_aliases(struct symbol_table *table)
{
	size_t nr = 0;

	for (size_t i = 0; i < table->nr_spans; i++) {
		if (!nr || table->spans[nr - 1].start != table->spans[i].start)
			table->spans[nr++] = table->spans[i];
		else if (is_better_alias(&span__entry(table, i)->symbol,
					 &span__entry(table, nr - 1)->symbol))
			table->spans[nr - 1] = table->spans[i];
	}
	table->nr_spans = nr;
}

/* The first of @span and those around it that goes on past @address, else nr_spans. */
static size_t symbol_table__enclosing(const struct symbol_table *table, size_t span, u64 address)
{
	while (span__end(table, span) <= address) {
		if (table->spans[span].outer == span)
			return table->nr_spans;
		span = table->spans[span].outer;
	}
	return span;
}

static void symbol_table__index_addresses(struct symbol_table *table)
{
	table->spans = calloc(table->nr_entries + 1, sizeof(*table->spans));
	if (!table->spans)
		return;

	for (size_t i = 0; i < table->nr_entries; i++) {
		const struct binary_symbol *symbol = &table->entries[i].symbol;

		if (extent(symbol))
			table->spans[table->nr_spans++] = (struct symbol_span) { symbol->start, i, 0 };
	}
	qsort(table->spans, table->nr_spans, sizeof(*table->spans), span__cmp);
	symbol_table__drop_aliases(table);

	for (size_t i = 1; i < table->nr_spans; i++)
		table->spans[i].outer = min(i, symbol_table__enclosing(table, i - 1,
								       span__end(table, i)));
}

struct symbol_entry *symbol_table__at(struct symbol_table *table, u64 address)
{
	size_t low = 0, high;

	if (!table->spans)
		symbol_table__index_addresses(table);

	for (high = table->nr_spans; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (table->spans[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return NULL;

	low = symbol_table__enclosing(table, low - 1, address);
	return low < table->nr_spans ? span__entry(table, low) : NULL;
}

size_t name__hash(long name, void *ctx __maybe_unused)
{
	return str_hash((const char *)name);
}

bool name__equal(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

static int name_rank(const struct binary_symbol *symbol)
{
	if (symbol->is_undefined)
		return 0;
	return symbol->is_local ? 1 : 2;
}

static void symbol_table__index_name(struct symbol_table *table, struct symbol_entry *entry)
{
	const char *name = entry->symbol.name;
	struct symbol_entry *namesake;

	if (!hashmap__add(table->names, name, entry) ||
	    !hashmap__find(table->names, name, &namesake))
		return;

	entry->name_is_shared = namesake->name_is_shared ||
				namesake->symbol.start != entry->symbol.start;
	namesake->name_is_shared = entry->name_is_shared;
	if (name_rank(&entry->symbol) > name_rank(&namesake->symbol))
		hashmap__set(table->names, name, entry, NULL, NULL);
}

struct symbol_entry *symbol_table__named(struct symbol_table *table, const char *name)
{
	struct symbol_entry *entry;

	if (!table->names) {
		struct hashmap *names = hashmap__new(name__hash, name__equal, NULL);

		if (IS_ERR(names))
			return NULL;
		table->names = names;
		for (size_t i = 0; i < table->nr_entries; i++)
			symbol_table__index_name(table, &table->entries[i]);
	}
	return hashmap__find(table->names, name, &entry) ? entry : NULL;
}
