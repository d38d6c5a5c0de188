// SPDX-License-Identifier: GPL-2.0
/* Count each site's samples, so that only the code and the types that matter are looked into. */
#include <linux/zalloc.h>

#include "collectors.h"

/* @indexes has the place in @sites of each of the session's sites. */
struct usage {
	struct evidence_copier		*copier;
	const struct data_profile	*profile;
	struct sampled_sites		sites;
	struct hashmap			indexes;
	struct populations		*populations;
};

struct usage *usage__new(struct evidence_copier *copier, const struct data_profile *profile)
{
	struct usage *usage = zalloc(sizeof(*usage));

	if (usage) {
		usage->copier = copier;
		usage->profile = profile;
		hashmap__init_by_number(&usage->indexes);
	}
	return usage;
}

void usage__delete(struct usage *usage)
{
	if (!usage)
		return;

	populations__delete(usage->populations);
	hashmap__clear(&usage->indexes);
	free(usage->sites.at);
	free(usage);
}

int usage__add(struct usage *usage, const struct data_sample *s)
{
	long index = usage->sites.nr;
	struct sampled_site *sampled;

	if (!s->site->map)
		return 0;

	if (!usage->populations)
		usage->populations = populations__new(usage->copier,
						      data_profile__line_size(usage->profile));
	if (!usage->populations ||
	    (!hashmap__find(&usage->indexes, s->site, &index) &&
	     (!vector__push(&usage->sites) || hashmap__add(&usage->indexes, s->site, index))))
		return -ENOMEM;

	sampled = &usage->sites.at[index];
	sampled->site = s->site;
	sampled->samples++;
	sampled->cost = add_saturated(sampled->cost, s->count.cost);
	return populations__add(usage->populations, s);
}

static int compare_costs(const void *a, const void *b)
{
	const struct sampled_site *x = a, *y = b;

	return compare_numbers(y->cost, x->cost) ?: compare_numbers(x->site->ip, y->site->ip) ?:
	       compare_numbers(x->site->access.offset, y->site->access.offset);
}

int usage__flush(struct usage *usage)
{
	int err;

	if (!usage->sites.nr)
		return 0;

	vector__sort(&usage->sites, compare_costs);
	err = visits__collect(usage->copier, usage->profile->arch, &usage->sites) ?:
	      declarations__collect(usage->copier, &usage->sites) ?:
	      populations__flush(usage->populations);
	usage->sites.nr = 0;
	hashmap__clear(&usage->indexes);
	return err;
}
