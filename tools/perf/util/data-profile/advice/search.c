// SPDX-License-Identifier: GPL-2.0
/*
 * Look for the layout with the least cost, where each change has a price too.  Take the best
 * step until none helps.  Moving one of four members out of a line gains nothing until the
 * others follow, so a step may gather all that a visit uses.  Of steps that are about as good,
 * the samples do not choose, so that another recording leads the same way.
 */
#include <math.h>

#include "model.h"

/*
 * As parts of the cost that remains.  A move, a gap or an alignment must save more than a
 * benchmark's noise, and a mebibyte of memory is worth a percent.  A struct is charged for at
 * least so many objects, as the recording may have met only some: a line then costs a move.
 */
#define PRICE_OF_MOVE	0.005
#define PRICE_OF_BYTE	(0.01 / (1 << 20))
#define LEAST_OBJECTS	8192
/* A step with this part of the best one's gain is about as good. */
#define AS_GOOD		0.8

/* Prices are parts of the run, but of no more than this many times the struct's own cost. */
#define STAKE		4

/* Limits on the work. */
#define MAX_STEPS	24
#define MAX_HOT_UNITS	24
#define MAX_GATHERED	12

/*
 * @stake is what prices are parts of, less the gain.  @hot is in the declared order.  The steps
 * are tried twice: for their @least score, and for the @best of those that are under the @bar.
 */
struct search {
	const struct model	*model;
	const struct shape	*shape;
	struct order		*current, trial, best;
	double			stake, least, bar, best_price;
	bool			has_fights;
	u16			hot[MAX_HOT_UNITS];
	u32			nr_hot;
};

static double price_of(const struct search *s, const struct order *order)
{
	const struct evidence_population *seen = s->model->population;
	double nr_objects = max_t(u64, seen ? seen->nr_objects : 0, LEAST_OBJECTS);
	/* A gap at the end changes no offset, so it is half a change. */
	double changes = order__nr_moved(order) + (order->gaps[s->shape->nr_units] ? 0.5 : 0);

	for (u32 i = 0; i < s->shape->nr_units; i++)
		changes += order->gaps[i] != GAP_NONE;
	return PRICE_OF_MOVE * changes +
	       PRICE_OF_BYTE * nr_objects * fmax((double)order->size - s->shape->type->size, 0);
}

static double score_of(const struct search *s, struct order *order)
{
	double left;

	if (!order__lay_out(order, NULL))
		return INFINITY;

	/* The waits become hits, so something always remains. */
	left = s->stake -
	       model__gain(s->model, order, NULL) * (1 - 1.0 * MODEL_HIT / DATA_ASSUMED_MISS);
	return log(fmax(left / s->stake, PRICE_OF_MOVE)) + price_of(s, order);
}

static void judge(struct search *s)
{
	double score = score_of(s, &s->trial), price;

	s->least = fmin(s->least, score);
	if (score > s->bar)
		return;

	price = price_of(s, &s->trial);
	if ((compare_numbers(price, s->best_price) ?: order__compare(&s->trial, &s->best)) < 0) {
		s->best_price = price;
		order__copy(&s->best, &s->trial);
	}
}

static u32 unit_after(const struct order *order, u32 position)
{
	return position + 1 < order->shape->nr_units ? order->units[position + 1] :
						       order->shape->nr_units;
}

/* Judge the trial with each pair of gaps, before the unit @first and before the unit @next. */
static void try_gaps(struct search *s, u32 first, u32 next)
{
	u8 *gaps = s->trial.gaps, kept[] = { gaps[first], gaps[next] };
	int nr = s->has_fights && !s->trial.aligns ? NR_GAPS : GAP_APART;

	for (int before = 0; before < nr; before++) {
		for (int after = 0; after < nr; after++) {
			gaps[next] = after;
			gaps[first] = before;
			if (first != next || before == after)
				judge(s);
		}
	}
	gaps[next] = kept[1];
	gaps[first] = kept[0];
}

/* Put the units that are @chosen, in their order, where the one at @position is. */
static void try_gathering(struct search *s, const bool *chosen, u32 position)
{
	const struct order *from = s->current;
	u32 nr_units = s->shape->nr_units, nr = 0, first = 0, last = 0;

	order__copy(&s->trial, from);
	for (u32 i = 0; i <= nr_units; i++) {
		if (i == position) {
			first = nr;
			for (u32 unit = 0; unit < nr_units; unit++) {
				if (chosen[unit]) {
					s->trial.gaps[unit] = GAP_NONE;
					s->trial.units[nr++] = unit;
				}
			}
			last = nr - 1;
		}
		if (i < nr_units && !chosen[from->units[i]])
			s->trial.units[nr++] = from->units[i];
	}
	try_gaps(s, s->trial.units[first], unit_after(&s->trial, last));
}

/* Gather what @visit uses with at least this chance, or just writes: at either end, or there. */
static void try_visit(struct search *s, const struct visit *visit, double chance, bool only_writes)
{
	const struct shape_unit *units = s->shape->units;
	u32 start = 0, end = 0, first = UINT32_MAX, last = 0, section = 0;
	bool chosen[SHAPE_MAX_MEMBERS] = {};

	vector__for_each(&visit->touches, touch) {
		const struct use *use = &s->model->uses[touch->use];
		u32 position = order__position(s->current, use->unit);

		if (touch->chance < chance || (only_writes && !use->is_write) ||
		    units[use->unit].stays ||
		    (first <= last && units[use->unit].section != section))
			continue;
		chosen[use->unit] = true;
		section = units[use->unit].section;
		first = min(first, position);
		last = max(last, position);
	}
	if (first > last)
		return;

	for (u32 i = 0; i < s->shape->nr_units; i++) {
		start += units[i].section < section;
		end += units[i].section <= section;
	}
	try_gathering(s, chosen, first);
	try_gathering(s, chosen, last);
	try_gathering(s, chosen, start);
	try_gathering(s, chosen, end);
}

