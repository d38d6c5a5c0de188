// SPDX-License-Identifier: GPL-2.0
/* Fill in an annotated_data_type for perf's own table of a type, in stdio or the TUI. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/zalloc.h>

#include "util/data-profile.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/map.h"
#include "util/sort.h"
#include "../fields/field.h"
#include "../members.h"
#include "../input/profile.h"
#include "../fields/text.h"

/* As the dso key tells files apart. */
static const char *dso_key(struct dso *dso)
{
	return verbose > 0 || sort__dso_by_path ? dso__long_name(dso) : dso__short_name(dso);
}

static int file_cmp(const void *a, const void *b)
{
	return strcmp(dso_key((*(struct data_site * const *)a)->dso),
		      dso_key((*(struct data_site * const *)b)->dso));
}

/* A type may be shared by thousands of libraries, so none must look at the sites of all. */
static int collect_hits(struct data_hits *hits, struct data_type *dt, struct hist_entry *he)
{
	struct data_site *site, key = { .dso = map__dso(he->ms.map) }, **first, **end;

	*hits = (struct data_hits){};
	if (dt->by_file.nr != dt->nr_sites) {
		if (vector__reserve(&dt->by_file, dt->nr_sites))
			return -ENOMEM;

		dt->by_file.nr = 0;
		list_for_each_entry(site, &dt->sites, type_node)
			dt->by_file.at[dt->by_file.nr++] = site;
		vector__sort(&dt->by_file, file_cmp);
	}
	if (!hists__has(he->hists, dso))
		return data_hits__of(hits, dt->by_file.at, dt->by_file.nr);

	site = &key;
	first = bsearch(&site, dt->by_file.at, dt->by_file.nr, sizeof(site), file_cmp);
	for (end = first; end && end < dt->by_file.at + dt->by_file.nr && !file_cmp(end, &site);)
		end++;
	while (first && first > dt->by_file.at && !file_cmp(first - 1, &site))
		first--;
	return data_hits__of(hits, first, end - first);
}

static int count_hits(struct annotated_member *row, const struct data_hits *hits, int nr_events)
{
	row->hits = calloc(nr_events, sizeof(*row->hits));
	if (!row->hits)
		return -ENOMEM;

	for (size_t n = 0; n < hits->nr; n++) {
		const struct data_hit *hit = &hits->at[n];

		for (int i = 0; hit->starts_here && i < min(nr_events, hit->site->nr_counts); i++) {
			row->hits[i].nr_samples += hit->site->counts[i].samples;
			row->hits[i].period += hit->site->counts[i].period;
		}
	}
	return 0;
}

static struct annotated_member *add_row(struct annotated_data_type *loaded,
					struct annotated_member *parent, struct dtype *type,
					const char *name, const struct data_hits *hits)
{
	struct annotated_member *row = zalloc(sizeof(*row));

	if (!row)
		return NULL;

	INIT_LIST_HEAD(&row->children);
	list_add_tail(&row->node, &parent->children);
	row->type_name = data_text__printable(data_text__type_name(type));
	row->var_name = data_text__printable(name);

	if (!row->type_name || !row->var_name || count_hits(row, hits, loaded->nr_histograms))
		return NULL;
	return row;
}

static int add_member(struct data_member *member, void *arg)
{
	struct annotated_data_type *loaded = arg;
	struct annotated_member *row;
	char name[FIELD_NAME_MAX];

	if (!member->member) {
		member->priv = &loaded->self;
		return count_hits(&loaded->self, &member->hits, loaded->nr_histograms);
	}

	data_field__append(name, sizeof(name), 0, member->member);
	row = add_row(loaded, member->priv, member->type, name, &member->hits);
	if (!row)
		return -ENOMEM;

	row->offset = member->offset;
	row->size = member->size;
	member->priv = row;
	return 0;
}

static int add_variable(const char *name, const struct data_hits *hits, void *arg)
{
	struct annotated_data_type *loaded = arg;
	struct annotated_member *row;

	row = add_row(loaded, &loaded->self, loaded->type, name ?: "(other)", hits);
	if (!row)
		return -ENOMEM;

	row->size = loaded->self.size;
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

int data_profile__load_table(struct hist_entry *he)
{
	struct annotated_data_type *loaded = he->mem_type;
	struct data_hits hits;
	struct data_type *dt;
	int err;

	if (!loaded->type)
		return 0;

	loaded->nr_histograms = evlist__nr_entries(hists_to_evsel(he->hists)->evlist);
	dt = data_type__of(loaded);

	mutex_lock(&dt->profile->lock);
	err = collect_hits(&hits, dt, he) ?:
	      data_type__walk(dt, &hits, add_member, loaded) ?:
	      data_type__list_variables(dt, &hits, add_variable, loaded) ?:
	      add_totals(loaded);
	mutex_unlock(&dt->profile->lock);
	free(hits.at);

	if (err) {
		data_profile__unload_table(he);
		ui__error("Not enough memory to show '%s'.\n", loaded->self.type_name);
	}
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

void data_profile__unload_table(struct hist_entry *he)
{
	struct annotated_data_type *loaded = he->mem_type;

	if (!loaded->type)
		return;

	delete_rows(&loaded->self);
	for (int i = 0; loaded->histograms && i < loaded->nr_histograms; i++)
		free(loaded->histograms[i]);
	zfree(&loaded->histograms);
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
