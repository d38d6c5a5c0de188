// SPDX-License-Identifier: GPL-2.0
/*
 * What an order of a struct would cost.  The recording says what the present
 * one costs; the model says only by what factor each part of that changes.
 *
 * - Misses follow the lines that a function touches of one object.
 * - Contention follows the times that a line changes hands between threads.
 * - Growth adds the misses of hot lines that no longer fit in the caches, or in
 *   the sets of them that objects of this size leave to those lines.
 *
 * Each is averaged over the places in a line at which an object may start.
 */
#include <math.h>
#include <linux/bitmap.h>
#include <linux/kernel.h>

#include "model.h"

/* The part of the cost of misses that goes by the object as a whole. */
#define WHOLE_SHARE	0.3
/* Threads that differ less than this for two uses are taken to be the same ones. */
#define SAME_THREADS	0.2
/* A line is contended with this part of the present bounces. */
#define CONTENDED	0.02
/* Lines this far apart in one object are mistaken for each other. */
#define MAX_LINES	512
/* The sets that the lines of one page map to.  Beyond that, physical addresses mix them. */
#define MAX_SETS	64
/* The part of the misses that a smaller footprint may be credited with. */
#define SHRINK_SHARE	0.5

#define MALLOC_HEADER	8
#define MALLOC_STEP	16

/* Where objects lie: @stride apart, and at @starts or else at any multiple of @step. */
struct spacing {
	const double	*starts;
	u64		stride;
	u32		step;
};

/* The lines of each use, for one order and one start. */
struct placement {
	const struct model	*model;
	u32			first[MODEL_MAX_USES], last[MODEL_MAX_USES];
	/* That of the object before, in an array, is in this one's first line. */
	bool			spills[MODEL_MAX_USES];
};

static void place(struct placement *p, const struct order *order, u32 start, u64 stride)
{
	int shift = __builtin_ctz(order->shape->line_size);

	for (u32 i = 0; i < p->model->nr_uses; i++) {
		const struct model_use *use = &p->model->uses[i];
		u64 from = start + order->offsets[use->unit] + use->offset;

		p->first[i] = from >> shift;
		p->last[i] = (from + use->width - 1) >> shift;
		p->spills[i] = from + use->width > stride;
	}
}

/*
 * A line counts with the chance of its likeliest touch.  The footprint leaves
 * out what the same visit to the object before would have fetched.
 */
static double count_lines(const struct placement *p, const struct model_visit *visit,
			  double *footprint)
{
	double lines = visit->other_lines, first_line = 0, spilled = 0;
	DECLARE_BITMAP(seen, MAX_LINES) = {};

	model_visit__for_each_touch(visit, t) {
		for (u32 line = p->first[t->use]; line <= p->last[t->use]; line++) {
			if (test_bit(line % MAX_LINES, seen))
				continue;
			__set_bit(line % MAX_LINES, seen);
			lines += t->chance;
			if (!line)
				first_line = t->chance;
		}
		if (!spilled && p->spills[t->use])
			spilled = t->chance;
	}
	*footprint = lines - min(first_line, spilled);
	return lines;
}

/*
 * In an array of objects of 4 lines, the first line of each is in one of a
 * quarter of the sets.  If only that line is hot, it fills the cache as 4 would.
 */
static double count_pressure(const struct placement *p, u64 stride, double footprint)
{
	const struct model_visit *whole = &p->model->whole;
	u64 period = min_t(u64, (stride & -stride) / p->model->shape->line_size, MAX_SETS);
	DECLARE_BITMAP(seen, MAX_LINES) = {};
	double sets[MAX_SETS], most = 0;

	if (period < 2 || p->model->is_few)
		return footprint;

	memset(sets, 0, period * sizeof(*sets));
	model_visit__for_each_touch(whole, t) {
		for (u32 line = p->first[t->use]; line <= p->last[t->use]; line++) {
			if (!test_bit(line % MAX_LINES, seen))
				sets[line % period] += t->chance;
			__set_bit(line % MAX_LINES, seen);
			most = fmax(most, sets[line % period]);
		}
	}
	return fmax(period * fmin(most, stride / p->model->shape->line_size / period) +
		    whole->other_lines, footprint);
}

