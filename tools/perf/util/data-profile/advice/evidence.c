// SPDX-License-Identifier: GPL-2.0
/* From the profile, the verdicts on sharing and the habits of a struct to its model. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "util/dso.h"
#include "evidence.h"
#include "visits.h"

/* Objects of up to this many bytes in all stay in a first level cache. */
#define FIRST_LEVEL	(64 << 10)
/* And of this many, in the second level of any server. */
#define SECOND_LEVEL	(768 << 10)
#define FEW_OBJECTS	256

/* Below this many, the misses that were sampled are noise. */
#define MIN_MISSES	30
/* The chance for two uses to be apart is trusted from this many pairs on. */
#define MIN_PAIRS	4

/* What is assumed where the recording does not say. */
#define ASSUMED_FROM_MEMORY	0.25
#define ASSUMED_APART		0.25
#define ASSUMED_APART_IF_ATOMIC	0.6
/* An atomic is taken for contended with this part of all the samples. */
#define HOT_ATOMIC		0.05

static bool is_proven(const struct data_site *site)
{
	return site->access.guess == DATA_PROVEN || site->access.guess == DATA_GUESS_BY_ADDRESS;
}

void advice_evidence__count(struct advice_evidence *evidence, struct data_type *dt)
{
	struct data_site *site;

	list_for_each_entry(site, &dt->sites, type_node) {
		struct data_count count = survey__count(site);

		data_count__add(&evidence->count, &count);
		evidence->nr_proven += is_proven(site) ? count.samples : 0;
		evidence->nr_on_stack += site->access.storage == DATA_ON_STACK ? count.samples : 0;
		evidence->is_kernel |= site->dso && dso__kernel(site->dso);
	}
	data_habits__of_type(dt->profile->habits, dt, &evidence->habits);
}

int advice_evidence__unit_of(const struct advice_evidence *evidence, const struct sharing_side *side)
{
	const struct shape *shape = evidence->model.shape;

	return dtype__same(side->type, shape->type) ? (int)shape__unit_at(shape, side->offset) : -1;
}

double advice_evidence__cost_of(const struct sharing_verdict *verdict)
{
	return verdict->cycles ?: MODEL_PEER * verdict->samples;
}

/* Also find the unit whose atomics look contended. */
static int weigh_units(struct advice_evidence *evidence, const struct survey *survey,
		       struct data_type *dt, struct shape *shape)
{
	struct { u64 proven, guessed, atomic; } *units = calloc(shape->nr_units, sizeof(*units));
	double most = HOT_ATOMIC * survey->nr_samples;
	struct data_site *site;

	if (!units)
		return -ENOMEM;

	list_for_each_entry(site, &dt->sites, type_node) {
		u32 unit = shape__unit_at(shape, site->access.offset);
		u64 samples = survey__count(site).samples;

		*(is_proven(site) ? &units[unit].proven : &units[unit].guessed) += samples;
		if (is_proven(site) && site->access.kind == DATA_ACCESS_ATOMIC &&
		    site->access.storage != DATA_ON_STACK && site->access.storage != DATA_PER_CPU)
			units[unit].atomic += samples;
	}

	evidence->guessed_writer = -1;
	for (u32 i = 0; i < shape->nr_units; i++) {
		if (units[i].guessed && !units[i].proven && !shape->units[i].stays)
			shape->units[i].stays = "its samples are all guesses";
		if (units[i].atomic > most && evidence->sharing->lacks &&
		    evidence->habits.has_atomic_threads) {
			most = units[i].atomic;
			evidence->guessed_writer = i;
		}
	}
	free(units);
	return 0;
}

struct pair_counts {
	const struct model	*model;
	float			nr[MODEL_MAX_USES][MODEL_MAX_USES];
	float			nr_apart[MODEL_MAX_USES][MODEL_MAX_USES];
};

static bool is_use(const struct model *model, u32 index, u64 offset, bool is_write)
{
	const struct model_use *use = &model->uses[index];

	return use->is_write == is_write &&
	       offset - model->shape->units[use->unit].offset - use->offset < use->width;
}

static void count_pair(const struct habit_pair *pair, void *ctx)
{
	struct pair_counts *counts = ctx;
	const struct model *model = counts->model;

	for (u32 i = 0; i < model->nr_uses; i++) {
		if (!is_use(model, i, pair->offsets[0], pair->is_write[0]))
			continue;
		for (u32 j = 0; j < model->nr_uses; j++) {
			if (is_use(model, j, pair->offsets[1], pair->is_write[1])) {
				counts->nr[min(i, j)][max(i, j)] += pair->nr;
				counts->nr_apart[min(i, j)][max(i, j)] += pair->nr_apart;
			}
		}
	}
}

