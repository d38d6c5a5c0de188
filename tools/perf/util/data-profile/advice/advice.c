// SPDX-License-Identifier: GPL-2.0
/* Decide whether each struct is worth changing, to what, and how sure that is. */
#include <math.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "util/debug.h"
#include "util/typeinfo/language.h"
#include "advice.h"

/* With fewer, even which members are used is not known. */
#define MIN_SAMPLES	100
#define NR_DRAWS	200
/*
 * A CPU works while it waits, so from this part to all of a saved wait shows on the clock.
 * The estimate is the middle.
 */
#define LEAST_REALIZED	(1.0 / 3)
#define REALIZED	((LEAST_REALIZED + 1) / 2)

static int decide(struct advice *advice, enum advice_verdict verdict, const char *why)
{
	advice->verdict = verdict;
	advice->why = why;
	return 0;
}

static int compare_doubles(const void *a, const void *b)
{
	return compare_numbers(*(const double *)a, *(const double *)b);
}

/* The mean of @samples exponential weights.  Beyond a few, only its spread needs scaling. */
static double draw_weight(unsigned short seed[3], double samples)
{
	int nr = fmin(fmax(samples, 1), 16);
	double product = 1;

	for (int i = 0; i < nr; i++)
		product *= 1 - erand48(seed);
	return 1 + (-log(product) / nr - 1) * sqrt(nr / fmax(samples, 1));
}

static void debug_terms(const struct model *model, const struct advice_plan *plan)
{
	static const char * const names[] = {
		[TERM_MISSES] = "misses", [TERM_TRUE] = "true sharing", [TERM_FALSE] = "false sharing",
		[TERM_NEXT] = "next object", [TERM_OUTSIDE] = "outside", [TERM_RISK] = "new fights",
		[TERM_GROWTH] = "growth",
	};
	double run = evidence_sampler__run_cost(model->basis.sampler);

	pr_debug2("advice: %s, with %.0f hot bytes in all\n", model->type->name, model->footprint);
	model__for_each_term(model, term) {
		const struct visit *visit = term->visits[0];

		pr_debug2("advice: %s in %s costs %.4f of the run, and gains %.4f:",
			  names[term->kind],
			  visit && visit->site ? visit->site->function ?: "?" : "all",
			  term->cost / run,
			  plan->gains[term - model->terms] / run);
		vector__for_each(&term->pairs, pair)
			pr_debug2(" %s/%s %.2f",
				  shape__unit_name(model->shape, model->uses[pair->uses[0]].unit),
				  shape__unit_name(model->shape, model->uses[pair->uses[1]].unit),
				  pair->weight);
		pr_debug2("\n");
	}
}

/* Rubin's bootstrap (1981): weigh the samples anew at random, and see how the gain varies. */
static void estimate(const struct model *model, struct advice_plan *plan)
{
	double run = evidence_sampler__run_cost(model->basis.sampler), draws[NR_DRAWS] = {};
	double gain = model__gain(model, &plan->order, plan->gains);
	const struct data_count *seen = &model->basis.sampler->count;
	unsigned short seed[3] = { 1, 2, 3 };

	model__for_each_term(model, term) {
		double part = plan->gains[term - model->terms];

		for (int i = 0; part && i < NR_DRAWS; i++)
			draws[i] += part * draw_weight(seed, term->samples) / run;
		if (term->visits[0] != &model->whole && term->kind != TERM_RISK &&
		    (!plan->cause || part > plan->gains[plan->cause - model->terms]))
			plan->cause = term;
	}
	qsort(draws, NR_DRAWS, sizeof(*draws), compare_doubles);

	plan->gain = REALIZED * fmin(gain / fmax(model->cost, model->fought), 1);
	plan->run_gain = REALIZED * fmin(gain / run, 1);
	plan->low = fmin(LEAST_REALIZED * draws[NR_DRAWS / 20], plan->run_gain);
	plan->high = fmin(draws[NR_DRAWS - NR_DRAWS / 20], 1);
	if (plan->cause->verdict)
		plan->is_guess = plan->cause->verdict->fight->is_guess;
	else
		plan->is_guess = !seen->with_latency && !seen->misses && !model->population;
}

static void plan__exit(struct advice_plan *plan)
{
	for (u32 i = 0; plan->units && i < plan->order.shape->nr_units; i++)
		free(plan->units[i].reason);
	vector__for_each(&plan->notes, note)
		free(note->text);
	free(plan->notes.at);
	free((void *)plan->source.steps);
	free(plan->units);
	free(plan->bits);
	order__exit(&plan->order);
	*plan = (struct advice_plan){};
}

