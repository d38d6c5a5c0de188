// SPDX-License-Identifier: GPL-2.0
/*
 * Look for the order with the least cost, where each change has a price too.
 * Prices are shares of the cost that remains, so the score is a logarithm.
 *
 * Moving one of four members out of a line gains nothing until the other three
 * follow, so a descent by single moves gets stuck.  This anneals from the present
 * order, with moves that include gathering all that a function uses.
 */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/log2.h>

#include "search.h"

/* For the first unit that moves.  It has doubled after MANY_MOVES. */
#define PRICE_OF_MOVE		0.005
#define MANY_MOVES		16.0
/* Whoever allocates the struct has to know. */
#define PRICE_OF_ALIGNMENT	0.015
#define PRICE_OF_ALLOCATOR	0.1
/* Times the logarithm of the growth: memory and the TLB, which the model leaves out. */
#define PRICE_OF_SIZE		0.15
#define PRICE_OF_SIZE_IF_FEW	0.01
/* On top of that, for more than rounds it up to a line, unless that parts threads. */
#define PRICE_OF_PADDING	0.5

#define LEAST_CHANCE		0.05
#define TIE			1e-9
#define NR_ROUNDS		6
#define MAX_TIDYING		12
#define FIRST_TEMPERATURE	0.03
#define STEPS_FOR_A_UNIT	250
/* For all rounds, in the unit of model__effort(). */
#define MAX_EFFORT		12000000

struct search {
	const struct model		*model;
	const struct shape		*shape;
	const struct search_terms	*terms;
	const struct model_visit	*visit;
	struct order			*best, current, trial;
	double				best_score, current_score;
	unsigned short			random[3];
};

u64 search__size_class(u64 size, bool is_kernel)
{
	u64 power = roundup_pow_of_two(max_t(u64, size, 8));

	if (is_kernel && (power == 128 || power == 256) && size <= power / 4 * 3)
		return power / 4 * 3;
	if (is_kernel)
		return power;
	/* Four for each doubling, as in jemalloc and mimalloc; glibc's are no coarser. */
	return ALIGN(size, max_t(u64, power / 8, 16));
}

static double growth(const struct search *s, const struct order *order)
{
	u64 before = s->shape->type->size;
	double class_before = search__size_class(before, s->terms->is_kernel);
	double class_after = search__size_class(order->size, s->terms->is_kernel);

	if (order->size <= before)
		return 0;
	return log(fmax(1.0 * order->size / before, class_after / class_before));
}

static double score(const struct search *s, struct order *order)
{
	u64 rounded = ALIGN(s->shape->type->size, (u64)s->shape->line_size);
	double moves, price;
	struct model_cost cost;

	if (!order__lay_out(order, NULL))
		return INFINITY;

	moves = order__nr_moved(order);
	for (u32 i = 0; i < s->shape->nr_units; i++)
		moves += order->starts_line[i];

	price = PRICE_OF_MOVE * moves * (1 + moves / MANY_MOVES / 2);
	price += growth(s, order) * (s->model->is_few ? PRICE_OF_SIZE_IF_FEW : PRICE_OF_SIZE);
	if (order->size > rounded && !s->model->contention && !s->model->neighbours)
		price += PRICE_OF_PADDING * log(1.0 * order->size / rounded);
	if (order->alignment > s->shape->alignment)
		price += s->model->from_malloc ? PRICE_OF_ALLOCATOR : PRICE_OF_ALIGNMENT;

	model__cost(s->model, order, &cost);
	return log(cost.total) + s->terms->caution * price;
}

static u32 draw(struct search *s, u32 limit)
{
	return erand48(s->random) * limit;
}

/* By its share of the cost; else any, as contention may be the cost. */
static const struct model_visit *draw_visit(struct search *s)
{
	const struct model_visit *visit = s->model->visits, *end = visit + s->model->nr_visits;
	double at = 0;

	if (!draw(s, 4))
		return &s->model->whole;

	for (const struct model_visit *v = visit; v < end; v++)
		at += v->cost;
	if (!at)
		return &visit[draw(s, s->model->nr_visits)];

	for (at *= erand48(s->random); visit + 1 < end && at > visit->cost; visit++)
		at -= visit->cost;
	return visit;
}

