// SPDX-License-Identifier: GPL-2.0
/* The life of a session's profile, and the way of each sample into it. */
#include <errno.h>
#include <stdlib.h>
#include <linux/zalloc.h>

#include "ui/ui.h"
#include "util/data-profile.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/map.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "advice/habits.h"
#include "ahead.h"
#include "callers.h"
#include "input.h"
#include "samples.h"
#include "sharing/sharing.h"
#include "threads.h"

struct data_profile *data_profile__findnew(struct perf_session *session)
{
	if (session->data_profile)
		return session->data_profile;

	session->data_profile = data_profile__new(session);
	if (session->data_profile)
		data_input__prepare(session->data_profile);
	return session->data_profile;
}

void data_profile__exit(struct perf_session *session)
{
	struct data_profile *profile = session->data_profile;

	if (!profile)
		return;

	sharing__delete(profile->sharing);
	data_habits__delete(profile->habits);
	data_profile__show_late_messages(session);
	data_ahead__delete(profile->ahead);
	data_threads__delete(profile->threads);
	data_profile__delete(profile);
	session->data_profile = NULL;
}

/* An instruction is asked about once, and again for a sample whose callers may know more. */
static struct data_site *find_site(struct data_profile *profile, const struct data_sample *s)
{
	struct data_access_frame frame = { .ms = s->ms, .ip = s->ip };
	struct data_site *site = data_profile__own_site(profile, &frame);
	struct data_access access;

	if (!site || !site->access.via_parameter || s->is_branch ||
	    !callers__find_access(profile->arch, &frame, s->sample, &access))
		return site;

	return data_profile__other_site(profile, site, &access);
}

int data_profile__add(struct data_profile *profile, struct data_sample *s)
{
	int err = 0;

	data_input__advance(profile);
	data_ahead__sample(profile, s);
	mutex_lock(&profile->lock);
	s->site = find_site(profile, s);

	/* Advice is a key away in the TUI. */
	if (use_browser == 1 && !profile->habits)
		profile->habits = data_habits__new();

	if (!s->site)
		err = -ENOMEM;
	if (!err)
		err = sharing__add_sample(profile, s);
	if (!err && !s->filtered)
		err = data_site__add_sample(s->site, s->event, s->sample);
	if (!err && !s->filtered && profile->habits)
		err = data_habits__add(profile->habits, s);
	if (!err && !s->filtered && use_browser == 1)
		err = data_threads__add(&profile->threads, s);
	mutex_unlock(&profile->lock);
	return err;
}

struct data_profile *data_profile__of_sample(struct evsel *evsel, struct thread *thread)
{
	struct perf_session *session = evsel__session(evsel);
	struct data_profile *profile = session ? data_profile__findnew(session) : NULL;

	if (profile && !profile->arch)
		profile->arch = data_profile__arch(thread);
	return profile && profile->arch ? profile : NULL;
}

int data_profile__add_sample(struct hist_entry *he, struct perf_sample *sample)
{
	struct evsel *evsel = hists_to_evsel(he->hists);
	struct data_profile *profile = data_profile__of_sample(evsel, he->thread);
	struct data_sample s = {
		.sample		= sample,
		.ms		= &he->ms,
		.ip		= he->ip,
		.event		= evsel->core.idx,
		.is_branch	= he->branch_info,
		.filtered	= he->filtered,
	};
	int err;

	if (!profile)
		return 0;

	/* Only the TUI can lift a filter, so elsewhere the file need not be read. */
	if (he->filtered && use_browser != 1) {
		he->mem_type = &unknown_type;
		return 0;
	}

	err = data_profile__add(profile, &s);
	if (err)
		return err;

	if (s.site->is_rejected)
		he->filtered |= 1 << HIST_FILTER__DATA_FIELD;
	he->mem_type = s.site->adt;
	he->mem_field = s.site->field;
	he->mem_type_off = s.site->adt->type ? s.site->access.offset : 0;
	return 0;
}

struct annotated_data_type *data_profile__line_type(struct evsel *evsel, struct map_symbol *ms,
						    s64 insn_offset, s64 *type_offset)
{
	struct data_access_frame frame = { .ms = ms, .ip = ms->sym->start + insn_offset };
	struct data_profile *profile = data_profile__of_sample(evsel, ms->thread);
	struct annotated_data_type *adt;
	struct data_access access = {};

	/* A line of source has no offset. */
	if (!profile || insn_offset < 0)
		return NULL;

	mutex_lock(&profile->lock);
	data_access__find(profile->arch, &frame, 1, &access);
	adt = data_profile__type_of(profile, &access);
	mutex_unlock(&profile->lock);

	*type_offset = access.offset;
	return adt == &unknown_type || adt == &no_access_type ? NULL : adt;
}
