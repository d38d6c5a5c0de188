// SPDX-License-Identifier: GPL-2.0
/*
 * An old file has, for each field, its samples by kind, by function and by line, but not which
 * function made which kind of access.  Each of those lists is laid along the field's samples,
 * and a site is made wherever one of them changes.  So all the totals come out as they were.
 */
#include <math.h>

#include "../../input/memory.h"
#include "../../input/sampler.h"
#include "check.h"
#include "migrate.h"

#define MAX_EVENTS	256
/* No access is wider. */
#define MAX_WIDTH	256

/* @rest is what no site has got yet. */
struct old_event {
	struct evidence_event	*row;
	const char		*json;
	u64			index;
	struct data_count	rest;
};

/* The figures of an access in the file. */
struct old_access {
	struct data_count	count;
	u64			kinds[DATA_ACCESS_NR_KINDS];
};

#define for_each_figure(figure, sum) \
	for (u64 *figure = (u64 *)(sum); figure < (u64 *)((sum) + 1); figure++)

static u64 to_count(double value)
{
	double count = fmin(fmax(round(value), 0), 0x1p63);

	return count;
}

static struct data_count read_count(const char *json)
{
	return (struct data_count){
		.samples	 = old__number(json, "samples"),
		.period		 = old__number(json, "period"),
		.with_level	 = old__number(json, "samples_with_level"),
		.misses		 = old__number(json, "misses"),
		.with_latency	 = old__number(json, "samples_with_latency"),
		.latency	 = old__number(json, "total_latency"),
		.latency_squares = to_count(json_in__real(json_in__get(json, "total_latency_squares"))),
		.guessed	 = old__number(json_in__get(json, "guessed"), "samples"),
	};
}

static const char *find_access(const char *json, const struct old_event *event)
{
	json_in__for_each(access, json_in__get(json, "accesses")) {
		if (old__number(access, "event") == event->index)
			return access;
	}
	return NULL;
}

static struct old_access read_access(const char *json)
{
	struct old_access access = { .count = read_count(json) };

	for (int i = 0; i < DATA_ACCESS_NR_KINDS; i++)
		access.kinds[i] = old__number(json_in__get(json, evidence__kind_name(i)), "samples");
	return access;
}

static void subtract(struct data_count *rest, struct data_count count)
{
	const u64 *taken = (u64 *)&count;

	for_each_figure(figure, rest) {
		*figure -= min(*figure, *taken);
		taken++;
	}
}

/* Take some @samples from @rest, with their part of its other figures. */
static struct data_count take(struct data_count *rest, u64 samples)
{
	double part = (double)samples / rest->samples;
	struct data_count count = *rest;

	for_each_figure(figure, &count) {
		if (samples < rest->samples)
			*figure = to_count(*figure * part);
	}
	count.samples = samples;
	subtract(rest, count);
	return count;
}

static void *add_row(struct migration *m, enum evidence_table_id table, void *row)
{
	const char *fault = m->err ? NULL : evidence__check_row(table, row);
	void *kept;

	if (fault)
		m->err = json_in__fail(m->in, "one of its %s %s", evidence_schemas[table].name,
				       fault);

	kept = m->err ? NULL : evidence__add(m->evidence, table, row);
	if (!kept && !m->err)
		m->err = -ENOMEM;
	return kept;
}

static void add_count(struct migration *m, struct old_event *event, struct evidence_site *site,
		      struct data_count count)
{
	struct evidence_count row = { .event = event->row, .count = count };
	/* Each sample is taken to have the mean period, and one with no latency to be a hit. */
	double cycles = count.latency + count.samples - min(count.with_latency, count.samples);

	if (!count.samples)
		return;

	row.site = add_row(m, EVIDENCE_SITES, site);
	row.count.cost = to_count(cycles * (count.period ?: count.samples) / count.samples);
	if (!add_row(m, EVIDENCE_COUNTS, &row))
		return;

