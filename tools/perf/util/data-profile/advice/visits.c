// SPDX-License-Identifier: GPL-2.0
/* Turn runs of accesses into the model's visits: which bytes of which units, and how likely. */
#include <math.h>

#include "util/symbol.h"
#include "util/typeinfo/layout.h"
#include "runs.h"
#include "visits.h"

/* NULL once the model is full. */
static struct model_use *findnew_use(struct model *model, const struct model_use *key)
{
	struct model_use *use = model->uses;

	for (; use < model->uses + model->nr_uses; use++) {
		if (use->unit == key->unit && use->offset == key->offset &&
		    use->width == key->width && use->is_write == key->is_write)
			return use;
	}
	if (model->nr_uses == MODEL_MAX_USES)
		return NULL;

	model->nr_uses++;
	*use = *key;
	return use;
}

/**
 * struct likelihood - how often an instruction runs
 * @adds: to that of others on the same bytes, as if they were on different paths
 */
struct likelihood {
	double	chance, rate;
	bool	is_write, adds;
};

static void touch_use(struct model_visit *visit, u32 use, struct likelihood l)
{
	struct model_touch *touch = visit->touches;

	while (touch < visit->touches + visit->nr_touches && touch->use != use)
		touch++;
	visit->nr_touches += touch == visit->touches + visit->nr_touches;
	touch->use = use;
	touch->chance = fmin(l.adds ? touch->chance + l.chance : fmax(touch->chance, l.chance), 1);
	touch->rate = fmax(fmax(touch->rate, l.rate), touch->chance * visit->rate);
}

/* A wide access is several, once its members are apart. */
static void touch_bytes(struct model *model, struct model_visit *visit, u64 from, u64 to,
			struct likelihood l)
{
	const struct shape *shape = model->shape;

	for (u32 i = shape__unit_at(shape, from); i < shape->nr_units; i++) {
		const struct shape_unit *unit = &shape->units[i];
		u64 start = max(from, unit->offset), end = min(to, unit->offset + unit->size);
		struct model_use *use, key = {
			.unit		= i,
			.offset		= start - unit->offset,
			.width		= end - start,
			.is_write	= l.is_write,
		};

		if (unit->offset >= to)
			break;
		if (start >= end)
			continue;

		use = findnew_use(model, &key);
		if (use)
			touch_use(visit, use - model->uses, l);
		else
			visit->other_lines = fmax(visit->other_lines, l.chance);
	}
}

/* The size of the outermost array around *@offset that @stride walks, which it is set to. */
static u64 array_around(struct dtype *type, u64 *offset, u32 stride)
{
	u64 inner = *offset;

	for (int depth = 0; type && stride && depth < DTYPE_MAX_DEPTH; depth++) {
		type = dtype__plain(type);
		if (type && type->kind == DTYPE_ARRAY && stride < type->size) {
			*offset -= inner;
			return type->size;
		}
		type = dtype__descend(type, &inner);
	}
	return 0;
}

/* A bitfield is read with the rest of its word, which is not what the code is after. */
static void narrow_to_bitfields(const struct shape *shape, u64 *from, u64 *to)
{
	for (u32 i = shape__unit_at(shape, *from);
	     i < shape->nr_units && shape->units[i].offset < *to && *to - *from <= 8; i++) {
		const struct shape_unit *unit = &shape->units[i];

		if (shape->slots[unit->first].is_bitfield && unit->offset + unit->size > *from) {
			*from = max(*from, unit->offset);
			*to = min(*to, unit->offset + unit->size);
			return;
		}
	}
}

