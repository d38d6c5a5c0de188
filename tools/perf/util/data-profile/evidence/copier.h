/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_COPIER_H
#define __PERF_DATA_PROFILE_COPIER_H

#include "../input/profile.h"
#include "evidence.h"

/**
 * struct evidence_copier - gives the record its own copy of what a session knows
 * @with_source: sites get their source lines
 * @with_typedefs: the record gets those of the sites' structs
 * @types: for evidence_types__copy()
 * @sites: the record's site for each of the session's
 */
struct evidence_copier {
	struct evidence	*evidence;
	bool		with_source, with_typedefs;
	struct hashmap	types;
	struct hashmap	sites;
};

void evidence_copier__init(struct evidence_copier *copier, struct evidence *evidence,
			   bool with_source);
void evidence_copier__exit(struct evidence_copier *copier);

/* Set the source lines of @copy, whose ip is in @map. */
void evidence_site__find_source(struct evidence_site *copy, struct map *map);

/* These return NULL if memory is short. */
const struct evidence_site *evidence_copier__site(struct evidence_copier *copier,
						  const struct data_site *site);
struct evidence_machine *evidence_copier__machine(struct evidence_copier *copier,
						  const struct data_profile *profile);

/* Replace *@type with the record's.  0 or -ENOMEM. */
static inline int evidence_copier__type(struct evidence_copier *copier, struct dtype **type)
{
	return evidence_types__copy(copier->evidence->types, &copier->types, type);
}

#endif /* __PERF_DATA_PROFILE_COPIER_H */
