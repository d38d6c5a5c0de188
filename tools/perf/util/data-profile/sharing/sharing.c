// SPDX-License-Identifier: GPL-2.0
/* Which fights of the record are verdicts, and whether no verdict means no fight. */
#include <errno.h>
#include <stdlib.h>
#include <linux/zalloc.h>

#include "../fields/part.h"
#include "../input/memory.h"
#include "sharing.h"

/* Of this many sampled writes or waits, a second recording has none once in twenty times. */
#define MIN_SAMPLES	3
/* Objects that are handed on get a few collisions: fights must explain this part of the waits. */
#define MIN_EXPLAINED	0.05
/* No fight is said to be absent unless one that costs this part of the run would have shown. */
#define SMALL_FIGHT	0.05

static double share_of(const struct evidence_sampler *sampler, u64 cost)
{
	/* The shares of a prediction are of what the run would then have cost. */
	return 100.0 * cost / ((double)sampler->count.cost + sampler->predicted ?: 1);
}

static void set_side(struct sharing_side *side, const struct evidence_side *seen)
{
	*side = (struct sharing_side){
		.type		= seen->type,
		.variable	= seen->number ?: seen->variable,
		.offset		= seen->offset,
		.size		= seen->size,
		.nr_cpus	= seen->nr_cpus,
		.alignment	= seen->starts & -seen->starts,
		.line_offset	= seen->worst_start % EVIDENCE_MAX_LINE,
	};
}

/* @all has an element for each fight. */
static void describe_fights(struct sharing_verdict *all, const struct evidence *evidence)
{
	const struct evidence_fighter *fighter, *best = NULL;
	const struct evidence_fight *fight;

	evidence__for_each(evidence, EVIDENCE_FIGHTS, fight) {
		struct sharing_verdict *verdict = &all[fight->row.index];

		verdict->fight = fight;
		verdict->kind = fight->kind;
		verdict->samples = DIV_ROUND_UP(fight->waits / (EVIDENCE_PARTS / 2), 2);
		verdict->cycles = DIV_ROUND_UP(fight->cycles / (EVIDENCE_PARTS / 2), 2);
		verdict->share = share_of(fight->sampler, fight->cost);
		verdict->by_alignment = fight->misaligned > fight->waits / 2;
		set_side(&verdict->written, &fight->sides[EVIDENCE_WRITTEN]);
		set_side(&verdict->disturbed, &fight->sides[EVIDENCE_DISTURBED]);
	}

	evidence__for_each(evidence, EVIDENCE_FIGHTERS, fighter) {
		struct sharing_verdict *verdict = &all[fighter->fight->row.index];

		if (!best || best->fight != fighter->fight || best->side != fighter->side ||
		    best->weight < fighter->weight)
			best = fighter;
		(best->side == EVIDENCE_WRITTEN ? &verdict->written : &verdict->disturbed)->site =
			best->site;
	}
}

/**
 * struct type_use - what the record says of one type, for each of its fights
 * @own: samples on a stack or per-CPU
 * @lent: those through a parameter, which may be of the same objects
 */
struct type_use {
	double	own, lent, samples;
	double	waits, explained;
};

static struct type_use *use_of(struct hashmap *uses, struct dtype *type)
{
	struct type_use *use = NULL;

	if (type)
		hashmap__find(uses, dtype__signature(type), &use);
	return use;
}

static void count_uses(struct hashmap *uses, const struct evidence *evidence)
{
	const struct evidence_waits *waits;
	const struct evidence_site *site;
	struct type_use *use;

	evidence__for_each(evidence, EVIDENCE_WAITS, waits) {
		use = use_of(uses, waits->type);
		if (use) {
			use->waits += waits->all;
			use->explained += waits->explained;
		}
	}
	evidence__for_each(evidence, EVIDENCE_SITES, site) {
		u8 storage = site->access.storage;
		u64 samples;

		use = use_of(uses, site->access.type);
		if (!use)
			continue;

		samples = evidence_site__count(site, NULL).samples;
		use->samples += samples;
		if (storage == DATA_ON_STACK || storage == DATA_PER_CPU)
			use->own += samples;
		else if (site->access.via_parameter)
			use->lent += samples;
	}
}