/* Of the uses in one line, the rate of those that are not sure to find it as they need it. */
struct line_traffic {
	u32	nr;
	u8	uses[MODEL_MAX_USES];
	double	rates[MODEL_MAX_USES];
};

/* Whether the threads that make @use are about those that make @leader, or some of them. */
static bool follows(const struct model *model, u32 use, u32 leader)
{
	double together = 1 - model->apart[use][leader], alone = 1 - model->apart[leader][leader];

	return model->uses[use].is_write == model->uses[leader].is_write &&
	       together >= fmax(alone - SAME_THREADS, alone / 2);
}

/* In one visit, only the likeliest read and the likeliest write of a line can miss. */
static void find_traffic(const struct placement *p, u32 line, struct line_traffic *traffic)
{
	const struct model *model = p->model;
	double rates[MODEL_MAX_USES] = {};

	for (const struct model_visit *v = model->visits; v < model->visits + model->nr_visits;
	     v++) {
		u8 leaders[MODEL_MAX_USES];
		u32 nr = 0, i;

		model_visit__for_each_touch(v, t) {
			if (line < p->first[t->use] || line > p->last[t->use])
				continue;
			for (i = 0; i < nr && !follows(model, t->use, leaders[i]); i++)
				;
			if (i == nr) {
				leaders[nr++] = t->use;
				rates[t->use] += t->rate;
			}
		}
	}

	traffic->nr = 0;
	for (u32 use = 0; use < model->nr_uses; use++) {
		if (rates[use]) {
			traffic->uses[traffic->nr] = use;
			traffic->rates[traffic->nr++] = rates[use];
		}
	}
}

/*
 * With accesses in random order, a read misses if another thread's write came
 * after its own thread's last access.  A write misses if any access of another
 * thread came after its own thread's last write.
 */
static double bounces_of_line(const struct placement *p, u32 line)
{
	const struct model *model = p->model;
	struct line_traffic traffic;
	double bounces = 0;

	find_traffic(p, line, &traffic);
	for (u32 i = 0; i < traffic.nr; i++) {
		bool is_write = model->uses[traffic.uses[i]].is_write;
		double takes = 0, keeps = 0;

		for (u32 j = 0; j < traffic.nr; j++) {
			double apart = model->apart[traffic.uses[i]][traffic.uses[j]];
			bool other_writes = model->uses[traffic.uses[j]].is_write;

			if (is_write || other_writes)
				takes += traffic.rates[j] * apart;
			if (!is_write || other_writes)
				keeps += traffic.rates[j] * (1 - apart);
		}
		if (takes)
			bounces += traffic.rates[i] * takes / (takes + keeps);
	}
	return bounces;
}

static double count_bounces(const struct placement *p, double *nr_contended)
{
	DECLARE_BITMAP(seen, MAX_LINES) = {};
	double sum = 0;

	for (u32 use = 0; use < p->model->nr_uses; use++) {
		for (u32 line = p->first[use];
		     p->model->uses[use].is_write && line <= p->last[use]; line++) {
			double bounces;

			if (test_bit(line % MAX_LINES, seen))
				continue;
			__set_bit(line % MAX_LINES, seen);
			bounces = bounces_of_line(p, line);
			*nr_contended += bounces > CONTENDED * p->model->bounces;
			sum += bounces;
		}
	}
	return sum;
}

/* Averages over the starts; the last visit is the whole. */
struct measure {
	double	lines[MODEL_MAX_VISITS + 1], footprint[MODEL_MAX_VISITS + 1];
	double	pressure, bounces, nr_contended;
};

static const struct model_visit *visit_at(const struct model *model, u32 index)
{
	return index < model->nr_visits ? &model->visits[index] : &model->whole;
}

static void measure(const struct model *model, const struct order *order, struct spacing spacing,
		    struct measure *m)
{
	const double *starts = spacing.starts;
	u32 line_size = model->shape->line_size;
	u32 step = starts ? max(line_size / MODEL_STARTS, 1U) : spacing.step;
	double least_footprint = fmin(1.0 * spacing.stride / line_size, 1);
	struct placement p = { .model = model };