/* One of the visit that this step is about, by its chance. */
static u32 draw_hot_unit(struct search *s)
{
	const struct model_touch *touch;

	do {
		touch = &s->visit->touches[draw(s, s->visit->nr_touches)];
	} while (erand48(s->random) * s->visit->touches->chance > touch->chance + LEAST_CHANCE);
	return s->model->uses[touch->use].unit;
}

/* Mostly a hot one; else any, or the one that follows a hot one and so keeps others off. */
static u32 draw_unit(struct search *s)
{
	switch (draw(s, 6)) {
	case 0:
		return draw(s, s->shape->nr_units);
	case 1:
		return s->trial.units[(order__position(&s->trial, draw_hot_unit(s)) + 1) %
				      s->shape->nr_units];
	default:
		return draw_hot_unit(s);
	}
}

/* Beside a hot unit or at an end, but in the section of @unit. */
static u32 draw_position(struct search *s, u32 unit)
{
	const struct shape_unit *units = s->shape->units;
	int first = unit, last = unit, position;

	while (first && units[first - 1].section == units[unit].section)
		first--;
	while (last + 1 < (int)s->shape->nr_units && units[last + 1].section == units[unit].section)
		last++;

	if (!draw(s, 4))
		return draw(s, 2) ? first : last;
	position = order__position(&s->trial, draw_hot_unit(s)) + draw(s, 5) - 2;
	return clamp(position, first, last);
}

static bool move_one(struct search *s)
{
	u32 unit = draw_unit(s);

	order__move(&s->trial, order__position(&s->trial, unit), draw_position(s, unit));
	return !s->shape->units[unit].stays;
}

/* A line starts where it did. */
static bool swap_at(struct search *s, u32 from, u32 to)
{
	struct order *order = &s->trial;
	u32 unit = order->units[from], other = order->units[to];
	bool starts_line = order->starts_line[unit];

	order->units[from] = other;
	order->units[to] = unit;
	order->starts_line[unit] = order->starts_line[other];
	order->starts_line[other] = starts_line;
	return !s->shape->units[unit].stays && !s->shape->units[other].stays;
}

/* Two of one size can change places while all else keeps its offset. */
static bool swap_two(struct search *s)
{
	u32 unit = draw_hot_unit(s);

	return swap_at(s, order__position(&s->trial, unit), draw_position(s, unit));
}

static bool align_one(struct search *s)
{
	u32 unit = draw_unit(s);

	if (!draw(s, 3)) {
		s->trial.is_aligned = !s->trial.is_aligned;
		return true;
	}
	s->trial.starts_line[unit] = !s->trial.starts_line[unit];
	return true;
}

/* Bring together the likeliest units of a visit, or those of them that it reads or writes. */
static bool gather(struct search *s)
{
	const struct model *model = s->model;
	const struct model_visit *visit = s->visit;
	u32 kind = draw(s, 4), nr = 0, at = 0;
	u32 nr_touches = draw(s, 2) ? visit->nr_touches : 1 + draw(s, visit->nr_touches);
	struct order *order = &s->trial;

	for (u32 i = 0; i < nr_touches; i++) {
		const struct model_use *use = &model->uses[visit->touches[i].use];
		const struct shape_unit *unit = &s->shape->units[use->unit];
		u32 from = order__position(order, use->unit), to;

		if (unit->stays || kind == use->is_write || (from >= at && from < at + nr))
			continue;
		if (!nr)
			at = draw_position(s, use->unit);
		else if (unit->section != s->shape->units[order->units[at]].section)
			continue;
		else if (from < at)
			at--;

		/* Among themselves they keep their order, so that fewer count as moved. */
		order__move(order, from, at + nr);
		for (to = at + nr; to > at && order->units[to - 1] > use->unit; to--)
			;
		order__move(order, at + nr++, to);
		order->starts_line[use->unit] = false;
	}

	if (nr && draw(s, 2)) {
		order->is_aligned = true;
		order->starts_line[order->units[at]] = at;
	}
	if (nr && at + nr < s->shape->nr_units && !draw(s, 4))
		order->starts_line[order->units[at + nr]] = true;
	return nr;
}

