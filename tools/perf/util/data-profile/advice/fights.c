// SPDX-License-Identifier: GPL-2.0
/*
 * From verdicts to the model's terms.  A verdict names the two fields that were seen to wait.
 * But the fight is between two visits, and goes on between any other fields of theirs that
 * end up in one line, so each term has all such pairs.
 */
#include <math.h>

#include "../fields/names.h"
#include "model.h"

/* A wider gap than an allocator's header and rounding may hold another object. */
#define MAX_SPACING	24

static bool is_library(const struct evidence *evidence, struct dtype *type)
{
	const struct evidence_declaration *row;

	evidence__for_each(evidence, EVIDENCE_DECLARATIONS, row) {
		if (dtype__same(row->type, type))
			return row->origin.is_library;
	}
	return false;
}

/**
 * struct side - where a field of a verdict lies in the struct
 * @use: -1 if it is outside
 * @start: of the struct, in the verdict's type
 * @is_whole: the struct is that type
 * @is_wrapped: only library types part it from the other side, as the T of RwLock<T>
 */
struct side {
	int			use;
	const struct visit	*visit;
	u64			start;
	bool			is_whole, is_wrapped;
};

static struct side find_side(struct model *model, const struct sharing_side *field,
			     const struct sharing_side *other, bool is_write)
{
	struct side side = { .use = -1, .visit = model__visit_of(model, field->site) };
	bool is_whole = true, is_wrapped = false;

	for_each_type_part(part, field->type, field->offset) {
		if (dtype__same(dtype__plain(part.type), model->shape->type)) {
			side.use = model__findnew_use(model, part.offset, field->size ?: 1, true,
						      is_write);
			side.start = field->offset - part.offset;
			side.is_whole = is_whole;
			side.is_wrapped = is_wrapped;
			break;
		}

		is_wrapped = is_library(model->basis.evidence, dtype__plain(part.type)) &&
			     (is_wrapped || is_whole ||
			      other->offset - (field->offset - part.offset) <
			      dtype__size(part.type));
		is_whole = false;
	}
	return side;
}

static bool would_fight(const struct model *model, u32 written, const struct visit *writer,
			u32 other, const struct visit *visit)
{
	return model->uses[written].unit != model->uses[other].unit &&
	       model__are_apart(model, written, writer, other, visit) &&
	       !model__travel_together(model, written, other);
}

/* Pair @written with what the disturbed visit uses, and with what may be used unseen. */
static int add_victims(struct model *model, struct term *term, u32 written, double weight)
{
	const struct visit *disturbed = term->visits[1];
	int err = 0;

	for (size_t i = 0; disturbed && i < disturbed->touches.nr && !err; i++) {
		const struct touch *touch = &disturbed->touches.at[i];

		if (term->kind == TERM_NEXT ||
		    would_fight(model, written, term->visits[0], touch->use, disturbed))
			err = term__add_pair(term, written, touch->use, weight * touch->risk);
	}
	for (u32 i = 0; term->kind == TERM_FALSE && i < model->nr_uses && !err; i++) {
		if (model->uses[i].is_unseen && model->uses[i].unit != model->uses[written].unit)
			err = term__add_pair(term, written, i, weight * MODEL_SELDOM);
	}
	return err;
}

static int add_rivals(struct model *model, struct term *term, u32 written, u32 disturbed)
{
	const struct visit *writer = term->visits[0];
	int err = term__add_pair(term, written, disturbed, 1) ?:
		  add_victims(model, term, written, 1);

	for (size_t i = 0; writer && i < writer->touches.nr && !err; i++) {
		const struct touch *touch = &writer->touches.at[i];

		/* What else the writer writes is on its side only if the same threads write it. */
		if (model->uses[touch->use].is_write && touch->use != written &&
		    model__travel_together(model, written, touch->use))
			err = add_victims(model, term, touch->use, touch->chance);
	}
	return err;
}

/* Whether the bytes of @index change hands, wherever they lie. */
static bool is_truly_shared(const struct model *model, u32 index, const struct visit *visit)
{
	const struct use *own = &model->uses[index];

	for (u32 i = 0; i < model->nr_uses; i++) {
		const struct use *use = &model->uses[i];

		if (use->rate && (use->is_write || own->is_write) && use->unit == own->unit &&
		    model__are_apart(model, index, visit, i, &model->visits[use->visit]))
			return true;
	}
	return false;
}

