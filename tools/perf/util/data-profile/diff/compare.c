// SPDX-License-Identifier: GPL-2.0
/* Pair what two records have by the same name. */
#include <math.h>
#include <linux/ctype.h>

#include "../fields/names.h"
#include "../fields/part.h"
#include "../input/memory.h"
#include "compare.h"

/* A field is hot with this percentage of its type's samples or cost, and this many samples. */
#define HOT_PERCENT	5
#define HOT_SAMPLES	5

bool diff__same_sampler(const struct evidence_sampler *a, const struct evidence_sampler *b)
{
	return !strcmp(a->name, b->name) && a->min_latency == b->min_latency;
}

const struct evidence_sampler *diff__find_sampler(const struct evidence *evidence,
						  const struct evidence_sampler *other)
{
	const struct evidence_sampler *sampler;

	evidence__for_each(evidence, EVIDENCE_SAMPLERS, sampler) {
		if (diff__same_sampler(sampler, other) ||
		    evidence__nr(evidence, EVIDENCE_SAMPLERS) == 1)
			break;
	}
	return sampler;
}

/* The width of a bit field may change. */
static char *without_width(char *path)
{
	char *colon = path ? strrchr(path, ':') : NULL;

	if (colon && isdigit(colon[1]))
		*colon = '\0';
	return path;
}

static u64 party_of(const struct evidence_side *seen)
{
	struct sharing_side side = {
		.type		= seen->type,
		.variable	= seen->number ?: seen->variable,
		.offset		= seen->offset,
	};
	char path[FIELD_NAME_MAX];

	return evidence__mix(evidence__mix(0, str_hash(dtype__name(side.type))),
			     str_hash(sharing_side__path(&side, path, sizeof(path)) ?
				      without_width(path) : side.variable ?: ""));
}

static int init_side(struct diff_side *side, const struct diff_side *other, const char *names)
{
	/* The length of the run counts only if both sides know it. */
	double run = other->sampler->busy_ns ? evidence_sampler__run_cost(side->sampler) :
					       (double)side->sampler->count.cost;
	struct data_selection selection = { .name = names };
	const struct evidence_fight *fight;

	side->parties = calloc(evidence__nr(side->evidence, EVIDENCE_FIGHTS) + 1,
			       sizeof(*side->parties));
	if (!side->parties)
		return -ENOMEM;

	side->work = run - side->sampler->unexplained;
	evidence__for_each(side->evidence, EVIDENCE_FIGHTS, fight) {
		for (int i = 0; i < EVIDENCE_NR_SIDES; i++)
			side->parties[fight->row.index][i] = party_of(&fight->sides[i]);
		if (fight->sampler == side->sampler && !fight->is_guess)
			side->work -= fight->cost;
	}
	/* A run that did nothing but fight still did the work of one sample. */
	side->work = fmax(side->work, fmax(run, 1) / (side->sampler->count.samples ?: 1));

	return evidence__select(side->evidence, &selection, NULL, &side->types) ?:
	       sharing_report__init(&side->sharing, side->evidence);
}

const struct sharing_verdict *comparison__pair(const struct comparison *diff, int side,
					       const struct sharing_verdict *verdict)
{
	const u64 *own = diff->sides[side].parties[verdict->fight->row.index];
	const struct diff_side *other = &diff->sides[!side];
	const struct sharing_verdict *found = NULL;

	diff_side__for_each_verdict(other, pair) {
		const u64 *its = other->parties[pair->fight->row.index];

		if (pair->kind != verdict->kind || pair->fight->sampler != other->sampler)
			continue;
		if (own[0] == its[0] && own[1] == its[1])
			return pair;

		/* Where both fields are written, either may be named first. */
		if (own[0] == its[1] && own[1] == its[0])
			found = pair;
	}
	return found;
}

static bool is_hot(const struct diff_place *place, const struct data_count *whole, double percent,
		   u64 least_samples)
{
	u64 samples = place->count.samples + place->covered;

	return samples >= least_samples && (100.0 * samples >= percent * whole->samples ||
					    100.0 * place->count.cost > percent * whole->cost);
}

bool diff_type__has_share(const struct diff_type *type, const struct diff_field *field,
			  double percent, u64 least_samples)
{
	return is_hot(&field->on[DIFF_OLD], &type->count[DIFF_OLD], percent, least_samples) ||
	       is_hot(&field->on[DIFF_NEW], &type->count[DIFF_NEW], percent, least_samples);
}

