// SPDX-License-Identifier: GPL-2.0
/* From the record's sites and touches to visits: which bytes of which units, and how likely. */
#include <math.h>

#include "util/typeinfo/layout.h"
#include "model.h"

/* A touch of the record, or a site by itself, at @offset in the struct. */
struct access {
	u64	offset;
	u32	width;
	bool	is_indexed, is_write;
	double	risk, samples;
};

struct draft {
	struct visit	visit;
	u64		most;
	DECLARE_VECTOR(accesses, struct access);
};

/* @sites has the struct's own by their row.index, until they are in a draft. */
struct drafts {
	struct draft	*at;
	size_t		nr, room;
	struct hashmap	sites;
};

/* Widen *@offset and *@width to the outermost array that holds them. */
static void widen_to_array(const struct shape *shape, u64 *offset, u64 *width)
{
	struct dtype *type = shape->type;
	u64 inner = *offset;

	for (int depth = 0; (type = dtype__plain(type)) && depth < DTYPE_MAX_DEPTH; depth++) {
		if (type->kind == DTYPE_ARRAY) {
			*offset -= inner;
			*width = type->size ?: 2 * shape->line_size;
			return;
		}
		type = dtype__descend(type, &inner);
	}
}

int model__findnew_use(struct model *model, u64 offset, u64 width, bool is_indexed, bool is_write)
{
	const struct shape *shape = model->shape;
	const struct shape_unit *unit;
	struct use key = { .is_write = is_write };
	int index;

	if (is_indexed)
		widen_to_array(shape, &offset, &width);
	index = shape__unit_at(shape, offset);
	if (index < 0)
		return -1;

	unit = &shape->units[index];
	key.unit = index;
	key.offset = offset - unit->offset;
	key.width = unit->is_open ? width : min(width, unit->size - key.offset);
	for (u32 i = 0; i < model->nr_uses; i++) {
		const struct use *use = &model->uses[i];

		if (use->unit == key.unit && use->offset == key.offset && use->width == key.width &&
		    use->is_write == is_write)
			return i;
	}
	if (model->nr_uses == MODEL_MAX_USES)
		return -1;

	model->uses[model->nr_uses] = key;
	return model->nr_uses++;
}

const struct visit *model__visit_of(const struct model *model, const struct evidence_site *site)
{
	long index;

	return hashmap__find(&model->visit_of, site->row.index, &index) ? &model->visits[index] :
	       NULL;
}

static int add_access(struct draft *draft, const struct access *access)
{
	struct access *slot = vector__push(&draft->accesses);

	if (slot)
		*slot = *access;
	return slot ? 0 : -ENOMEM;
}

/* A step of an index that is a multiple of the struct's size goes to another object. */
static bool is_indexed(const struct model *model, u32 stride)
{
	return stride && (!model->shape->type->size || stride % model->shape->type->size ||
			  model->shape->units[model->shape->nr_units - 1].is_open);
}

static int claim_site(struct model *model, struct drafts *drafts, const struct evidence_site *site)
{
	struct draft *draft = &drafts->at[drafts->nr - 1];
	struct data_count count = evidence_site__cost(site, model->basis.sampler);

	if (!draft->visit.site || count.cost > draft->most)
		draft->visit.site = site;
	draft->most = max(draft->most, count.cost);
	data_count__add(&draft->visit.count, &count);
	draft->visit.nr_sites++;
	return hashmap__add(&model->visit_of, site->row.index, drafts->nr - 1) == -ENOMEM ?
	       -ENOMEM : 0;
}

static bool is_claimed(const struct model *model, const struct evidence_site *site)
{
	return hashmap__find(&model->visit_of, site->row.index, NULL);
}