	subtract(&event->rest, count);
	data_count__add(&event->row->count, &row.count);
	data_count__add((struct data_count *)&event->row->sampler->count, &row.count);
}

static const struct evidence_file *add_file(struct migration *m, const char *path,
					    const char *build_id)
{
	struct evidence_file *kept = NULL, file = { .path = path, .build_id = build_id };

	if (!path || hashmap__find(&m->files, path, &kept))
		return kept;

	file.name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
	kept = add_row(m, EVIDENCE_FILES, &file);
	if (kept && hashmap__add(&m->files, path, kept))
		m->err = -ENOMEM;
	return kept;
}

static struct evidence_line read_line(struct migration *m, const char *json)
{
	return (struct evidence_line){ old__text(m, json, "file"), old__number(json, "line") };
}

/* A place in a list of functions or lines, and how many samples it has @left. */
struct cursor {
	const char	*at;
	u64		left;
};

static struct cursor cursor_at(const char *element)
{
	return (struct cursor){ element, element ? old__number(element, "samples") : UINT64_MAX };
}

static void advance(struct cursor *cursor, u64 samples)
{
	cursor->left -= samples;
	while (!cursor->left)
		*cursor = cursor_at(json_in__next(cursor->at));
}

/* Share out @access.  @json, unless NULL, has its places.  The first @wide samples are @wide_by. */
static void add_sites(struct migration *m, struct old_event *event, const struct data_access *model,
		      struct old_access access, const char *json, u64 wide, u16 wide_by)
{
	struct cursor function = cursor_at(json_in__first(json_in__get(json, "functions")));
	struct cursor line = cursor_at(json_in__first(json_in__get(json, "own_lines") ?:
						      json_in__get(json, "source_lines")));
	u64 samples = 0;
	int kind = 0;

	for (; access.count.samples && !m->err; wide -= min(wide, samples)) {
		struct evidence_site site = { .access = *model };
		const char *inner;

		advance(&function, samples);
		advance(&line, samples);
		while (kind < DATA_ACCESS_NR_KINDS && !access.kinds[kind])
			kind++;
		if (kind == DATA_ACCESS_NR_KINDS)
			access.kinds[kind = DATA_ACCESS_LOAD] = UINT64_MAX;

		samples = min(function.left, line.left);
		samples = min(samples, access.kinds[kind]);
		samples = min(samples, access.count.samples);
		samples = min(samples, wide ?: samples);
		access.kinds[kind] -= samples;

		inner = json_in__get(line.at, "inner");
		site.access.kind = kind;
		site.access.width = wide ? wide_by : model->width;
		site.function = old__text(m, function.at, "name");
		site.file = add_file(m, old__text(m, function.at, "dso"), NULL);
		site.source = read_line(m, inner ?: line.at);
		site.own_source = read_line(m, inner ? line.at : NULL);
		add_count(m, event, &site, take(&access.count, samples));
	}
}

static bool is_leaf(const struct old_field *field)
{
	return field->next == field + 1;
}

/* Of @samples in the leaf @field, how many reach the members after it, and with what @width. */
static u64 widen(struct old_field *field, const struct old_field *end, u64 samples, u16 *width)
{
	u64 wide = field + 1 < end ? min(samples, field[1].covered) : 0;

	for (struct old_field *next = field + 1; wide && next < end && next->covered >= wide &&
	     next->offset + next->size - field->offset <= MAX_WIDTH; next++) {
		next->covered -= wide;
		if (is_leaf(next))
			*width = next->offset + next->size - field->offset;
	}
	return wide;
}

/* The members of a union all have a sample.  That with most of them, and most detail, gets it. */
static struct old_field *best_member(struct old_field *field, const struct old_event *event)
{
	struct old_field *best = NULL;
	u64 most = 0;

	for (struct old_field *inner = field + 1; inner < field->next; inner = inner->next) {
		u64 samples = old__number(find_access(inner->json, event), "samples");

		if (!best || (compare_numbers(samples, most) ?:
			      (inner->next - inner) - (best->next - best)) > 0) {
			best = inner;
			most = samples;
		}
	}
	return best;
}

