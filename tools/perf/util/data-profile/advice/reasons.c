// SPDX-License-Identifier: GPL-2.0
/* Say why each member moves: by the strongest evidence that the new order acts on. */
#include <math.h>
#include <stdio.h>

#include "advice.h"

/* A unit is cold with less than this part of the samples of the hottest. */
#define COLD	0.01

static bool share_line(const struct order *order, u32 a, u32 b)
{
	const struct shape *shape = order->shape;
	u64 line = shape->line_size;

	return order->offsets[a] / line <= (order->offsets[b] + shape->units[b].size - 1) / line &&
	       order->offsets[b] / line <= (order->offsets[a] + shape->units[a].size - 1) / line;
}

static double rate_of(const struct model *model, u32 unit)
{
	double rate = 0;

	for (u32 i = 0; i < model->nr_uses; i++)
		rate += model->uses[i].unit == unit ? model->uses[i].rate : 0;
	return rate;
}

/* These return what asprintf() does, or 0 if they have no reason to give. */

static int by_verdict(const struct advice *advice, u32 unit, char **reason)
{
	const struct advice_evidence *evidence = &advice->evidence;
	const struct sharing_verdict *verdict = evidence->sharing->verdicts;

	for (size_t i = 0; i < evidence->sharing->nr_verdicts; i++, verdict++) {
		int written = advice_evidence__unit_of(evidence, &verdict->written);
		int disturbed = advice_evidence__unit_of(evidence, &verdict->disturbed);
		u32 cpus = verdict->written.nr_cpus;

		if (written != (int)unit && disturbed != (int)unit)
			continue;

		if (verdict->kind == SHARING_NEIGHBOUR && advice->units[unit].alignment) {
			return written == (int)unit ?
			       asprintf(reason, "written by %u CPU%s; disturbs the object beside it",
					cpus, cpus == 1 ? "" : "s") :
			       asprintf(reason, "disturbed by writes to the object beside it");
		}
		if (verdict->kind != SHARING_FALSE || written < 0 || disturbed < 0 ||
		    share_line(&advice->after, written, disturbed))
			continue;

		if (written != (int)unit)
			return asprintf(reason, "disturbed by writes to `%s`",
					advice__unit_name(advice, written));
		return asprintf(reason, "written by %u CPU%s; disturbs `%s`", cpus,
				cpus == 1 ? "" : "s", advice__unit_name(advice, disturbed));
	}
	return 0;
}

static int by_guessed_writer(const struct advice *advice, u32 unit, char **reason)
{
	const struct model *model = &advice->evidence.model;
	int writer = advice->evidence.guessed_writer;

	for (u32 i = 0; writer >= 0 && i < model->whole.nr_touches; i++) {
		u32 other = model->uses[model->whole.touches[i].use].unit;

		if (share_line(&advice->after, writer, other) ||
		    !share_line(&advice->before, writer, other))
			continue;
		if ((int)unit == writer)
			return asprintf(reason, "written by several threads; may disturb `%s`",
					advice__unit_name(advice, other));
		if (unit == other)
			return asprintf(reason, "may be disturbed by writes to `%s`",
					advice__unit_name(advice, writer));
	}
	return 0;
}

/* The unit in its new line that it is most often used with; best, one that was not there before. */
static int by_company(const struct advice *advice, u32 unit, char **reason)
{
	const struct model *model = &advice->evidence.model;
	const struct model_visit *v, *visit = NULL;
	const struct model_use *own = NULL, *other = NULL;
	double most = COLD * model->uses[model->whole.touches->use].rate;

	for (v = model->visits; v < model->visits + model->nr_visits; v++) {
		for (u32 i = 0; i < v->nr_touches * v->nr_touches; i++) {
			const struct model_touch *s = &v->touches[i / v->nr_touches];
			const struct model_touch *t = &v->touches[i % v->nr_touches];
			const struct model_use *a = &model->uses[s->use], *b = &model->uses[t->use];
			double rate = fmin(s->rate, t->rate);

			if (a->unit != unit || b->unit == unit ||
			    !share_line(&advice->after, unit, b->unit))
				continue;

			rate *= share_line(&advice->before, unit, b->unit) ? 1 : 2;
			if (rate > most) {
				most = rate;
				visit = v;
				own = a;
				other = b;
			}
		}
	}

	if (!visit)
		return 0;
	return asprintf(reason, "%s with `%s` in `%s%s`",
			own->is_write != other->is_write ? "used" : own->is_write ? "written" : "read",
			advice__unit_name(advice, other->unit), visit->name,
			strchr(visit->name, '(') ? "" : "()");
}

static int by_heat(const struct advice *advice, u32 unit, char **reason)
{
	const struct model *model = &advice->evidence.model;
	double rate = rate_of(model, unit), all = 0;

	for (u32 i = 0; i < model->nr_uses; i++)
		all += model->uses[i].rate;

	if (rate >= COLD * all)
		return asprintf(reason, "hot: %.0f%% of the accesses", 100 * rate / all);
	if (advice->units[unit].is_moved)
		return asprintf(reason, "cold");
	return asprintf(reason, order__position(&advice->after, unit) ?
			"starts a line, apart from the members before it" :
			"makes each object start a line");
}

int advice__find_reasons(struct advice *advice)
{
	for (u32 i = 0; i < advice->shape.nr_units; i++) {
		char *reason;

		if (!advice->units[i].is_moved && !advice->units[i].alignment)
			continue;

		if ((by_verdict(advice, i, &reason) ?: by_guessed_writer(advice, i, &reason) ?:
		     by_company(advice, i, &reason) ?: by_heat(advice, i, &reason)) < 0)
			return -ENOMEM;
		advice->units[i].reason = reason;
	}
	return 0;
}
