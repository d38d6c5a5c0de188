/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_JSON_H
#define __PERF_DATA_PROFILE_JSON_H

#include "../../evidence/saved/saved.h"
#include "../advised.h"

/* What a section of --type-json is written from. */
struct data_json {
	struct json_out			out;
	int				max_places;
	const struct view_context	*context;
	struct advice_report		advice;
};

static inline void data_json__put_count(struct json_out *out, const struct data_count *count)
{
	json_out__number(out, "samples", count->samples);
	json_out__number(out, "period", count->period);
	if (count->inferred)
		json_out__number(out, "inferred", count->inferred);
}

/* What was recorded, and where. */
void data_json__put_recording(struct data_json *json);
int data_json__put_files(struct data_json *json);
int data_json__put_sharing(struct data_json *json);

/* All of it but the evidence, in memory, to be freed. */
int data_json__text(const struct view_context *context, char **text);

#endif /* __PERF_DATA_PROFILE_JSON_H */
