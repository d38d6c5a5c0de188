// SPDX-License-Identifier: GPL-2.0
/* Which types a view shows, with which sites, and in what order. */
#include <linux/string.h>
#include <linux/zalloc.h>

#include "../fields/field.h"
#include "../fields/names.h"
#include "../fields/text.h"
#include "../input/memory.h"
#include "select.h"

/* A struct and its typedefs are one type.  Those of a number are kept apart. */
static struct dtype *without_typedefs(struct dtype *type)
{
	return dtype__is_aggregate(dtype__plain(type)) ? dtype__plain(type) : type;
}

static long id_of(struct dtype *type)
{
	return dtype__signature(without_typedefs(type));
}

/* The name that is shown has '?' for control characters. */
static bool is_named(const char *wanted, const char *name, bool loosely)
{
	char *shown;
	bool found;

	if (loosely)
		return type_name__matches(wanted, name);

	shown = strchr(wanted, '?') ? data_text__printable(name) : NULL;
	found = type_name__is(wanted, shown ?: name);
	free(shown);
	return found;
}

/* Add to @chosen, of each sampled site, the outermost type that has the name.  Returns how many. */
static int choose(const struct evidence *evidence, const char *wanted, bool loosely,
		  struct hashmap *chosen)
{
	const struct evidence_site *site;
	struct hashmap_entry *entry;
	struct hashmap named;
	int nr = 0, err = 0;
	size_t bucket;

	hashmap__init_by_number(&named);
	hashmap__for_each_entry((&evidence->types->by_hash), entry, bucket) {
		struct dtype *type = entry->pvalue;

		if (is_named(wanted, dtype__name(type), loosely) ||
		    is_named(wanted, dtype__short_name(type), loosely))
			err = err ?: hashmap__set(&named, id_of(type), 0, NULL, NULL);
	}

	evidence__for_each(evidence, EVIDENCE_SITES, site) {
		for_each_type_part(part, site->access.type, site->access.offset) {
			if (site->nr_counts && hashmap__find(&named, id_of(part.type), NULL)) {
				err = err ?: hashmap__set(chosen, id_of(part.type), 0, NULL, NULL);
				nr++;
				break;
			}
		}
	}
	hashmap__clear(&named);
	return err ?: nr;
}

static int choose_all(const struct evidence *evidence, const char *list, struct hashmap *chosen,
		      char **missing)
{
	char *name;
	int nr = 0;

	while (nr >= 0 && (name = type_name__next(&list))) {
		/* "char*" is a glob, and "Item" is "db::Item", only if no type has that name. */
		nr = choose(evidence, name, false, chosen) ?: choose(evidence, name, true, chosen);
		if (!nr && !*missing)
			*missing = name;
		else
			free(name);
	}
	return min(nr, 0);
}

static const struct evidence_site *copy_for_part(struct selected_types *types,
						 const struct evidence_site *site,
						 const struct type_part *part)
{
	struct evidence_site **slot = vector__push(&types->copies), *copy;

	copy = slot ? *slot = memdup(site, sizeof(*site)) : NULL;
	if (copy) {
		copy->access.base += copy->access.base ? copy->access.offset - part->offset : 0;
		copy->access.type = dtype__plain(part->type);
		copy->access.offset = part->offset;
		copy->access.variable = NULL;
	}
	return copy;
}

/* @indexes has the place in @types of each id. */
static int add_site(struct selected_types *types, struct hashmap *indexes,
		    const struct evidence_site *site)
{
	long index = types->nr, id = id_of(site->access.type);
	const struct evidence_site **slot;

	if (!hashmap__find(indexes, id, &index) &&
	    (!vector__push(types) || hashmap__add(indexes, id, index)))
		return -ENOMEM;

	slot = vector__push(&types->at[index].sites);
	if (slot)
		*slot = site;
	return slot ? 0 : -ENOMEM;
}

static int gather(const struct evidence *evidence, const struct data_selection *selection,
		  const struct hashmap *chosen, struct selected_types *types)
{
	const struct evidence_site *site, *in_part;
	struct hashmap indexes;
	int err = 0;

	hashmap__init_by_number(&indexes);
	evidence__for_each(evidence, EVIDENCE_SITES, site) {
		for_each_type_part(part, site->access.type, site->access.offset) {
			if (!selection->name || hashmap__find(chosen, id_of(part.type), NULL)) {
				in_part = part.depth ? copy_for_part(types, site, &part) : site;
				err = err ?: in_part ? add_site(types, &indexes, in_part) : -ENOMEM;
			}
			if (!selection->name && !selection->with_parts)
				break;
		}
	}
	hashmap__clear(&indexes);
	return err;
}

