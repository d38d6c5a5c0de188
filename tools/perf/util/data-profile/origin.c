// SPDX-License-Identifier: GPL-2.0
/* The functions and source lines that touch a field most. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/dso.h"
#include "util/map.h"
#include "util/symbol.h"
#include "util/binary/objfile.h"
#include "origin.h"

bool data_origin__function(struct data_origin *origin, const struct data_site *site)
{
	struct symbol *sym = map__find_symbol(site->map, site->ip);

	*origin = (struct data_origin){ .name = sym ? sym->name : NULL, .dso = site->dso };
	return sym;
}

bool data_origin__source_line(struct data_origin *origin, const struct data_site *site)
{
	struct map_symbol ms = { .map = site->map, .sym = map__find_symbol(site->map, site->ip) };
	struct objfile *binary = objfile__opened(&ms);

	*origin = (struct data_origin){};
	if (binary)
		origin->name = objfile__source_line(binary, objfile__address(binary, &ms, site->ip),
						    &origin->line);
	return origin->name;
}

static int place_cmp(const void *a, const void *b)
{
	const struct data_origin *x = a, *y = b;

	return strcmp(x->name, y->name) ?: (x->line > y->line) - (x->line < y->line) ?:
	       x->dso ? strcmp(dso__long_name(x->dso), dso__long_name(y->dso)) : 0;
}

static int heat_cmp(const void *a, const void *b)
{
	const struct data_origin *x = a, *y = b;

	if (x->count.period != y->count.period)
		return x->count.period < y->count.period ? 1 : -1;
	if (x->count.samples != y->count.samples)
		return x->count.samples < y->count.samples ? 1 : -1;
	return place_cmp(a, b);
}

int data_origin__rank(const struct data_hits *hits, int event, data_origin__locate_t locate,
		      struct data_origin **origins)
{
	struct data_origin *all = calloc(hits->nr + 1, sizeof(*all));
	int nr = 0, distinct = 0;

	*origins = all;
	if (!all)
		return -ENOMEM;

	for (size_t i = 0; i < hits->nr; i++) {
		const struct data_count *count = data_site__count(hits->at[i].site, event);

		if (count && hits->at[i].starts_here && locate(&all[nr], hits->at[i].site))
			all[nr++].count = *count;
	}

	qsort(all, nr, sizeof(*all), place_cmp);
	for (int i = 0; i < nr; i++) {
		if (distinct && !place_cmp(&all[distinct - 1], &all[i]))
			data_count__add(&all[distinct - 1].count, &all[i].count);
		else
			all[distinct++] = all[i];
	}
	qsort(all, distinct, sizeof(*all), heat_cmp);
	return distinct;
}
