// SPDX-License-Identifier: GPL-2.0
/* The way from a type to the code: its layout, then who touches a field, then the listing. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "arch/common.h"
#include "util/annotate.h"
#include "util/data-profile.h"
#include "util/data-profile/evidence/places.h"
#include "util/data-profile/evidence/session.h"
#include "util/data-profile/fields/text.h"
#include "util/data-profile/input/threads.h"
#include "util/data-profile/views/hooks/report.h"
#include "util/data-profile/views/text/advice.h"
#include "util/data-profile/views/text/layout.h"
#include "util/data-profile/views/text/table.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "data-type.h"
#include "page.h"

#define TITLE_SIZE	256

/**
 * struct browsed_type - the type of a row, and what the record has of it
 * @dt: the session's, which leads to threads and code
 * @thread: any of the recording, which tells the architecture
 */
struct browsed_type {
	struct view_context		context;
	struct event_group		group;
	const struct selected_type	*type;
	const struct evidence_event	*event;
	struct data_profile		*profile;
	struct data_type		*dt;
	struct evsel			*evsel;
	struct thread			*thread;
};

/* A page about a type, or about its bytes from @start to @end.  Shares are of @total. */
struct type_page {
	struct ui_page			page;
	struct data_picture_rows	rows;
	const struct browsed_type	*of;
	u64				start, end;
	struct data_count		total;
};

/* False if the record has nothing to show.  Either way, call browsed_type__exit(). */
static bool browsed_type__init(struct browsed_type *browsed, struct hist_entry *he)
{
	struct data_type *dt = data_type__of(he->mem_type);
	struct data_selection all = {};
	const struct evidence *evidence;

	/* perf top may free the row meanwhile. */
	*browsed = (struct browsed_type){
		.profile	= dt->profile,
		.dt		= dt,
		.evsel		= hists_to_evsel(he->hists),
		.thread		= thread__get(he->thread),
	};

	mutex_lock(&dt->profile->lock);
	evidence = data_profile__evidence(dt->profile);
	if (evidence && !view_context__init(&browsed->context, evidence, &all)) {
		browsed->group = event_group__of(evidence, browsed->evsel);
		browsed->type = selected_types__find(&browsed->context.types, dt->adt.type);
		for (int i = 0; !browsed->event && i < browsed->group.nr_events; i++)
			browsed->event = event_group__event(&browsed->group, i);
	}
	mutex_unlock(&dt->profile->lock);
	return browsed->type && browsed->event;
}

static void browsed_type__exit(struct browsed_type *browsed)
{
	view_context__exit(&browsed->context);
	thread__put(browsed->thread);
}

/* A report by type alone keeps no samples by instruction, but its profile does. */
static void fill_histogram(struct data_profile *profile, struct evlist *evlist,
			   struct map_symbol *ms)
{
	struct addr_map_symbol at = { .ms = *ms };
	struct perf_sample sample = {};
	struct data_site *site;
	struct evsel *evsel;

	list_for_each_entry(site, &profile->sites, node) {
		if (site->dso != map__dso(ms->map) || site->ip < ms->sym->start ||
		    site->ip >= ms->sym->end)
			continue;

		at.al_addr = site->ip;
		evlist__for_each_entry(evlist, evsel) {
			struct data_count count = data_threads__sum(profile->threads, site,
								    evsel->core.idx);

			sample.evsel = evsel;
			for (u64 i = 0; i < count.samples; i++) {
				sample.period = (count.period + i) / count.samples;
				addr_map_symbol__inc_samples(&at, &sample);
			}
		}
	}
}

/* The map in which the session saw the code of @site. */
static struct map *find_map(const struct browsed_type *of, const struct evidence_site *site)
{
	struct map *map = NULL;
	struct data_site *live;

	mutex_lock(&of->profile->lock);
	list_for_each_entry(live, &of->dt->sites, type_node) {
		if (live->ip == site->ip && !strcmp(dso__long_name(live->dso), site->file->path))
			map = live->map;
	}
	mutex_unlock(&of->profile->lock);
	return map;
}

