// SPDX-License-Identifier: GPL-2.0
/* Which threads use which fields of one object, from the turns that their samples take. */
#include <math.h>

#include "model.h"

/* With fewer, two threads would seem to be one more often than once in twenty times. */
#define MIN_TURNS	5
/* Two equal sets of threads take turns as two would that have this part in common. */
#define SAME_THREADS	(2.0 / 3)

/* Turns are counted for the first use of a unit that reads it, and the first that writes it. */
static int first_use(const struct model *model, int unit, bool is_write)
{
	for (u32 i = 0; i < model->nr_uses; i++) {
		if ((int)model->uses[i].unit == unit && model->uses[i].is_write == is_write)
			return i;
	}
	return -1;
}

static void add_turns(struct turns *turns, const struct evidence_turn *row)
{
	turns->nr += row->nr;
	turns->nr_apart += row->nr_apart;
}

/* Its offset in the struct, which may be a part of the type that the record has for it. */
static int use_of_site(const struct model *model, const struct evidence_site *site)
{
	vector__for_each(&model->type->sites, own) {
		if ((*own)->row.index == site->row.index)
			return first_use(model, shape__unit_at(model->shape, (*own)->access.offset),
					 site->access.kind != DATA_ACCESS_LOAD);
	}
	return -1;
}

void model__count_turns(struct model *model)
{
	const struct evidence_turn *row;

	evidence__for_each(model->basis.evidence, EVIDENCE_TURNS, row) {
		const struct visit *first = model__visit_of(model, row->sites[0]);
		const struct visit *second = model__visit_of(model, row->sites[1]);
		int a, b;

		if (!first || !second)
			continue;

		add_turns(&model->turns, row);
		add_turns(&model->by_visit[min(first, second) - model->visits]
					  [max(first, second) - model->visits], row);
		a = use_of_site(model, row->sites[0]);
		b = use_of_site(model, row->sites[1]);
		if (a >= 0 && b >= 0)
			add_turns(&model->by_use[min(a, b)][max(a, b)], row);
	}
}

/* The chance that one thread makes both.  What has too few turns goes by its visit. */
static double chance_of_one_thread(const struct model *model, u32 a, const struct visit *of_a,
				   u32 b, const struct visit *of_b)
{
	int x = first_use(model, model->uses[a].unit, model->uses[a].is_write);
	int y = first_use(model, model->uses[b].unit, model->uses[b].is_write);
	const struct turns *turns = &model->by_use[min(x, y)][max(x, y)];

	if (turns->nr < MIN_TURNS && of_a && of_b)
		turns = &model->by_visit[min(of_a, of_b) - model->visits]
					[max(of_a, of_b) - model->visits];
	if (turns->nr < MIN_TURNS)
		turns = &model->turns;
	if (turns->nr < MIN_TURNS)
		return !evidence__nr(model->basis.evidence, EVIDENCE_TURNS);
	return 1 - turns->nr_apart / turns->nr;
}

bool model__are_apart(const struct model *model, u32 a, const struct visit *of_a, u32 b,
		      const struct visit *of_b)
{
	return 1 - chance_of_one_thread(model, a, of_a, b, of_b) > MODEL_SELDOM;
}

static double in_their_visits(const struct model *model, u32 a, u32 b)
{
	return chance_of_one_thread(model, a, &model->visits[model->uses[a].visit], b,
				    &model->visits[model->uses[b].visit]);
}

/* As a lock and what it guards: in two lines, each line would change hands as the one does. */
bool model__travel_together(const struct model *model, u32 written, u32 other)
{
	const struct use *w = &model->uses[written], *o = &model->uses[other];

	for (u32 i = 0; i < model->nr_uses; i++) {
		const struct use *use = &model->uses[i];

		if (use->is_write && use->unit == o->unit && use->offset < o->offset + o->width &&
		    o->offset < use->offset + use->width && use->rate > MODEL_SELDOM * w->rate &&
		    in_their_visits(model, written, i) >
		    SAME_THREADS * fmax(in_their_visits(model, written, written),
					in_their_visits(model, i, i)))
			return true;
	}
	return false;
}