/* Of a true term, what the visit truly shares; of any other, all that it uses or just writes. */
static int add_uses(struct model *model, struct term *term, u32 use, bool only_writes)
{
	const struct visit *visit = term->visits[0];
	int err = term__add_pair(term, use, use, 1);

	for (size_t i = 0; visit && i < visit->touches.nr && !err; i++) {
		const struct touch *touch = &visit->touches.at[i];

		if (term->kind == TERM_TRUE ? is_truly_shared(model, touch->use, visit) :
					      !only_writes || model->uses[touch->use].is_write)
			err = term__add_pair(term, touch->use, touch->use, touch->risk);
	}
	return err;
}

static int add_term(struct model *model, const struct sharing_verdict *verdict,
		    enum term_kind kind, struct side first, struct side second, bool only_writes)
{
	struct term *term = model__findnew_term(model, kind, first.visit, second.visit);

	if (!term)
		return 0;

	term->verdict = term->verdict ?: verdict;
	term->cost += verdict->fight->cost;
	term->samples += verdict->samples;
	if (kind == TERM_FALSE || kind == TERM_NEXT)
		return add_rivals(model, term, first.use, second.use);
	return add_uses(model, term, first.use, only_writes);
}

/*
 * A fight belongs to the innermost struct that has both sides in different members.  If they
 * are in two objects, it belongs to each.  A library's type hands it on to the user's inside.
 */
static int add_verdict(struct model *model, const struct sharing_verdict *verdict)
{
	struct side written = find_side(model, &verdict->written, &verdict->disturbed, true);
	struct side disturbed = find_side(model, &verdict->disturbed, &verdict->written, false);
	struct side own = written.use >= 0 ? written : disturbed, none = {};
	bool has_both = written.use >= 0 && disturbed.use >= 0;
	bool is_neighbour = verdict->kind == SHARING_NEIGHBOUR;
	bool only_writes = !has_both && written.use >= 0;
	u64 stride = verdict->fight->stride;

	if (own.use < 0)
		return 0;

	model->fought += verdict->fight->cost;
	if (has_both && !is_neighbour && written.start == disturbed.start) {
		if (verdict->kind == SHARING_TRUE ||
		    model->uses[written.use].unit == model->uses[disturbed.use].unit)
			return add_term(model, verdict, TERM_TRUE, disturbed, none, false);
		return add_term(model, verdict, TERM_FALSE, written, disturbed, false);
	}

	if (has_both && is_neighbour && own.is_whole &&
	    stride < model->shape->type->size + MAX_SPACING)
		return add_term(model, verdict, TERM_NEXT, written, disturbed, false);
	if (own.is_wrapped || (is_neighbour && own.is_whole))
		return add_term(model, verdict, TERM_OUTSIDE, own, none, only_writes);
	return 0;
}

static int add_unseen_members(struct model *model)
{
	const struct shape *shape = model->shape;
	bool *is_seen = calloc(shape->nr_units, sizeof(*is_seen));

	for (u32 i = 0; is_seen && i < model->nr_uses; i++)
		is_seen[model->uses[i].unit] = true;
	for (u32 i = 0; is_seen && i < shape->nr_units; i++) {
		int use = is_seen[i] || !shape->units[i].size ? -1 :
			  model__findnew_use(model, shape->units[i].offset, shape->units[i].size,
					     false, false);

		if (use >= 0)
			model->uses[use].is_unseen = true;
	}
	free(is_seen);
	return is_seen ? 0 : -ENOMEM;
}

/* Each write makes a reader miss once, at the price of many hits.  So even a rare one counts. */
static int add_risks(struct model *model)
{
	struct term *term = model__findnew_term(model, TERM_RISK, NULL, NULL);
	int err = 0;

	term->cost = model->cost;
	term->samples = INFINITY;
	vector__for_each(&model->whole.touches, written) {
		const struct visit *writer = &model->visits[model->uses[written->use].visit];

		vector__for_each(&model->whole.touches, other) {
			double weight = fmin(written->chance * DATA_ASSUMED_MISS / MODEL_HIT,
					     other->chance);

			if (!err && weight && model->uses[written->use].is_write &&
			    would_fight(model, written->use, writer, other->use,
					&model->visits[model->uses[other->use].visit]))
				err = term__add_pair(term, written->use, other->use, weight);
		}
	}
	return err;
}

int model__add_fights(struct model *model)
{
	const struct sharing_report *report = model->basis.sharing;
	int err = add_risks(model);

	if (!err && model__is_blind(model))
		err = add_unseen_members(model);
	for (size_t i = 0; i < report->nr_verdicts + report->nr_guesses && !err; i++) {
		if (report->verdicts[i].fight->sampler == model->basis.sampler)
			err = add_verdict(model, &report->verdicts[i]);
	}
	return err;
}
