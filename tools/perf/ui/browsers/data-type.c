// SPDX-License-Identifier: GPL-2.0
/* The way from a type to the code: its layout, then who touches a field, then the listing. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "arch/common.h"
#include "util/annotate.h"
#include "util/data-profile.h"
#include "util/data-profile/fields/field.h"
#include "util/data-profile/layout.h"
#include "util/data-profile/origin.h"
#include "util/data-profile/fields/text.h"
#include "util/data-profile/input/threads.h"
#include "util/data-profile/views/picture.h"
#include "util/data-profile/views/report.h"
#include "util/data-profile/views/view.h"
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
 * struct type_page - a page about a type, or about its bytes from @start to @end
 * @thread: any of the recording, which tells the architecture
 * @total: the samples that shares are of
 */
struct type_page {
	struct ui_page		page;
	struct data_picture_rows rows;
	struct data_type	*dt;
	struct evsel		*evsel;
	struct thread		*thread;
	u64			start, end;
	struct data_count	total;
};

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
			const struct data_count *count = data_site__count(site, evsel->core.idx);

			sample.evsel = evsel;
			for (u64 i = 0; count && i < count->samples; i++) {
				sample.period = (count->period + i) / count->samples;
				addr_map_symbol__inc_samples(&at, &sample);
			}
		}
	}
}

static void show_code(struct ui_page *page, const struct ui_page_link *link)
{
	struct type_page *tp = container_of(page, struct type_page, page);
	struct data_profile *profile = tp->dt->profile;
	const struct data_site *site = link->target;
	bool had_types = annotate_opts.code_with_type;
	struct hist_entry he = {
		.hists	= evsel__hists(tp->evsel),
		.thread	= tp->thread,
		.ms	= { tp->thread, site->map, map__find_symbol(site->map, site->ip) },
		.ip	= site->ip,
	};

	if (!he.ms.sym) {
		ui__warning("This code is in no known function.\n");
		return;
	}
	if (!annotate_opts.objdump_path &&
	    perf_env__lookup_objdump(evsel__env(tp->evsel), &annotate_opts.objdump_path))
		return;

	mutex_lock(&profile->lock);
	if (!symbol__annotation(he.ms.sym)->src)
		fill_histogram(profile, tp->evsel->evlist, &he.ms);
	mutex_unlock(&profile->lock);

	annotate_opts.code_with_type = true;
	if (symbol__annotation(he.ms.sym)->src)
		__hist_entry__tui_annotate(&he, &he.ms, tp->evsel, /*hbt=*/NULL, site->ip);
	annotate_opts.code_with_type = had_types;
}

static void print_heading(struct type_page *tp, const char *title)
{
	fprintf(tp->page.file, "%7s %9s%s%s  %s\n", "share", "samples",
		tp->total.with_level ? "    misses" : "", tp->total.with_latency ? " latency" : "",
		title);
}

static void print_row(struct type_page *tp, const struct data_count *count, const char *name,
		      const struct data_site *site)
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

static void print_origins(struct type_page *tp, const struct data_hits *hits, const char *title,
			  data_origin__locate_t locate)
{
	struct data_origin *origins;
	int nr = data_origin__rank(hits, tp->evsel->core.idx, locate, &origins);

	if (nr > 0)
		print_heading(tp, title);
	for (int i = 0; i < nr; i++) {
		char *line = origins[i].dso ? NULL : data_origin__describe_line(&origins[i]);

		print_row(tp, &origins[i].count, line ?: origins[i].name, origins[i].site);
		free(line);
	}
	fputs(nr > 0 ? "\n" : "", tp->page.file);
	free(origins);
}

