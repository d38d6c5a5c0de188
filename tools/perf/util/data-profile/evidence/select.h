/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing types is a query: it changes nothing in the record. */
#ifndef __PERF_DATA_PROFILE_SELECT_H
#define __PERF_DATA_PROFILE_SELECT_H

#include "util/data-profile.h"
#include "../fields/members.h"
#include "evidence.h"

/**
 * struct selected_type - the types of one id, and the sites that touch them
 * @name: as it is shown, and printable
 * @share: data_count__heat() in the event that was asked for, or the greatest in any event
 * @sites: by rising offset, those with no samples too.  A site that touches the type inside
 *	another is a copy whose access is to @type.  It keeps its row.index and its counts.
 */
struct selected_type {
	struct dtype	*type;
	char		*name;
	double		share;
	DECLARE_VECTOR(sites, const struct evidence_site *);
};

/**
 * struct selected_types - a vector of types that have samples, hottest first
 * @missing: the first name that no such type has, or NULL
 * @copies: the sites that were made for parts
 */
struct selected_types {
	struct selected_type	*at;
	size_t			nr, room;
	char			*missing;
	DECLARE_VECTOR(copies, struct evidence_site *);
};

/* @event may be NULL.  0 or -ENOMEM; either way, call selected_types__exit(). */
int evidence__select(const struct evidence *evidence, const struct data_selection *selection,
		     const struct evidence_event *event, struct selected_types *types);
void selected_types__exit(struct selected_types *types);

/* The one with the id of @type, or NULL. */
const struct selected_type *selected_types__find(const struct selected_types *types,
						 struct dtype *type);

/* Of @event or, if that is NULL, of all events. */
struct data_count selected_type__count(const struct selected_type *type,
				       const struct evidence_event *event);
/* Its sites that have such samples, for data_type__walk().  0 or -ENOMEM. */
int selected_type__hits(const struct selected_type *type, const struct evidence_event *event,
			struct data_hits *hits);

/* Of those that start here. */
struct data_count data_hits__count(const struct data_hits *hits,
				   const struct evidence_event *event);

static inline const struct evidence_site *data_hit__site(const struct data_hit *hit)
{
	return container_of(hit->access, struct evidence_site, access);
}

#endif /* __PERF_DATA_PROFILE_SELECT_H */
