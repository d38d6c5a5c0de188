// SPDX-License-Identifier: GPL-2.0
/* Add to the record, and ask it the simplest things. */
#include <math.h>
#include <linux/zalloc.h>

#include "util/header.h"
#include "evidence.h"

/* No first or second level hit takes this many cycles. */
#define SLOWER_THAN_HIT		16
/* No recording says how fast its CPUs ran.  Servers do so within a fifth of this. */
#define CYCLES_PER_NS		3

struct evidence *evidence__new(void)
{
	struct evidence *evidence = zalloc(sizeof(*evidence));

	if (!evidence)
		return NULL;

	for (int i = 0; i < EVIDENCE_NR_TABLES; i++)
		evidence_table__init(&evidence->tables[i], &evidence_schemas[i]);
	evidence->types = evidence_types__new();
	if (!evidence->types)
		zfree(&evidence);
	return evidence;
}

void evidence__delete(struct evidence *evidence)
{
	if (!evidence)
		return;

	for (int i = 0; i < EVIDENCE_NR_TABLES; i++)
		evidence_table__exit(&evidence->tables[i]);
	evidence_types__delete(evidence->types);
	free(evidence);
}

void *evidence__add(struct evidence *evidence, enum evidence_table_id table, void *row)
{
	for (const struct evidence_column *column = evidence_schemas[table].columns; column->name;
	     column++) {
		if (column->format == EVIDENCE_TEXT &&
		    evidence_types__keep_text(evidence->types, row + column->offset))
			return NULL;
	}
	return evidence_table__add(&evidence->tables[table], row);
}

void evidence__sort(struct evidence *evidence)
{
	const struct evidence_site *last = NULL;

	for (int i = 0; i < EVIDENCE_NR_TABLES; i++)
		evidence_table__sort(&evidence->tables[i]);

	vector__for_each(&evidence->tables[EVIDENCE_COUNTS].rows, row) {
		struct evidence_site *site = (void *)((struct evidence_count *)*row)->site;

		if (site != last) {
			site->counts = (struct evidence_count **)row;
			site->nr_counts = 0;
		}
		site->nr_counts++;
		last = site;
	}
}

const struct evidence_machine *evidence__machine(const struct evidence *evidence)
{
	static const struct evidence_machine unknown = {
		.line_size = DEFAULT_CACHELINE_SIZE, .real_line_size = DEFAULT_CACHELINE_SIZE,
	};

	return evidence__row(evidence, EVIDENCE_MACHINES, 0) ?: &unknown;
}

static int rank(const struct evidence_sampler *sampler)
{
	return 4 * !!sampler->with_address + 2 * !!sampler->count.with_latency +
	       sampler->measures_time;
}

const struct evidence_sampler *evidence__leading_sampler(const struct evidence *evidence)
{
	const struct evidence_sampler *sampler, *best = NULL;

	evidence__for_each(evidence, EVIDENCE_SAMPLERS, sampler) {
		if (!best || (rank(sampler) - rank(best) ?:
			      compare_numbers(sampler->count.samples, best->count.samples)) > 0)
			best = sampler;
	}
	return best;
}

bool evidence_sampler__is_filtered(const struct evidence_sampler *sampler)
{
	return sampler->min_latency >= SLOWER_THAN_HIT ||
	       (data_count__has_latency(&sampler->count) &&
		sampler->least_latency >= SLOWER_THAN_HIT);
}

u64 evidence_sampler__hit_latency(const struct evidence_sampler *sampler)
{
	return sampler->least_latency < SLOWER_THAN_HIT ? sampler->least_latency : 0;
}

double evidence_sampler__run_cost(const struct evidence_sampler *sampler)
{
	double seen = (double)sampler->count.cost + sampler->predicted;

	/* With a period of 1, it is not known how many accesses a sample stands for. */
	if (sampler->measures_time || !sampler->count.with_latency ||
	    sampler->count.cost < 2 * sampler->count.latency)
		return seen;
	return fmax(seen, (double)CYCLES_PER_NS * sampler->busy_ns);
}

struct data_count evidence_site__count(const struct evidence_site *site,
				       const struct evidence_event *event)
{
	struct data_count sum = {};

	for (u32 i = 0; i < site->nr_counts; i++) {
		if (!event || site->counts[i]->event == event)
			data_count__add(&sum, &site->counts[i]->count);
	}
	return sum;
}

struct data_count evidence_site__cost(const struct evidence_site *site,
				      const struct evidence_sampler *sampler)
{
	struct data_count sum = {};

	for (u32 i = 0; i < site->nr_counts; i++) {
		if (site->counts[i]->event->sampler == sampler && !site->counts[i]->is_repeat)
			data_count__add(&sum, &site->counts[i]->count);
	}
	return sum;
}