/* Next to the unit that is before it in the source or, with @side 1, after it. */
static bool put_back(struct search *s, u32 unit, int side)
{
	u32 from = order__position(&s->trial, unit), to = side ? s->shape->nr_units - 1 : 0;

	if (unit != to) {
		to = order__position(&s->trial, side ? unit + 1 : unit - 1);
		to += (from > to) - side;
	}
	order__move(&s->trial, from, to);
	return from != to && !s->shape->units[unit].stays;
}

static bool change(struct search *s)
{
	s->visit = draw_visit(s);
	if (!s->visit->nr_touches)
		return false;

	switch (draw(s, 8)) {
	case 0 ... 2:
		return move_one(s);
	case 3:
		return swap_two(s);
	case 4:
		return align_one(s);
	case 5:
		return put_back(s, draw_unit(s), draw(s, 2));
	default:
		return gather(s);
	}
}

/* Go on from the trial if it is less than @slack worse, and say so; else drop it. */
static bool judge(struct search *s, bool is_allowed, double slack)
{
	double trial = is_allowed ? score(s, &s->trial) : INFINITY;

	if (!(trial < s->current_score + slack)) {
		order__copy(&s->trial, &s->current);
		return false;
	}

	s->current_score = trial;
	order__copy(&s->current, &s->trial);
	if (trial < s->best_score + TIE) {
		s->best_score = trial;
		order__copy(s->best, &s->trial);
	}
	return true;
}

static void start_from(struct search *s, const struct order *order)
{
	order__copy(&s->current, order);
	order__copy(&s->trial, order);
	s->current_score = score(s, &s->current);
}

/* Undo each change that does not earn its price. */
static void tidy(struct search *s)
{
	bool again = true;

	for (int pass = 0; again && pass < MAX_TIDYING; pass++) {
		again = false;
		for (u32 unit = 0; unit < s->shape->nr_units; unit++) {
			again |= judge(s, put_back(s, unit, 0), 0);
			again |= judge(s, put_back(s, unit, 1), 0);
			if (s->trial.starts_line[unit]) {
				s->trial.starts_line[unit] = false;
				s->trial.is_aligned = true;
				again |= judge(s, true, 0);
			}
		}

		/* Where it makes no difference, those that move keep their order. */
		for (u32 i = 1; i < s->shape->nr_units; i++) {
			if (s->trial.units[i - 1] > s->trial.units[i])
				again |= judge(s, swap_at(s, i - 1, i), TIE);
		}
	}
}

int search__improve(struct order *order, const struct model *model,
		    const struct search_terms *terms)
{
	const struct shape *shape = model->shape;
	struct search s = { .model = model, .shape = shape, .terms = terms, .best = order };
	u32 wanted = STEPS_FOR_A_UNIT * min(shape->nr_units, model->nr_uses + 2);
	u32 effort = model__effort(model) + 2 * shape->nr_members;
	u32 steps = min(wanted, MAX_EFFORT / NR_ROUNDS / effort);
	struct order present = {};
	int err = order__init(&present, shape) ?: order__init(&s.current, shape) ?:
		  order__init(&s.trial, shape);

	s.best_score = score(&s, order);
	for (int round = 0; round < NR_ROUNDS && !err; round++) {
		start_from(&s, round < NR_ROUNDS / 2 ? &present : order);
		for (u32 left = steps; left; left--) {
			double temperature = FIRST_TEMPERATURE * pow(1.0 * left / steps, 3);
			bool is_allowed = change(&s);

			judge(&s, is_allowed, -temperature * log(1 - erand48(s.random)));
		}
		start_from(&s, order);
		tidy(&s);
	}

	order__exit(&present);
	order__exit(&s.current);
	order__exit(&s.trial);
	return err;
}
