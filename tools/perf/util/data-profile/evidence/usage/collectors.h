/* SPDX-License-Identifier: GPL-2.0 */
/* What usage.c calls.  Each function that returns an int gives 0 or -ENOMEM. */
#ifndef __PERF_DATA_PROFILE_USAGE_COLLECTORS_H
#define __PERF_DATA_PROFILE_USAGE_COLLECTORS_H

#include "rows.h"
#include "usage.h"

struct sampled_site {
	const struct data_site	*site;
	u64			samples, cost;
};

/* A vector, costliest first. */
struct sampled_sites {
	struct sampled_site	*at;
	size_t			nr, room;
};

int visits__collect(struct evidence_copier *copier, const struct arch *arch,
		    const struct sampled_sites *sites);
int declarations__collect(struct evidence_copier *copier, const struct sampled_sites *sites);

/* NULL if memory is short. */
struct populations *populations__new(struct evidence_copier *copier, u32 line_size);
void populations__delete(struct populations *populations);
int populations__add(struct populations *populations, const struct data_sample *s);
int populations__flush(struct populations *populations);

#endif /* __PERF_DATA_PROFILE_USAGE_COLLECTORS_H */
