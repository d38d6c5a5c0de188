// SPDX-License-Identifier: GPL-2.0
/* Measure a layout for each term, over the places in a line at which an object may start. */
#include <math.h>
#include <linux/bitmap.h>

#include "model.h"

/* Lines this far apart in one object are mistaken for each other. */
#define MAX_LINES	512
/* Objects that lie apart at random are still a whole number apart up to half of the time. */
#define IN_ARRAY	0.75
/* malloc() aligns to this, and glibc starts a large block that far into a page. */
#define MALLOC_STEP	16
#define MALLOC_HEADER	8
#define PAGE_BYTES	4096

/*
 * Each cache, with its size if the recording states none, and the cycles that a miss in it
 * adds.  Only their ratios count.  They hold within a factor of two for today's servers.
 */
static const struct { double size, cycles; } caches[] = {
	{ 64 << 10, 8 }, { 1 << 20, 40 }, { 0, 150 },
};

/* A layout, with the share of the objects that would start at each eighth of a line. */
struct placement {
	const struct model	*model;
	const struct order	*order;
	double			starts[EVIDENCE_NR_STARTS];
};

struct bytes {
	s64	first, last;
};

static struct bytes bytes_of(const struct model *model, const struct order *order, u32 index)
{
	const struct use *use = &model->uses[index];
	s64 first = order->offsets[use->unit] + use->offset;

	return (struct bytes){ first, first + use->width - 1 };
}

static bool is_array(const struct evidence_population *population)
{
	return population && population->whole_steps > IN_ARRAY * population->steps;
}

/* Add to @p the starts from @first on, at multiples of @step. */
static void add_starts(struct placement *p, u64 first, u64 step, double share)
{
	u32 line = p->model->shape->line_size;

	step = min_t(u64, max_t(u64, step & -step, line / EVIDENCE_NR_STARTS), line);
	for (u64 start = first % step; start < line; start += step)
		p->starts[start * EVIDENCE_NR_STARTS / line] += share * step / line;
}

static struct placement anywhere(const struct model *model, const struct order *order)
{
	struct placement p = { model, order, {} };

	add_starts(&p, 0, order->alignment, 1);
	return p;
}

static struct placement place(const struct model *model, const struct order *order)
{
	const struct evidence_population *seen = model->population;
	u32 line = model->shape->line_size;
	struct placement p = { model, order, {} };

	if (!seen || seen->nr_objects < MODEL_FEW_OBJECTS || order->alignment >= line ||
	    !dtype__same(seen->type, model->shape->type))
		return anywhere(model, order);

	if (order->size == model->today->size ||
	    (is_array(seen) && model->today->size % line == 0)) {
		for (int i = 0; i < EVIDENCE_NR_STARTS; i++)
			add_starts(&p, i * line / EVIDENCE_NR_STARTS,
				   order->size == model->today->size ? line : order->size,
				   1.0 * seen->starts[i] / seen->samples);
	} else if (is_array(seen)) {
		add_starts(&p, 0, order->size, 0.5);
		add_starts(&p, MALLOC_STEP, order->size, 0.5);
	} else {
		add_starts(&p, 0, max_t(u32, order->alignment, MALLOC_STEP), 1);
	}
	return p;
}

/* Where in its line an object of @p->starts[@step] starts. */
static u32 start_at(const struct placement *p, u32 step)
{
	return step * p->model->shape->line_size / EVIDENCE_NR_STARTS;
}

/* A line counts with the chance of its likeliest use.  Large arrays are left out. */
static double count_lines(const struct placement *p, const struct term *term)
{
	u32 size = p->model->shape->line_size, shift = __builtin_ctz(size);
	double lines = 0;

	for (u32 step = 0; step < EVIDENCE_NR_STARTS; step++) {
		DECLARE_BITMAP(seen, MAX_LINES) = {};
		double share = p->starts[step];
		u32 start = start_at(p, step);

		if (!share)
			continue;

		vector__for_each(&term->pairs, pair) {
			struct bytes bytes = bytes_of(p->model, p->order, pair->uses[0]);

			for (s64 line = (start + bytes.first) >> shift;
			     bytes.last - bytes.first < size &&
			     line <= (start + bytes.last) >> shift; line++) {
				lines += test_bit(line % MAX_LINES, seen) ? 0 :
					 share * pair->weight;
				__set_bit(line % MAX_LINES, seen);
			}
		}
	}
	return lines;
}

