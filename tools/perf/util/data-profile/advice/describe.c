// SPDX-License-Identifier: GPL-2.0
/* Spell out a layout: which members move and why, and the steps for the source. */
#include <math.h>
#include <stdio.h>

#include "advice.h"

/* A unit is cold with less than this part of the accesses. */
#define COLD	0.01

static bool share_line(const struct order *order, u32 a, u32 b)
{
	const struct shape *shape = order->shape;
	u64 line = shape->line_size;

	return order->offsets[a] / line <= (order->offsets[b] + shape->units[b].size - 1) / line &&
	       order->offsets[b] / line <= (order->offsets[a] + shape->units[a].size - 1) / line;
}

/* These return what asprintf() does, or 0 if they have no reason to give. */

static int by_fight(const struct model *model, const struct term *term, u32 unit, char **reason)
{
	const char *may = term->verdict->fight->is_guess ? "may disturb" : "disturbs";
	u32 cpus = term->verdict->written.nr_cpus;

	vector__for_each(&term->pairs, pair) {
		const struct use *written = &model->uses[pair->uses[0]];
		const struct use *other = &model->uses[pair->uses[1]];

		if (other->is_unseen || (written->unit != unit && other->unit != unit))
			continue;

		if (written->unit == unit && written->is_write && term->kind != TERM_FALSE)
			return asprintf(reason, "written; %s the object beside it", may);
		if (term->kind != TERM_FALSE)
			return asprintf(reason, "disturbed by writes to the object beside it");
		if (written->unit == unit)
			return asprintf(reason, "written by %u CPU%s; %s `%s`", cpus,
					cpus == 1 ? "" : "s", may,
					shape__unit_name(model->shape, other->unit));
		return asprintf(reason, "%sdisturbed by writes to `%s`",
				term->verdict->fight->is_guess ? "may be " : "",
				shape__unit_name(model->shape, written->unit));
	}
	return 0;
}

static int by_fights(const struct model *model, const struct advice_plan *plan, u32 unit,
		     char **reason)
{
	int len = 0;

	model__for_each_term(model, term) {
		if (!len && term->verdict && plan->gains[term - model->terms] > 0)
			len = by_fight(model, term, unit, reason);
	}
	return len;
}

/* The unit in its new line that it is most often used with; best, one that was not there before. */
static int by_company(const struct model *model, const struct advice_plan *plan, u32 unit,
		      char **reason)
{
	const struct use *own = NULL, *other = NULL;
	const char *function = NULL;
	double most = COLD * model->visits->rate;

	model__for_each_visit(model, visit) {
		vector__for_each(&visit->touches, s) {
			for (size_t i = 0;
			     model->uses[s->use].unit == unit && i < visit->touches.nr; i++) {
				const struct use *use = &model->uses[visit->touches.at[i].use];
				double rate = visit->rate *
					      fmin(s->chance, visit->touches.at[i].chance) *
					      (share_line(model->today, unit, use->unit) ? 1 : 2);

				if (rate > most && use->unit != unit &&
				    share_line(&plan->order, unit, use->unit)) {
					most = rate;
					function = visit->site->function ?: "?";
					own = &model->uses[s->use];
					other = use;
				}
			}
		}
	}

	if (!function)
		return 0;
	return asprintf(reason, "%s with `%s` in `%s%s`",
			own->is_write != other->is_write ? "used" : own->is_write ? "written" : "read",
			shape__unit_name(model->shape, other->unit), function,
			strchr(function, '(') ? "" : "()");
}

static int by_heat(const struct model *model, const struct advice_plan *plan, u32 unit,
		   char **reason)
{
	double rate = 0, all = 0;

	for (u32 i = 0; i < model->nr_uses; i++) {
		all += model->uses[i].rate;
		rate += model->uses[i].unit == unit ? model->uses[i].rate : 0;
	}

	if (!plan->units[unit].is_moved)
		return asprintf(reason, plan->cause->verdict ?
				"keeps what is written out of the lines of what is not" :
				"makes each object use fewer lines");
	if (rate >= COLD * all)
		return asprintf(reason, "hot: %.0f%% of the accesses", 100 * rate / all);
	return asprintf(reason, "cold");
}

/* The end's gap goes after the last member or, if it is an alignment, on the struct. */
static void fill_steps(struct advice_plan *plan, struct source_step *step)
{
	const struct order *order = &plan->order;
	const struct shape *shape = order->shape;

	for (u32 i = 0; i < shape->nr_units; i++) {
		u32 index = order->units[i];
		const struct shape_unit *unit = &shape->units[index];

		step->pad_before = order->pads[index];
		step->align = order__is_aligned(order, index) ? order->align_to : 0;
		for (u32 m = unit->first; m < unit->first + unit->nr_members; m++, step++) {
			step->member = m;
			step->end = DIV_ROUND_UP(plan->bits[m] + shape->slots[m].bits, 8);
		}
	}
	step[-1].pad_after = order->pads[shape->nr_units];
	plan->source.align = order__is_aligned(order, shape->nr_units) ? order->align_to : 0;
}

