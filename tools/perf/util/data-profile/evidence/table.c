// SPDX-License-Identifier: GPL-2.0
/* Find, merge and sort the rows of any table, by its schema. */
#include <linux/string.h>

#include "../input/count.h"
#include "table.h"
#include "types.h"

static size_t byte_of_bit(const struct evidence_column *column)
{
	size_t byte = 0;

	while (!column->only_bit[byte])
		byte++;
	return byte;
}

u64 evidence_column__get(const struct evidence_column *column, const void *row)
{
	const void *at = row + column->offset;

	if (column->only_bit)
		return !!(((const u8 *)row)[byte_of_bit(column)] &
			  column->only_bit[byte_of_bit(column)]);

	switch (column->size) {
	case sizeof(u8):
		return *(const u8 *)at;
	case sizeof(u16):
		return *(const u16 *)at;
	case sizeof(u32):
		return *(const u32 *)at;
	default:
		return *(const u64 *)at;
	}
}

void evidence_column__set(const struct evidence_column *column, void *row, u64 value)
{
	void *at = row + column->offset;

	if (column->only_bit) {
		u8 *byte = row + byte_of_bit(column), bit = column->only_bit[byte_of_bit(column)];

		*byte = value ? *byte | bit : *byte & ~bit;
		return;
	}

	if (column->size == sizeof(u8))
		*(u8 *)at = min_t(u64, value, UINT8_MAX);
	else if (column->size == sizeof(u16))
		*(u16 *)at = min_t(u64, value, UINT16_MAX);
	else if (column->size == sizeof(u32))
		*(u32 *)at = min_t(u64, value, UINT32_MAX);
	else
		*(u64 *)at = value;
}

/* A record has one copy of each text, type and row, so their addresses stand for them. */
static size_t hash_key(long row, void *ctx)
{
	u64 hash = 0;

	for_each_column((struct evidence_schema *)ctx, column) {
		if (column->rule == EVIDENCE_KEY)
			hash = evidence__mix(hash, evidence_column__get(column, (void *)row));
	}
	return hash;
}

static bool equal_keys(long a, long b, void *ctx)
{
	for_each_column((struct evidence_schema *)ctx, column) {
		if (column->rule == EVIDENCE_KEY && evidence_column__get(column, (void *)a) !=
						    evidence_column__get(column, (void *)b))
			return false;
	}
	return true;
}

/* By content, never by address. */
static int compare_values(const struct evidence_column *column, u64 a, u64 b)
{
	void *x = (void *)(uintptr_t)a, *y = (void *)(uintptr_t)b;

	if (a == b || !a || !b || column->format == EVIDENCE_NUMBER)
		return compare_numbers(a, b);
	if (column->format == EVIDENCE_TEXT)
		return strcmp(x, y);
	if (column->format == EVIDENCE_TYPE)
		return compare_numbers(evidence_type__of(x)->hash, evidence_type__of(y)->hash);
	return compare_numbers(((struct evidence_row *)x)->index,
			       ((struct evidence_row *)y)->index);
}

static u64 merge_values(const struct evidence_column *column, u64 a, u64 b)
{
	switch (column->rule) {
	case EVIDENCE_SUM:
		return add_saturated(a, b);
	case EVIDENCE_MIN:
		return !a || (b && compare_values(column, b, a) < 0) ? b : a;
	case EVIDENCE_MAX:
		return compare_values(column, b, a) > 0 ? b : a;
	case EVIDENCE_OR:
		return a | b;
	default:
		return a == b ? a : 0;
	}
}

void evidence_table__init(struct evidence_table *table, const struct evidence_schema *schema)
{
	*table = (struct evidence_table){ .schema = schema };
	hashmap__init(&table->by_key, hash_key, equal_keys, (void *)schema);
}

void evidence_table__exit(struct evidence_table *table)
{
	vector__for_each(&table->rows, row)
		free(*row);
	free(table->rows.at);
	hashmap__clear(&table->by_key);
}

void *evidence_table__add(struct evidence_table *table, const void *row)
{
	void *kept;

	if (hashmap__find(&table->by_key, row, &kept)) {
		for_each_column(table->schema, column) {
			u64 value = merge_values(column, evidence_column__get(column, kept),
						 evidence_column__get(column, row));

			evidence_column__set(column, kept, value);
		}
		return kept;
	}

	kept = memdup(row, table->schema->row_size);
	if (!kept || vector__reserve(&table->rows, table->rows.nr + 1) ||
	    hashmap__add(&table->by_key, kept, kept)) {
		free(kept);
		return NULL;
	}
	table->rows.at[table->rows.nr++] = kept;
	return kept;
}

static int compare_rows(const void *a, const void *b, void *ctx)
{
	const void *x = *(const void * const *)a, *y = *(const void * const *)b;
	int order = 0;

	for_each_column((struct evidence_schema *)ctx, column) {
		order = compare_values(column, evidence_column__get(column, x),
				       evidence_column__get(column, y));
		if (order)
			break;
	}
	return order;
}

void evidence_table__sort(struct evidence_table *table)
{
	if (table->rows.nr)
		qsort_r(table->rows.at, table->rows.nr, sizeof(void *), compare_rows,
			(void *)table->schema);
	for (size_t i = 0; i < table->rows.nr; i++)
		((struct evidence_row *)table->rows.at[i])->index = i;
}