static void show_code(struct ui_page *page, const struct ui_page_link *link)
{
	const struct browsed_type *of = container_of(page, struct type_page, page)->of;
	const struct evidence_site *site = link->target;
	struct data_profile *profile = of->profile;
	bool had_types = annotate_opts.code_with_type;
	struct map *map = find_map(of, site);
	struct hist_entry he = {
		.hists	= evsel__hists(of->evsel),
		.thread	= of->thread,
		.ms	= { of->thread, map, map ? map__find_symbol(map, site->ip) : NULL },
		.ip	= site->ip,
	};

	if (!he.ms.sym) {
		ui__warning("This code is in no known function.\n");
		return;
	}
	if (!annotate_opts.objdump_path &&
	    perf_env__lookup_objdump(evsel__env(of->evsel), &annotate_opts.objdump_path))
		return;

	mutex_lock(&profile->lock);
	if (!symbol__annotation(he.ms.sym)->src)
		fill_histogram(profile, of->evsel->evlist, &he.ms);
	mutex_unlock(&profile->lock);

	annotate_opts.code_with_type = true;
	if (symbol__annotation(he.ms.sym)->src)
		__hist_entry__tui_annotate(&he, &he.ms, of->evsel, /*hbt=*/NULL, site->ip);
	annotate_opts.code_with_type = had_types;
}

static void print_heading(struct type_page *tp, const char *title)
{
	fprintf(tp->page.file, "%7s %9s%s%s  %s\n", "share", "samples",
		tp->total.with_level ? "    misses" : "", tp->total.with_latency ? " latency" : "",
		title);
}

static void print_row(struct type_page *tp, const struct data_count *count, const char *name,
		      const struct evidence_site *site)
{
	double share = data_count__share(count, &tp->total);
	char *text = data_text__printable(name ?: "?");
	FILE *file = tp->page.file;

	if (site)
		ui_page__link(&tp->page, (struct ui_page_link){ .percent = share, .target = site });

	fprintf(file, "%6.1f%% %9" PRIu64, share, count->samples);
	if (tp->total.with_level)
		fprintf(file, " %9" PRIu64, count->misses);
	if (tp->total.with_latency)
		fprintf(file, " %7.0f", (double)count->latency / (count->with_latency ?: 1));
	fprintf(file, "  %s\n", text ?: "?");
	free(text);
}

static void print_places(struct type_page *tp, const struct data_hits *hits, const char *title,
			 enum code_place_kind kind)
{
	struct code_place *places;
	int nr = code_places__rank(hits, tp->of->event, kind, &places);

	if (nr > 0)
		print_heading(tp, title);
	for (int i = 0; i < nr; i++) {
		const struct evidence_site *site = places[i].site;
		char *line = kind == CODE_PLACE_FUNCTION ? NULL :
			     evidence_site__describe_line(site);

		print_row(tp, &places[i].count, line ?: site->function, site);
		free(line);
	}
	fputs(nr > 0 ? "\n" : "", tp->page.file);
	free(places);
}

static bool is_in_field(const struct type_page *tp, const struct data_access *access)
{
	return access->offset < tp->end && access->offset + (access->width ?: 1) > tp->start;
}

static void print_threads(struct type_page *tp)
{
	const struct data_site *site, **sites = calloc(tp->of->dt->nr_sites, sizeof(*sites));
	struct data_thread_count *threads;
	char name[TITLE_SIZE];
	int nr = 0;

	list_for_each_entry(site, &tp->of->dt->sites, type_node) {
		if (sites && is_in_field(tp, &site->access))
			sites[nr++] = site;
	}
	nr = data_threads__rank(tp->of->profile->threads, sites, nr, tp->of->event->position - 1,
				&threads);
	free(sites);
	print_heading(tp, "Threads");
	for (int i = 0; i < nr; i++) {
		scnprintf(name, sizeof(name), "%d:%s", thread__tid(threads[i].thread),
			  thread__comm_str(threads[i].thread) ?: "");
		print_row(tp, &threads[i].count, name, NULL);
	}
	free(threads);
}

static void show_field(struct ui_page *page, const struct ui_page_link *link)
{
	const struct browsed_type *of = container_of(page, struct type_page, page)->of;
	struct type_page tp = {
		.page.follow	= show_code,
		.of		= of,
		.start		= link->start,
		.end		= link->end,
	};
	char title[TITLE_SIZE];
	struct data_hits hits;
	size_t nr = 0;

	if (ui_page__open(&tp.page))
		return;

	mutex_lock(&of->profile->lock);
	if (!selected_type__hits(of->type, of->event, &hits)) {
		for (size_t i = 0; i < hits.nr; i++) {
			if (is_in_field(&tp, hits.at[i].access))
				hits.at[nr++] = hits.at[i];
		}
		hits.nr = nr;
		tp.total = data_hits__count(&hits, of->event);
		print_places(&tp, &hits, "Source lines", CODE_PLACE_OWN_LINE);
		print_places(&tp, &hits, "Functions", CODE_PLACE_FUNCTION);
		print_threads(&tp);
	}
	mutex_unlock(&of->profile->lock);
	free(hits.at);

	scnprintf(title, sizeof(title), "Who touches %s%s%s", link->name ?: "",
		  link->name && *link->name ? " in " : "", of->type->name);
	ui_page__run(&tp.page, title, "annotated code", 0);
}

