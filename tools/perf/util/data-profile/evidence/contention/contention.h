/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_CONTENTION_H
#define __PERF_DATA_PROFILE_CONTENTION_H

#include "../../input/sample.h"
#include "../copier.h"

/* Reduces the addresses and times of a session's samples to fights.  NULL if memory is short. */
struct contention *contention__new(struct evidence_copier *copier,
				   const struct data_profile *profile);
void contention__delete(struct contention *contention);

/* @sampler is the record's row for that of @s.  These return 0 or -ENOMEM. */
int contention__add(struct contention *contention, const struct data_sample *s,
		    struct evidence_sampler *sampler);
/* Judge the samples that are still waiting. */
int contention__flush(struct contention *contention);

#endif /* __PERF_DATA_PROFILE_CONTENTION_H */