/* Without addresses, assume enough to keep a written field from those that are read. */
static double assumed_apart(const struct advice_evidence *evidence)
{
	/* What is written with a lock changes hands with it, wherever it lies. */
	if (evidence->guessed_writer >= 0)
		return ASSUMED_APART_IF_ATOMIC;
	if (evidence->habits.nr_objects)
		return evidence->habits.apart;
	return evidence->habits.has_threads || evidence->is_kernel ? ASSUMED_APART : 0;
}

static int find_apart(struct advice_evidence *evidence, struct data_type *dt)
{
	struct pair_counts *counts = calloc(1, sizeof(*counts));
	struct model *model = &evidence->model;

	if (!counts)
		return -ENOMEM;

	counts->model = model;
	data_habits__visit_pairs(dt->profile->habits, dt, count_pair, counts);
	for (u32 i = 0; i < model->nr_uses; i++) {
		for (u32 j = i; j < model->nr_uses; j++) {
			model->apart[i][j] = counts->nr[i][j] < MIN_PAIRS ?
					     assumed_apart(evidence) :
					     counts->nr_apart[i][j] / counts->nr[i][j];
			model->apart[j][i] = model->apart[i][j];
		}
	}
	free(counts);
	return 0;
}

/* Two fields that fight are apart at least as often as they paid, also if the pairs missed it. */
static void set_apart(struct model *model, u32 written, u32 disturbed, u64 samples)
{
	for (u32 i = 0; i < model->nr_uses; i++) {
		for (u32 j = 0; j < model->nr_uses; j++) {
			const struct model_use *a = &model->uses[i], *b = &model->uses[j];
			double least = fmin(samples / fmax(a->rate, b->rate), 0.5);

			if (a->unit == written && a->is_write && b->unit == disturbed &&
			    model->apart[i][j] < least)
				model->apart[i][j] = model->apart[j][i] = least;
		}
	}
}

static void add_verdicts(struct advice_evidence *evidence)
{
	const struct sharing_verdict *verdict = evidence->sharing->verdicts;
	struct model *model = &evidence->model;

	for (size_t i = 0; i < evidence->sharing->nr_verdicts; i++, verdict++) {
		int written = advice_evidence__unit_of(evidence, &verdict->written);
		int disturbed = advice_evidence__unit_of(evidence, &verdict->disturbed);

		if (verdict->kind == SHARING_NEIGHBOUR && (written >= 0 || disturbed >= 0)) {
			model->neighbours += advice_evidence__cost_of(verdict);
		} else if (verdict->kind == SHARING_FALSE && written >= 0 && written == disturbed) {
			evidence->inner += advice_evidence__cost_of(verdict);
		} else if (written >= 0 && disturbed >= 0) {
			model->contention += advice_evidence__cost_of(verdict);
			set_apart(model, written, disturbed, verdict->samples);
		}
	}
}

static void scale_misses(struct model *model, double factor)
{
	for (u32 i = 0; i < model->nr_visits; i++)
		model->visits[i].cost *= factor;
	model->whole.cost *= factor;
}

static double cost_of_misses(const struct model *model)
{
	double sum = model->whole.cost;

	for (u32 i = 0; i < model->nr_visits; i++)
		sum += model->visits[i].cost;
	return sum;
}

static double lines_touched(const struct model *model)
{
	double sum = 0;

	for (u32 i = 0; i < model->nr_visits; i++)
		sum += model->visits[i].rate * model->visits[i].lines;
	return sum;
}

/* Nothing says whether the accesses miss, so assume that some do. */
static void assume_costs(struct advice_evidence *evidence, const struct survey *survey)
{
	struct model *model = &evidence->model;
	double misses = lines_touched(model) * ASSUMED_FROM_MEMORY * MODEL_MEMORY;

	for (u32 i = 0; survey->basis == SURVEY_ACCESSES && i < model->nr_visits; i++)
		model->visits[i].cost = model->visits[i].rate * model->visits[i].lines;
	scale_misses(model, misses / cost_of_misses(model));
	model->fixed = fmax(MODEL_HIT * evidence->count.samples, misses / 3);
}