/* A walk along an array finds the line that the object before has fetched. */
static double lines_fetched(const struct placement *p, const struct term *term)
{
	const struct evidence_population *seen = p->model->population;
	double lines = count_lines(p, term) + term->visits[0]->other_lines;
	double all = 1.0 * p->order->size / p->model->shape->line_size;
	double in_order = is_array(seen) ? fabs(2.0 * seen->steps_up / seen->steps - 1) : 0;

	return (1 - in_order) * lines + in_order * fmin(lines, all);
}

/*
 * The bytes of cache that the objects take.  In an array of objects of 4 lines, the first
 * line of each is in a quarter of the sets.  If only that one is hot, it takes as much as 4.
 */
static double footprint(const struct placement *p, const struct term *whole)
{
	const struct evidence_population *seen = p->model->population;
	u64 size = p->order->size;
	double bytes = (count_lines(p, whole) + p->model->whole.other_lines) *
		       p->model->shape->line_size;

	if (is_array(seen))
		bytes = fmax(bytes, min_t(u64, size & -size, PAGE_BYTES));
	else
		size = ALIGN(size + MALLOC_HEADER, MALLOC_STEP);
	return fmin(bytes, size) * (seen ? seen->nr_objects : 1);
}

/* The mean cost of an access to one of so many @bytes at random, in hits. */
static double slowness(const struct model *model, double bytes)
{
	const u64 *sizes = evidence__machine(model->basis.evidence)->cache_sizes;
	double cycles = MODEL_HIT, size = 0;

	for (size_t i = 0; i < ARRAY_SIZE(caches); i++) {
		size = fmax(size, sizes[i] ?: caches[i].size);
		cycles += caches[i].cycles * fmax(1 - size / bytes, 0);
	}
	return cycles / MODEL_HIT;
}

/* By how much a footprint of @bytes is slower than today's, at worst. */
static double slowdown(const struct model *model, double bytes)
{
	const struct evidence_population *seen = model->population;
	double worst = 1, times = 1;

	do {
		worst = fmax(worst, slowness(model, times * bytes) /
				    slowness(model, times * model->footprint));
		times *= 2;
	} while (times * seen->nr_objects <= seen->most_objects);
	return worst;
}

/* Whether one line holds bytes of both, at some start that the alignment allows. */
static bool may_share(const struct order *order, struct bytes a, struct bytes b, s64 b_shift)
{
	s64 line = order->shape->line_size, step = min_t(s64, order->alignment, line);

	b = (struct bytes){ b.first + b_shift, b.last + b_shift };
	return (b.first & -step) - (a.last & -step) < line &&
	       (a.first & -step) - (b.last & -step) < line;
}

static bool shares(const struct model *model, const struct order *order, const struct pair *pair,
		   u32 start)
{
	struct bytes a = bytes_of(model, order, pair->uses[0]);
	struct bytes b = bytes_of(model, order, pair->uses[1]);
	int shift = __builtin_ctz(order->shape->line_size);

	return (start + a.first) >> shift <= (start + b.last) >> shift &&
	       (start + b.first) >> shift <= (start + a.last) >> shift;
}

/* The greatest weight of a pair that may be in one line: in one object, or in two that adjoin. */
static double still_fought(const struct placement *p, const struct term *term)
{
	const struct evidence_population *seen = p->model->population;
	bool adjoin = term->kind == TERM_NEXT || (seen && seen->nr_objects > 1);
	s64 size = p->order->size;

	vector__for_each(&term->pairs, pair) {
		struct bytes a = bytes_of(p->model, p->order, pair->uses[0]);
		struct bytes b = bytes_of(p->model, p->order, pair->uses[1]);

		if ((term->kind == TERM_FALSE && may_share(p->order, a, b, 0)) ||
		    (adjoin &&
		     (may_share(p->order, a, b, size) || may_share(p->order, a, b, -size))))
			return pair->weight;
	}
	return 0;
}

/* The same for the byte at @offset, which is outside the object. */
static double exposed(const struct placement *p, const struct term *term, s64 offset)
{
	vector__for_each(&term->pairs, pair) {
		if (may_share(p->order, bytes_of(p->model, p->order, pair->uses[0]),
			      (struct bytes){}, offset))
			return pair->weight;
	}
	return 0;
}

static double newly_shared(const struct placement *p, const struct term *term)
{
	double sum = 0;

	for (u32 step = 0; step < EVIDENCE_NR_STARTS; step++) {
		double share = p->starts[step];
		u32 start = start_at(p, step);

		if (!share)
			continue;

		vector__for_each(&term->pairs, pair) {
			if (shares(p->model, p->order, pair, start) &&
			    !shares(p->model, p->model->today, pair, start)) {
				sum += share * pair->weight;
				break;
			}
		}
	}
	return sum;
}

