// SPDX-License-Identifier: GPL-2.0
/* Which types the layout and the JSON hold, and in what order. */
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "util/data-profile.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/session.h"
#include "util/typeinfo/dtype.h"
#include "layout.h"
#include "select.h"
#include "sharing/sharing.h"

bool data_selection__matches(const char *wanted, const char *name)
{
	return !wanted || !strcmp(name, wanted) ||
	       (strstarts(name, "struct ") && !strcmp(name + strlen("struct "), wanted)) ||
	       (strstarts(name, "union ") && !strcmp(name + strlen("union "), wanted));
}

bool data_selection__has_verdict(const struct data_selection *selection,
				 const struct sharing_verdict *verdict)
{
	return verdict->share >= selection->min_percent &&
	       (data_selection__matches(selection->name, dtype__name(verdict->written.type)) ||
		data_selection__matches(selection->name, dtype__name(verdict->disturbed.type)));
}

static void rank_by_event(struct data_profile *profile, int event)
{
	struct data_count total = data_profile__count(profile, event);
	struct data_type *dt;

	list_for_each_entry(dt, &profile->types, node) {
		struct data_count count = {};
		struct data_site *site;

		list_for_each_entry(site, &dt->sites, type_node)
			data_count__add(&count, data_site__count(site, event));
		if (count.samples)
			dt->share = max(dt->share, data_count__heat(&count, &total));
	}
}

static int share_cmp(const void *a, const void *b)
{
	const struct data_type *x = *(struct data_type * const *)a;
	const struct data_type *y = *(struct data_type * const *)b;

	if (x->share != y->share)
		return x->share < y->share ? 1 : -1;
	return strcmp(x->adt.self.type_name, y->adt.self.type_name) ?:
	       (x->adt.signature > y->adt.signature) - (x->adt.signature < y->adt.signature);
}

struct data_type **data_selection__types(const struct data_selection *selection,
					 struct data_profile *profile, struct evsel *only)
{
	struct data_type *dt, **types;
	struct evsel *evsel;
	size_t nr = 0;

	list_for_each_entry(dt, &profile->types, node) {
		dt->share = -1;
		nr++;
	}
	evlist__for_each_entry(profile->session->evlist, evsel) {
		if (!only || evsel == only)
			rank_by_event(profile, evsel->core.idx);
	}

	types = calloc(nr + 1, sizeof(*types));
	if (!types)
		return NULL;

	nr = 0;
	list_for_each_entry(dt, &profile->types, node) {
		if (dt->share >= max(selection->min_percent, 0.0f) &&
		    data_selection__matches(selection->name, dt->adt.self.type_name))
			types[nr++] = dt;
	}
	qsort(types, nr, sizeof(*types), share_cmp);
	return types;
}
