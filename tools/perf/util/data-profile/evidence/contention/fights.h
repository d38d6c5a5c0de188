/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_FIGHTS_H
#define __PERF_DATA_PROFILE_FIGHTS_H

#include "../copier.h"
#include "line.h"

/* @seen has a hash of each CPU, thread and object that has been counted in each fight. */
struct fights {
	struct evidence_copier	*copier;
	struct hashmap		seen;
};

void fights__init(struct fights *fights, struct evidence_copier *copier);
void fights__exit(struct fights *fights);

/* Count a wait for a line of @type, whether or not that was fought over.  0 or -ENOMEM. */
int fights__add_wait(struct fights *fights, const struct evidence_sampler *sampler,
		     struct dtype *type, u64 cost);
/* Add the charges of @line to the record.  0 or -ENOMEM. */
int fights__add(struct fights *fights, const struct line *line);

#endif /* __PERF_DATA_PROFILE_FIGHTS_H */
