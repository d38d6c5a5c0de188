/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_JSON_H
#define __PERF_DATA_PROFILE_JSON_H

#include "../input/profile.h"
#include "json-out.h"

/* It rises when a key goes away or changes its meaning. */
#define DATA_JSON_VERSION	1

struct data_selection;
struct survey;

/**
 * struct data_json - what a section of --type-json is written from
 * @events: the indexes of those that have samples, which the output numbers from 0
 * @survey: for advice; made on first use
 */
struct data_json {
	struct json_out			out;
	struct data_profile		*profile;
	const struct data_selection	*selection;
	int				*events;
	int				nr_events;
	struct survey			*survey;
};

static inline void data_json__put_count(struct json_out *out, const struct data_count *count)
{
	json_out__number(out, "samples", count->samples);
	json_out__number(out, "period", count->period);
}

/* What was recorded, and where. */
void data_json__put_recording(struct data_json *json);
int data_json__put_files(struct data_json *json);
int data_json__put_sharing(struct data_json *json);

#endif /* __PERF_DATA_PROFILE_JSON_H */