static bool holds(const struct sharing_verdict *verdict, const struct type_use *use)
{
	if (!verdict->written.site || !verdict->disturbed.site ||
	    verdict->fight->writes < MIN_SAMPLES || verdict->samples <= MIN_SAMPLES ||
	    verdict->share < SHARING_MIN_SHARE)
		return false;
	if (!verdict->fight->is_guess)
		return use->explained >= MIN_EXPLAINED * use->waits;

	/* Threads that write one field mostly have objects of their own, unless it is atomic. */
	if (verdict->kind == SHARING_TRUE &&
	    verdict->written.site->access.kind != DATA_ACCESS_ATOMIC)
		return false;
	return !verdict->fight->sampler->with_address &&
	       !(use->own && 2 * (use->own + use->lent) >= use->samples);
}

static int compare_verdicts(const void *a, const void *b)
{
	const struct sharing_verdict *x = a, *y = b;

	return x->fight->is_guess - y->fight->is_guess ?: compare_numbers(y->share, x->share) ?:
	       compare_numbers(x->fight->row.index, y->fight->row.index);
}

/* Keep those of @report->verdicts that hold, with the guesses last.  @nr is how many there are. */
static int keep_verdicts(struct sharing_report *report, const struct evidence *evidence, size_t nr)
{
	struct type_use *all = calloc(nr + 1, sizeof(*all));
	struct sharing_verdict *kept = report->verdicts;
	struct hashmap uses;
	int err = all ? 0 : -ENOMEM;

	hashmap__init_by_number(&uses);
	for (size_t i = 0; i < nr && !err; i++) {
		struct dtype *type = report->verdicts[i].written.type;

		if (!use_of(&uses, type))
			err = hashmap__add(&uses, dtype__signature(type), &all[i]);
	}
	if (!err)
		count_uses(&uses, evidence);

	for (size_t i = 0; i < nr && !err; i++) {
		struct sharing_verdict *verdict = &report->verdicts[i];

		if (!holds(verdict, use_of(&uses, verdict->written.type)))
			continue;
		*(verdict->fight->is_guess ? &report->nr_guesses : &report->nr_verdicts) += 1;
		*kept++ = *verdict;
	}
	qsort(report->verdicts, kept - report->verdicts, sizeof(*kept), compare_verdicts);
	report->guesses = report->verdicts + report->nr_verdicts;
	hashmap__clear(&uses);
	free(all);
	return err;
}

static bool is_same_object(const struct sharing_side *a, const struct sharing_side *b)
{
	return dtype__same(a->type, b->type) &&
	       (!object_part__is_whole(a->type) || a->variable == b->variable);
}

static bool has_same_cause(const struct sharing_verdict *a, const struct sharing_verdict *b,
			   u32 line_size)
{
	if (a->kind != b->kind || a->fight->sampler != b->fight->sampler ||
	    a->fight->is_guess != b->fight->is_guess)
		return false;
	if (a->kind != SHARING_NEIGHBOUR)
		return is_same_object(&a->written, &b->written) &&
		       (a->written.offset + a->written.line_offset) / line_size ==
		       (b->written.offset + a->written.line_offset) / line_size;

	return (is_same_object(&a->written, &b->written) &&
		is_same_object(&a->disturbed, &b->disturbed)) ||
	       (is_same_object(&a->written, &b->disturbed) &&
		is_same_object(&a->disturbed, &b->written));
}

