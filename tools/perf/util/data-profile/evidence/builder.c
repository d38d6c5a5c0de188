// SPDX-License-Identifier: GPL-2.0
/*
 * Add a session's samples to the record.  Copying a site reads its types and source lines,
 * so that waits until a view asks for the record.
 */
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "ui/progress.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "builder.h"

/* A CPU with no sample for this long was idle, or ran something else. */
#define IDLE_NS		(10 * NSEC_PER_MSEC)

struct evidence_builder *evidence_builder__new(struct data_profile *profile,
					       struct evidence *evidence, unsigned int needs)
{
	struct evidence_builder *builder = zalloc(sizeof(*builder));

	if (!builder)
		return NULL;

	builder->profile = profile;
	builder->needs = needs;
	builder->is_changed = true;
	builder->owns_evidence = !evidence;
	builder->evidence = evidence ?: evidence__new();
	evidence_copier__init(&builder->copier, builder->evidence, needs & EVIDENCE_SOURCE);
	builder->copier.with_typedefs = needs & EVIDENCE_TYPEDEFS;
	hashmap__init_by_number(&builder->pending);
	hashmap__init_by_number(&builder->last_times);
	builder->contention = contention__new(&builder->copier, profile);
	builder->usage = usage__new(&builder->copier, profile);
	if (builder->evidence && builder->contention && builder->usage)
		return builder;

	evidence_builder__delete(builder);
	return NULL;
}

static void forget_pending(struct evidence_builder *builder)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&builder->pending, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&builder->pending);
}

void evidence_builder__delete(struct evidence_builder *builder)
{
	if (!builder)
		return;

	forget_pending(builder);
	contention__delete(builder->contention);
	usage__delete(builder->usage);
	hashmap__clear(&builder->last_times);
	evidence_copier__exit(&builder->copier);
	if (builder->owns_evidence)
		evidence__delete(builder->evidence);
	free(builder->events.at);
	free(builder);
}

static struct evidence_event *findnew_event(struct evidence_builder *builder,
					    const struct data_sample *s)
{
	struct evidence_sampler sampler;
	struct evidence_event event;

	if ((size_t)s->event < builder->events.nr && builder->events.at[s->event])
		return builder->events.at[s->event];

	if (!builder->events.nr)
		builder->last = (typeof(builder->last)){ s->pid, s->tid, s->cpu };
	while (builder->events.nr <= (size_t)s->event) {
		if (!vector__push(&builder->events))
			return NULL;
	}

	sampler = (struct evidence_sampler){
		.name		= s->sampler->name,
		.min_latency	= s->sampler->min_latency,
		.measures_time	= s->sampler->measures_time,
		.nr_threads	= 1,
	};
	event = (struct evidence_event){
		.position	= s->event + 1,
		.name		= evsel__name(s->raw->evsel),
		.sampler	= evidence__add(builder->evidence, EVIDENCE_SAMPLERS, &sampler),
	};
	if (event.sampler)
		builder->events.at[s->event] = evidence__add(builder->evidence, EVIDENCE_EVENTS,
							     &event);
	return builder->events.at[s->event];
}

/* Note what the sample shows of its sampler's abilities, and of the length of the run. */
static int add_to_sampler(struct evidence_builder *builder, struct evidence_sampler *sampler,
			  const struct data_sample *s)
{
	bool has_address = false, has_write = false;
	long before = 0;

	for (const struct data_use *use = s->uses; use < s->uses + s->nr_uses; use++) {
		has_address |= !!use->space;
		has_write |= use->space && use->is_write;
	}
	data_count__add(&sampler->count, &s->count);
	sampler->with_address += has_address;
	sampler->with_time += has_address && s->time;
	sampler->with_cost += has_address && (s->count.with_latency || s->count.with_level ||
					      s->uses->wait || sampler->measures_time);
	sampler->writes += has_write;
	if (s->count.latency)
		sampler->least_latency = min(sampler->least_latency ?: s->count.latency,
					     s->count.latency);
	if (s->tid != builder->last.tid && s->cpu != builder->last.cpu) {
		sampler->nr_threads = 2;
		sampler->interleaved++;
	}
	sampler->hides_shared_memory |= s->pid != builder->last.pid &&
					!s->sampler->sees_shared_memory;
	builder->last = (typeof(builder->last)){ s->pid, s->tid, s->cpu };

	if (hashmap__set(&builder->last_times, s->cpu, s->time, NULL, &before))
		return -ENOMEM;
	if (before && s->time - before < IDLE_NS)
		sampler->busy_ns += s->time - before;
	return 0;
}

static struct evidence_count *findnew_pending(struct evidence_builder *builder,
					      const struct data_sample *s,
					      const struct evidence_event *event)
{
	struct evidence_count *row;
	struct hashmap_entry *entry;

	hashmap__for_each_key_entry((&builder->pending), entry, (long)s->site) {
		row = entry->pvalue;
		if (row->event == event && row->is_repeat == s->is_repeat)
			return row;
	}

	row = zalloc(sizeof(*row));
	if (!row || hashmap__append(&builder->pending, s->site, row)) {
		free(row);
		return NULL;
	}
	row->event = event;
	row->is_repeat = s->is_repeat;
	return row;
}

int evidence_builder__add(struct evidence_builder *builder, const struct data_sample *s)
{
	struct evidence_event *event = findnew_event(builder, s);
	struct evidence_count *pending = event ? findnew_pending(builder, s, event) : NULL;
	struct evidence_sampler *sampler;
	int err;

	if (!pending)
		return -ENOMEM;

	data_count__add(&pending->count, &s->count);
	data_count__add(&event->count, &s->count);
	builder->is_changed = true;
	if (s->is_repeat)
		return 0;

	sampler = (struct evidence_sampler *)event->sampler;
	err = add_to_sampler(builder, sampler, s);
	if (!err && builder->needs & EVIDENCE_SHARING)
		err = contention__add(builder->contention, s, sampler);
	if (!err && builder->needs & EVIDENCE_ADVICE)
		err = usage__add(builder->usage, s);
	return err;
}

/* Of the units that describe a type, the first to be sampled is copied, in every run. */
static int flush_counts(struct evidence_builder *builder)
{
	struct hashmap_entry *entry;
	struct ui_progress progress;
	struct data_site *site;
	int err = 0;

	ui_progress__init(&progress, hashmap__size(&builder->pending), "Merging related events...");
	list_for_each_entry(site, &builder->profile->sites, node) {
		hashmap__for_each_key_entry((&builder->pending), entry, (long)site) {
			struct evidence_count *row = entry->pvalue;

			row->site = evidence_copier__site(&builder->copier, site);
			if (!row->site || !evidence__add(builder->evidence, EVIDENCE_COUNTS, row))
				err = -ENOMEM;
			ui_progress__update(&progress, 1);
		}
	}
	ui_progress__finish();
	return err;
}

int evidence_builder__flush(struct evidence_builder *builder)
{
	struct object_checks checks;
	int err;

	if (!builder->is_changed)
		return 0;

	if (!builder->machine)
		builder->machine = evidence_copier__machine(&builder->copier, builder->profile);
	if (!builder->machine)
		return -ENOMEM;

	checks = data_input__take_checks(builder->profile->input);
	builder->machine->checked += checks.checked;
	builder->machine->wrong_guesses += checks.wrong_guesses;
	builder->machine->conflicts += checks.conflicts;

	err = flush_counts(builder) ?: contention__flush(builder->contention) ?:
	      usage__flush(builder->usage);
	forget_pending(builder);
	evidence__sort(builder->evidence);
	builder->is_changed = false;
	return err;
}