static void link_row(struct data_picture_rows *rows, const struct data_layout_row *row)
{
	struct type_page *tp = container_of(rows, struct type_page, rows);

	ui_page__link(&tp->page, (struct ui_page_link){
		.percent	= data_count__heat(&row->own, &tp->total),
		.start		= row->offset,
		.end		= row->offset + row->size,
		.name		= data_text__printable(row->name),
	});
}

/* The cursor starts on the field at @offset if @has_offset, else on the hottest. */
static void show_layout(struct type_page *tp, bool has_offset, u64 offset)
{
	const struct browsed_type *of = tp->of;
	char title[TITLE_SIZE];
	size_t first = 0;

	if (ui_page__open(&tp->page))
		return;

	mutex_lock(&of->profile->lock);
	tp->total = of->event->count;
	data_picture__draw(tp->page.file, &of->context, of->type, of->event, &tp->rows);
	data_advice__write(tp->page.file, &of->context, of->type);
	mutex_unlock(&of->profile->lock);

	for (size_t i = 0; i < tp->page.links.nr; i++) {
		struct ui_page_link *link = &tp->page.links.at[i];

		if (has_offset ? link->start <= offset :
				 link->percent > tp->page.links.at[first].percent)
			first = i;
	}

	scnprintf(title, sizeof(title), "Layout of %s", of->type->name);
	ui_page__run(&tp->page, title, "who touches the field", first);
}

bool hist_entry__browse_data_type(struct hist_entry *he)
{
	struct browsed_type of;
	struct type_page tp = { .page.follow = show_field, .rows.visit = link_row, .of = &of };
	enum data_row_kind kind = data_report__row_kind(he);
	char name[FIELD_NAME_MAX] = "";
	struct ui_page_link field = { .end = UINT64_MAX, .name = name };
	u64 offset;

	if (!kind || !he->mem_type->type)
		return false;

	offset = he->mem_type_off;
	if (kind == DATA_ROW_FIELD) {
		field.start = offset;
		field.end = offset + 1;
		data_profile__field_name(he->mem_type, offset, name, sizeof(name));
	}

	if (!browsed_type__init(&of, he))
		ui__warning("This event has no samples of the type.\n");
	else if (kind == DATA_ROW_FIELD || !dtype__is_aggregate(data_field__element(of.type->type)))
		show_field(&tp.page, &field);
	else
		show_layout(&tp, kind == DATA_ROW_TYPE_AND_FIELD, offset);
	browsed_type__exit(&of);
	return true;
}

/* As the dso key tells files apart. */
static void keep_file(struct data_hits *hits, struct dso *dso)
{
	size_t nr = 0;

	for (size_t i = 0; i < hits->nr; i++) {
		const struct evidence_file *file = data_hit__site(&hits->at[i])->file;

		if (verbose > 0 ? !strcmp(file->path, dso__long_name(dso)) :
				  !strcmp(file->name, dso__short_name(dso)))
			hits->at[nr++] = hits->at[i];
	}
	hits->nr = nr;
}

bool hist_entry__browse_data_table(struct hist_entry *he, struct hist_browser_timer *hbt)
{
	struct data_hits hits = {};
	struct browsed_type of;
	struct data_table table;
	int err;

	if (!he->mem_type->type)
		return false;

	if (browsed_type__init(&of, he) && !selected_type__hits(of.type, NULL, &hits)) {
		mutex_lock(&of.profile->lock);
		if (hists__has(he->hists, dso))
			keep_file(&hits, map__dso(he->ms.map));
		err = data_table__init(&table, of.type, &hits, &of.group);
		mutex_unlock(&of.profile->lock);

		if (!err)
			data_table__show(&table, hbt);
		data_table__exit(&table);
	}
	free(hits.at);
	browsed_type__exit(&of);
	return true;
}
