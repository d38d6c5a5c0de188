/* SPDX-License-Identifier: GPL-2.0 */
/* perf's own tables and statistics go by groups of evsels.  This ties those to the record. */
#ifndef __PERF_DATA_PROFILE_VIEWS_GROUP_H
#define __PERF_DATA_PROFILE_VIEWS_GROUP_H

#include "../evidence/evidence.h"

struct evlist;
struct evsel;

/* @nr_events is 1 unless @leader is shown with its group. */
struct event_group {
	const struct evidence	*evidence;
	struct evsel		*leader;
	int			nr_events;
};

struct event_group event_group__of(const struct evidence *evidence, struct evsel *leader);
/* The leader's is 0.  NULL if it has no samples. */
const struct evidence_event *event_group__event(const struct event_group *group, int index);
struct data_count event_group__count(const struct event_group *group,
				     const struct evidence_site *site);
bool event_group__has_samples(const struct event_group *group);

/* Stand-ins for the events of a record that has no session.  NULL if memory is short. */
struct evlist *evidence__new_evlist(const struct evidence *evidence);

#endif /* __PERF_DATA_PROFILE_VIEWS_GROUP_H */