static int describe_struct(struct advice *advice)
{
	const struct shape *shape = &advice->shape;
	const struct evidence *evidence = advice->model->basis.evidence;
	const struct dtype_origin *origin = &shape->declaration->origin;
	struct source_member *members = calloc(shape->nr_members, sizeof(*members));
	const char **files = calloc(evidence__nr(evidence, EVIDENCE_PROGRAM_FILES) + 1,
				    sizeof(*files));
	const struct evidence_program_file *file;

	advice->source = (struct source_struct){
		.name = origin->name, .language = origin->language, .file = origin->file,
		.line = origin->line, .build_dir = origin->build_dir, .md5 = origin->md5,
		.program_files = files, .members = members, .nr_members = shape->nr_members,
	};
	if (!members || !files)
		return -ENOMEM;

	evidence__for_each(evidence, EVIDENCE_PROGRAM_FILES, file) {
		if (file->program == shape->declaration->program)
			files[advice->source.nr_program_files++] = file->path;
	}
	for (u32 i = 0; i < shape->nr_members; i++) {
		const struct dtype_member_origin *m = &shape->origins[i];

		members[i] = (struct source_member){
			.name = shape->members[i].name, .line = m->line,
			.is_implicit = m->is_implicit, .is_aggregate = m->is_aggregate,
			.owns_memory = m->owns_memory, .has_destructor = m->has_destructor,
		};
	}
	return 0;
}

static int find_moved(const struct model *model, struct advice_plan *plan)
{
	bool moved[SHAPE_MAX_MEMBERS] = {};
	int err;

	/* Of two that part, it is the written one that a reader expects to go. */
	for (u32 i = 0; i < model->nr_uses; i++)
		moved[model->uses[i].unit] |= model->uses[i].is_write;
	err = order__find_moved(&plan->order, moved);
	for (u32 i = 0; i < model->shape->nr_units; i++)
		plan->units[i].is_moved = moved[i];
	return err;
}

int advice__describe(struct advice *advice, struct advice_plan *plan)
{
	const struct model *model = advice->model;
	const struct shape *shape = &advice->shape;
	struct source_step *steps = calloc(shape->nr_members, sizeof(*steps));

	plan->source.steps = steps;
	plan->units = calloc(shape->nr_units, sizeof(*plan->units));
	plan->bits = calloc(shape->nr_members, sizeof(*plan->bits));
	if (!steps || !plan->units || !plan->bits || find_moved(model, plan) ||
	    (!advice->source.members && describe_struct(advice)))
		return -ENOMEM;

	order__lay_out(&plan->order, plan->bits);
	fill_steps(plan, steps);

	for (u32 i = 0; i < shape->nr_units; i++) {
		bool is_last = i == plan->order.units[shape->nr_units - 1];
		char *reason;

		if (!plan->units[i].is_moved && !plan->order.gaps[i] &&
		    !(is_last && plan->order.pads[shape->nr_units]))
			continue;

		if ((by_fights(model, plan, i, &reason) ?:
		     (plan->units[i].is_moved ? by_company(model, plan, i, &reason) : 0) ?:
		     by_heat(model, plan, i, &reason)) < 0)
			return -ENOMEM;
		plan->units[i].reason = reason;
	}
	return 0;
}

void advice_plan__action(const struct advice_plan *plan, char *buf, size_t size)
{
	const struct order *order = &plan->order;
	bool pads = false, aligns = false;
	const char *more;
	u32 moved = 0;

	for (u32 i = 0; i <= order->shape->nr_units; i++) {
		if (i < order->shape->nr_units && plan->units[i].is_moved)
			moved += order->shape->units[i].nr_members;
		pads |= !!order->pads[i];
		aligns |= order__is_aligned(order, i);
	}

	more = aligns ? ", and align" : pads ? ", and pad" : "";
	if (moved)
		scnprintf(buf, size, "Move %u member%s%s", moved, moved == 1 ? "" : "s", more);
	else
		scnprintf(buf, size, "Keep the declared order%s", more);
}

void advice_plan__gain(const struct advice_plan *plan, char *buf, size_t size)
{
	int digits = plan->run_gain < 0.095;

	scnprintf(buf, size, "%s%.*f%% of the run (%.*f to %.*f%%)", plan->is_guess ? "perhaps " : "",
		  digits, 100 * plan->run_gain, digits, 100 * plan->low, digits, 100 * plan->high);
}