static bool is_new(const struct advice *advice, const struct order *order)
{
	for (u32 i = 0; i < advice->nr_plans; i++) {
		const struct order *known = &advice->plans[i].order;

		if (known->size == order->size && known->alignment == order->alignment &&
		    !memcmp(known->offsets, order->offsets, order->shape->nr_units * sizeof(u64)))
			return false;
	}
	return true;
}

/*
 * x86 CPUs prefetch the other line of an aligned pair, so threads still disturb each other from
 * lines that adjoin.  With few objects, a pair of lines each costs nothing.
 */
static void widen_alignment(const struct model *model, struct advice_plan *plan)
{
	const struct evidence_machine *machine = evidence__machine(model->basis.evidence);

	if (plan->cause->verdict && machine->arch && strstarts(machine->arch, "x86") &&
	    machine->line_size == machine->real_line_size && model->population &&
	    model->population->nr_objects < MODEL_FEW_OBJECTS) {
		plan->order.align_to *= 2;
		order__lay_out(&plan->order, NULL);
	}
}

/* Keep the best layout of a kind, if its gain still is @least when the samples are drawn again. */
static int add_plan(struct advice *advice, bool aligns, bool may_move, double least)
{
	struct advice_plan *plan = &advice->plans[advice->nr_plans];
	int err = order__init(&plan->order, &advice->shape);

	plan->order.aligns = aligns;
	err = err ?: model__improve(advice->model, &plan->order, may_move, &plan->score);
	if (!err && plan->score < 0 && is_new(advice, &plan->order)) {
		estimate(advice->model, plan);
		if (plan->low > least) {
			plan->is_guess |= advice->is_guessed;
			plan->low *= !plan->is_guess;
			widen_alignment(advice->model, plan);
			advice->nr_plans++;
			return 0;
		}
		advice->why = plan->run_gain * LEAST_REALIZED / REALIZED > least ?
			      "a change might pay, but too few samples show it; record for longer" :
			      "no other layout is sure to save 1% of the run";
	}
	plan__exit(plan);
	return err;
}

static int compare_plans(const void *a, const void *b)
{
	const struct advice_plan *x = a, *y = b;

	return compare_numbers(x->score, y->score) ?: y->order.aligns - x->order.aligns;
}

static bool is_never_allocated(const struct evidence_population *seen)
{
	return seen && seen->unallocated == seen->samples;
}

/* Why not even padding may come between two members that fight; or NULL. */
static const char *why_inseparable(const struct model *model)
{
	model__for_each_term(model, term) {
		const u16 *uses = term->kind == TERM_FALSE ? term->pairs.at->uses : NULL;
		const struct shape_unit *later = !uses ? NULL :
			&model->shape->units[max(model->uses[uses[0]].unit,
						 model->uses[uses[1]].unit)];

		if (later && (later->is_header || later->is_placed))
			return later->stays;
	}
	return NULL;
}

static int find_plans(struct advice *advice, double least)
{
	const struct language_layout *rules = &dtype__language(advice->shape.type)->layout;
	bool is_unallocated = is_never_allocated(advice->model->population);
	const char *why;
	int err = 0;

	advice->least = least;
	advice->why = "no other layout gains enough to pay for the change";
	if (rules->allocator_aligns || (rules->has_alignment && is_unallocated))
		err = add_plan(advice, true, true, least);
	err = err ?: add_plan(advice, false, true, least);
	/* The source may not allow any move. */
	if (!err && advice->nr_plans)
		err = add_plan(advice, false, false, least);
	qsort(advice->plans, advice->nr_plans, sizeof(*advice->plans), compare_plans);

	for (u32 i = 0; i < advice->nr_plans && !err; i++) {
		advice->plans[i].source.is_never_allocated = is_unallocated;
		err = advice__describe(advice, &advice->plans[i]);
	}
	for (u32 i = 0; i < max(advice->nr_plans, 1U) && !err; i++)
		err = advice__find_notes(advice, &advice->plans[i]);
	debug_terms(advice->model, advice->plans);

	if (err || advice->nr_plans)
		return err;
	why = why_inseparable(advice->model);
	return decide(advice, why ? ADVICE_UNSAFE : ADVICE_LEAVE, why ?: advice->why);
}

int advice__obey(struct advice *advice, const struct source_rule *rule)
{
	struct advice_plan old[ADVICE_MAX_PLANS];
	u32 nr_old = advice->nr_plans;
	int err, found;

	if (!shape__add_rule(&advice->shape, rule))
		return 0;

	memcpy(old, advice->plans, sizeof(old));
	memset(advice->plans, 0, sizeof(old));
	advice->nr_plans = 0;
	err = find_plans(advice, advice->least);
	found = !err && advice->nr_plans;

	for (int i = 0; i < ADVICE_MAX_PLANS; i++)
		plan__exit(found ? &old[i] : &advice->plans[i]);
	if (!found) {
		memcpy(advice->plans, old, sizeof(old));
		advice->nr_plans = nr_old;
		advice->verdict = ADVICE_CHANGE;
	}
	return err ?: found;
}

