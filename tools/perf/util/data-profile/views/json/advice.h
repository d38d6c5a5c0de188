/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_JSON_H
#define __PERF_DATA_PROFILE_ADVICE_JSON_H

#include "../../advice/survey.h"
#include "json.h"

/* The keys "advice" and "no_advice" of a struct, if the profile has the habits for them. */
int data_json__put_advice(struct data_json *json, const struct selected_type *type);

#endif /* __PERF_DATA_PROFILE_ADVICE_JSON_H */