/*
 * A field that is hot on one side counts on both, so that noise around the limit
 * cannot change the outcome: only a move, or a new field, can.
 */
u64 diff_type__hot_lines(const struct diff_type *type, int side, u32 line_size)
{
	struct hashmap lines;
	u64 nr;

	hashmap__init_by_number(&lines);
	vector__for_each(&type->fields, field) {
		const struct diff_place *place = &field->on[side];
		/* Which elements of a long array are hot is not known. */
		u64 size = place->size && place->size <= line_size ? place->size : 1;

		if (place->exists && diff_type__has_share(type, field, HOT_PERCENT, HOT_SAMPLES)) {
			hashmap__add(&lines, place->offset / line_size, 0);
			hashmap__add(&lines, (place->offset + size - 1) / line_size, 0);
		}
	}
	nr = hashmap__size(&lines);
	hashmap__clear(&lines);
	return nr;
}

struct field_lister {
	struct diff_type		*type;
	int				side;
	const struct evidence_sampler	*sampler;
};

static int add_field(struct data_member *member, void *arg)
{
	const struct field *found = member->field;
	struct field_lister *lister = arg;
	struct diff_field *field;
	struct diff_place *place;

	/* @priv is set inside a member that has been listed. */
	if (member->priv || !found->member || !found->member->name ||
	    !object_part__is_whole(found->plain))
		return 0;

	member->priv = field = vector__push(&lister->type->fields);
	if (!field)
		return -ENOMEM;

	place = &field->on[lister->side];
	*place = (struct diff_place){ .exists = true, member->offset, member->size };
	for (size_t i = 0; i < member->hits.nr; i++) {
		const struct data_hit *hit = &member->hits.at[i];
		struct data_count count = evidence_site__cost(data_hit__site(hit), lister->sampler);

		if (hit->starts_here)
			data_count__add(&place->count, &count);
		else
			place->covered += count.samples;
	}
	field->path = without_width(strdup(field__path(found)));
	return field->path ? 0 : -ENOMEM;
}

static int compare_offsets(const void *a, const void *b)
{
	const struct diff_field *x = a, *y = b;

	return compare_numbers(x->on[x->on[DIFF_NEW].exists].offset,
			       y->on[y->on[DIFF_NEW].exists].offset) ?:
	       strcmp(x->path, y->path) ?: x->on[DIFF_NEW].exists - y->on[DIFF_NEW].exists;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((struct diff_field *)a)->path, ((struct diff_field *)b)->path) ?:
	       compare_offsets(a, b);
}

static int pair_fields(struct diff_type *type, const struct diff_side *sides)
{
	struct diff_field *last = NULL;
	int err = 0;

	for_each_diff_side(side) {
		struct field_lister lister = { type, side, sides[side].sampler };
		struct data_hits hits = {};

		if (type->on[side] && !err)
			err = selected_type__hits(type->on[side], NULL, &hits) ?:
			      data_type__walk(type->on[side]->type, &hits, add_field, &lister);
		free(hits.at);
	}
	if (err)
		return err;

	vector__sort(&type->fields, compare_paths);
	vector__for_each(&type->fields, field) {
		int side = field->on[DIFF_NEW].exists;

		if (last && !last->on[side].exists && !strcmp(last->path, field->path)) {
			last->on[side] = field->on[side];
			free(field->path);
		} else {
			last = last ? last + 1 : type->fields.at;
			*last = *field;
		}
	}
	type->fields.nr = last ? last - type->fields.at + 1 : 0;
	vector__sort(&type->fields, compare_offsets);
	return 0;
}

static bool may_pair(struct dtype *a, struct dtype *b, bool by_id)
{
	return !strcmp(dtype__name(a), dtype__name(b)) &&
	       (!by_id || dtype__signature(a) == dtype__signature(b));
}

