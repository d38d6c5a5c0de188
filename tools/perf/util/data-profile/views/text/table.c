// SPDX-License-Identifier: GPL-2.0
/* Fill in an annotated_data_type for perf's own table of a type, in stdio or the TUI. */
#include <linux/string.h>
#include <linux/zalloc.h>

#include "ui/keysyms.h"
#include "ui/ui.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/map.h"
#include "../../fields/text.h"
#include "table.h"

static int count_hits(struct data_table *table, struct annotated_member *row,
		      const struct data_hits *hits)
{
	const struct event_group *group = table->group;

	row->hits = calloc(table->adt.nr_histograms, sizeof(*row->hits));
	if (!row->hits)
		return -ENOMEM;

	for (int i = 0; i < group->nr_events; i++) {
		const struct evidence_event *event = event_group__event(group, i);
		struct type_hist_entry *sum = &row->hits[group->leader->core.idx + i];

		for (size_t n = 0; event && n < hits->nr; n++) {
			const struct evidence_site *site = data_hit__site(&hits->at[n]);

			for (u32 k = 0; hits->at[n].starts_here && k < site->nr_counts; k++) {
				if (site->counts[k]->event != event)
					continue;
				sum->nr_samples += site->counts[k]->count.samples;
				sum->period += site->counts[k]->count.period;
			}
		}
	}
	return 0;
}

static struct annotated_member *add_row(struct data_table *table, struct annotated_member *parent,
					struct dtype *type, const char *name,
					const struct data_hits *hits)
{
	struct annotated_member *row = zalloc(sizeof(*row));

	if (!row)
		return NULL;

	INIT_LIST_HEAD(&row->children);
	list_add_tail(&row->node, &parent->children);
	row->type_name = data_text__printable(data_text__type_name(type));
	row->var_name = data_text__printable(name);

	if (!row->type_name || !row->var_name || count_hits(table, row, hits))
		return NULL;
	return row;
}

static int add_member(struct data_member *member, void *arg)
{
	const struct field *field = member->field;
	struct data_table *table = arg;
	struct annotated_member *row;
	char name[FIELD_NAME_MAX];

	if (!field->member) {
		member->priv = &table->adt.self;
		return count_hits(table, member->priv, &member->hits);
	}

	if (field->member->name && field->member->bit_size)
		scnprintf(name, sizeof(name), "%s:%u", field->member->name,
			  field->member->bit_size);
	else
		scnprintf(name, sizeof(name), "%s", field->member->name ?: "");
	row = add_row(table, member->priv, field->type, name, &member->hits);
	if (!row)
		return -ENOMEM;

	row->offset = member->offset;
	row->size = member->size;
	member->priv = row;
	return 0;
}

static int add_variable(const char *name, const struct data_hits *hits, void *arg)
{
	struct data_table *table = arg;
	struct annotated_member *row;

	row = add_row(table, &table->adt.self, table->adt.type, name ?: "(other)", hits);
	if (!row)
		return -ENOMEM;

	row->size = table->adt.self.size;
	return 0;
}

/* The histograms hold only the totals. */
static int add_totals(struct annotated_data_type *loaded)
{
	loaded->histograms = calloc(loaded->nr_histograms, sizeof(*loaded->histograms));
	if (!loaded->histograms)
		return -ENOMEM;

	for (int i = 0; i < loaded->nr_histograms; i++) {
		struct type_hist *total = zalloc(sizeof(*total));

		if (!total)
			return -ENOMEM;

		total->nr_samples = loaded->self.hits[i].nr_samples;
		total->period = loaded->self.hits[i].period;
		loaded->histograms[i] = total;
	}
	return 0;
}

int data_table__init(struct data_table *table, const struct selected_type *type,
		     const struct data_hits *hits, const struct event_group *group)
{
	int err;

	*table = (struct data_table){
		.group			= group,
		.adt.type		= type->type,
		.adt.nr_histograms	= evlist__nr_entries(group->leader->evlist),
		.adt.self.type_name	= type->name,
		.adt.self.size		= dtype__size(type->type),
		.adt.self.children	= LIST_HEAD_INIT(table->adt.self.children),
	};
	err = data_type__walk(type->type, hits, add_member, table) ?:
	      data_type__list_variables(type->type, hits, add_variable, table) ?:
	      add_totals(&table->adt);
	if (err)
		ui__error("Not enough memory to show '%s'.\n", type->name);
	return err;
}

static void delete_rows(struct annotated_member *parent)
{
	struct annotated_member *row, *next;

	list_for_each_entry_safe(row, next, &parent->children, node) {
		list_del(&row->node);
		delete_rows(row);
		free(row->type_name);
		free(row->var_name);
		free(row);
	}
	zfree(&parent->hits);
}

void data_table__exit(struct data_table *table)
{
	delete_rows(&table->adt.self);
	for (int i = 0; table->adt.histograms && i < table->adt.nr_histograms; i++)
		free(table->adt.histograms[i]);
	free(table->adt.histograms);
}

