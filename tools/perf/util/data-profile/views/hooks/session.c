// SPDX-License-Identifier: GPL-2.0
/* What perf's sessions, rows and listings call for each sample and instruction. */
#include "ui/ui.h"
#include "util/data-profile.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/session.h"
#include "util/symbol.h"
#include "../../evidence/session.h"
#include "../../input/ahead.h"

void data_profile__look_ahead(struct perf_session *session)
{
	struct data_ahead *ahead = perf_hpp_list.data_type && !dump_trace ?
				   data_ahead__prepass(session) : NULL;
	struct data_profile *profile = ahead ? data_profile__findnew(session) : NULL;

	if (!profile) {
		data_ahead__delete(ahead);
		return;
	}
	profile->ahead = ahead;
	data_ahead__plan_downloads(ahead);
}

void data_profile__exit(struct perf_session *session)
{
	if (!session->data_profile)
		return;

	data_profile__show_late_messages(session);
	data_profile__release(session);
}

int data_profile__add_sample(struct hist_entry *he, struct perf_sample *sample)
{
	struct evsel *evsel = hists_to_evsel(he->hists);
	struct data_profile *profile = data_profile__of_sample(evsel, he->thread);
	struct data_sample s = {
		.raw		= sample,
		.ms		= &he->ms,
		.ip		= he->ip,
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

void data_profile__tell_of_no_samples(struct perf_session *session, const char *function)
{
	u32 seen = evlist__stats(session->evlist)->nr_events[PERF_RECORD_SAMPLE];

	if (!seen)
		ui__error("The %s data has no samples!\n", session->data->path);
	else if (function)
		ui__error("Of %u samples, none is in a function '%s' and passes the other filters.\nTo name a type, write --data-type=%s.\n",
			  seen, function, function);
	else
		ui__error("Of %u samples, none passes the filters on files, symbols, threads, CPUs and time.\n",
			  seen);
}