/* A CPU waits for several misses at once, so its time grows more slowly than their number. */
static double as_felt(const struct model *model, double misses)
{
	return model->basis.sampler->measures_time ? sqrt(misses) : misses;
}

static double measure(const struct placement *p, const struct term *term)
{
	struct placement any;

	switch (term->kind) {
	case TERM_MISSES:
		return as_felt(p->model, lines_fetched(p, term));
	case TERM_TRUE:
		any = anywhere(p->model, p->order);
		return fmax(count_lines(&any, term), term->today);
	case TERM_FALSE:
	case TERM_NEXT:
		return still_fought(p, term);
	case TERM_OUTSIDE:
		return exposed(p, term, -1) + exposed(p, term, p->order->size);
	case TERM_RISK:
		return 1 + newly_shared(p, term);
	case TERM_GROWTH:
	default:
		/* Of an unknown number of objects, there may be just as many as fit. */
		if (!p->model->population)
			return p->model->fought ? 1 : max(p->order->size, p->model->today->size);
		return as_felt(p->model, slowdown(p->model, footprint(p, term)));
	}
}

/*
 * The last cache serves the lines of one visit all at once.  While it holds all the objects,
 * fewer lines save no time unless they also leave more room in the caches before it.
 */
static bool saves_no_time(const struct placement *p)
{
	const struct model *model = p->model;

	return model->basis.sampler->measures_time && model->population &&
	       model->footprint < evidence__machine(model->basis.evidence)->cache_sizes[2] &&
	       footprint(p, model->growth) >= model->footprint;
}

double model__gain(const struct model *model, const struct order *order, double *gains)
{
	struct placement p = place(model, order);
	bool is_hidden = saves_no_time(&p);
	double sum = 0;

	model__for_each_term(model, term) {
		double gain = term->cost && term->today ?
			      term->cost * (1 - measure(&p, term) / term->today) : 0;

		if (is_hidden && term->kind == TERM_MISSES)
			gain = fmin(gain, 0);
		if (gains)
			gains[term - model->terms] = gain;
		sum += gain;
	}
	return sum;
}

struct term *model__findnew_term(struct model *model, enum term_kind kind,
				 const struct visit *first, const struct visit *second)
{
	/* Fights come first, and must leave room for the rest. */
	u32 limit = MODEL_MAX_TERMS / (kind == TERM_MISSES || kind == TERM_GROWTH ? 1 : 2);

	model__for_each_term(model, term) {
		if (term->kind == kind && term->visits[0] == first && term->visits[1] == second)
			return term;
	}
	if (model->nr_terms >= limit)
		return NULL;

	model->terms[model->nr_terms] = (struct term){ .kind = kind, .visits = { first, second } };
	return &model->terms[model->nr_terms++];
}

static int compare_pairs(const void *a, const void *b)
{
	const struct pair *x = a, *y = b;

	return compare_numbers(y->weight, x->weight) ?: memcmp(x->uses, y->uses, sizeof(x->uses));
}

int term__add_pair(struct term *term, u32 first, u32 second, double weight)
{
	struct pair *pair = NULL;

	for (size_t i = 0; term->kind != TERM_RISK && i < term->pairs.nr; i++) {
		if (term->pairs.at[i].uses[0] == first && term->pairs.at[i].uses[1] == second)
			pair = &term->pairs.at[i];
	}
	pair = pair ?: vector__push(&term->pairs);
	if (pair)
		*pair = (struct pair){ { first, second }, fmax(pair->weight, weight) };
	return pair ? 0 : -ENOMEM;
}

static int add_lines_term(struct model *model, enum term_kind kind, const struct visit *visit,
			  double cost, double samples)
{
	struct term *term = model__findnew_term(model, kind, visit, NULL);
	int err = 0;

	if (!term)
		return 0;

	term->cost = cost;
	term->samples = samples;
	vector__for_each(&visit->touches, touch) {
		if (touch->chance && !err)
			err = term__add_pair(term, touch->use, touch->use, touch->chance);
	}
	return err;
}

double model__lines(const struct model *model, const struct order *order, const struct visit *visit)
{
	struct placement p = place(model, order);

	model__for_each_term(model, term) {
		if (term->kind == TERM_MISSES && term->visits[0] == visit)
			return count_lines(&p, term) + visit->other_lines;
	}
	return 0;
}

u32 model__contended_lines(const struct model *model, const struct order *order)
{
	struct placement p = place(model, order);
	DECLARE_BITMAP(lines, MAX_LINES) = {};

	model__for_each_term(model, term) {
		if (term->verdict && term->kind != TERM_TRUE && 2 * measure(&p, term) > term->today)
			__set_bit(bytes_of(model, order, term->pairs.at->uses[0]).first /
				  model->shape->line_size % MAX_LINES, lines);
	}
	return bitmap_weight(lines, MAX_LINES);
}

