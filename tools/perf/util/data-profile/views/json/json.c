// SPDX-License-Identifier: GPL-2.0
/* The profile for scripts, --type-json.  perf-annotate(1) documents the format. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/zalloc.h>

#include "../../evidence/places.h"
#include "../builds.h"
#include "advice.h"
#include "json.h"

#define MAX_PLACES	5
#define MAX_PAGE_PLACES	20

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

static void put_count_and_cost(struct json_out *out, const struct data_count *count)
{
	data_json__put_count(out, count);
	json_out__number(out, "cost", count->cost);
}

static void put_place(struct json_out *out, const char *key, const char *file, unsigned int line)
{
	json_out__open(out, key, '{');
	json_out__string(out, "file", file);
	json_out__number(out, "line", line);
	json_out__close(out, '}');
}

static int put_places(struct data_json *e, const char *key, const struct data_hits *hits,
		      const struct evidence_event *event, enum code_place_kind kind)
{
	struct json_out *out = &e->out;
	struct code_place *places;
	int nr = code_places__rank(hits, event, kind, &places);

	json_out__open(out, key, '[');
	for (int i = 0; i < min(nr, e->max_places); i++) {
		const struct evidence_site *site = places[i].site;
		const struct evidence_line *line =
			kind == CODE_PLACE_OWN_LINE ? evidence_site__own_line(site) : &site->source;

		json_out__open(out, NULL, '{');
		if (kind == CODE_PLACE_FUNCTION) {
			json_out__string(out, "name", site->function);
			json_out__string(out, "dso", site->file->path);
		} else {
			json_out__string(out, "file", line->file);
			json_out__number(out, "line", line->line);
		}
		if (line != &site->source)
			put_place(out, "inner", site->source.file, site->source.line);
		put_count_and_cost(out, &places[i].count);
		json_out__close(out, '}');
	}
	json_out__close(out, ']');
	free(places);
	return min(nr, 0);
}

static int put_access(struct data_json *e, const struct data_hits *hits,
		      const struct evidence_event *event)
{
	struct data_count kinds[DATA_ACCESS_NR_KINDS] = {}, all = {}, covered = {}, guessed = {};
	struct json_out *out = &e->out;
	int err;

	for (size_t i = 0; i < hits->nr; i++) {
		const struct data_hit *hit = &hits->at[i];
		struct data_count count = evidence_site__count(data_hit__site(hit), event);

		data_count__add(hit->starts_here ? &kinds[hit->access->kind] : &covered, &count);
		if (hit->starts_here && hit->access->guess)
			data_count__add(&guessed, &count);
	}
	for (int i = 0; i < DATA_ACCESS_NR_KINDS; i++)
		data_count__add(&all, &kinds[i]);
	if (!all.samples && !covered.samples)
		return 0;

	json_out__open(out, NULL, '{');
	json_out__number(out, "event", event->row.index);
	put_count_and_cost(out, &all);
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

	err = put_places(e, "functions", hits, event, CODE_PLACE_FUNCTION) ?:
	      put_places(e, "source_lines", hits, event, CODE_PLACE_LINE) ?:
	      put_places(e, "own_lines", hits, event, CODE_PLACE_OWN_LINE);
	json_out__close(out, '}');
	return err;
}

static int put_accesses(struct data_json *e, const struct data_hits *hits)
{
	const struct evidence_event *event;
	int err = 0;

	json_out__open(&e->out, "accesses", '[');
	evidence__for_each(e->context->evidence, EVIDENCE_EVENTS, event)
		err = err ?: put_access(e, hits, event);
	json_out__close(&e->out, ']');
	return err;
}

/* Many members of a union have the same hits, which are put into words only once. */
static int put_shared_accesses(struct data_json *e, const struct data_member *member)
{
	struct data_json in_memory = *e;
	size_t size;
	int err = 0;

	if (!*member->note) {
		in_memory.out.file = open_memstream((char **)member->note, &size);
		if (!in_memory.out.file)
			return -ENOMEM;

		err = put_accesses(&in_memory, &member->hits);
		if (ferror(in_memory.out.file) | fclose(in_memory.out.file))
			return -ENOMEM;
	}
	fputs(*member->note, e->out.file);
	return err;
}