/* A sampler has at most 100 / SHARING_MIN_SHARE verdicts. */
static void find_leads(struct sharing_report *report, u32 line_size)
{
	for (struct sharing_verdict *verdict = report->verdicts;
	     verdict < report->guesses + report->nr_guesses; verdict++) {
		struct sharing_verdict *lead = report->verdicts;

		while (lead < verdict &&
		       (lead->lead != lead || !has_same_cause(lead, verdict, line_size)))
			lead++;
		verdict->lead = lead;
		lead->finding_share += verdict->share;
	}
}

static const char *what_lacks(const struct evidence *evidence,
			      const struct evidence_sampler *sampler)
{
	const struct evidence_machine *machine = evidence__machine(evidence);

	if (!sampler || !sampler->with_address)
		return "data addresses";
	if (!sampler->with_cost)
		return "data sources or latencies";
	if (!sampler->with_time)
		return "timestamps";
	if (!sampler->writes)
		return "stores";
	if (machine->line_size > machine->real_line_size && !sampler->count.with_latency)
		return "latencies to predict a cost from";
	return NULL;
}

/* Why a fight may have gone unseen, although the samples are of the right kind. */
static const char *find_doubt(const struct evidence *evidence,
			      const struct evidence_sampler *sampler)
{
	double typed = 0, untyped = 0, handed_on = 0;
	const struct evidence_waits *waits;
	const struct evidence_site *site;

	evidence__for_each(evidence, EVIDENCE_SITES, site) {
		u8 result = site->access.result;

		if (result == DATA_ACCESS_TYPED)
			typed += evidence_site__cost(site, sampler).cost;
		else if (result > DATA_ACCESS_NO_MEMORY)
			untyped += evidence_site__cost(site, sampler).cost;
	}
	evidence__for_each(evidence, EVIDENCE_WAITS, waits)
		handed_on += waits->sampler == sampler ? (double)waits->all - waits->explained : 0;

	if (untyped > typed)
		return "most of the accesses have no type; 'perf annotate --type-stat' says why";
	if (sampler->with_address < 2 * MIN_SAMPLES / SMALL_FIGHT)
		return "too few samples have a data address; record for longer";
	if (sampler->hides_shared_memory)
		return "the memory that processes share was not recorded; 'perf record --data-type' does";
	if (sampler->nr_threads > 1 && sampler->unplaced >= SMALL_FIGHT * sampler->count.cost)
		return "the registers do not give the address of some loads that stall; Arm SPE, PEBS and IBS would";
	if (evidence_sampler__is_filtered(sampler) &&
	    handed_on >= SMALL_FIGHT * sampler->count.cost)
		return "a latency filter hides what tells a slow fight from a hand-off; 'perf record --data-type' has none";
	return NULL;
}

int sharing_report__init(struct sharing_report *report, const struct evidence *evidence)
{
	const struct evidence_sampler *sampler = evidence__leading_sampler(evidence);
	size_t nr = evidence__nr(evidence, EVIDENCE_FIGHTS);

	*report = (struct sharing_report){
		.verdicts	= calloc(nr + 1, sizeof(*report->verdicts)),
		.lacks		= what_lacks(evidence, sampler),
	};
	if (!report->verdicts)
		return -ENOMEM;

	if (!report->lacks) {
		report->unexplained = share_of(sampler, sampler->unexplained);
		report->doubt = find_doubt(evidence, sampler);
	}
	describe_fights(report->verdicts, evidence);
	if (keep_verdicts(report, evidence, nr))
		return -ENOMEM;

	find_leads(report, evidence__machine(evidence)->line_size);
	return 0;
}

void sharing_report__exit(struct sharing_report *report)
{
	zfree(&report->verdicts);
}

bool sharing_side__path(const struct sharing_side *side, char *buf, size_t size)
{
	buf[0] = '\0';
	return !(side->variable && object_part__is_whole(side->type)) &&
	       object_part__path(side->type, side->offset, buf, size);
}

const char *sharing__unit(const struct evidence_sampler *sampler)
{
	return sampler->count.with_latency ? "latency" : sampler->measures_time ? "time" : "samples";
}