/* Add the accesses to @field, and take them from those of the field that it is in. */
static void add_field(struct migration *m, struct old_event *event, struct old_field *field,
		      struct old_access *outer)
{
	const char *json = find_access(field->json, event);
	struct old_access all = read_access(json), rest = all;
	struct data_access model = {
		.type	= m->fields.at->type,
		.offset	= field->offset,
		.width	= is_leaf(field) ? min_t(u64, field->size ?: 1, sizeof(u64)) : 1,
	};
	struct dtype *plain = field->type->target ?: field->type;
	u64 end = field->offset, gap = UINT64_MAX, wide = 0, before = 0;
	struct old_field *only;
	u16 width = model.width;

	if (!json)
		return;

	only = plain->kind == DTYPE_UNION ? best_member(field, event) : NULL;
	for (struct old_field *inner = field + 1; inner < field->next; inner = inner->next) {
		u64 samples = old__number(find_access(inner->json, event), "samples");

		/* Bit fields in one byte all have its samples too. */
		if (only ? inner != only :
		    inner->offset < end && (samples <= before || samples > rest.count.samples))
			continue;

		before = samples;
		if (inner->offset > end)
			gap = min(gap, end);
		add_field(m, event, inner, &rest);
		end = max(end, inner->offset + inner->size);
	}

	/* What no member has got was in a hole or in the padding. */
	if (!is_leaf(field) && min(gap, end) - field->offset < field->size)
		model.offset = min(gap, end);
	if (is_leaf(field))
		wide = widen(field, m->fields.at + m->fields.nr, rest.count.samples, &width);
	add_sites(m, event, &model, rest, rest.count.samples == all.count.samples ? json : NULL,
		  wide, width);

	subtract(&outer->count, all.count);
	for (int i = 0; i < DATA_ACCESS_NR_KINDS; i++)
		outer->kinds[i] -= min(outer->kinds[i], all.kinds[i]);
}

static void add_type(struct migration *m, struct old_event *event, const char *json)
{
	const char *variables = json_in__get(json, "variables");
	struct old_access none = {};

	vector__for_each(&m->fields, field) {
		const char *access = find_access(field->json, event);

		field->covered = old__number(json_in__get(access, "covered"), "samples");
	}
	if (!json_in__first(variables))
		add_field(m, event, m->fields.at, &none);

	json_in__for_each(variable, variables) {
		const char *access = find_access(variable, event);
		struct data_access model = {
			.type		= m->fields.at->type,
			.variable	= old__text(m, variable, "name"),
			.width		= min_t(u64, m->fields.at->size, sizeof(u64)),
		};

		add_sites(m, event, &model, read_access(access), access, 0, 0);
	}
}

/* The samples with no type, and those of the types that the file has left out. */
static void add_rest(struct migration *m, struct old_event *event)
{
	struct evidence_site site = {};

	for (int result = DATA_ACCESS_NR_RESULTS; result-- && event->rest.samples;) {
		const char *json = json_in__get(json_in__get(event->json, "results"),
						data_result__name(result));
		struct data_count rest = event->rest;
		u64 samples = min(old__number(json, "samples"), rest.samples);

		site.access.result = result;
		if (result == DATA_ACCESS_TYPED) {
			site.access.type = old__opaque_type(m, "(types that were not saved)", 0);
			samples = rest.samples;
		}
		add_count(m, event, &site, take(&rest, samples));
	}
}

static void read_side(struct migration *m, struct evidence_side *side, const char *json)
{
	const char *variable = old__text(m, json, "variable");

	*side = (struct evidence_side){
		.type		= old__find_type(m, json),
		.offset		= old__number(json, "offset"),
		.size		= old__number(json, "size"),
		.number		= json_in__get(json, "path") ? NULL : variable,
		.variable	= variable,
		.starts		= old__number(json, "alignment"),
		.nr_cpus	= old__number(json, "cpus"),
		.worst_start	= old__number(json, "line_offset") % EVIDENCE_MAX_LINE,
	};
}

