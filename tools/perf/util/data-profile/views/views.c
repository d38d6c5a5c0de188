// SPDX-License-Identifier: GPL-2.0
/* From the options of perf annotate to its type views. */
#include <errno.h>
#include <string.h>

#include "util/debug.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/session.h"
#include "../samples.h"
#include "output.h"
#include "view.h"
#include "views.h"

static const struct {
	const char		*option;
	data_view__print_t	*print;
	data_view__write_t	*write;
} all_views[DATA_NR_VIEWS] = {
	[DATA_VIEW_LAYOUT]	= { "--type-layout", .print = data_view__print_layouts },
	[DATA_VIEW_JSON]	= { "--type-json", .write = data_view__write_json },
};

static bool is_stdout(const char *path)
{
	return path && !strcmp(path, "-");
}

int data_views__prepare(const struct data_views *views, struct perf_session *session)
{
	struct data_profile *profile = data_profile__findnew(session);
	int nr_on_stdout = views->has_stat;

	if (!profile)
		return -ENOMEM;

	for (int i = 0; i < DATA_NR_VIEWS; i++)
		nr_on_stdout += views->print[i] || is_stdout(views->path[i]);

	for (int i = 0; i < DATA_NR_VIEWS; i++) {
		if (is_stdout(views->path[i]) && nr_on_stdout > 1) {
			pr_err("%s cannot share stdout with another view: give it a file\n",
			       all_views[i].option);
			return -EINVAL;
		}
	}
	return 0;
}

static bool is_of_other_arch(struct data_profile *profile)
{
	struct evsel *evsel;

	evlist__for_each_entry(profile->session->evlist, evsel) {
		if (!profile->arch && evsel__hists(evsel)->stats.nr_samples)
			return true;
	}
	return false;
}

static int show(const struct data_views *views, enum data_view view, struct data_profile *profile)
{
	const char *option = all_views[view].option;
	int err;

	if (is_of_other_arch(profile)) {
		ui__error("%s needs the kind and width of each access, which a recording of %s does not give.\nUse --data-type by itself.\n",
			  option, perf_env__arch(perf_session__env(profile->session)));
		return -ENOTSUP;
	}

	if (views->path[view]) {
		return data_output__write(views->path[view], option, all_views[view].write, profile,
					  &views->selection);
	}

	err = all_views[view].print(profile, &views->selection);
	if (err)
		ui__error("Cannot show %s: %s\n", option, strerror(-err));
	return err;
}

int data_views__show(const struct data_views *views, struct perf_session *session)
{
	int err = 0;

	for (int i = 0; i < DATA_NR_VIEWS && !err; i++) {
		if (views->print[i] || views->path[i])
			err = show(views, i, session->data_profile);
	}
	return err;
}