static bool is_fought_over(const struct advice_evidence *evidence, int unit)
{
	const struct sharing_verdict *verdict = evidence->sharing->verdicts;

	for (size_t i = 0; i < evidence->sharing->nr_verdicts; i++, verdict++) {
		if (advice_evidence__unit_of(evidence, &verdict->written) == unit ||
		    advice_evidence__unit_of(evidence, &verdict->disturbed) == unit)
			return true;
	}
	return false;
}

/*
 * A verdict has only the cost of lines where both sides were sampled.  Its
 * fields lose as much on the others, if their loads say that peers served them.
 */
static double cost_of_peers(const struct advice_evidence *evidence, const struct survey *survey,
			    struct data_type *dt)
{
	struct data_count loads = {};
	struct data_site *site;
	double excess = 0;

	list_for_each_entry(site, &dt->sites, type_node) {
		struct data_count count = survey__count(site);

		if (!is_fought_over(evidence,
				    shape__unit_at(evidence->model.shape, site->access.offset)))
			continue;
		excess += survey__excess(survey, &count);
		if (site->access.kind == DATA_ACCESS_LOAD)
			data_count__add(&loads, &count);
	}
	return loads.misses < MIN_MISSES ? 0 : excess * loads.from_peers / loads.misses;
}

/* Share out the cost beyond that of hits between contention and other misses. */
static void split_costs(struct advice_evidence *evidence, const struct survey *survey,
			struct data_type *dt, double bytes)
{
	struct model *model = &evidence->model;
	double excess = cost_of_misses(model), factor;
	double shared = model->contention + model->neighbours + evidence->inner;

	if (evidence->guessed_writer >= 0)
		shared = model->contention = excess;
	if (!shared || !excess)
		return;

	/* What fits the cache has no other reason to miss. */
	if (bytes && bytes <= FIRST_LEVEL)
		factor = excess / shared;
	else
		factor = fmin(fmax(shared, cost_of_peers(evidence, survey, dt)), excess) / shared;
	model->contention *= factor;
	model->neighbours *= factor;
	model->fixed += evidence->inner * factor;
	scale_misses(model, fmax(1 - factor * shared / excess, 0));
}

static void find_starts(struct advice_evidence *evidence)
{
	struct model *model = &evidence->model;

	memcpy(model->starts, evidence->habits.starts, sizeof(model->starts));
	model->starts_by_luck = model->is_few;
	for (int i = 0; i < MODEL_STARTS; i++)
		model->starts_by_luck |= model->starts[i] > 0.9 && !evidence->is_kernel;

	model->from_malloc = evidence->habits.is_spaced && !evidence->is_kernel && !model->is_few &&
			     model->starts[0] < 0.9 &&
			     model->shape->alignment < model->shape->line_size;

	/* The slab allocator starts such an object at a line, so aligning it would gain nothing. */
	if (!evidence->habits.nr_objects && evidence->is_kernel &&
	    2 * model->shape->type->size > model->shape->line_size)
		model->starts[0] = 1;
}

int advice_evidence__build_model(struct advice_evidence *evidence, const struct survey *survey,
			  struct data_type *dt, struct shape *shape, const struct order *present)
{
	double nr_objects = evidence->habits.nr_objects, bytes;
	struct model *model = &evidence->model;
	int err;

	model->shape = shape;
	evidence->sharing = sharing__report(dt->profile);
	if (!evidence->sharing)
		return -ENOMEM;

	err = weigh_units(evidence, survey, dt, shape) ?: visits__collect(model, survey, dt) ?:
	      find_apart(evidence, dt);
	if (err || !model->nr_uses)
		return err;

	model->is_few = nr_objects && nr_objects <= FEW_OBJECTS;
	find_starts(evidence);
	add_verdicts(evidence);
	model__calibrate(model, present);
	bytes = nr_objects * model->pressure * shape->line_size;

	if (survey__has_costs(survey)) {
		if (evidence->count.with_level && evidence->count.misses < MIN_MISSES)
			scale_misses(model, 0);
		model->fixed = survey__cost(survey, &evidence->count) - cost_of_misses(model);
	} else {
		assume_costs(evidence, survey);
	}
	split_costs(evidence, survey, dt, bytes);

	/* At worst, the caches hold no more than they are seen to. */
	model->from_memory = fmin(cost_of_misses(model) / lines_touched(model) / MODEL_MEMORY, 1);
	model->room = fmax(1 - model->from_memory, bytes ? SECOND_LEVEL / bytes : 0);
	model->held = survey__has_costs(survey) ?
		      (1 - model->from_memory) * model->whole.scattered : 0;
	if (evidence->guessed_writer >= 0)
		model->room = INFINITY;

	model__calibrate(model, present);
	return 0;
}
