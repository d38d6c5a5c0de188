// SPDX-License-Identifier: GPL-2.0
/*
 * Build an order in one go.  Three jobs that use 40 bytes each gain nothing from one cold member
 * between two of them, only from one behind each.  No single move leads there.
 */
#include "model.h"

#define NO_GROUP	UINT16_MAX

/* @group_of has the visit that each unit goes with.  @end counts from the start of a line. */
struct packer {
	const struct model	*model;
	struct order		*order;
	u16			group_of[SHAPE_MAX_MEMBERS];
	bool			is_done[SHAPE_MAX_MEMBERS];
	u32			nr, first, last;
	u64			end;
};

static u32 alignment_of(const struct shape *shape, u32 unit)
{
	return shape->slots[shape->units[unit].first].alignment;
}

static u64 end_with(const struct packer *p, u64 end, u32 unit)
{
	return ALIGN(end, (u64)alignment_of(p->model->shape, unit)) +
	       p->model->shape->units[unit].size;
}

static void append(struct packer *p, u32 unit)
{
	p->order->units[p->nr++] = unit;
	p->is_done[unit] = true;
	p->end = end_with(p, p->end, unit);
}

/* Return where @group would end.  The most aligned come first, which leaves no holes. */
static u64 add_group(struct packer *p, u32 group, bool is_trial)
{
	u64 end = p->end;

	for (u32 alignment = p->model->shape->alignment; alignment; alignment /= 2) {
		for (u32 unit = p->first; unit <= p->last; unit++) {
			if (p->group_of[unit] != group || p->is_done[unit] ||
			    alignment_of(p->model->shape, unit) != alignment)
				continue;
			end = end_with(p, end, unit);
			if (!is_trial)
				append(p, unit);
		}
	}
	return end;
}

/* If @group would fit a line but not the rest of this one, put members of no group before it. */
static void fill_line(struct packer *p, u32 group)
{
	u64 line = p->model->shape->line_size, next = ALIGN(p->end, line);
	u64 end = add_group(p, group, true), size = end - p->end;

	for (u32 unit = p->first; end > next && size <= line && unit <= p->last; unit++) {
		if (p->end < next && p->group_of[unit] == NO_GROUP && !p->is_done[unit] &&
		    end_with(p, p->end, unit) + size <= next + line)
			append(p, unit);
	}
}

/* Each unit goes with the costliest visit that is more likely to use it than not. */
static bool find_groups(struct packer *p)
{
	const struct shape *shape = p->model->shape;
	bool is_found = false;

	memset(p->group_of, 0xff, sizeof(p->group_of));
	model__for_each_visit(p->model, visit) {
		if (visit->count.cost < MODEL_SELDOM * p->model->visits->count.cost)
			break;

		vector__for_each(&visit->touches, touch) {
			u32 unit = p->model->uses[touch->use].unit;

			if (2 * touch->chance < 1 || shape->units[unit].stays ||
			    p->group_of[unit] != NO_GROUP)
				continue;
			p->group_of[unit] = visit - p->model->visits;
			if (!is_found)
				p->first = p->last = unit;
			is_found = true;
		}
	}

	/* Only the units around the costliest are packed, up to those that stay. */
	while (p->first && !shape->units[p->first - 1].stays)
		p->first--;
	while (p->last + 1 < shape->nr_units && !shape->units[p->last + 1].stays)
		p->last++;
	return is_found;
}

/* Where in a line most objects start. */
static u64 usual_start(const struct model *model)
{
	const struct evidence_population *seen = model->population;
	u32 most = 0;

	for (u32 i = 0; seen && i < EVIDENCE_NR_STARTS; i++)
		most = seen->starts[i] > seen->starts[most] ? i : most;
	return most * model->shape->line_size / EVIDENCE_NR_STARTS;
}

bool model__pack(const struct model *model, struct order *order)
{
	struct packer p = { .model = model, .order = order, .end = usual_start(model) };

	if (!find_groups(&p))
		return false;

	memset(order->gaps, GAP_NONE, model->shape->nr_units + 1);
	for (u32 unit = 0; unit <= p.last; unit++) {
		if (unit < p.first) {
			append(&p, unit);
		} else if (p.group_of[unit] != NO_GROUP && !p.is_done[unit]) {
			fill_line(&p, p.group_of[unit]);
			add_group(&p, p.group_of[unit], false);
		}
	}
	for (u32 unit = 0; unit < model->shape->nr_units; unit++) {
		if (!p.is_done[unit])
			append(&p, unit);
	}
	return true;
}