/* Its own or, of a struct that is seen only inside others, that with the most objects. */
static const struct evidence_population *find_population(const struct evidence *evidence,
							 const struct selected_type *type)
{
	const struct evidence_population *row, *found = NULL;

	evidence__for_each(evidence, EVIDENCE_POPULATIONS, row) {
		if (!row->samples || !row->nr_objects)
			continue;
		if (dtype__same(row->type, type->type))
			return row;

		vector__for_each(&type->sites, site) {
			const struct evidence_site *outer = evidence__row(evidence, EVIDENCE_SITES,
									  (*site)->row.index);

			if (outer != *site && (!found || row->nr_objects > found->nr_objects) &&
			    dtype__same(row->type, data_field__element(outer->access.type)))
				found = row;
		}
	}
	return found;
}

/* The mean latency of the instructions that never missed. */
static double latency_of_hit(const struct evidence *evidence,
			     const struct evidence_sampler *sampler)
{
	const struct evidence_site *site;
	struct data_count hits = {};

	if (evidence_sampler__is_filtered(sampler))
		return MODEL_HIT;

	evidence__for_each(evidence, EVIDENCE_SITES, site) {
		struct data_count count = evidence_site__cost(site, sampler);

		if (count.with_level && !count.misses)
			data_count__add(&hits, &count);
	}
	return hits.with_latency ? 1.0 * hits.latency / hits.with_latency : MODEL_HIT;
}

/* Returns the samples that are known to be on a stack. */
static u64 weigh_samples(struct advice *advice, const struct model_basis *basis)
{
	u64 proven = 0, on_stack = 0;

	vector__for_each(&advice->type->sites, site) {
		const struct data_access *access = &(*site)->access;
		struct data_count count = evidence_site__cost(*site, basis->sampler);

		data_count__add(&advice->count, &count);
		if (access->guess <= DATA_GUESS_BY_CALL_SITES)
			proven += count.samples;
		if (access->storage == DATA_ON_STACK)
			on_stack += count.samples;
	}
	advice->share = advice->count.cost / fmax(evidence_sampler__run_cost(basis->sampler), 1);
	advice->is_guessed = 2 * proven < advice->count.samples;
	return on_stack;
}

static const struct evidence_declaration *find_declaration(const struct evidence *evidence,
							   struct dtype *type)
{
	const struct evidence_declaration *row;

	evidence__for_each(evidence, EVIDENCE_DECLARATIONS, row) {
		if (dtype__same(row->type, type))
			return row;
	}
	return NULL;
}

/* Its writes may cost other types more than they cost itself. */
static bool is_in_verdict(const struct sharing_report *sharing, const struct selected_type *type)
{
	for (size_t i = 0; i < sharing->nr_verdicts; i++) {
		if (dtype__same(sharing->verdicts[i].written.type, type->type) ||
		    dtype__same(sharing->verdicts[i].disturbed.type, type->type))
			return true;
	}
	return false;
}

static int advise(struct advice *advice, const struct model_basis *basis, double least)
{
	const struct evidence *evidence = basis->evidence;
	const struct evidence_declaration *declaration =
		find_declaration(evidence, advice->type->type);
	bool is_fought_over = is_in_verdict(basis->sharing, advice->type);
	struct model *model;
	u64 on_stack = weigh_samples(advice, basis);
	int err;

	if (!declaration && evidence__machine(evidence)->nr_migrated)
		return decide(advice, ADVICE_TOO_FEW,
			      "a file of an earlier release lacks what advice needs; save the recording again");
	if (!declaration || (advice->count.samples < MIN_SAMPLES && !is_fought_over))
		return decide(advice, ADVICE_TOO_FEW, "too few samples; record for longer");
	if (advice->share < least && !is_fought_over)
		return decide(advice, ADVICE_LEAVE, "it takes under 1% of the run");
	/* Only the function that owns such an object knows, so a few samples speak for the rest. */
	if (on_stack > MODEL_SELDOM * advice->count.samples && !basis->sampler->with_address &&
	    !basis->sampler->count.with_latency)
		return decide(advice, ADVICE_LEAVE,
			      "it seems to live on the stack, which seldom misses the cache; data addresses would tell");

	err = shape__init(&advice->shape, evidence, declaration, basis->sampler->with_address);
	if (err || advice->shape.refusal)
		return err ?: decide(advice, ADVICE_UNSAFE, advice->shape.refusal);

	model = advice->model = zalloc(sizeof(*model));
	if (!model)
		return -ENOMEM;

	model->basis = *basis;
	model->type = advice->type;
	model->population = find_population(evidence, advice->type);
	model->shape = &advice->shape;
	model->today = &advice->today;
	model->cost = advice->count.cost;
	hashmap__init_by_number(&model->visit_of);

	err = order__init(&advice->today, &advice->shape) ?: model__find_visits(model);
	if (!err)
		model__count_turns(model);
	return err ?: model__add_fights(model) ?: model__add_misses(model) ?:
	       find_plans(advice, least);
}