static void print_threads(struct type_page *tp, const struct data_hits *hits)
{
	struct data_thread_count *threads;
	const struct data_site **sites = calloc(hits->nr + 1, sizeof(*sites));
	char name[TITLE_SIZE];
	int nr;

	for (size_t i = 0; sites && i < hits->nr; i++)
		sites[i] = hits->at[i].site;
	nr = data_threads__rank(tp->dt->profile->threads, sites, sites ? hits->nr : 0,
				tp->evsel->core.idx, &threads);
	free(sites);
	print_heading(tp, "Threads");
	for (int i = 0; i < nr; i++) {
		scnprintf(name, sizeof(name), "%d:%s", thread__tid(threads[i].thread),
			  thread__comm_str(threads[i].thread) ?: "");
		print_row(tp, &threads[i].count, name, NULL);
	}
	free(threads);
}

static bool is_in_field(const struct data_site *site, void *arg)
{
	struct type_page *tp = arg;

	return data_site__count(site, tp->evsel->core.idx) && site->access.offset < tp->end &&
	       site->access.offset + (site->access.width ?: 1) > tp->start;
}

static void show_field(struct ui_page *page, const struct ui_page_link *link)
{
	struct type_page *type = container_of(page, struct type_page, page), tp = {
		.page.follow	= show_code,
		.dt		= type->dt,
		.evsel		= type->evsel,
		.thread		= type->thread,
		.start		= link->start,
		.end		= link->end,
	};
	char title[TITLE_SIZE];
	struct data_hits hits;

	if (ui_page__open(&tp.page))
		return;

	mutex_lock(&tp.dt->profile->lock);
	if (!data_hits__collect(&hits, tp.dt, is_in_field, &tp)) {
		for (size_t i = 0; i < hits.nr; i++) {
			data_count__add(&tp.total,
					data_site__count(hits.at[i].site, tp.evsel->core.idx));
		}
		print_origins(&tp, &hits, "Source lines", data_origin__source_line);
		print_origins(&tp, &hits, "Functions", data_origin__function);
		print_threads(&tp, &hits);
	}
	mutex_unlock(&tp.dt->profile->lock);
	free(hits.at);

	scnprintf(title, sizeof(title), "Who touches %s%s%s", link->name ?: "",
		  link->name && *link->name ? " in " : "", tp.dt->adt.self.type_name);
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
	struct data_profile *profile = tp->dt->profile;
	char title[TITLE_SIZE];
	size_t first = 0;

	if (ui_page__open(&tp->page))
		return;

	mutex_lock(&profile->lock);
	tp->total = data_profile__count(profile, tp->evsel->core.idx);
	data_picture__draw(tp->page.file, tp->dt, tp->evsel, &tp->rows);
	data_view__write_advice_for(tp->page.file, tp->dt);
	mutex_unlock(&profile->lock);

	for (size_t i = 0; i < tp->page.links.nr; i++) {
		struct ui_page_link *link = &tp->page.links.at[i];

		if (has_offset ? link->start <= offset :
				 link->percent > tp->page.links.at[first].percent)
			first = i;
	}

	scnprintf(title, sizeof(title), "Layout of %s", tp->dt->adt.self.type_name);
	ui_page__run(&tp->page, title, "who touches the field", first);
}

bool hist_entry__browse_data_type(struct hist_entry *he)
{
	struct type_page tp = { .page.follow = show_field, .rows.visit = link_row };
	enum data_row_kind kind = data_report__row_kind(he);
	char name[FIELD_NAME_MAX] = "";
	struct ui_page_link field = { .end = UINT64_MAX, .name = name };

	if (!kind || !he->mem_type->type)
		return false;

	/* perf top may free the row meanwhile. */
	tp.dt = data_type__of(he->mem_type);
	tp.evsel = hists_to_evsel(he->hists);
	tp.thread = thread__get(he->thread);

	if (kind == DATA_ROW_FIELD) {
		field.start = he->mem_type_off;
		field.end = field.start + 1;
		data_profile__field_name(he->mem_type, field.start, name, sizeof(name));
	}
	if (kind == DATA_ROW_FIELD || !dtype__is_aggregate(data_field__element(he->mem_type->type)))
		show_field(&tp.page, &field);
	else
		show_layout(&tp, kind == DATA_ROW_TYPE_AND_FIELD, he->mem_type_off);

	thread__put(tp.thread);
	return true;
}
