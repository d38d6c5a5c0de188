/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_VISITS_H
#define __PERF_DATA_PROFILE_ADVICE_VISITS_H

#include "model.h"
#include "survey.h"

/*
 * Fill in the uses, the visits and the whole of @model, which has its shape, from
 * the sites of @dt.  Where the recording measures no costs, the cost of a visit
 * is its samples.  0 or -ENOMEM.
 */
int visits__collect(struct model *model, const struct survey *survey, struct data_type *dt);

#endif /* __PERF_DATA_PROFILE_ADVICE_VISITS_H */
