// SPDX-License-Identifier: GPL-2.0
/* Read what save.c writes.  Each row is checked, and then merged as that of a sample is. */
#include "check.h"
#include "migrate.h"
#include "saved.h"
#include "type-rows.h"

enum { TYPES = EVIDENCE_NR_TABLES, MEMBERS, NR_TABLES };

/**
 * struct table_reader - one table of the file
 * @json: its object, or NULL
 * @columns: for each cell of a row, its column; NULL if that is not known here
 * @next: the row that comes after the @nr which have been read
 * @kept: what each row has become in the record
 */
struct table_reader {
	const struct evidence_schema	*schema;
	const char			*json;
	DECLARE_VECTOR(columns, const struct evidence_column *);
	const char			*next;
	size_t				nr;
	DECLARE_VECTOR(kept, void *);
};

struct loader {
	struct evidence		*evidence;
	struct json_in		*in;
	DECLARE_VECTOR(texts, const char *);
	struct table_reader	tables[NR_TABLES];
	DECLARE_VECTOR(members, struct dtype_member);
	u64			samples[EVIDENCE_NR_TABLES];
};

static int fail_row(struct loader *loader, const struct table_reader *table, const char *fault)
{
	return json_in__fail(loader->in, "row %zu of its %s %s", table->nr, table->schema->name,
			     fault);
}

/* A string, or an array of bytes.  NULL if it is neither. */
static char *read_text(const char *json)
{
	size_t len = 0;
	char *text;
	u64 byte;

	json_in__for_each(element, json) {
		if (!json_in__integer(element, &byte) || !byte || byte > UINT8_MAX)
			return NULL;
		len++;
	}
	if (!len)
		return json_in__string(json);

	text = calloc(len + 1, 1);
	len = 0;
	json_in__for_each(element, text ? json : NULL) {
		json_in__integer(element, &byte);
		text[len++] = byte;
	}
	return text;
}

static int read_texts(struct loader *loader, const char *json)
{
	json_in__for_each(element, json) {
		const char **slot = vector__push(&loader->texts);
		char *text = slot ? read_text(element) : NULL;
		int err;

		if (!text)
			return json_in__fail(loader->in, "its text %zu is no string",
					     loader->texts.nr);

		*slot = text;
		err = evidence_types__keep_text(loader->evidence->types, slot);
		free(text);
		if (err)
			return err;
	}
	return 0;
}

static int open_table(struct loader *loader, struct table_reader *table)
{
	const char *rows = json_in__get(table->json, "rows");

	if (table->json && (!rows || *rows != '['))
		return json_in__fail(loader->in, "its %s have no rows", table->schema->name);

	json_in__for_each(name, json_in__get(table->json, "columns")) {
		const struct evidence_column **slot = vector__push(&table->columns);

		if (!slot)
			return -ENOMEM;

		for_each_column(table->schema, column) {
			if (json_in__is(name, column->name))
				*slot = column;
		}
	}
	table->next = json_in__first(rows);
	return 0;
}

static int find_value(struct loader *loader, const struct evidence_column *column, const char *name,
		      u64 *value)
{
	for (*value = 0; column->value_name(*value); ++*value) {
		if (!strcmp(column->value_name(*value), name))
			return 0;
	}
	return json_in__fail(loader->in, "this perf knows no %s '%.64s'; a later one may",
			     column->name, name);
}

/* Turn the number in a cell into its value in a row.  False if it can stand for none. */
static bool resolve(struct loader *loader, const struct evidence_column *column, u64 *value)
{
	const struct table_reader *table =
		&loader->tables[column->format == EVIDENCE_TYPE ? TYPES : column->table];
	u64 index = *value - 1;

	if (column->value_name)
		return index < loader->texts.nr &&
		       !find_value(loader, column, loader->texts.at[index], value);
	if (!*value || column->format == EVIDENCE_NUMBER)
		return *value <= (column->is_bool ? 1 : UINT64_MAX >> (64 - 8 * column->size));
	if (index >= (column->format == EVIDENCE_TEXT ? loader->texts.nr : table->kept.nr))
		return false;

	*value = column->format == EVIDENCE_TEXT ? (uintptr_t)loader->texts.at[index] :
						   (uintptr_t)table->kept.at[index];
	return true;
}

static int read_row(struct loader *loader, struct table_reader *table, void *row)
{
	const char *cell = json_in__first(table->next);
	const struct evidence_column *bad = NULL;
	u64 value;

	table->nr++;
	if (!table->next || *table->next != '[')
		return fail_row(loader, table, "is missing");

	table->next = json_in__next(table->next);
	memset(row, 0, table->schema->row_size);
	vector__for_each(&table->columns, column) {
		if (!cell)
			return fail_row(loader, table, "is too short");

		if (*column && json_in__integer(cell, &value) && resolve(loader, *column, &value))
			evidence_column__set(*column, row, value);
		else
			bad = bad ?: *column;
		cell = json_in__next(cell);
	}
	if (cell)
		return fail_row(loader, table, "is too long");

	for_each_column(table->schema, column) {
		if ((column->format == EVIDENCE_ROW || column->format == EVIDENCE_TYPE) &&
		    !column->is_optional && !evidence_column__get(column, row))
			bad = bad ?: column;
	}
	return bad ? json_in__fail(loader->in, "row %zu of its %s has a bad %s", table->nr,
				   table->schema->name, bad->name) : 0;
}

