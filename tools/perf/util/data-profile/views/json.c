// SPDX-License-Identifier: GPL-2.0
/* The profile for scripts, --type-json.  perf-annotate(1) documents the format. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/zalloc.h>

#include "util/data-profile.h"
#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/session.h"
#include "../fields/field.h"
#include "../layout.h"
#include "../members.h"
#include "../origin.h"
#include "../select.h"
#include "advice-json.h"
#include "json.h"
#include "json-in.h"
#include "view.h"

#define MAX_ORIGINS	5

static const char * const kind_names[DATA_ACCESS_NR_KINDS] = {
	[DATA_ACCESS_LOAD]	= "load",
	[DATA_ACCESS_STORE]	= "store",
	[DATA_ACCESS_ATOMIC]	= "atomic",
	[DATA_ACCESS_PREFETCH]	= "prefetch",
};

static void put_named_count(struct json_out *out, const char *key, const struct data_count *count)
{
	json_out__open(out, key, '{');
	data_json__put_count(out, count);
	json_out__close(out, '}');
}

static void put_place(struct json_out *out, const char *key, const char *file, unsigned int line)
{
	json_out__open(out, key, '{');
	json_out__string(out, "file", file);
	json_out__number(out, "line", line);
	json_out__close(out, '}');
}

static int put_origins(struct json_out *out, const char *key, const struct data_hits *hits,
		       int event, data_origin__locate_t locate)
{
	struct data_origin *origins;
	int nr = data_origin__rank(hits, event, locate, &origins);

	json_out__open(out, key, '[');
	for (int i = 0; i < min(nr, MAX_ORIGINS); i++) {
		json_out__open(out, NULL, '{');
		if (origins[i].dso) {
			json_out__string(out, "name", origins[i].name);
			json_out__string(out, "dso", dso__long_name(origins[i].dso));
		} else {
			json_out__string(out, "file", origins[i].name);
			json_out__number(out, "line", origins[i].line);
		}
		if (origins[i].inner_name)
			put_place(out, "inner", origins[i].inner_name, origins[i].inner_line);
		data_json__put_count(out, &origins[i].count);
		json_out__close(out, '}');
	}
	json_out__close(out, ']');
	free(origins);
	return min(nr, 0);
}

static int put_access(struct data_json *e, const struct data_hits *hits, int number)
{
	struct data_count kinds[DATA_ACCESS_NR_KINDS] = {}, all = {}, covered = {}, guessed = {};
	struct json_out *out = &e->out;
	int event = e->events[number], err;

	for (size_t i = 0; i < hits->nr; i++) {
		const struct data_hit *hit = &hits->at[i];
		const struct data_count *count = data_site__count(hit->site, event);

		data_count__add(hit->starts_here ? &kinds[hit->site->access.kind] : &covered,
				count);
		if (hit->starts_here && hit->site->access.guess)
			data_count__add(&guessed, count);
	}
	for (int i = 0; i < DATA_ACCESS_NR_KINDS; i++)
		data_count__add(&all, &kinds[i]);
	if (!all.samples && !covered.samples)
		return 0;

	json_out__open(out, NULL, '{');
	json_out__number(out, "event", number);
	data_json__put_count(out, &all);
	for (int i = 0; i < DATA_ACCESS_NR_KINDS; i++)
		put_named_count(out, kind_names[i], &kinds[i]);
	put_named_count(out, "covered", &covered);
	put_named_count(out, "guessed", &guessed);

	if (all.with_level) {
		json_out__number(out, "misses", all.misses);
		json_out__number(out, "samples_with_level", all.with_level);
	}
	if (all.with_latency) {
		json_out__number(out, "total_latency", all.latency);
		json_out__number(out, "samples_with_latency", all.with_latency);
		json_out__real(out, "total_latency_squares", all.latency_squares);
	}

	err = put_origins(out, "functions", hits, event, data_origin__function) ?:
	      put_origins(out, "source_lines", hits, event, data_origin__inner_line) ?:
	      put_origins(out, "own_lines", hits, event, data_origin__source_line);
	json_out__close(out, '}');
	return err;
}

static int put_accesses(struct data_json *e, const struct data_hits *hits)
{
	int err = 0;

	json_out__open(&e->out, "accesses", '[');
	for (int i = 0; i < e->nr_events && !err; i++)
		err = put_access(e, hits, i);
	json_out__close(&e->out, ']');
	return err;
}

static int put_member(struct data_member *member, void *arg)
{
	struct data_json *e = arg;
	struct json_out *out = &e->out;
	int err;

	if (!member->member)
		return 0;

	json_out__open(out, NULL, '{');
	json_out__string(out, "name", member->member->name);
	json_out__string(out, "path", member->path);
	json_out__string(out, "type", dtype__name(member->type));
	json_out__number(out, "depth", member->depth);
	json_out__number(out, "offset", member->offset);
	json_out__number(out, "size", member->size);
	if (member->member->bit_size) {
		json_out__number(out, "bit_offset", member->member->first_bit);
		json_out__number(out, "bit_size", member->member->bit_size);
	}
	err = put_accesses(e, &member->hits);
	json_out__close(out, '}');
	return err;
}

static int put_variable(const char *name, const struct data_hits *hits, void *arg)
{
	struct data_json *e = arg;
	int err;

	json_out__open(&e->out, NULL, '{');
	json_out__string(&e->out, "name", name);
	err = put_accesses(e, hits);
	json_out__close(&e->out, '}');
	return err;
}

static void put_gaps(struct json_out *out, const char *key, const struct data_layout *layout,
		     enum data_layout_row_kind kind)
{
	const struct data_layout_row *row = layout->rows, *end = row + layout->nr_rows;

	json_out__open(out, key, '[');
	for (; row != end; row++) {
		u64 offset = row->offset;

		if (row->kind != kind)
			continue;

		while (row + 1 != end && row[1].continued)
			row++;
		json_out__open(out, NULL, '{');
		json_out__number(out, "offset", offset);
		json_out__number(out, "size", row->offset + row->size - offset);
		json_out__close(out, '}');
	}
	json_out__close(out, ']');
}

static void put_cache_line(struct json_out *out, const struct data_layout_block *block)
{
	json_out__open(out, NULL, '{');
	json_out__number(out, "line", block->first_line);
	data_json__put_count(out, &block->count);
	if (block->written) {
		json_out__open(out, "false_sharing_candidate", '{');
		json_out__string(out, "written", block->written->name);
		json_out__string(out, "read", block->read->name);
		json_out__close(out, '}');
	}
	json_out__close(out, '}');
}

static int put_layout(struct data_json *e, struct data_type *dt, int number)
{
	struct json_out *out = &e->out;
	struct data_layout layout;

	if (data_layout__init(&layout, dt, e->events[number]))
		return -ENOMEM;

	if (layout.count.samples) {
		json_out__open(out, NULL, '{');
		json_out__number(out, "event", number);
		put_gaps(out, "holes", &layout, DATA_LAYOUT_HOLE);
		put_gaps(out, "padding", &layout, DATA_LAYOUT_PADDING);
		json_out__open(out, "cache_lines", '[');
		for (size_t i = 0; i < layout.nr_blocks; i++) {
			if (layout.blocks[i].is_hot)
				put_cache_line(out, &layout.blocks[i]);
		}
		json_out__close(out, ']');
		json_out__close(out, '}');
	}
	data_layout__exit(&layout);
	return 0;
}

static bool has_samples(const struct data_site *site, void *arg __maybe_unused)
{
	return site->nr_counts;
}

static int put_type(struct data_json *e, struct data_type *dt)
{
	bool is_aggregate = dtype__is_aggregate(data_field__element(dt->adt.type));
	struct json_out *out = &e->out;
	struct data_hits hits;
	unsigned int line;
	const char *file;
	char id[17];
	int err;

	if (data_hits__collect(&hits, dt, has_samples, NULL))
		return -ENOMEM;

	scnprintf(id, sizeof(id), "%016" PRIx64, dt->adt.signature);
	json_out__open(out, NULL, '{');
	json_out__string(out, "name", dtype__name(dt->adt.type));
	json_out__string(out, "short_name", dtype__short_name(dt->adt.type));
	json_out__string(out, "id", id);
	json_out__number(out, "size", dt->adt.self.size);
	file = dtype__declared_at(dt->adt.type, &line);
	if (file)
		put_place(out, "declaration", file, line);
	err = put_accesses(e, &hits);

	json_out__open(out, "members", '[');
	err = err ?: data_type__walk(dt, &hits, put_member, e);
	json_out__close(out, ']');

	json_out__open(out, "variables", '[');
	err = err ?: data_type__list_variables(dt, &hits, put_variable, e);
	json_out__close(out, ']');

	json_out__open(out, "layouts", '[');
	for (int i = 0; is_aggregate && i < e->nr_events && !err; i++)
		err = put_layout(e, dt, i);
	json_out__close(out, ']');

	err = err ?: data_json__put_advice(e, dt);
	json_out__close(out, '}');
	free(hits.at);
	return err;
}

static void put_event(struct data_json *e, struct evsel *evsel)
{
	struct data_count results[DATA_ACCESS_NR_RESULTS] = {};
	int event = evsel->core.idx;
	struct data_count total = data_profile__count(e->profile, event);
	struct data_site *site;

	if (!total.samples)
		return;

	list_for_each_entry(site, &e->profile->sites, node)
		data_count__add(&results[site->access.result], data_site__count(site, event));

	e->events[e->nr_events++] = event;
	json_out__open(&e->out, NULL, '{');
	json_out__string(&e->out, "name", evsel__name(evsel));
	data_json__put_count(&e->out, &total);
	if (total.with_latency) {
		json_out__number(&e->out, "total_latency", total.latency);
		json_out__number(&e->out, "samples_with_latency", total.with_latency);
	}
	json_out__open(&e->out, "results", '{');
	for (int i = 0; i < DATA_ACCESS_NR_RESULTS; i++) {
		if (results[i].samples)
			put_named_count(&e->out, data_result__name(i), &results[i]);
	}
	json_out__close(&e->out, '}');
	json_out__close(&e->out, '}');
}

int data_view__write_json(FILE *file, struct data_profile *profile,
			  const struct data_selection *selection)
{
	struct evlist *evlist = profile->session->evlist;
	struct data_type **types = data_selection__types(selection, profile, NULL);
	struct data_json e = {
		.out.file	= file,
		.profile	= profile,
		.selection	= selection,
		.events		= calloc(evlist__nr_entries(evlist), sizeof(*e.events)),
	};
	struct evsel *evsel;
	int err = -ENOMEM;

	if (!types || !e.events)
		goto out;

	json_out__open(&e.out, NULL, '{');
	json_out__number(&e.out, "version", DATA_JSON_VERSION);
	json_out__number(&e.out, "cache_line_size", data_profile__line_size(profile));

	data_json__put_recording(&e);

	json_out__open(&e.out, "events", '[');
	evlist__for_each_entry(evlist, evsel)
		put_event(&e, evsel);
	json_out__close(&e.out, ']');

	err = data_json__put_files(&e) ?: data_json__put_sharing(&e);
	json_out__open(&e.out, "types", '[');
	for (struct data_type **dt = types; *dt && !err && !ferror(file); dt++)
		err = put_type(&e, *dt);
	json_out__close(&e.out, ']');
	json_out__close(&e.out, '}');
out:
	survey__delete(e.survey);
	free(e.events);
	free(types);
	return err;
}

bool data_view__is_json(const char *path)
{
	char *text;
	int err = json_in__load(path, &text);

	free(text);
	return !err;
}

int data_view__json_text(struct data_profile *profile, const struct data_selection *selection,
			 char **text)
{
	size_t size;
	FILE *file = open_memstream(text, &size);
	int err;

	if (!file)
		return -ENOMEM;

	err = data_view__write_json(file, profile, selection) ?: (ferror(file) ? -ENOMEM : 0);
	if (fclose(file) || err) {
		zfree(text);
		return err ?: -ENOMEM;
	}
	return 0;
}
