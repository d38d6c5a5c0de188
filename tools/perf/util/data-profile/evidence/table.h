/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The record is a few tables of plain rows.  A row's key columns say what it is about, and
 * each other column has a rule by which two rows with one key become one.  All the rules are
 * associative and commutative.  So adding a sample, loading a file and summing a thousand
 * hosts are the same step, and no table has code of its own for any of them.
 */
#ifndef __PERF_DATA_PROFILE_TABLE_H
#define __PERF_DATA_PROFILE_TABLE_H

#include <stddef.h>
#include <linux/kernel.h>
#include "util/binary/vector.h"
#include "util/hashmap.h"

enum evidence_rule {
	EVIDENCE_KEY,
	EVIDENCE_SUM,
	EVIDENCE_MIN,		/* 0 and NULL stand for no value */
	EVIDENCE_MAX,
	EVIDENCE_OR,
	EVIDENCE_SAME,		/* 0 or NULL once two differ */
};

enum evidence_format {
	EVIDENCE_NUMBER,	/* unsigned, or a bool */
	EVIDENCE_TEXT,		/* const char *, which evidence__add() copies */
	EVIDENCE_TYPE,		/* struct dtype *, of this record */
	EVIDENCE_ROW,		/* a pointer to a row of an earlier table */
};

/**
 * struct evidence_column - a member of a row
 * @name: in a saved file, so it never changes
 * @table: of an EVIDENCE_ROW
 * @is_optional: a row or a type that may be NULL, as any text may
 * @only_bit: of a one-bit field, which has no offset: a row in which only that bit is set
 * @value_name: of an enum, which is saved by name.  It gives NULL past the last value.
 */
struct evidence_column {
	const char	*name;
	u16		offset;
	u8		size;
	u8		format;
	u8		rule;
	bool		is_bool;
	u8		table;
	bool		is_optional;
	const u8	*only_bit;
	const char	*(*value_name)(unsigned int value);
};

/* What may follow @how is the rest of the struct, from its @table on. */
#define EVIDENCE_COLUMN(row, member, text, what, how, ...) {				\
	.name = text, .offset = offsetof(row, member), .size = sizeof(((row *)0)->member),	\
	.format = EVIDENCE_##what, .rule = EVIDENCE_##how,				\
	.is_bool = __same_type(((row *)0)->member, bool), __VA_ARGS__			\
}

#define EVIDENCE_BIT(row, member) {						\
	.name = #member, .size = sizeof(bool), .is_bool = true,			\
	.only_bit = (const u8 *)&(const row){ .member = true },			\
}

/* Define @function for @value_name, with the names that follow. */
#define EVIDENCE_NAMES(function, ...)					\
	const char *function(unsigned int value)			\
	{								\
		static const char * const names[] = { __VA_ARGS__ };	\
									\
		return value < ARRAY_SIZE(names) ? names[value] : NULL;	\
	}

/* @columns ends in one with no name.  A row starts with struct evidence_row. */
struct evidence_schema {
	const char			*name;
	size_t				row_size;
	const struct evidence_column	*columns;
};

#define for_each_column(schema, column) \
	for (const struct evidence_column *column = (schema)->columns; column->name; column++)

/* @index is its place in its table, once that is sorted. */
struct evidence_row {
	u32	index;
};

struct evidence_table {
	const struct evidence_schema	*schema;
	struct hashmap			by_key;
	DECLARE_VECTOR(rows, void *);
};

/* A pointer is got and set as a number too. */
u64 evidence_column__get(const struct evidence_column *column, const void *row);
void evidence_column__set(const struct evidence_column *column, void *row, u64 value);

void evidence_table__init(struct evidence_table *table, const struct evidence_schema *schema);
void evidence_table__exit(struct evidence_table *table);
/* The texts of @row must be the record's own.  NULL if memory is short. */
void *evidence_table__add(struct evidence_table *table, const void *row);
/* By the columns in turn.  The tables that it refers to must be sorted. */
void evidence_table__sort(struct evidence_table *table);

#endif /* __PERF_DATA_PROFILE_TABLE_H */
