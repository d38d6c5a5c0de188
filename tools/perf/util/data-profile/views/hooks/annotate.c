// SPDX-License-Identifier: GPL-2.0
/* Have perf annotate's session make the record that its views need. */
#include "util/debug.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/session.h"
#include "../../evidence/session.h"
#include "../text/stat.h"
#include "annotate.h"
#include "columns.h"

int data_annotate__prepare(const struct data_views *views, struct perf_session *session,
			   bool has_types)
{
	struct data_profile *profile = data_profile__findnew(session);
	unsigned int needs = data_views__needs(views);

	if (!profile)
		return -ENOMEM;

	profile->line_size = views->line_size;
	profile->is_terse = data_views__tell_of_limits(views);
	profile->filters = views->inputs.filters;

	/* The statistics are those of the record, also beside a listing. */
	if (views->has_stat || views->print_insn_stat)
		perf_hpp_list.data_type = has_types = true;

	return data_views__check(views, session->data) ?:
	       has_types ? data_profile__collect(profile, NULL, needs) : 0;
}

static bool has_samples(struct perf_session *session)
{
	struct evsel *evsel;

	evlist__for_each_entry(session->evlist, evsel) {
		if (evsel__hists(evsel)->stats.nr_samples)
			return true;
	}
	return false;
}

bool data_annotate__show(const struct data_views *views, struct perf_session *session,
			 bool has_types, int *err)
{
	struct data_profile *profile = session->data_profile;
	const struct evidence *evidence;

	data_columns__clean_events(session->evlist);
	*err = 0;
	if (!has_types)
		return false;

	if (!has_samples(session)) {
		data_profile__tell_of_no_samples(session, views->function);
		*err = views->selection.name ? -ENOENT : 0;
		if (*err || !data_views__write_files(views))
			return true;
	} else if (!profile->arch && data_views__any(views)) {
		ui__error("--%s needs the kind and width of each access, which a recording of %s does not give.\nUse --data-type by itself.\n",
			  data_views__first_option(views),
			  perf_env__arch(perf_session__env(session)));
		*err = -ENOTSUP;
		return true;
	} else if (!profile->arch) {
		return false;
	}

	evidence = data_profile__evidence(profile);
	*err = evidence ? data_views__show(views, evidence, session->evlist) : -ENOMEM;
	return true;
}

bool data_annotate__print_stats(const struct data_views *views, struct evsel *evsel)
{
	struct data_profile *profile = evsel__session(evsel)->data_profile;
	const struct evidence *evidence = profile->arch ? data_profile__evidence(profile) : NULL;
	struct event_group group = event_group__of(evidence, evsel);

	if (evidence)
		data_stat__print(views, &group);
	return evidence;
}

int data_annotate__finish(const struct data_views *views)
{
	if (views->has_old_table)
		return 0;

	if (views->selection.name && !views->selection.min_percent) {
		ui__error("No type named '%s' has samples.\n", views->selection.name);
		return -ENOENT;
	}

	if (views->selection.min_percent)
		ui__warning("Nothing reaches --percent-limit, which is %g%%.\n",
			    views->selection.min_percent);
	else
		ui__warning("No sample has a data type; --type-stat says why.\n");
	return 0;
}