struct data_count selected_type__count(const struct selected_type *type,
				       const struct evidence_event *event)
{
	struct data_count sum = {};

	vector__for_each(&type->sites, site) {
		struct data_count count = evidence_site__count(*site, event);

		data_count__add(&sum, &count);
	}
	return sum;
}

static int compare_sites(const void *a, const void *b)
{
	const struct evidence_site *const *x = a, *const *y = b;

	return compare_numbers((*x)->access.offset, (*y)->access.offset) ?:
	       compare_numbers((*x)->row.index, (*y)->row.index);
}

/* Of the types that have one id, that of the site with most samples stands for all. */
static int describe(struct selected_type *type, const struct evidence *evidence,
		    const struct evidence_event *only)
{
	const struct evidence_event *event;
	u64 most = 0;

	vector__sort(&type->sites, compare_sites);
	vector__for_each(&type->sites, site) {
		u64 samples = evidence_site__count(*site, NULL).samples;

		if (!type->type || samples > most)
			type->type = data_field__shown_type((*site)->access.type);
		most = max(most, samples);
	}

	type->share = -1;
	evidence__for_each(evidence, EVIDENCE_EVENTS, event) {
		struct data_count count = selected_type__count(type, event);

		if (count.samples && (!only || event == only))
			type->share = max(type->share, data_count__heat(&count, &event->count));
	}
	type->name = data_text__printable(data_text__type_name(type->type));
	return type->name ? 0 : -ENOMEM;
}

static int compare_shares(const void *a, const void *b)
{
	const struct selected_type *x = a, *y = b;

	return compare_numbers(y->share, x->share) ?: strcmp(x->name, y->name) ?:
	       compare_numbers(dtype__signature(x->type), dtype__signature(y->type));
}

static void drop_last(struct selected_types *types)
{
	free(types->at[--types->nr].name);
	free(types->at[types->nr].sites.at);
}

int evidence__select(const struct evidence *evidence, const struct data_selection *selection,
		     const struct evidence_event *event, struct selected_types *types)
{
	struct hashmap chosen;
	int err;

	*types = (struct selected_types){};
	hashmap__init_by_number(&chosen);
	err = choose_all(evidence, selection->name, &chosen, &types->missing) ?:
	      gather(evidence, selection, &chosen, types);
	hashmap__clear(&chosen);

	vector__for_each(types, type)
		err = err ?: describe(type, evidence, event);
	if (!err)
		vector__sort(types, compare_shares);
	while (types->nr &&
	       (err || types->at[types->nr - 1].share < max(selection->min_percent, 0.0f)))
		drop_last(types);
	return err;
}

void selected_types__exit(struct selected_types *types)
{
	while (types->nr)
		drop_last(types);
	vector__for_each(&types->copies, copy)
		free(*copy);
	free(types->copies.at);
	free(types->missing);
	free(types->at);
	*types = (struct selected_types){};
}

const struct selected_type *selected_types__find(const struct selected_types *types,
						 struct dtype *type)
{
	vector__for_each(types, selected) {
		if (id_of(selected->type) == id_of(type))
			return selected;
	}
	return NULL;
}

int selected_type__hits(const struct selected_type *type, const struct evidence_event *event,
			struct data_hits *hits)
{
	*hits = (struct data_hits){ .at = calloc(type->sites.nr + 1, sizeof(*hits->at)) };
	if (!hits->at)
		return -ENOMEM;

	vector__for_each(&type->sites, site) {
		if (evidence_site__count(*site, event).samples)
			data_hits__add(hits, &(*site)->access);
	}
	return 0;
}

struct data_count data_hits__count(const struct data_hits *hits, const struct evidence_event *event)
{
	struct data_count sum = {};

	for (size_t i = 0; i < hits->nr; i++) {
		struct data_count count = evidence_site__count(data_hit__site(&hits->at[i]), event);

		data_count__add(&sum, hits->at[i].starts_here ? &count : NULL);
	}
	return sum;
}