/* Of several types of one name, those with the same layout pair first, then the hottest. */
static int add_type(struct comparison *diff, struct hashmap *by_name, int side,
		    const struct selected_type *selected, bool by_id)
{
	const struct evidence_sampler *sampler = diff->sides[side].sampler;
	long key = str_hash(dtype__name(selected->type)), index = diff->types.nr;
	struct data_count count = {};
	struct hashmap_entry *entry;
	struct diff_type *type;

	vector__for_each(&selected->sites, site) {
		struct data_count own = evidence_site__cost(*site, sampler);

		data_count__add(&count, &own);
	}
	if (!count.samples)
		return 0;

	hashmap__for_each_key_entry(by_name, entry, key) {
		const struct selected_type *const *on = diff->types.at[entry->value].on;

		if (on[side] == selected)
			return 0;
		if (!on[side] && may_pair(on[!side]->type, selected->type, by_id))
			index = min(index, entry->value);
	}
	if (index == (long)diff->types.nr && by_id)
		return 0;
	if (index == (long)diff->types.nr &&
	    (!vector__push(&diff->types) || hashmap__append(by_name, key, index)))
		return -ENOMEM;

	type = &diff->types.at[index];
	type->on[side] = selected;
	type->count[side] = count;
	type->share = fmax(type->share, fmax(data_count__share(&count, &sampler->count),
					     data_count__heat(&count, &sampler->count)));
	return 0;
}

static int compare_shares(const void *a, const void *b)
{
	const struct selected_type *x = diff_type__either(a), *y = diff_type__either(b);

	return compare_numbers(((struct diff_type *)b)->share, ((struct diff_type *)a)->share) ?:
	       strcmp(x->name, y->name) ?:
	       compare_numbers(dtype__signature(x->type), dtype__signature(y->type));
}

bool diff_type__is_named(const struct diff_type *type, const struct comparison *diff,
			 const char *wanted)
{
	const struct evidence_alias *alias;

	for (int side = 0; side < DIFF_NR_SIDES; side++) {
		evidence__for_each(diff->sides[side].evidence, EVIDENCE_ALIASES, alias) {
			if (type->on[side] && dtype__same(alias->type, type->on[side]->type) &&
			    type_name__is_of(wanted, alias->type))
				return true;
		}
	}
	return type_name__is_of(wanted, diff_type__either(type)->type);
}

bool diff_type__has_verdict(const struct diff_type *type, const struct diff_side *side,
			    const struct sharing_verdict *verdict)
{
	const char *name = dtype__name(diff_type__either(type)->type);

	if (verdict->fight->sampler != side->sampler)
		return false;

	for (int i = 0; i < EVIDENCE_NR_SIDES; i++) {
		for_each_type_part(part, verdict->fight->sides[i].type,
				   verdict->fight->sides[i].offset) {
			if (!strcmp(dtype__name(dtype__plain(part.type)), name) ||
			    !strcmp(dtype__name(part.type), name))
				return true;
		}
	}
	return false;
}

bool diff_type__is_wanted(const struct diff_type *type, const struct comparison *diff)
{
	bool is_wanted = diff->names || type->share >= diff->min_percent;

	for_each_diff_side(index) {
		const struct diff_side *side = &diff->sides[index];

		for (size_t i = 0; i < side->sharing.nr_verdicts && !is_wanted; i++)
			is_wanted = diff_type__has_verdict(type, side, &side->sharing.verdicts[i]);
	}
	return is_wanted;
}

int comparison__init(struct comparison *diff)
{
	struct diff_side *old = &diff->sides[DIFF_OLD], *new = &diff->sides[DIFF_NEW];
	int err = init_side(old, new, diff->names) ?: init_side(new, old, diff->names);
	struct hashmap by_name;

	hashmap__init_by_number(&by_name);
	vector__for_each(&old->types, type)
		err = err ?: add_type(diff, &by_name, DIFF_OLD, type, /*by_id=*/false);
	for (int by_id = 1; by_id >= 0; by_id--) {
		vector__for_each(&new->types, type)
			err = err ?: add_type(diff, &by_name, DIFF_NEW, type, by_id);
	}
	hashmap__clear(&by_name);
	if (err)
		return err;

	vector__sort(&diff->types, compare_shares);
	vector__for_each(&diff->types, type)
		err = err ?: diff_type__is_wanted(type, diff) ? pair_fields(type, diff->sides) : 0;
	return err;
}

void comparison__exit(struct comparison *diff)
{
	vector__for_each(&diff->types, type) {
		vector__for_each(&type->fields, field)
			free(field->path);
		free(type->fields.at);
	}
	free(diff->types.at);

	for_each_diff_side(side) {
		selected_types__exit(&diff->sides[side].types);
		sharing_report__exit(&diff->sides[side].sharing);
		free(diff->sides[side].parties);
	}
}