/* The record's visits are in terms of the type that the code names, which may hold the struct. */
static int read_touches(struct model *model, struct drafts *drafts)
{
	const struct evidence_site *first, *own, *last = NULL;
	const struct evidence_touch *row;
	int err = 0;

	evidence__for_each(model->basis.evidence, EVIDENCE_TOUCHES, row) {
		u64 offset;

		if (err || !hashmap__find(&drafts->sites, row->visit->row.index, &first))
			continue;

		offset = row->offset - row->visit->access.offset + first->access.offset;
		if (first != row->visit && offset >= model->shape->type->size)
			continue;
		if (row->visit != last && !vector__push(drafts))
			return -ENOMEM;
		last = row->visit;

		if (row->site && hashmap__find(&drafts->sites, row->site->row.index, &own) &&
		    !is_claimed(model, own))
			err = claim_site(model, drafts, own);
		err = err ?: add_access(&drafts->at[drafts->nr - 1], &(struct access){
			offset, row->width ?: 1, is_indexed(model, row->stride), row->is_write,
			fmin(1.0 * row->chance / EVIDENCE_PARTS, 1), row->samples
		});
	}
	return err;
}

static int add_lone_site(struct model *model, struct drafts *drafts,
			 const struct evidence_site *site)
{
	const struct data_access *access = &site->access;
	u64 samples = evidence_site__cost(site, model->basis.sampler).samples;

	if (!samples || is_claimed(model, site) || access->kind == DATA_ACCESS_PREFETCH)
		return 0;
	if (!vector__push(drafts))
		return -ENOMEM;

	return claim_site(model, drafts, site) ?:
	       add_access(&drafts->at[drafts->nr - 1], &(struct access){
			access->offset, access->width ?: 1, is_indexed(model, access->stride),
			access->kind != DATA_ACCESS_LOAD, 1, samples
	       });
}

/* The samples of the accesses that may be in one line with the byte at @offset. */
static double samples_near(const struct model *model, const struct draft *draft, u64 offset)
{
	double line = model->shape->line_size, sum = 0;

	vector__for_each(&draft->accesses, access)
		sum += access->samples * fmax(1 - fabs((double)access->offset - offset) / line, 0);
	return sum;
}

/*
 * A sampler of all accesses counts how often each one runs.  Any other is blind to one that
 * hits a line which another has fetched, but would see some access to each line that is used.
 */
static double chance_of(const struct model *model, const struct draft *draft,
			const struct access *access)
{
	double counted = fmin(access->samples / draft->visit.rate, 1);

	if (access->risk == 1 || !model__is_blind(model))
		return access->risk == 1 ? 1 : counted;
	return fmin(fmax(access->risk, counted), samples_near(model, draft, access->offset) /
		    samples_near(model, draft, draft->visit.site->access.offset));
}

static int add_touch(struct visit *visit, u32 use, double chance, double risk)
{
	struct touch *touch = NULL;

	vector__for_each(&visit->touches, known)
		touch = known->use == use ? known : touch;
	touch = touch ?: vector__push(&visit->touches);
	if (!touch)
		return -ENOMEM;

	*touch = (struct touch){ use, fmax(touch->chance, chance), fmax(touch->risk, risk) };
	return 0;
}

/* A wide access is several, once its members are apart.  A bitfield is read with its word. */
static int touch_bytes(struct model *model, struct visit *visit, const struct access *access,
		       double chance)
{
	/* A write that others would wait for has samples, even if the sampler is blind. */
	double risk = model__is_blind(model) && !access->is_write ? fmax(access->risk, chance) :
		      chance;
	u64 end = access->offset + access->width;
	int err = 0;

	for (u64 at = access->offset; at < end && risk && !err; at++) {
		int index = model__findnew_use(model, at, end - at, access->is_indexed,
					       access->is_write);
		const struct use *use = &model->uses[max(index, 0)];
		const struct shape_unit *unit = &model->shape->units[use->unit];

		if (index < 0)
			continue;
		if (use->width > model->shape->line_size)
			visit->other_lines = fmax(visit->other_lines, chance);
		err = add_touch(visit, index, chance, risk);
		at = model->shape->slots[unit->first].is_bitfield ? end :
		     max(at, unit->offset + use->offset + use->width - 1);
	}
	return err;
}

