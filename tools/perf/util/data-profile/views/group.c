// SPDX-License-Identifier: GPL-2.0
/* From evsels to the record's events, and back. */
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "../fields/text.h"
#include "group.h"

struct event_group event_group__of(const struct evidence *evidence, struct evsel *leader)
{
	return (struct event_group){
		evidence, leader, evsel__is_group_event(leader) ? leader->core.nr_members : 1,
	};
}

const struct evidence_event *event_group__event(const struct event_group *group, int index)
{
	const struct evidence_event *event;

	index += group->leader->core.idx;
	if (!evsel__session(group->leader))
		return evidence__row(group->evidence, EVIDENCE_EVENTS, index);

	evidence__for_each(group->evidence, EVIDENCE_EVENTS, event) {
		if (event->position == index + 1U)
			break;
	}
	return event;
}

struct data_count event_group__count(const struct event_group *group,
				     const struct evidence_site *site)
{
	struct data_count sum = {};

	for (int i = 0; i < group->nr_events; i++) {
		const struct evidence_event *event = event_group__event(group, i);
		struct data_count count = evidence_site__count(site, event);

		data_count__add(&sum, event ? &count : NULL);
	}
	return sum;
}

bool event_group__has_samples(const struct event_group *group)
{
	for (int i = 0; i < group->nr_events; i++) {
		if (event_group__event(group, i))
			return true;
	}
	return false;
}

struct evlist *evidence__new_evlist(const struct evidence *evidence)
{
	struct evlist *evlist = evlist__new();
	const struct evidence_event *event;

	evidence__for_each(evidence, EVIDENCE_EVENTS, event) {
		struct perf_event_attr attr = {};
		struct evsel *evsel = evlist ? evsel__new(&attr) : NULL;

		if (!evsel) {
			evlist__put(evlist);
			return NULL;
		}
		evsel->name = data_text__printable(event->name ?: "");
		evsel__hists(evsel)->stats.nr_samples = min_t(u64, event->count.samples, UINT_MAX);
		evlist__add(evlist, evsel);
	}
	return evlist;
}