static int keep(struct table_reader *table, void *kept)
{
	if (!kept || vector__reserve(&table->kept, table->kept.nr + 1))
		return -ENOMEM;

	table->kept.at[table->kept.nr++] = kept;
	return 0;
}

/* It can refer only to those before it, so no type contains itself. */
static int load_type(struct loader *loader, struct table_reader *table)
{
	struct evidence_type type;
	const char *fault;
	int err = read_row(loader, table, &type);

	for (size_t i = 0; !err && i < type.dtype.nr_members; i++)
		err = vector__reserve(&loader->members, i + 1) ?:
		      read_row(loader, &loader->tables[MEMBERS], &loader->members.at[i]);
	if (err)
		return err;

	type.dtype.members = loader->members.at;
	fault = evidence__check_type(&type.dtype);
	return fault ? fail_row(loader, table, fault) :
		       keep(table, evidence_types__add(loader->evidence->types, &type));
}

static int load_row(struct loader *loader, enum evidence_table_id id, void *row)
{
	struct table_reader *table = &loader->tables[id];
	int err = read_row(loader, table, row);
	const char *fault = err ? NULL : evidence__check_row(id, row);

	if (err || fault)
		return err ?: fail_row(loader, table, fault);

	if (id == EVIDENCE_EVENTS)
		loader->samples[id] += ((struct evidence_event *)row)->count.samples;
	if (id == EVIDENCE_COUNTS)
		loader->samples[id] += ((struct evidence_count *)row)->count.samples;
	return keep(table, evidence_table__add(&loader->evidence->tables[id], row));
}

static int load_tables(struct loader *loader)
{
	int err = 0;

	for (int i = 0; i < NR_TABLES && !err; i++)
		err = open_table(loader, &loader->tables[i]);
	while (!err && loader->tables[TYPES].next)
		err = load_type(loader, &loader->tables[TYPES]);

	for (int i = 0; i < EVIDENCE_NR_TABLES && !err; i++) {
		void *row = malloc(evidence_schemas[i].row_size);

		while (!err && loader->tables[i].next)
			err = row ? load_row(loader, i, row) : -ENOMEM;
		free(row);
	}
	if (!err && (loader->tables[MEMBERS].next || loader->tables[EVIDENCE_MACHINES].nr != 1 ||
		     loader->samples[EVIDENCE_EVENTS] != loader->samples[EVIDENCE_COUNTS]))
		err = json_in__fail(loader->in, "its tables do not add up: a part is lost");
	return err;
}

static int load_record(struct evidence *evidence, struct json_in *in, const char *json)
{
	struct loader loader = {
		.evidence		= evidence,
		.in			= in,
		.tables[TYPES]		= { .schema = &type_row_schema },
		.tables[MEMBERS]	= { .schema = &member_row_schema },
	};
	const char *texts = NULL;
	int err;

	for (int i = 0; i < EVIDENCE_NR_TABLES; i++)
		loader.tables[i].schema = &evidence_schemas[i];

	for (const char *key = json_in__first_key(json); key;
	     key = json_in__next(json_in__value(key))) {
		if (json_in__is(key, "texts"))
			texts = json_in__value(key);
		for (int i = 0; i < NR_TABLES; i++) {
			if (json_in__is(key, loader.tables[i].schema->name))
				loader.tables[i].json = json_in__value(key);
		}
	}
	err = read_texts(&loader, texts) ?: load_tables(&loader);

	for (int i = 0; i < NR_TABLES; i++) {
		free(loader.tables[i].columns.at);
		free(loader.tables[i].kept.at);
	}
	free(loader.members.at);
	free(loader.texts.at);
	return err;
}

int evidence__load(struct evidence *evidence, struct json_in *in)
{
	const char *json;
	u64 version;
	int err = json_in__check(in);

	if (err)
		return err;

	if (json_in__integer(json_in__get(in->top, "version"), &version) &&
	    version > DATA_JSON_VERSION)
		return json_in__fail(in, "it has version %llu of --type-json, and this perf reads up to %d",
				     (unsigned long long)version, DATA_JSON_VERSION);

	/* As perf writes it, it comes last, after three times as much text. */
	json = json_in__is(in->last_key, "evidence") ? json_in__value(in->last_key) :
						       json_in__get(in->top, "evidence");
	if (version != DATA_JSON_VERSION || (!json && !json_in__get(in->top, "types")))
		return json_in__fail(in, "it is JSON, but not that of --type-json");
	return json ? load_record(evidence, in, json) : evidence__migrate(evidence, in);
}