static int compare_touches(const void *a, const void *b)
{
	const struct touch *x = a, *y = b;

	return compare_numbers(y->chance, x->chance) ?: compare_numbers(x->use, y->use);
}

static int add_visit(struct model *model, struct draft *draft)
{
	struct visit *visit = &model->visits[model->nr_visits++];
	int err = 0;

	draft->visit.rate = draft->visit.count.samples;
	if (!model__is_blind(model))
		draft->visit.rate /= draft->visit.nr_sites;

	*visit = draft->visit;
	vector__for_each(&draft->accesses, access)
		err = err ?: touch_bytes(model, visit, access, chance_of(model, draft, access));
	vector__sort(&visit->touches, compare_touches);

	vector__for_each(&visit->touches, touch) {
		struct use *use = &model->uses[touch->use];
		double rate = visit->rate * touch->chance;

		use->rate += rate;
		if (rate > use->visit_rate) {
			use->visit_rate = rate;
			use->visit = visit - model->visits;
		}
	}
	return err;
}

static int add_whole(struct model *model)
{
	double most = 0;
	int err = 0;

	for (u32 i = 0; i < model->nr_uses; i++)
		most = fmax(most, model->uses[i].rate);
	for (u32 i = 0; i < model->nr_uses && most && !err; i++) {
		double chance = model->uses[i].rate / most;

		if (model->uses[i].width > model->shape->line_size)
			model->whole.other_lines += chance;
		err = add_touch(&model->whole, i, chance, chance);
	}
	vector__sort(&model->whole.touches, compare_touches);
	return err;
}

static int compare_costs(const void *a, const void *b)
{
	const struct visit *x = *(const void * const *)a, *y = *(const void * const *)b;

	return compare_numbers(y->count.cost, x->count.cost) ?: compare_numbers(x, y);
}

/* Add the costliest, and make @model->visit_of refer to them in place of the drafts. */
static int keep_costliest(struct model *model, struct drafts *drafts)
{
	struct draft **ranked = calloc(drafts->nr + 1, sizeof(*ranked));
	long *places = calloc(drafts->nr + 1, sizeof(*places));
	int err = ranked && places ? 0 : -ENOMEM;

	for (size_t i = 0; i < drafts->nr && !err; i++)
		ranked[i] = &drafts->at[i];
	if (!err)
		qsort(ranked, drafts->nr, sizeof(*ranked), compare_costs);
	for (size_t i = 0; i < drafts->nr && !err; i++) {
		if (model->nr_visits < MODEL_MAX_VISITS && ranked[i]->visit.count.samples) {
			err = add_visit(model, ranked[i]);
			places[ranked[i] - drafts->at] = model->nr_visits;
		}
	}

	vector__for_each(&model->type->sites, site) {
		long index = (*site)->row.index, draft;

		if (!err && hashmap__delete(&model->visit_of, index, NULL, &draft) && places[draft])
			err = hashmap__add(&model->visit_of, index, places[draft] - 1);
	}
	free(ranked);
	free(places);
	return err;
}

int model__find_visits(struct model *model)
{
	struct drafts drafts = {};
	int err = 0;

	hashmap__init_by_number(&drafts.sites);
	vector__for_each(&model->type->sites, site)
		err = err ?: hashmap__set(&drafts.sites, (*site)->row.index, *site, NULL, NULL);
	err = err ?: read_touches(model, &drafts);
	vector__for_each(&model->type->sites, site)
		err = err ?: add_lone_site(model, &drafts, *site);
	err = err ?: keep_costliest(model, &drafts) ?: add_whole(model);

	vector__for_each(&drafts, draft)
		free(draft->accesses.at);
	free(drafts.at);
	hashmap__clear(&drafts.sites);
	return err;
}