static int put_member(struct data_member *member, void *arg)
{
	const struct field *field = member->field;
	struct data_json *e = arg;
	struct json_out *out = &e->out;
	int err;

	if (!field->member)
		return 0;

	json_out__open(out, NULL, '{');
	json_out__string(out, "name", field->member->name);
	json_out__string(out, "path", field__path(field));
	json_out__string(out, "type", dtype__name(field->type));
	json_out__number(out, "depth", field->depth);
	json_out__number(out, "offset", member->offset);
	json_out__number(out, "size", member->size);
	if (field->member->bit_size) {
		json_out__number(out, "bit_offset", field->member->first_bit);
		json_out__number(out, "bit_size", field->member->bit_size);
	}
	err = member->note ? put_shared_accesses(e, member) : put_accesses(e, &member->hits);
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
	const struct data_layout_row *row = layout->rows.at, *end = row + layout->rows.nr;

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

/* The costliest false sharing between two fields of @block.  False if there is none. */
static bool put_candidate(struct data_json *e, const struct data_layout *layout,
			  const struct data_layout_block *block,
			  const struct sharing_verdict *verdict, size_t nr)
{
	const struct data_layout_row *written, *read;

	for (; nr--; verdict++) {
		written = view_context__row_of(e->context, &verdict->written, layout, block);
		read = view_context__row_of(e->context, &verdict->disturbed, layout, block);
		if (verdict->kind == SHARING_FALSE && written && read) {
			json_out__open(&e->out, "false_sharing_candidate", '{');
			json_out__string(&e->out, "written", written->name);
			json_out__string(&e->out, "read", read->name);
			json_out__close(&e->out, '}');
			return true;
		}
	}
	return false;
}

static void put_cache_line(struct data_json *e, const struct data_layout *layout,
			   const struct data_layout_block *block)
{
	const struct sharing_report *report = &e->context->sharing;

	json_out__open(&e->out, NULL, '{');
	json_out__number(&e->out, "line", block->first_line);
	put_count_and_cost(&e->out, &block->count);
	if (!put_candidate(e, layout, block, report->verdicts, report->nr_verdicts))
		put_candidate(e, layout, block, report->guesses, report->nr_guesses);
	json_out__close(&e->out, '}');
}

static int put_layout(struct data_json *e, const struct selected_type *type,
		      const struct evidence_event *event)
{
	struct json_out *out = &e->out;
	struct data_layout layout;
	int err = data_layout__init(&layout, type, event,
				    evidence__machine(e->context->evidence)->line_size);

	if (!err && layout.count.samples) {
		json_out__open(out, NULL, '{');
		json_out__number(out, "event", event->row.index);
		put_gaps(out, "holes", &layout, DATA_LAYOUT_HOLE);
		put_gaps(out, "padding", &layout, DATA_LAYOUT_PADDING);
		json_out__open(out, "cache_lines", '[');
		vector__for_each(&layout.blocks, block) {
			if (block->is_hot)
				put_cache_line(e, &layout, block);
		}
		json_out__close(out, ']');
		json_out__close(out, '}');
	}
	data_layout__exit(&layout);
	return err;
}

static int put_files(struct json_out *out, const struct selected_type *type)
{
	const struct evidence_file **files = selected_type__files(type);

	json_out__open(out, "files", '[');
	for (size_t i = 0; files && files[i]; i++) {
		json_out__open(out, NULL, '{');
		json_out__string(out, "path", files[i]->path);
		json_out__string(out, "build_id", files[i]->build_id);
		json_out__close(out, '}');
	}
	json_out__close(out, ']');
	free(files);
	return files ? 0 : -ENOMEM;
}

static int put_type(struct data_json *e, const struct selected_type *type)
{
	bool is_aggregate = dtype__is_aggregate(data_field__element(type->type));
	struct json_out *out = &e->out;
	const struct evidence_event *event;
	struct data_hits hits;
	unsigned int line;
	const char *file;
	char id[17];
	int err;

	if (selected_type__hits(type, NULL, &hits))
		return -ENOMEM;

	scnprintf(id, sizeof(id), "%016" PRIx64, dtype__signature(type->type));
	json_out__open(out, NULL, '{');
	json_out__string(out, "name", dtype__name(type->type));
	json_out__string(out, "short_name", dtype__short_name(type->type));
	json_out__string(out, "id", id);
	json_out__number(out, "size", dtype__size(type->type));
	file = dtype__declared_at(type->type, &line);
	if (file)
		put_place(out, "declaration", file, line);
	err = put_files(out, type) ?: put_accesses(e, &hits);

	json_out__open(out, "members", '[');
	err = err ?: data_type__walk(type->type, &hits, put_member, e);
	json_out__close(out, ']');

	json_out__open(out, "variables", '[');
	err = err ?: data_type__list_variables(type->type, &hits, put_variable, e);
	json_out__close(out, ']');

	json_out__open(out, "layouts", '[');
	evidence__for_each(e->context->evidence, EVIDENCE_EVENTS, event)
		err = err ?: is_aggregate ? put_layout(e, type, event) : 0;
	json_out__close(out, ']');

	data_json__put_advice(e, type);
	json_out__close(out, '}');
	free(hits.at);
	return err;
}

static void put_event(struct data_json *e, const struct evidence_event *event)
{
	struct data_count results[DATA_ACCESS_NR_RESULTS] = {}, total = event->count;
	const struct evidence_count *row;

	evidence__for_each(e->context->evidence, EVIDENCE_COUNTS, row) {
		if (row->event == event)
			data_count__add(&results[row->site->access.result], &row->count);
	}

	json_out__open(&e->out, NULL, '{');
	json_out__string(&e->out, "name", event->name);
	put_count_and_cost(&e->out, &total);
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

static int put_document(FILE *file, const struct view_context *context, bool is_for_page)
{
	struct data_json e = {
		.out.file	= file,
		.context	= context,
		.max_places	= is_for_page ? MAX_PAGE_PLACES : MAX_PLACES,
	};
	const struct evidence_event *event;
	int err;

	json_out__open(&e.out, NULL, '{');
	json_out__number(&e.out, "version", DATA_JSON_VERSION);
	json_out__number(&e.out, "cache_line_size",
			 evidence__machine(context->evidence)->line_size);

	data_json__put_recording(&e);

	json_out__open(&e.out, "events", '[');
	evidence__for_each(context->evidence, EVIDENCE_EVENTS, event)
		put_event(&e, event);
	json_out__close(&e.out, ']');

	err = view_context__advise(context, &context->selection, &e.advice) ?:
	      data_json__put_summary(&e) ?: data_json__put_files(&e) ?: data_json__put_sharing(&e);
	json_out__open(&e.out, "types", '[');
	vector__for_each(&context->types, type)
		err = err ?: ferror(file) ? 0 : put_type(&e, type);
	/* A struct that is seen only inside others has its advice here, and its samples there. */
	vector__for_each(&e.advice, advice) {
		struct selected_type part = { .type = (*advice)->type->type };

		if (!err && (*advice)->nr_plans &&
		    !selected_types__find(&context->types, part.type))
			err = put_type(&e, &part);
	}
	json_out__close(&e.out, ']');
	if (!is_for_page)
		err = err ?: evidence__save(context->evidence, &e.out);
	json_out__close(&e.out, '}');
	advice_report__exit(&e.advice);
	return err;
}

static int write_json(FILE *file, const struct view_context *context)
{
	return put_document(file, context, /*is_for_page=*/false);
}

static bool is_json(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct json_in in = {};
	bool is_one = fd >= 0 && !json_in__read(&in, fd) && !json_in__check(&in);

	if (fd >= 0)
		close(fd);
	free(in.text);
	return is_one;
}

int data_json__text(const struct view_context *context, char **text)
{
	size_t size;
	FILE *file = open_memstream(text, &size);
	int err;

	if (!file)
		return -ENOMEM;

	err = put_document(file, context, /*is_for_page=*/true) ?: (ferror(file) ? -ENOMEM : 0);
	if (fclose(file) || err) {
		zfree(text);
		return err ?: -ENOMEM;
	}
	return 0;
}

const struct data_view json_view = {
	.option		= "type-json",
	.help		= "Write the data type profile as JSON ('-' for stdout)",
	.needs		= EVIDENCE_ALL,
	.show		= write_json,
	.format		= "JSON",
	.has_format	= is_json,
};