/* perf's printers take a row of a report, of which they read only this much. */
int data_table__show(struct data_table *table, struct hist_browser_timer *hbt)
{
	struct evsel *leader = table->group->leader;
	struct dso *dso = dso__new(table->file_name ?: "[unknown]");
	struct hist_entry he = {
		.hists		= evsel__hists(leader),
		.mem_type	= &table->adt,
		.ms.map		= dso ? map__new2(0, dso) : NULL,
		.pairs.head	= LIST_HEAD_INIT(he.pairs.head),
	};
	int key = -1;

	for (int i = 0; i < table->adt.nr_histograms; i++)
		he.stat.nr_events += table->adt.self.hits[i].nr_samples;
	if (he.ms.map)
		key = use_browser == 1 ? hist_entry__annotate_data_tui(&he, leader, hbt) :
					 hist_entry__annotate_data_tty(&he, leader);
	map__put(he.ms.map);
	dso__put(dso);
	return key;
}

/* The hits of a type in one file.  @periods has those of the group's events, in its order. */
struct file_hits {
	const struct selected_type	*type;
	const struct evidence_file	*file;
	struct data_hits		hits;
	u64				*periods;
};

struct table_list {
	const struct event_group	*group;
	float				min_percent;
	DECLARE_VECTOR(tables, struct file_hits);
};

static int compare_paths(const struct evidence_file *a, const struct evidence_file *b)
{
	return strcmp(a ? a->path ?: "" : "", b ? b->path ?: "" : "");
}

static int compare_hits(const void *a, const void *b)
{
	const struct data_hit *x = a, *y = b;

	return compare_paths(data_hit__site(x)->file, data_hit__site(y)->file) ?:
	       compare_numbers(x->offset, y->offset);
}

static int compare_tables(const void *a, const void *b, void *list)
{
	const struct file_hits *x = a, *y = b;

	for (int i = 0; i < ((struct table_list *)list)->group->nr_events; i++) {
		if (x->periods[i] != y->periods[i])
			return compare_numbers(y->periods[i], x->periods[i]);
	}
	return compare_paths(x->file, y->file) ?: strcmp(x->type->name, y->type->name) ?:
	       compare_numbers(x->type, y->type);
}

/* Keep a copy of @hits, if they have enough of any event. */
static int add_table(struct table_list *list, const struct selected_type *type,
		     struct data_hits hits)
{
	struct file_hits *table = vector__push(&list->tables);
	bool is_shown = false;

	if (!table)
		return -ENOMEM;

	*table = (struct file_hits){ type, data_hit__site(hits.at)->file, hits, NULL };
	table->hits.at = memdup(hits.at, hits.nr * sizeof(*hits.at));
	table->periods = calloc(list->group->nr_events, sizeof(*table->periods));
	if (!table->hits.at || !table->periods)
		return -ENOMEM;

	for (int i = 0; i < list->group->nr_events; i++) {
		const struct evidence_event *event = event_group__event(list->group, i);
		struct data_count sum = event ? data_hits__count(&hits, event) :
						(struct data_count){};

		table->periods[i] = sum.period;
		is_shown |= sum.samples &&
			    (float)data_count__share(&sum, &event->count) >= list->min_percent;
	}
	if (!is_shown) {
		free(table->hits.at);
		free(table->periods);
		list->tables.nr--;
	}
	return 0;
}

static int add_tables(struct table_list *list, const struct selected_type *type)
{
	struct data_hits all, part;
	int err = selected_type__hits(type, NULL, &all);

	if (!err)
		qsort(all.at, all.nr, sizeof(*all.at), compare_hits);
	for (size_t first = 0; !err && first < all.nr; first += part.nr) {
		part = (struct data_hits){ all.at + first, 1, .max_width = all.max_width };
		while (first + part.nr < all.nr &&
		       !compare_paths(data_hit__site(part.at)->file,
				      data_hit__site(part.at + part.nr)->file))
			part.nr++;
		err = add_table(list, type, part);
	}
	free(all.at);
	return err;
}

/* In the TUI, the arrow keys lead from one to the next, and stop at either end. */
static int page_through(const struct table_list *list)
{
	for (size_t i = 0; i < list->tables.nr;) {
		const struct file_hits *hits = &list->tables.at[i];
		struct data_table table;
		int err = data_table__init(&table, hits->type, &hits->hits, list->group), key;

		if (hits->file)
			table.file_name = hits->file->is_kernel ? hits->file->name :
				hits->file->path;
		key = err ?: data_table__show(&table, /*hbt=*/NULL);
		data_table__exit(&table);

		if (key == K_LEFT || key == '<')
			i -= !!i;
		else if (key == K_RIGHT || key == '>')
			i += use_browser != 1 || i + 1 < list->tables.nr;
		else
			return err;
	}
	return 0;
}

int data_tables__show(const struct view_context *context, const struct event_group *group)
{
	struct table_list list = { .group = group, .min_percent = context->selection.min_percent };
	int err = 0;

	vector__for_each(&context->types, type)
		err = err ?: add_tables(&list, type);
	if (err)
		ui__error("Not enough memory for the tables of the types.\n");
	else if (list.tables.nr)
		qsort_r(list.tables.at, list.tables.nr, sizeof(*list.tables.at), compare_tables,
			&list);

	err = err ?: page_through(&list);
	vector__for_each(&list.tables, table) {
		free(table->hits.at);
		free(table->periods);
	}
	free(list.tables.at);
	return err ?: (int)list.tables.nr;
}

bool data_profile__names_event(struct hist_entry *he)
{
	struct evsel *own = hists_to_evsel(he->hists), *evsel;

	evlist__for_each_entry(own->evlist, evsel) {
		if (evsel != own && evsel__hists(evsel)->stats.nr_samples)
			return he->mem_type->type;
	}
	return false;
}