static u64 part_of(const struct evidence_sampler *sampler, const char *object, const char *key)
{
	double percent = fmin(fmax(json_in__real(json_in__get(object, key)), 0), 100);

	return to_count(sampler->count.cost * percent / 100);
}

static void add_verdict(struct migration *m, const struct evidence_sampler *sampler,
			const char *json)
{
	static const char * const keys[EVIDENCE_NR_SIDES] = { "written", "disturbed" };
	u64 waits = multiply_saturated(old__number(json, "samples"), EVIDENCE_PARTS);
	struct evidence_fight *kept, fight = {
		.sampler	= sampler,
		.is_predicted	= old__number(json, "predicted"),
		.cost		= part_of(sampler, json, "share"),
		.waits		= waits,
		.cycles		= multiply_saturated(old__number(json, "cycles"), EVIDENCE_PARTS),
		.misaligned	= old__number(json, "by_alignment") ? waits : 0,
		.writes		= old__number(json, "samples"),
		.nr_objects	= old__number(json, "objects"),
		.stride		= old__number(json, "stride"),
		.nr_cpus	= old__number(json, "cpus"),
		.nr_threads	= old__number(json, "threads"),
	};

	for (int kind = 0; evidence__sharing_name(kind); kind++) {
		if (json_in__is(json_in__get(json, "kind"), evidence__sharing_name(kind)))
			fight.kind = kind;
	}
	for (int i = 0; i < EVIDENCE_NR_SIDES; i++)
		read_side(m, &fight.sides[i], json_in__get(json, keys[i]));
	kept = add_row(m, EVIDENCE_FIGHTS, &fight);

	for (int i = 0; i < EVIDENCE_NR_SIDES; i++) {
		const char *side = json_in__get(json, keys[i]);
		struct evidence_fighter fighter = { .fight = kept, .side = i, .weight = waits };
		struct evidence_site site = {
			.function	= old__text(m, side, "function"),
			.source		= read_line(m, side),
			.access.type	= fight.sides[i].type,
			.access.offset	= fight.sides[i].offset,
			.access.kind	= i == EVIDENCE_WRITTEN ? DATA_ACCESS_STORE :
								  DATA_ACCESS_LOAD,
		};

		for (int guess = DATA_PROVEN + 1; guess < DATA_NR_GUESSES; guess++) {
			if (json_in__is(json_in__get(side, "guess"), data_guess__name(guess)))
				site.access.guess = guess;
		}
		fighter.site = add_row(m, EVIDENCE_SITES, &site);
		add_row(m, EVIDENCE_FIGHTERS, &fighter);
	}
}

/* The verdicts are of all events together, so they go to the one that has most latency. */
static void add_sharing(struct migration *m, const struct old_event *events, size_t nr)
{
	const char *top = m->in->top, *lacks = json_in__get(top, "sharing_lacks");
	const char *verdicts = json_in__get(top, "sharing");
	const struct old_event *best = events;
	struct evidence_sampler *sampler;
	u64 samples;

	if (!nr || !verdicts || json_in__is(lacks, "data addresses"))
		return;

	while (--nr) {
		if (events[nr].row->count.latency > best->row->count.latency)
			best = &events[nr];
	}
	sampler = (struct evidence_sampler *)best->row->sampler;
	samples = sampler->count.samples;
	sampler->nr_threads = json_in__first(verdicts) ? 2 : 1;
	sampler->with_address = samples;
	sampler->with_cost = json_in__is(lacks, "data sources or latencies") ? 0 : samples;
	sampler->with_time = json_in__is(lacks, "timestamps") ? 0 : samples;
	sampler->writes = !json_in__is(lacks, "stores");
	sampler->unexplained = part_of(sampler, top, "sharing_unexplained");
	json_in__for_each(verdict, verdicts)
		add_verdict(m, sampler, verdict);
}

