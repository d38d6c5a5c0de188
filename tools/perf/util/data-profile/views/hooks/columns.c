// SPDX-License-Identifier: GPL-2.0
/* The columns of perf report: what follows a type lines up, and every name is plain text. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/string.h>
#include <subcmd/pager.h>

#include "ui/ui.h"
#include "util/data-profile.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/symbol.h"
#include "util/typeinfo/spell/spelling.h"
#include "../../fields/field.h"
#include "../../input/profile.h"
#include "../../fields/text.h"
#include "columns.h"

/* A longer name, as templates have, pushes aside only its own row. */
#define MAX_COLUMN_WIDTH	72
/* On a terminal, a name gives up template arguments until it is this short. */
#define MAX_NAME_WIDTH		56
/* type, typeoff and typecln */
#define NR_TYPE_COLUMNS		3

static void widen(struct hists *hists, enum hist_column column, int width)
{
	hists__new_col_len(hists, column, min(width, MAX_COLUMN_WIDTH));
}

static bool has_answer(struct hist_entry *he)
{
	return he->mem_type && data_profile__handles_thread(he->thread);
}

/* Were u64, size_t and unsigned long three rows, none would show what they come to. */
struct annotated_data_type *data_columns__row_type(struct hist_entry *he)
{
	struct data_type *number = he->mem_type->type ? data_type__of(he->mem_type)->number : NULL;

	if (number && number->profile->joins_typedefs &&
	    number->nr_typedefs + !!number->nr_sites > 1)
		return &number->adt;
	return he->mem_type;
}

const char *data_columns__type_name(struct annotated_data_type *adt)
{
	struct data_type *dt;

	if (!adt->type || strlen(adt->self.type_name) <= MAX_NAME_WIDTH || verbose > 0 ||
	    symbol_conf.field_sep ||
	    !(use_browser == 1 || pager_in_use() || isatty(STDOUT_FILENO)))
		return adt->self.type_name;

	dt = data_type__of(adt);
	mutex_lock(&dt->profile->lock);
	if (!dt->column_name) {
		dt->column_name = strdup(adt->self.type_name);
		if (dt->column_name)
			spelling__drop_arguments(dt->column_name, MAX_NAME_WIDTH);
	}
	mutex_unlock(&dt->profile->lock);
	return dt->column_name ?: adt->self.type_name;
}

void data_columns__measure(struct hists *hists, struct hist_entry *he)
{
	struct annotated_data_type *adt = he->mem_type;
	struct symbol *sym = he->ms.sym;
	char field[MAX_COLUMN_WIDTH];
	int name, place = 0;

	if (!has_answer(he))
		return;

	if (adt->type) {
		if (!data_profile__field_name(adt, he->mem_type_off, field, sizeof(field)))
			strcpy(field, "no field");
		place = snprintf(NULL, 0, " +%#" PRIx64 " (%s)", he->mem_type_off,
				 he->mem_field ?: field);
	}

	name = strlen(data_columns__type_name(adt));
	widen(hists, HISTC_TYPE, strlen(data_columns__type_name(data_columns__row_type(he))));
	widen(hists, HISTC_TYPE_OFFSET, name + place);
	widen(hists, HISTC_TYPE_CACHELINE, name + strlen(": cache-line 999"));
	widen(hists, HISTC_SYMBOL_OFFSET,
	      sym ? snprintf(NULL, 0, "[.] %s+0x%" PRIx64, sym->name, he->ip - sym->start) :
		    (int)strlen("[.] 0x") + 16);
}

size_t data_columns__overhang(struct hists *hists)
{
	size_t longest = 0;

	if (!hists__has(hists, data_type))
		return 0;

	for (struct rb_node *node = rb_first_cached(&hists->entries); node;
	     node = __rb_hierarchy_next(node, HMD_FORCE_CHILD)) {
		struct hist_entry *he = rb_entry(node, struct hist_entry, rb_node);

		if (he->mem_type)
			longest = max(longest, strlen(he->mem_type->self.type_name) +
					       strlen(he->mem_field ?: ""));
	}
	/* Quoting may double it. */
	return 2 * (NR_TYPE_COLUMNS * longest + FIELD_NAME_MAX + hists__sort_list_width(hists));
}

bool data_columns__is_csv(struct hist_entry *he)
{
	return symbol_conf.field_sep && !strcmp(symbol_conf.field_sep, ",") && has_answer(he);
}

/* As RFC 4180 has it.  An apostrophe keeps a spreadsheet from taking a name for a formula. */
static int quote(char *buf, size_t size)
{
	char *copy = strdup(buf), *text = strim(copy ?: buf);
	bool is_number = !text[strspn(text, "-0123456789")];
	const char *mark = strpbrk(text, ",\"") ? "\"" : "";
	int len;

	if (!copy)
		return scnprintf(buf, size, "?");

	len = scnprintf(buf, size, "%s%s", mark, !is_number && strchr("=+-@", *text) ? "'" : "");
	for (; *text; text++)
		len += scnprintf(buf + len, size - len, *text == '"' ? "\"%c" : "%c", *text);
	free(copy);
	return len + scnprintf(buf + len, size - len, "%s", mark);
}

int data_columns__print(data_columns__printer_t *print, struct hist_entry *he, char *buf,
			size_t size, unsigned int width)
{
	const char *separator = symbol_conf.field_sep;
	bool is_csv = data_columns__is_csv(he);
	int len;

	/* Otherwise @print turns each comma of a template into a dot. */
	if (is_csv)
		symbol_conf.field_sep = NULL;
	len = print(he, buf, size, width);
	symbol_conf.field_sep = separator;

	if (len <= 0 || !has_answer(he))
		return len;

	data_text__make_printable(buf);
	return is_csv ? quote(buf, size) : (int)strlen(buf);
}

void data_columns__clean_events(struct evlist *evlist)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		if (evsel->name)
			data_text__make_printable(evsel->name);
		if (evsel->group_name)
			data_text__make_printable(evsel->group_name);
	}
}

char *data_columns__clean(char *text)
{
	data_text__make_printable(text);
	return text;
}
