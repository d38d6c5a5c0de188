// SPDX-License-Identifier: GPL-2.0
/* Add up sites by function or by source line. */
#include <stdio.h>

#include "util/srcline.h"
#include "../fields/text.h"
#include "places.h"

char *evidence_site__describe_line(const struct evidence_site *site)
{
	char *inner = srcline_from_fileline(site->source.file, site->source.line), *text = inner;
	char *own = srcline_from_fileline(site->own_source.file, site->own_source.line);

	if (own && inner) {
		if (asprintf(&text, "%s (%s)", own, inner) < 0)
			text = NULL;
		free(inner);
	}
	free(own);
	if (text)
		data_text__make_printable(text);
	return text;
}

/* The record has one copy of each text. */
static int compare_texts(const char *a, const char *b)
{
	return a == b ? 0 : strcmp(a ?: "", b ?: "");
}

static int compare_lines(const struct evidence_line *a, const struct evidence_line *b)
{
	return compare_texts(a->file, b->file) ?: compare_numbers(a->line, b->line);
}

static int compare_places(const void *a, const void *b, void *arg)
{
	const struct evidence_site *x = ((const struct code_place *)a)->site;
	const struct evidence_site *y = ((const struct code_place *)b)->site;
	enum code_place_kind *kind = arg;
	int order = 0;

	if (*kind == CODE_PLACE_FUNCTION)
		return compare_texts(x->function, y->function) ?:
		       compare_texts(x->file->path, y->file->path);
	if (*kind == CODE_PLACE_OWN_LINE)
		order = compare_lines(evidence_site__own_line(x), evidence_site__own_line(y));
	return order ?: compare_lines(&x->source, &y->source);
}

static int compare_heat(const struct code_place *x, const struct code_place *y)
{
	return compare_numbers(y->count.period, x->count.period) ?:
	       compare_numbers(y->count.samples, x->count.samples);
}

static int by_place(const void *a, const void *b, void *kind)
{
	const struct code_place *x = a, *y = b;

	return compare_places(x, y, kind) ?: compare_heat(x, y) ?:
	       compare_numbers(x->site->row.index, y->site->row.index);
}

static int by_heat(const void *a, const void *b, void *kind)
{
	return compare_heat(a, b) ?: compare_places(a, b, kind);
}

int code_places__rank(const struct data_hits *hits, const struct evidence_event *event,
		      enum code_place_kind kind, struct code_place **places)
{
	struct code_place *all = calloc(hits->nr + 1, sizeof(*all));
	int nr = 0, distinct = 0;

	*places = all;
	if (!all)
		return -ENOMEM;

	for (size_t i = 0; i < hits->nr; i++) {
		const struct evidence_site *site = data_hit__site(&hits->at[i]);

		all[nr] = (struct code_place){ site, evidence_site__count(site, event) };
		nr += all[nr].count.samples && hits->at[i].starts_here &&
		      (kind == CODE_PLACE_FUNCTION ? site->function && site->file :
						     !!site->source.file);
	}

	qsort_r(all, nr, sizeof(*all), by_place, &kind);
	for (int i = 0; i < nr; i++) {
		if (distinct && !compare_places(&all[distinct - 1], &all[i], &kind))
			data_count__add(&all[distinct - 1].count, &all[i].count);
		else
			all[distinct++] = all[i];
	}
	qsort_r(all, distinct, sizeof(*all), by_heat, &kind);
	return distinct;
}