static const struct evidence_machine *add_machine(struct migration *m)
{
	const char *top = m->in->top, *json = json_in__get(top, "recording");
	const char *checks = json_in__get(top, "address_checks");
	u32 line_size = old__number(top, "cache_line_size");
	struct evidence_machine *kept, machine = {
		.host		= old__text(m, json, "host"),
		.kernel		= old__text(m, json, "kernel"),
		.arch		= old__text(m, json, "arch"),
		.cpu		= old__text(m, json, "cpu"),
		.cpuid		= old__text(m, json, "cpuid"),
		.nr_cpus	= old__number(json, "cpus"),
		.line_size	= line_size,
		.real_line_size	= line_size,
		.nr_recordings	= 1,
		.nr_migrated	= 1,
		.checked	= old__number(checks, "checked"),
		.wrong_guesses	= old__number(checks, "wrong_guesses"),
		.conflicts	= old__number(checks, "conflicts"),
	};
	char *command = NULL;
	size_t size = 0;
	FILE *file = open_memstream(&command, &size);

	json_in__for_each(element, file ? json_in__get(json, "command") : NULL) {
		char *word = json_in__string(element);

		fprintf(file, "%s%c", word ?: "", EVIDENCE_WORD_END);
		free(word);
	}
	if (!file || fclose(file))
		m->err = -ENOMEM;

	machine.command = size ? command : NULL;
	kept = add_row(m, EVIDENCE_MACHINES, &machine);
	free(command);
	return kept;
}

static struct old_event add_event(struct migration *m, const char *json, u64 index,
				  const char *command)
{
	struct evidence_event event = { .position = index + 1, .name = old__text(m, json, "name") };
	struct old_event old = { .json = json, .index = index, .rest = read_count(json) };
	struct evidence_sampler row = { .nr_threads = 1 };
	struct data_sampler sampler;

	data_sampler__of_name(&sampler, event.name ?: "", command ?: "");
	row.name = sampler.name;
	row.min_latency = sampler.min_latency;
	row.measures_time = sampler.measures_time;
	event.sampler = add_row(m, EVIDENCE_SAMPLERS, &row);

	/* It is checked with its samples, and then gets them back site by site. */
	event.count.samples = old.rest.samples;
	old.row = add_row(m, EVIDENCE_EVENTS, &event);
	if (old.row)
		old.row->count.samples -= old.rest.samples;
	return old;
}

int evidence__migrate(struct evidence *evidence, struct json_in *in)
{
	struct migration m = { .evidence = evidence, .in = in };
	const struct evidence_machine *machine = add_machine(&m);
	const char *types = json_in__get(in->top, "types");
	struct old_event events[MAX_EVENTS];
	size_t nr = 0;

	hashmap__init_by_number(&m.listed);
	hashmap__init_by_number(&m.types);
	hashmap__init_by_number(&m.files);

	json_in__for_each(json, json_in__get(in->top, "files"))
		add_file(&m, old__text(&m, json, "path"), old__text(&m, json, "build_id"));
	json_in__for_each(json, json_in__get(in->top, "events")) {
		if (nr == MAX_EVENTS)
			m.err = json_in__fail(in, "it has more than %d events", MAX_EVENTS);
		if (m.err)
			break;
		events[nr] = add_event(&m, json, nr, machine->command);
		nr++;
	}

	old__list_types(&m, types);
	json_in__for_each(json, types) {
		old__read_type(&m, json);
		for (size_t i = 0; i < nr && !m.err; i++)
			add_type(&m, &events[i], json);
	}
	for (size_t i = 0; i < nr && !m.err; i++)
		add_rest(&m, &events[i]);
	if (!m.err)
		add_sharing(&m, events, nr);

	hashmap__clear(&m.listed);
	hashmap__clear(&m.types);
	hashmap__clear(&m.files);
	free(m.fields.at);
	return m.err;
}