/* An index may reach any line of its array, but only those at its ends have neighbours. */
static void touch_access(struct model *model, struct model_visit *visit,
			 const struct access *access, struct likelihood l)
{
	u64 from = access->offset, line = model->shape->line_size;
	u64 size = array_around(model->shape->type, &from, access->stride);
	double part;

	if (from >= model->shape->type->size) {
		visit->other_lines = fmax(visit->other_lines, l.chance);
	} else if (size <= line) {
		u64 to = from + (size ?: access->width);

		narrow_to_bitfields(model->shape, &from, &to);
		touch_bytes(model, visit, from, to, l);
	} else {
		part = 0.5 * line / size;
		visit->other_lines = fmax(visit->other_lines, l.chance * (1 - 2 * part));
		l.chance *= part;
		l.rate *= part;
		touch_bytes(model, visit, from, from + line / 2, l);
		touch_bytes(model, visit, from + size - line / 2, from + size, l);
	}
}

static int compare_touches(const void *a, const void *b)
{
	const struct model_touch *x = a, *y = b;

	return compare_numbers(y->chance, x->chance) ?: compare_numbers(x->use, y->use);
}

/*
 * A loop over one member runs far more often than the visit is made.  So the
 * rate is that of the access which misses most, and what runs more often is sure.
 */
static double weight_of_visit(const struct run *run)
{
	const struct access *costliest = run->first;

	for (const struct access *a = run->first; a < run->first + run->nr; a++) {
		if (a->cost > costliest->cost && a->samples >= 8)
			costliest = a;
	}
	if (RUNS_ALIKE * costliest->weight < run->first->weight)
		return costliest->weight;
	return run->first->weight;
}

/* A caller is named only if it adds to what one function does. */
static const char *name_of_visit(const struct run *run)
{
	struct symbol *function = run->first->function;
	double samples = 0;

	for (const struct access *a = run->first; a < run->first + run->nr; a++)
		samples += a->function == function ? a->samples : 0;
	if (samples < 0.9 * run->samples)
		function = run->first->view.function;
	return function ? function->name : "?";
}

static void add_visit(struct model *model, const struct run *run, struct model_visit *visit)
{
	double weight = weight_of_visit(run), scale, sum = 0;

	for (const struct access *a = run->first; a < run->first + run->nr; a++)
		sum += a->samples ? a->weight : 0;

	/* Weights from the samples nearby count a sample many times. */
	scale = run->samples / sum;
	visit->name = name_of_visit(run);
	visit->rate = weight * scale;
	visit->cost = run->cost;
	visit->misses = run->misses / visit->rate;

	for (const struct access *a = run->first; a < run->first + run->nr && a->weight; a++) {
		touch_access(model, visit, a, (struct likelihood) {
			.chance		= fmin(a->weight / weight, 1),
			.rate		= a->weight * scale,
			.is_write	= a->is_write,
			.adds		= a->samples == a->weight,
		});
	}
	qsort(visit->touches, visit->nr_touches, sizeof(*visit->touches), compare_touches);
}

static void add_whole(struct model *model)
{
	double rates[MODEL_MAX_USES] = {}, most = 0;
	struct model_visit *whole = &model->whole;

	for (struct model_visit *v = model->visits; v < model->visits + model->nr_visits; v++) {
		whole->other_lines += v->rate * v->other_lines;
		model_visit__for_each_touch(v, t) {
			model->uses[t->use].rate += t->rate;
			rates[t->use] += v->rate * t->chance;
			most = fmax(most, rates[t->use]);
		}
	}

	most = fmax(most, whole->other_lines);
	whole->other_lines /= most;
	for (u32 use = 0; use < model->nr_uses; use++)
		touch_use(whole, use, (struct likelihood){ .chance = rates[use] / most });
	qsort(whole->touches, whole->nr_touches, sizeof(*whole->touches), compare_touches);
}

int visits__collect(struct model *model, const struct survey *survey, struct data_type *dt)
{
	struct runs runs;
	int err = runs__init(&runs, survey, dt);

	vector__for_each(&runs.list, run) {
		if (err || !run->samples)
			break;
		if (model->nr_visits < MODEL_MAX_VISITS)
			add_visit(model, run, &model->visits[model->nr_visits++]);
		else
			model->whole.cost += run->cost;
	}
	if (model->nr_uses)
		add_whole(model);

	runs__exit(&runs);
	return err;
}