bool model__stands_for_function(const struct model *model, const struct visit *visit)
{
	for (const struct visit *earlier = model->visits; earlier < visit; earlier++) {
		if (earlier->site->function == visit->site->function)
			return false;
	}
	return visit->site->function && model__lines(model, model->today, visit);
}

/* What of @count's cost is beyond that of hits, and surely not an earlier store's fault. */
static double beyond_hits(const struct model *model, const struct data_count *count)
{
	double cost = count->cost * (1 - 1.0 * count->after_store / (count->samples ?: 1));

	if (count->with_level && !count->misses)
		return 0;
	if (count->with_latency)
		return cost * fmax(1 - model->basis.hit * count->with_latency / count->latency, 0);
	if (count->with_level)
		return cost;
	/* Nothing says whether it missed, but how much memory the objects take may. */
	return cost * (model->population ? 1 - 1 / slowness(model, model->footprint) : 0.5);
}

/* Return what of that is hand-overs: in a verdict, or served by a peer.  *@all gets all of it. */
static double cost_of_hand_overs(const struct model *model, double *all)
{
	struct data_count loads = {};

	*all = 0;
	vector__for_each(&model->type->sites, site) {
		struct data_count count = evidence_site__cost(*site, model->basis.sampler);

		*all += beyond_hits(model, &count);
		if ((*site)->access.kind == DATA_ACCESS_LOAD)
			data_count__add(&loads, &count);
	}
	return fmax(model->fought, *all * loads.from_peers / (loads.misses ?: 1));
}

/*
 * Each visit may find its object cold, or all may follow each other and share what the first
 * has fetched.  Where two visits miss one line equally often, neither follows the other.  Where
 * just one does, the recording does not say, and each view gets half of the misses.
 */
static double share_of_followers(const struct model *model)
{
	u32 line_size = model->shape->line_size;
	double all = 0, alone = 0;

	for (u64 line = 0; line * line_size < model->today->size && line < MAX_LINES; line++) {
		double costs[MODEL_MAX_VISITS] = {}, first = 0, second = 0, sum = 0;

		vector__for_each(&model->type->sites, site) {
			const struct visit *visit = (*site)->access.offset / line_size == line ?
						    model__visit_of(model, *site) : NULL;
			struct data_count count;

			if (!visit)
				continue;
			count = evidence_site__cost(*site, model->basis.sampler);
			costs[visit - model->visits] += beyond_hits(model, &count);
		}
		for (u32 i = 0; i < model->nr_visits; i++) {
			second = fmax(second, fmin(first, costs[i]));
			first = fmax(first, costs[i]);
			sum += costs[i];
		}
		all += sum;
		alone += sum ? sum * (1 - second / first) : 0;
	}
	return fmax(all ? alone / all / 2 : 0, MODEL_SELDOM);
}

int model__add_misses(struct model *model)
{
	double seen = model->basis.sampler->count.cost, all = 0, samples = 0;
	double waits, handed, share, followers;
	double unseen = model->cost *
			fmax(evidence_sampler__run_cost(model->basis.sampler) / seen - 1, 0);
	struct placement today = place(model, model->today);
	struct term *growth = &model->terms[model->nr_terms], *whole = growth + 1;
	int err = add_lines_term(model, TERM_GROWTH, &model->whole, 0, INFINITY) ?:
		  add_lines_term(model, TERM_MISSES, &model->whole, 0, 0);

	model->growth = growth;
	model->footprint = footprint(&today, growth);
	handed = cost_of_hand_overs(model, &waits);
	growth->cost = fmax(model->cost - handed, 0) + unseen;
	share = waits > handed ? 1 - handed / waits : 0;
	followers = share_of_followers(model);
	model__for_each_visit(model, visit) {
		double cost = share * beyond_hits(model, &visit->count);
		double nr = visit->count.misses ?: visit->count.samples;

		err = err ?: add_lines_term(model, TERM_MISSES, visit, (1 - followers) * cost, nr);
		all += cost;
		samples += cost ? nr : 0;
	}
	whole->cost = followers * all;
	whole->samples = samples;

	model__for_each_term(model, term) {
		vector__sort(&term->pairs, compare_pairs);
		term->today = measure(&today, term);
	}
	return err;
}

void model__exit(struct model *model)
{
	model__for_each_term(model, term)
		free(term->pairs.at);
	model__for_each_visit(model, visit)
		free(visit->touches.at);
	free(model->whole.touches.at);
	hashmap__clear(&model->visit_of);
}
