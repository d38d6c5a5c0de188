// SPDX-License-Identifier: GPL-2.0
/* From the options of perf annotate to its type views. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/log2.h>

#include "util/debug.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/session.h"
#include "../advice/habits.h"
#include "../evidence/session.h"
#include "../select.h"
#include "columns.h"
#include "empty.h"
#include "output.h"
#include "view.h"
#include "views.h"

#define MIN_LINE_SIZE	16
#define MAX_LINE_SIZE	4096

static const struct {
	const char		*option;
	data_view__print_t	*print;
	data_view__write_t	*write;
	const char		*format;
	bool			(*has_format)(const char *path);
} all_views[DATA_NR_VIEWS] = {
	[DATA_VIEW_LAYOUT]	= { "--type-layout", .print = data_view__print_layouts },
	[DATA_VIEW_SHARING]	= { "--type-sharing", .print = data_view__print_sharing },
	[DATA_VIEW_ADVICE]	= { "--type-advice", .print = data_view__print_advice },
	[DATA_VIEW_JSON]	= { "--type-json", NULL, data_view__write_json, "JSON",
				    data_view__is_json },
	[DATA_VIEW_HTML]	= { "--type-html", NULL, data_view__write_html,
				    "a page that perf wrote", data_view__is_html },
};

static struct data_output output_of(const struct data_views *views, enum data_view view)
{
	return (struct data_output){
		.path		= views->path[view],
		.option		= all_views[view].option,
		.format		= all_views[view].format,
		.has_format	= all_views[view].has_format,
	};
}

static int check_output(const struct data_views *views, enum data_view view, struct perf_data *data)
{
	struct data_output output = output_of(views, view);
	bool is_stdout = data_output__is_stdout(&output), is_shared = is_stdout && views->has_stat;

	for (unsigned int i = 0; i < DATA_NR_VIEWS; i++) {
		is_shared |= is_stdout && views->print[i];
		is_shared |= i != view && views->path[i] && !strcmp(views->path[i], output.path);
	}
	if (!is_shared)
		return data_output__check(&output, data);

	pr_err("%s cannot share %s with another view: give it a file of its own\n", output.option,
	       is_stdout ? "stdout" : output.path);
	return -EINVAL;
}

int data_views__prepare(const struct data_views *views, struct perf_session *session)
{
	struct data_profile *profile = data_profile__findnew(session);
	u32 size = views->line_size;
	int err = 0;

	if (!profile)
		return -ENOMEM;

	if (size && (!is_power_of_2(size) || size < MIN_LINE_SIZE || size > MAX_LINE_SIZE)) {
		pr_err("--cache-line-size must be a power of two from %d to %d\n", MIN_LINE_SIZE,
		       MAX_LINE_SIZE);
		return -EINVAL;
	}
	profile->line_size = size;
	if (data_profile__collect(profile, NULL, data_views__any(views) ? EVIDENCE_ALL : 0))
		return -ENOMEM;

	if (views->print[DATA_VIEW_ADVICE] || data_views__write_files(views)) {
		profile->habits = data_habits__new();
		if (!profile->habits)
			return -ENOMEM;
	}

	/* The statistics are those of the profile, also beside a listing. */
	if (views->has_stat)
		perf_hpp_list.data_type = 1;

	for (int i = 0; i < DATA_NR_VIEWS && !err; i++) {
		if (views->path[i])
			err = check_output(views, i, session->data);
	}
	return err;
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

static int show_one(const struct data_views *views, enum data_view view,
		    struct data_profile *profile)
{
	struct data_output output = output_of(views, view);
	const char *option = output.option;
	int err;

	if (!profile->arch && has_samples(profile->session)) {
		ui__error("%s needs the kind and width of each access, which a recording of %s does not give.\nUse --data-type by itself.\n",
			  option, perf_env__arch(perf_session__env(profile->session)));
		return -ENOTSUP;
	}

	if (output.path)
		return data_output__write(&output, all_views[view].write, profile,
					  &views->selection);

	err = all_views[view].print(profile, &views->selection);
	if (err)
		ui__error("Cannot show %s: %s\n", option, strerror(-err));
	return err;
}

/* Parts come last, as they leave alone the types that are shown themselves. */
static bool select_types(struct data_profile *profile, const char *names)
{
	const char *list = names;
	bool found = true;
	char *name;

	for (; (name = data_selection__next(&list)); free(name))
		data_selection__add(profile, name);

	for (list = names; (name = data_selection__next(&list)); free(name)) {
		if (!data_selection__add(profile, name) &&
		    !data_selection__add_parts(profile, name)) {
			data_empty__no_such_type(profile, name);
			found = false;
		}
	}
	return found;
}

int data_views__show(const struct data_views *views, struct perf_session *session)
{
	struct data_profile *profile = session->data_profile;
	const char *name = views->selection.name;
	int err = 0;

	if (name && !has_samples(session)) {
		data_empty__no_samples(session, views->function);
		return -ENOENT;
	}
	if (name && profile->arch && !select_types(profile, name))
		return -ENOENT;

	for (int i = 0; i < DATA_NR_VIEWS && !err; i++) {
		if (views->print[i] || views->path[i])
			err = show_one(views, i, profile);
	}
	data_columns__clean_events(session->evlist);
	return err;
}

bool data_views__has_table(const struct data_views *views, struct annotated_data_type *adt)
{
	return data_selection__has(&views->selection, data_type__of(adt));
}

int data_views__finish(const struct data_views *views, struct perf_session *session)
{
	const struct data_selection *selection = &views->selection;
	struct data_profile *profile = session->data_profile;
	bool is_empty = !views->nr_tables;

	if (!has_samples(session)) {
		data_empty__no_samples(session, views->function);
		return 0;
	}

	if (is_empty && selection->name && !profile->arch && !selection->min_percent) {
		ui__error("No type named '%s' has samples.\n", selection->name);
		return -ENOENT;
	}

	/* A view that prints says itself why it has nothing. */
	if (data_views__any(views)) {
		struct data_type **types = data_selection__types(selection, profile, NULL);

		is_empty = types && !types[0] && data_views__write_files(views);
		free(types);
	}
	if (is_empty)
		data_empty__no_types(profile, selection->min_percent);
	return 0;
}