static void try_move(struct search *s, u32 unit, u32 to)
{
	order__copy(&s->trial, s->current);
	order__move(&s->trial, order__position(&s->trial, unit), to);
	if (!s->shape->units[unit].stays)
		judge(s);
}

/* Move @unit next to @other, or let the two change places. */
static void try_beside(struct search *s, u32 unit, u32 other)
{
	u32 from = order__position(s->current, unit), to = order__position(s->current, other);

	try_move(s, unit, to + (from > to));
	try_move(s, unit, to - (from < to));
	if (unit > other || s->shape->units[unit].stays || s->shape->units[other].stays)
		return;

	order__copy(&s->trial, s->current);
	s->trial.units[from] = other;
	s->trial.units[to] = unit;
	s->trial.gaps[unit] = s->current->gaps[other];
	s->trial.gaps[other] = s->current->gaps[unit];
	judge(s);
}

static void try_moves(struct search *s)
{
	const struct model *model = s->model;

	order__copy(&s->trial, s->current);
	if (model__pack(model, &s->trial))
		judge(s);

	for (u32 i = 0; i <= model->nr_visits && i <= MAX_GATHERED; i++) {
		const struct visit *visit = i ? &model->visits[i - 1] : &model->whole;

		/* Each halving of the chance may take in more members. */
		for (size_t j = 0; j < visit->touches.nr; j++) {
			const struct touch *touch = &visit->touches.at[j];

			if (touch->chance > PRICE_OF_MOVE &&
			    (j + 1 == visit->touches.nr || ceil(log2(touch->chance)) >
							   log2(touch[1].chance) + 1))
				try_visit(s, visit, touch->chance, false);
		}
		if (s->has_fights)
			try_visit(s, visit, 0.5, true);
	}

	for (u32 i = 0; i < s->nr_hot; i++) {
		u32 unit = s->hot[i];
		bool chosen[SHAPE_MAX_MEMBERS] = {};

		for (u32 j = 0; j < s->nr_hot; j++) {
			if (j != i)
				try_beside(s, unit, s->hot[j]);
		}
		chosen[unit] = true;
		if (s->has_fights && !s->shape->units[unit].stays) {
			try_gathering(s, chosen, 0);
			try_gathering(s, chosen, s->shape->nr_units);
		}
	}

	/* Put back what no longer earns its price. */
	for (u32 i = 0; i < s->shape->nr_units; i++) {
		u32 unit = s->current->units[i];

		if (unit && (!i || s->current->units[i - 1] != unit - 1))
			try_beside(s, unit, unit - 1);
		if (unit + 1 < s->shape->nr_units && unit_after(s->current, i) != unit + 1)
			try_beside(s, unit, unit + 1);
	}
}

static void try_only_gaps(struct search *s)
{
	const struct order *order = s->current;

	order__copy(&s->trial, order);
	try_gaps(s, order->units[0], s->shape->nr_units);
	for (u32 i = 0; i < s->nr_hot; i++)
		try_gaps(s, s->hot[i], unit_after(order, order__position(order, s->hot[i])));
	for (u32 unit = 0; unit < s->shape->nr_units; unit++) {
		if (order->gaps[unit])
			try_gaps(s, unit, unit);
	}
}

static void try_steps(struct search *s, bool may_move, double bar)
{
	s->bar = bar;
	s->best_price = INFINITY;
	try_only_gaps(s);
	if (may_move)
		try_moves(s);
}

static void find_hot_units(struct search *s)
{
	const struct model *model = s->model;
	bool is_hot[SHAPE_MAX_MEMBERS] = {};
	u32 nr = 0;

	vector__for_each(&model->whole.touches, touch) {
		bool *flag = &is_hot[model->uses[touch->use].unit];

		if (!*flag && nr++ < MAX_HOT_UNITS)
			*flag = true;
	}
	for (u32 unit = 0; unit < s->shape->nr_units; unit++) {
		if (is_hot[unit])
			s->hot[s->nr_hot++] = unit;
	}
}

int model__improve(const struct model *model, struct order *order, bool may_move, double *score)
{
	struct search s = { .model = model, .shape = model->shape, .current = order };
	int err = order__init(&s.trial, s.shape) ?: order__init(&s.best, s.shape);

	/* A struct that the user asks about may be a tiny part of the run. */
	s.stake = fmin(evidence_sampler__run_cost(model->basis.sampler),
		       STAKE * fmax(model->cost, model->fought));
	model__for_each_term(model, term)
		s.has_fights |= term->verdict && term->kind != TERM_TRUE;
	find_hot_units(&s);

	*score = err ? 0 : score_of(&s, order);
	for (int step = 0; step < MAX_STEPS && !err; step++) {
		s.least = *score;
		try_steps(&s, may_move, -INFINITY);
		if (s.least > *score - PRICE_OF_MOVE / 2)
			break;

		try_steps(&s, may_move, *score - AS_GOOD * (*score - s.least));
		order__copy(order, &s.best);
		*score = score_of(&s, order);
	}

	order__exit(&s.trial);
	order__exit(&s.best);
	return err;
}