	*m = (struct measure){};
	for (u32 start = 0; start < line_size; start += step) {
		double share = starts ? starts[start / step] : fmin(1.0 * step / line_size, 1);
		double footprint = 0, nr_contended = 0;

		if (!share)
			continue;

		place(&p, order, start, spacing.stride);
		for (u32 i = 0; i <= model->nr_visits; i++) {
			m->lines[i] += share * count_lines(&p, visit_at(model, i), &footprint);
			m->footprint[i] += share * footprint;
		}
		m->pressure += share * count_pressure(&p, spacing.stride, footprint);
		if (model->can_bounce)
			m->bounces += share * count_bounces(&p, &nr_contended);
		m->nr_contended += share * nr_contended;
	}

	/* Objects that are no array may start so that it seems otherwise. */
	for (u32 i = 0; i <= model->nr_visits; i++)
		m->footprint[i] = fmax(m->footprint[i], fmin(m->lines[i], least_footprint));
}

static const double *seen_starts(const struct model *model)
{
	for (int i = 0; i < MODEL_STARTS; i++) {
		if (model->starts[i])
			return model->starts;
	}
	return NULL;
}

static struct spacing as_declared(const struct order *order)
{
	return (struct spacing){ .stride = order->size, .step = max(order->alignment, 8U) };
}

/* As objects are allocated now, whatever alignment @order asks for. */
static struct spacing as_allocated(const struct model *model, const struct order *order,
				   const double *starts)
{
	struct spacing spacing = as_declared(order);

	if (model->from_malloc) {
		spacing.stride = ALIGN(order->size + MALLOC_HEADER, (u64)MALLOC_STEP);
		spacing.step = MALLOC_STEP;
	}
	spacing.starts = starts;
	return spacing;
}

/*
 * A visit that misses on each of its lines goes to objects all over memory, and
 * costs what its lines do.  One that misses no more than its footprint walks an
 * array or fits in the cache, and costs what its footprint does.
 */
static double scattered(const struct model *model, const struct model_visit *visit)
{
	if (model->is_few || visit->lines <= visit->footprint)
		return 1;
	if (visit->misses < 0)
		return 0.5;
	return fmin(fmax((visit->misses - visit->footprint) / (visit->lines - visit->footprint), 0),
		    1);
}

void model__calibrate(struct model *model, const struct order *present)
{
	struct model_visit *whole = &model->whole;
	struct model_cost seen;
	struct measure m;
	double cost = 0;

	model->can_bounce = false;
	for (u32 i = 0; i < model->nr_uses; i++) {
		for (u32 j = 0; j < model->nr_uses; j++)
			model->can_bounce |= model->uses[i].is_write && model->apart[i][j];
	}

	measure(model, present, as_allocated(model, present, seen_starts(model)), &m);
	model->pressure = m.pressure;
	model->bounces = m.bounces;
	whole->lines = m.lines[model->nr_visits];
	whole->footprint = m.footprint[model->nr_visits];
	whole->scattered = 0;

	for (u32 i = 0; i < model->nr_visits; i++) {
		struct model_visit *visit = &model->visits[i];

		visit->lines = m.lines[i];
		visit->footprint = m.footprint[i];
		visit->scattered = scattered(model, visit);
		cost += visit->cost;
		whole->scattered += visit->cost * visit->scattered;
	}
	if (cost)
		whole->scattered /= cost;

	model__cost(model, present, &seen);
	model->total = seen.total;
}

static double factor_of_misses(const struct model *model, const struct measure *m, u32 index)
{
	const struct model_visit *visit = visit_at(model, index);

	if (!visit->footprint)
		return 1;
	return visit->scattered * m->lines[index] / visit->lines +
	       (1 - visit->scattered) * m->footprint[index] / visit->footprint;
}

static double cost_of_misses(const struct model *model, const struct measure *m)
{
	double whole = factor_of_misses(model, m, model->nr_visits);
	double sum = model->whole.cost * whole;
	/* If nearly every line comes from memory, no visit finds those of the one before. */
	double share = WHOLE_SHARE * fmin(2 * (1 - model->from_memory), 1);

	for (u32 i = 0; i < model->nr_visits; i++) {
		sum += model->visits[i].cost *
		       ((1 - share) * factor_of_misses(model, m, i) + share * whole);
	}
	return sum;
}

