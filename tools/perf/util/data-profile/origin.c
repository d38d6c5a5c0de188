// SPDX-License-Identifier: GPL-2.0
/* The functions and source lines that touch a field most. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/dso.h"
#include "util/map.h"
#include "util/srcline.h"
#include "util/symbol.h"
#include "util/binary/objfile.h"
#include "util/typeinfo/lines.h"
#include "origin.h"
#include "fields/text.h"

bool data_origin__function(struct data_origin *origin, const struct data_site *site)
{
	struct symbol *sym = map__find_symbol(site->map, site->ip);

	*origin = (struct data_origin){ .name = sym ? sym->name : NULL, .dso = site->dso };
	return sym;
}

static const char *find_line(const struct data_site *site, unsigned int *line,
			     typeof(objfile__source_line) *find)
{
	struct map_symbol ms = { .map = site->map, .sym = map__find_symbol(site->map, site->ip) };
	struct objfile *binary = objfile__opened(&ms);

	return binary ? find(binary, objfile__address(binary, &ms, site->ip), line) : NULL;
}

bool data_origin__inner_line(struct data_origin *origin, const struct data_site *site)
{
	*origin = (struct data_origin){};
	origin->name = find_line(site, &origin->line, objfile__source_line);
	return origin->name;
}

bool data_origin__source_line(struct data_origin *origin, const struct data_site *site)
{
	unsigned int line;
	const char *own = find_line(site, &line, objfile__own_caller);

	if (data_origin__inner_line(origin, site) && own) {
		*origin = (struct data_origin){
			.name		= own,
			.line		= line,
			.inner_name	= origin->name,
			.inner_line	= origin->line,
		};
	}
	return origin->name;
}

char *data_origin__describe_line(const struct data_origin *origin)
{
	char *text = srcline_from_fileline(origin->name, origin->line), *own = text;
	char *inner = srcline_from_fileline(origin->inner_name, origin->inner_line);

	if (own && inner) {
		if (asprintf(&text, "%s (%s)", own, inner) < 0)
			text = NULL;
		free(own);
	}
	free(inner);
	if (text)
		data_text__make_printable(text);
	return text;
}

static int place_cmp(const void *a, const void *b)
{
	const struct data_origin *x = a, *y = b;

	return strcmp(x->name, y->name) ?: compare_numbers(x->line, y->line) ?:
	       strcmp(x->inner_name ?: "", y->inner_name ?: "") ?:
	       compare_numbers(x->inner_line, y->inner_line) ?:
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

		if (count && hits->at[i].starts_here && locate(&all[nr], hits->at[i].site)) {
			all[nr].site = hits->at[i].site;
			all[nr++].count = *count;
		}
	}

	qsort(all, nr, sizeof(*all), place_cmp);
	for (int i = 0; i < nr; i++) {
		struct data_origin *last = distinct ? &all[distinct - 1] : NULL;

		if (!last || place_cmp(last, &all[i])) {
			all[distinct++] = all[i];
			continue;
		}
		if (all[i].count.samples > data_site__count(last->site, event)->samples)
			last->site = all[i].site;
		data_count__add(&last->count, &all[i].count);
	}
	qsort(all, distinct, sizeof(*all), heat_cmp);
	return distinct;
}
