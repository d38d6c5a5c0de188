/* SPDX-License-Identifier: GPL-2.0 */
/* The functions and source lines that touch a field. */
#ifndef __PERF_DATA_PROFILE_PLACES_H
#define __PERF_DATA_PROFILE_PLACES_H

#include "select.h"

enum code_place_kind {
	CODE_PLACE_FUNCTION,
	CODE_PLACE_LINE,	/* of the instruction itself */
	CODE_PLACE_OWN_LINE,	/* the innermost inlined frame outside the system's headers */
};

/* @site is the one that has most of its samples. */
struct code_place {
	const struct evidence_site	*site;
	struct data_count		count;
};

/* The places of the hits that start here, hottest first, to be freed.  Returns their number. */
int code_places__rank(const struct data_hits *hits, const struct evidence_event *event,
		      enum code_place_kind kind, struct code_place **places);

static inline const struct evidence_line *evidence_site__own_line(const struct evidence_site *site)
{
	return site->own_source.file ? &site->own_source : &site->source;
}

/* "main.cc:12 (atomic_base.h:618)", printable and to be freed; NULL if that is not known. */
char *evidence_site__describe_line(const struct evidence_site *site);

#endif /* __PERF_DATA_PROFILE_PLACES_H */