/* Negative if more fits than did.  Padding only to reach other sets earns nothing. */
static double cost_of_growth(const struct model *model, const struct measure *m, double misses)
{
	double fits = model->pressure / m->pressure, touched = 0, gained;

	for (u32 i = 0; i < model->nr_visits; i++)
		touched += model->visits[i].rate * m->lines[i];
	if (fits <= 1)
		return touched * fmax(1 - model->room * fits - model->from_memory, 0) *
		       MODEL_MEMORY;

	fits = fmin(fits, fmax(model->whole.footprint / m->footprint[model->nr_visits], 1));
	gained = touched * model->held * (fits - 1) * MODEL_MEMORY;
	return -SHRINK_SHARE * fmin(gained, misses);
}

/*
 * An object that may start anywhere may share a line with anything, so only an
 * aligned one is credited with less contention.  More of it is always charged,
 * but for lines that would have come from memory anyway.
 */
static double cost_of_contention(const struct model *model, const struct measure *m,
				 bool is_aligned)
{
	double more = (m->bounces - model->bounces) * (1 - model->from_memory) * MODEL_PEER;
	double beside = is_aligned && model->shape->alignment < model->shape->line_size ?
			0 : model->neighbours;

	if (more >= 0 || !is_aligned || !model->bounces)
		return beside + model->contention + fmax(more, 0);
	return beside + model->contention * m->bounces / model->bounces;
}

static void cost_at(const struct model *model, const struct order *order, struct spacing spacing,
		    struct model_cost *cost)
{
	bool is_aligned = order->alignment >= model->shape->line_size;
	struct measure m;

	measure(model, order, spacing, &m);
	memcpy(cost->lines, m.lines, sizeof(cost->lines));
	cost->misses = cost_of_misses(model, &m);
	cost->growth = cost_of_growth(model, &m, cost->misses);
	cost->contention = cost_of_contention(model, &m, is_aligned);
	cost->total = model->fixed + cost->misses + cost->growth + cost->contention;
	cost->nr_contended = model->contention ? m.nr_contended : 0;
	if (model->neighbours && !is_aligned)
		cost->nr_contended = fmax(cost->nr_contended, 1);
}

static bool is_present(const struct order *order)
{
	for (u32 i = 0; i < order->shape->nr_units; i++) {
		if (order->units[i] != i)
			return false;
	}
	return order->alignment == order->shape->alignment;
}

void model__cost(const struct model *model, const struct order *order, struct model_cost *cost)
{
	bool is_aligned = order->alignment >= model->shape->line_size;
	const double *starts = is_aligned ? NULL : seen_starts(model);
	struct spacing spacing = is_aligned ? as_declared(order) :
					      as_allocated(model, order, starts);
	struct model_cost elsewhere;

	/* An array of another size has other starts, even if it begins a line. */
	if (starts && !model->from_malloc && order->size != model->shape->type->size) {
		spacing.starts = NULL;
		spacing.step = min_t(u64, max_t(u64, order->size & -order->size, 8),
				     model->shape->line_size);
	}
	cost_at(model, order, spacing, cost);

	/* The allocation may be left as it is, and then the change must do no harm. */
	if (is_aligned && model->from_malloc) {
		double ignored;

		cost_at(model, order, as_allocated(model, order, NULL), &elsewhere);
		ignored = elsewhere.total - elsewhere.contention + cost->contention;
		cost->total = ignored > model->total ? ignored : (ignored + cost->total) / 2;
	}

	/* A change must not rely on luck, and objects of another size will lie elsewhere. */
	if (starts && (model->starts_by_luck || order->size != model->shape->type->size) &&
	    !is_present(order)) {
		cost_at(model, order, as_allocated(model, order, NULL), &elsewhere);
		if (elsewhere.total > cost->total)
			*cost = elsewhere;
	}
}

u32 model__effort(const struct model *model)
{
	u32 touches = 2 * model->nr_uses;

	for (u32 i = 0; i < model->nr_visits; i++)
		touches += model->visits[i].nr_touches * (model->can_bounce ? 4 : 1);
	return touches * (model->shape->alignment < model->shape->line_size ? 8 : 1);
}
