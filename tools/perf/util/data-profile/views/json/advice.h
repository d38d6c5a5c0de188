/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_JSON_H
#define __PERF_DATA_PROFILE_ADVICE_JSON_H

#include "json.h"

/* The keys "advice" and "no_advice", if @type is a struct. */
void data_json__put_advice(struct data_json *json, const struct selected_type *type);
/* The key "summary".  0 or -ENOMEM. */
int data_json__put_summary(struct data_json *json);

#endif /* __PERF_DATA_PROFILE_ADVICE_JSON_H */