static void advice__delete(struct advice *advice)
{
	for (int i = 0; i < ADVICE_MAX_PLANS; i++)
		plan__exit(&advice->plans[i]);
	if (advice->model)
		model__exit(advice->model);
	free(advice->model);
	free(advice->patch.declaration);
	free(advice->patch.diff);
	free(advice->patch.refusal);
	free(advice->patch.passed_over);
	free((void *)advice->source.members);
	free((void *)advice->source.program_files);
	order__exit(&advice->today);
	shape__exit(&advice->shape);
	free(advice);
}

static int compare_advice(const void *a, const void *b)
{
	const struct advice *x = *(const void * const *)a, *y = *(const void * const *)b;

	return compare_numbers(y->plans->run_gain, x->plans->run_gain) ?:
	       compare_numbers(y->count.cost, x->count.cost) ?: compare_numbers(x->type, y->type);
}

void advice_report__sort(struct advice_report *report)
{
	vector__sort(report, compare_advice);
}

/* A fight with what lies beside a struct is often one in its owner.  One change ends it. */
static void drop_if_mended(const struct advice_report *report, size_t index)
{
	struct advice *advice = report->at[index];
	const struct term *cause = advice->plans->cause;

	/* Neighbours have no owner, and the user may be free to change only one of them. */
	if (!advice->nr_plans || cause->kind != TERM_OUTSIDE ||
	    cause->verdict->kind == SHARING_NEIGHBOUR)
		return;

	for (size_t i = 0; advice->nr_plans && i < index; i++) {
		const struct advice *better = report->at[i];

		if (!better->nr_plans ||
		    !advice__mends(better, better->plans, cause->verdict, false))
			continue;
		while (advice->nr_plans)
			plan__exit(&advice->plans[--advice->nr_plans]);
		decide(advice, ADVICE_LEAVE, "the change to another struct ends its fight");
	}
}

int advice_report__init(struct advice_report *report, const struct evidence *evidence,
			const struct sharing_report *sharing,
			const struct data_selection *selection)
{
	struct data_selection with_parts = *selection;
	struct model_basis basis = {
		.evidence	= evidence,
		.sampler	= evidence__leading_sampler(evidence),
		.sharing	= sharing,
	};
	int err;

	*report = (struct advice_report){ .sampler = basis.sampler };
	with_parts.with_parts = true;
	err = evidence__select(evidence, &with_parts, NULL, &report->types);
	if (basis.sampler)
		basis.hit = latency_of_hit(evidence, basis.sampler);

	vector__for_each(&report->types, type) {
		struct dtype *plain = dtype__plain(type->type);
		struct advice *advice;

		if (err || !report->sampler || !plain || plain->kind != DTYPE_STRUCT)
			continue;

		advice = zalloc(sizeof(*advice));
		if (!advice || !vector__push(report)) {
			free(advice);
			err = -ENOMEM;
			continue;
		}
		report->at[report->nr - 1] = advice;
		advice->type = type;
		err = advise(advice, &basis, selection->name ? 0 : ADVICE_MIN_GAIN);
	}
	advice_report__sort(report);
	for (size_t i = 0; i < report->nr && !err; i++)
		drop_if_mended(report, i);
	advice_report__sort(report);
	return err;
}

void advice_report__exit(struct advice_report *report)
{
	vector__for_each(report, advice)
		advice__delete(*advice);
	free(report->at);
	free(report->diff);
	selected_types__exit(&report->types);
	*report = (struct advice_report){};
}

const struct advice *advice_report__find(const struct advice_report *report, struct dtype *type)
{
	vector__for_each(report, advice) {
		if (dtype__same(dtype__plain((*advice)->type->type), dtype__plain(type)))
			return *advice;
	}
	return NULL;
}

bool advice__mends(const struct advice *advice, const struct advice_plan *plan,
		   const struct sharing_verdict *verdict, bool with_finding)
{
	model__for_each_term(advice->model, term) {
		if (term->verdict &&
		    (with_finding ? term->verdict->lead : term->verdict) == verdict &&
		    plan->gains[term - advice->model->terms] > 0)
			return true;
	}
	return false;
}
