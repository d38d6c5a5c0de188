// SPDX-License-Identifier: GPL-2.0
/*
 * Write the record.  A cell that is a text, a type or a row is its number, from 1, or 0 for
 * none.  A column of nothing but 0 is left out.
 */
#include <inttypes.h>

#include "../../fields/text.h"
#include "../../input/memory.h"
#include "saved.h"
#include "type-rows.h"

/* Tools that take every number for a double, as jq does, would round a greater one. */
#define MAX_EXACT	(1ULL << 53)

/* @type_numbers is by hash, and @text_numbers by address. */
struct saver {
	struct json_out	*out;
	struct hashmap	type_numbers, text_numbers;
	DECLARE_VECTOR(texts, const char *);
	DECLARE_VECTOR(types, struct evidence_type);
	DECLARE_VECTOR(members, struct dtype_member);
	int		err;
};

static long number_of_text(struct saver *saver, const char *text)
{
	long number = saver->texts.nr + 1;

	if (hashmap__find(&saver->text_numbers, text, &number))
		return number;

	if (vector__reserve(&saver->texts, (size_t)number) ||
	    hashmap__add(&saver->text_numbers, text, number))
		saver->err = -ENOMEM;
	else
		saver->texts.at[saver->texts.nr++] = text;
	return number;
}

static u64 cell_of(struct saver *saver, const struct evidence_column *column, const void *row)
{
	u64 value = evidence_column__get(column, row);
	const void *pointer = (void *)(uintptr_t)value;
	long number = 0;

	if (column->value_name)
		return number_of_text(saver, column->value_name(value));
	if (!value || column->format == EVIDENCE_NUMBER)
		return value;
	if (column->format == EVIDENCE_TEXT)
		return number_of_text(saver, pointer);
	if (column->format == EVIDENCE_ROW)
		return ((const struct evidence_row *)pointer)->index + 1;

	hashmap__find(&saver->type_numbers, evidence_type__of(pointer)->hash, &number);
	return number;
}

/* The rows are @rows[] or, if that is NULL, lie one after the other from @first. */
struct rows {
	const struct evidence_schema	*schema;
	size_t				nr;
	void *const			*rows;
	const void			*first;
};

static const void *row_at(const struct rows *table, size_t index)
{
	return table->rows ? table->rows[index] : table->first + index * table->schema->row_size;
}

static bool is_used(const struct rows *table, const struct evidence_column *column)
{
	for (size_t i = 0; i < table->nr; i++) {
		if (column->value_name || evidence_column__get(column, row_at(table, i)))
			return true;
	}
	return false;
}

static void put_table(struct saver *saver, struct rows table)
{
	DECLARE_VECTOR(used, const struct evidence_column *) = {};
	struct json_out *out = saver->out;

	json_out__open(out, table.schema->name, '{');
	json_out__start(out, "columns");
	fputc('[', out->file);
	for_each_column(table.schema, column) {
		if (vector__reserve(&used, used.nr + 1)) {
			saver->err = -ENOMEM;
		} else if (is_used(&table, column)) {
			fprintf(out->file, "%s\"%s\"", used.nr ? "," : "", column->name);
			used.at[used.nr++] = column;
		}
	}
	fputc(']', out->file);

	json_out__open(out, "rows", '[');
	for (size_t i = 0; i < table.nr; i++) {
		json_out__start(out, NULL);
		fputc('[', out->file);
		vector__for_each(&used, column) {
			u64 cell = cell_of(saver, *column, row_at(&table, i));

			fprintf(out->file, cell > MAX_EXACT ? "%s\"%#" PRIx64 "\"" : "%s%" PRIu64,
				column == used.at ? "" : ",", cell);
		}
		fputc(']', out->file);
	}
	json_out__close(out, ']');
	json_out__close(out, '}');
	free(used.at);
}

/* A type that no row leads to is left out, as it may depend on how the record was made. */
static void find_type(struct saver *saver, const struct dtype *type)
{
	struct evidence_type *row;

	if (!type || hashmap__find(&saver->type_numbers, evidence_type__of(type)->hash, NULL))
		return;

	row = vector__push(&saver->types);
	if (row)
		*row = *evidence_type__of(type);
	if (!row || hashmap__add(&saver->type_numbers, row->hash, 0))
		saver->err = -ENOMEM;
}

static void find_types(struct saver *saver, const struct evidence *evidence)
{
	for (int i = 0; i < EVIDENCE_NR_TABLES; i++) {
		for_each_column(&evidence_schemas[i], column) {
			if (column->format != EVIDENCE_TYPE)
				continue;

			vector__for_each(&evidence->tables[i].rows, row)
				find_type(saver, *(struct dtype **)(*row + column->offset));
		}
	}
	for (size_t i = 0; i < saver->types.nr; i++) {
		struct dtype type = saver->types.at[i].dtype;

		find_type(saver, type.target);
		find_type(saver, type.original);
		for (u32 k = 0; k < type.nr_members; k++)
			find_type(saver, type.members[k].type);
	}
}

static int compare_types(const void *a, const void *b)
{
	const struct evidence_type *x = a, *y = b;

	return compare_numbers(x->height, y->height) ?: compare_numbers(x->hash, y->hash);
}

/* Each comes after its parts. */
static int number_types(struct saver *saver)
{
	vector__sort(&saver->types, compare_types);
	vector__for_each(&saver->types, row) {
		const struct dtype *type = &row->dtype;

		if (vector__reserve(&saver->members, saver->members.nr + type->nr_members) ||
		    hashmap__set(&saver->type_numbers, row->hash, row - saver->types.at + 1,
				 NULL, NULL))
			return -ENOMEM;

		for (u32 i = 0; i < type->nr_members; i++)
			saver->members.at[saver->members.nr++] = type->members[i];
	}
	return 0;
}

/* JSON has no string for a text that is not UTF-8, so that is an array of its bytes. */
static void put_text(struct json_out *out, const char *text)
{
	const char *rest = text;
	bool is_valid = true;

	while (*rest && is_valid)
		is_valid = data_text__next(&rest) != DATA_TEXT_INVALID;
	if (is_valid) {
		json_out__string(out, NULL, text);
		return;
	}

	json_out__start(out, NULL);
	for (rest = text; *rest; rest++)
		fprintf(out->file, "%c%u", rest == text ? '[' : ',', (u8)*rest);
	fputc(']', out->file);
}

int evidence__save(const struct evidence *evidence, struct json_out *out)
{
	struct saver saver = { .out = out };

	hashmap__init_by_number(&saver.type_numbers);
	hashmap__init_by_number(&saver.text_numbers);
	find_types(&saver, evidence);
	saver.err = saver.err ?: number_types(&saver);

	json_out__open(out, "evidence", '{');
	put_table(&saver, (struct rows){ &type_row_schema, saver.types.nr, NULL, saver.types.at });
	put_table(&saver, (struct rows){ &member_row_schema, saver.members.nr, NULL,
					 saver.members.at });
	for (int i = 0; i < EVIDENCE_NR_TABLES; i++)
		put_table(&saver, (struct rows){ &evidence_schemas[i], evidence__nr(evidence, i),
						 evidence->tables[i].rows.at, NULL });

	json_out__open(out, "texts", '[');
	vector__for_each(&saver.texts, text)
		put_text(out, *text);
	json_out__close(out, ']');
	json_out__close(out, '}');

	hashmap__clear(&saver.type_numbers);
	hashmap__clear(&saver.text_numbers);
	free(saver.texts.at);
	free(saver.types.at);
	free(saver.members.at);
	return saver.err;
}
