/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_USAGE_H
#define __PERF_DATA_PROFILE_USAGE_H

#include "../../input/sample.h"
#include "../copier.h"

/* Fills the tables of rows.h from a session's samples and its code.  NULL if memory is short. */
struct usage *usage__new(struct evidence_copier *copier, const struct data_profile *profile);
void usage__delete(struct usage *usage);

/* These return 0 or -ENOMEM. */
int usage__add(struct usage *usage, const struct data_sample *s);
/* Add to the record what the samples since the last call have shown. */
int usage__flush(struct usage *usage);

#endif /* __PERF_DATA_PROFILE_USAGE_H */
