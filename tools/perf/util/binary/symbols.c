// SPDX-License-Identifier: GPL-2.0
/* A table of symbols, to be searched by address and by name. */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include "symbols.h"

#define RADIX_BITS	11
#define RADIX		(1 << RADIX_BITS)

void symbol_table__exit(struct symbol_table *table)
{
	vector__for_each(&table->entries, entry) {
		if (entry->owns_name)
			free((char *)entry->symbol.name);
	}
	free(table->entries.at);
	free(table->spans.at);
	free(table->labels.at);
	name_index__exit(&table->names);
}

/* Its size.  An undefined symbol has none, and takes half the room to the next. */
static u64 extent(const struct objfile_symbol *symbol)
{
	return symbol->is_undefined ? OBJFILE_UNDEFINED_STRIDE / 2 : symbol->size;
}

static struct symbol_entry *span__entry(const struct symbol_table *table, size_t span)
{
	return &table->entries.at[table->spans.at[span].entry];
}

static u64 span__end(const struct symbol_table *table, size_t span)
{
	return table->spans.at[span].start + extent(&span__entry(table, span)->symbol);
}

static int span__cmp(const void *left, const void *right)
{
	const struct symbol_span *a = left, *b = right;

	return compare_numbers(a->start, b->start) ?: compare_numbers(a->entry, b->entry);
}

/* A stable radix sort: for a kernel's symbols, qsort() took as long as to read them. */
static void sort_spans(struct symbol_span *spans, size_t nr)
{
	struct symbol_span *spare = nr ? reallocarray(NULL, nr, sizeof(*spare)) : NULL;
	u64 differs = 0;

	if (!spare) {
		if (nr)
			qsort(spans, nr, sizeof(*spans), span__cmp);
		return;
	}

	for (size_t i = 0; i < nr; i++)
		differs |= spans[i].start ^ spans[0].start;
	for (int shift = 0; shift < 64 && differs >> shift; shift += RADIX_BITS) {
		u32 next[RADIX + 1] = {};

		for (size_t i = 0; i < nr; i++)
			next[(spans[i].start >> shift) % RADIX + 1]++;
		for (u32 digit = 0; digit < RADIX; digit++)
			next[digit + 1] += next[digit];
		for (size_t i = 0; i < nr; i++)
			spare[next[(spans[i].start >> shift) % RADIX]++] = spans[i];
		memcpy(spans, spare, nr * sizeof(*spans));
	}
	free(spare);
}

static bool is_better_alias(const struct objfile_symbol *a, const struct objfile_symbol *b)
{
	if (a->size != b->size)
		return a->size > b->size;
	return !a->is_local && b->is_local;
}

static void symbol_table__drop_aliases(struct symbol_table *table)
{
	size_t nr = 0;

	for (size_t i = 0; i < table->spans.nr; i++) {
		struct objfile_symbol *symbol = &span__entry(table, i)->symbol;
		struct objfile_symbol *kept = nr ? &span__entry(table, nr - 1)->symbol : NULL;

		if (!kept || kept->start != symbol->start) {
			table->spans.at[nr++] = table->spans.at[i];
		} else if (is_better_alias(symbol, kept)) {
			symbol->alias = kept;
			table->spans.at[nr - 1] = table->spans.at[i];
		} else {
			symbol->alias = kept->alias;
			kept->alias = symbol;
		}
	}
	table->spans.nr = nr;
}

/* The innermost of @span and the spans around it that ends after @address; else spans.nr. */
static size_t symbol_table__enclosing(const struct symbol_table *table, size_t span, u64 address)
{
	while (span__end(table, span) <= address) {
		if (table->spans.at[span].outer == span)
			return table->spans.nr;
		span = table->spans.at[span].outer;
	}
	return span;
}

/* A linker script makes an alias such as jiffies with no size. */
static void symbol_table__add_labels(struct symbol_table *table)
{
	vector__for_each(&table->entries, entry) {
		struct objfile_symbol *label = &entry->symbol, *sized;
		size_t span;

		if (extent(label) || label->is_local)
			continue;

		span = vector__rank(&table->spans, start, label->start);
		sized = span ? &span__entry(table, span - 1)->symbol : NULL;
		if (sized && sized->start == label->start) {
			label->alias = sized->alias;
			sized->alias = label;
		}
	}
}

int symbol_table__index(struct symbol_table *table)
{
	if (vector__reserve(&table->spans, table->entries.nr) ||
	    name_index__init(&table->names, table->entries.nr))
		return -ENOMEM;

	for (size_t i = 0; i < table->entries.nr; i++) {
		const struct objfile_symbol *symbol = &table->entries.at[i].symbol;

		name_index__add(&table->names, symbol->name, i);
		if (extent(symbol))
			table->spans.at[table->spans.nr++] =
				(struct symbol_span){ symbol->start, i, 0 };
	}
	sort_spans(table->spans.at, table->spans.nr);
	symbol_table__drop_aliases(table);
	symbol_table__add_labels(table);

	for (size_t i = 1; i < table->spans.nr; i++) {
		size_t outer = symbol_table__enclosing(table, i - 1, span__end(table, i));

		table->spans.at[i].outer = min(i, outer);
	}
	return 0;
}

struct symbol_entry *symbol_table__at(struct symbol_table *table, u64 address)
{
	size_t span = vector__rank(&table->spans, start, address);

	if (!span)
		return NULL;

	span = symbol_table__enclosing(table, span - 1, address);
	return span < table->spans.nr ? span__entry(table, span) : NULL;
}

static void symbol_table__index_labels(struct symbol_table *table)
{
	if (vector__reserve(&table->labels, table->entries.nr))
		return;

	vector__for_each(&table->entries, entry) {
		struct symbol_span *label;

		label = entry->symbol.is_undefined ? NULL : vector__push(&table->labels);
		if (label) {
			label->start = entry->symbol.start;
			label->entry = entry - table->entries.at;
		}
	}
	sort_spans(table->labels.at, table->labels.nr);
}

struct symbol_entry *symbol_table__near(struct symbol_table *table, u64 address)
{
	struct symbol_entry *best;
	size_t label;

	if (!table->labels.nr)
		symbol_table__index_labels(table);
	if (!table->labels.nr)
		return NULL;

	address = max(address, table->labels.at[0].start);
	label = vector__rank(&table->labels, start, address) - 1;
	best = &table->entries.at[table->labels.at[label].entry];
	while (label-- && table->labels.at[label].start == best->symbol.start) {
		struct symbol_entry *alias = &table->entries.at[table->labels.at[label].entry];

		if (!is_better_alias(&best->symbol, &alias->symbol))
			best = alias;
	}
	return best;
}

static int name_rank(const struct objfile_symbol *symbol)
{
	if (symbol->is_undefined)
		return 0;
	return symbol->is_local ? 1 : 2;
}

struct symbol_entry *symbol_table__named(struct symbol_table *table, const char *name,
					 bool *is_shared)
{
	struct symbol_entry *best = NULL;

	*is_shared = false;
	name_index__for_each(&table->names, name, i) {
		struct symbol_entry *entry = &table->entries.at[i];

		if (strcmp(entry->symbol.name, name))
			continue;
		*is_shared |= best && best->symbol.start != entry->symbol.start;
		if (!best || name_rank(&entry->symbol) >= name_rank(&best->symbol))
			best = entry;
	}
	return best;
}
