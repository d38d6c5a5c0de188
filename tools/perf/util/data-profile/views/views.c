// SPDX-License-Identifier: GPL-2.0
/* From the options of perf annotate and a record to the type views. */
#include <linux/build_bug.h>
#include <linux/log2.h>

#include "ui/ui.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/session.h"
#include "text/stat.h"
#include "text/table.h"
#include "builds.h"
#include "empty.h"
#include "list.h"
#include "output.h"
#include "views.h"

#define MIN_LINE_SIZE	16

/* They are shown in this order. */
static const struct data_view *const table[] = {
	&summary_view,	/* text/summary.c */
	&layout_view,	/* text/layout.c */
	&sharing_view,	/* text/sharing.c */
	&advice_view,	/* text/advice.c */
	&patch_view,	/* text/patch.c */
	&json_view,	/* json/json.c */
	&page_view,	/* page/page.c */
#ifdef HAVE_ZLIB_SUPPORT
	&pprof_view,	/* pprof/pprof.c */
#endif
	NULL
};

const struct option *data_views__options(struct data_views *views)
{
	BUILD_BUG_ON(ARRAY_SIZE(table) > DATA_MAX_VIEWS);

	for (size_t i = 0; table[i]; i++) {
		struct option flag = OPT_BOOLEAN(0, table[i]->option, &views->print[i],
						 table[i]->help);
		struct option file = OPT_STRING(0, table[i]->option, &views->path[i], "file",
						table[i]->help);

		views->options[i] = table[i]->format ? file : flag;
	}
	return views->options;
}

static bool is_asked(const struct data_views *views, size_t row)
{
	return views->print[row] || views->path[row];
}

const char *data_views__first_option(const struct data_views *views)
{
	for (size_t i = 0; table[i]; i++) {
		if (is_asked(views, i))
			return table[i]->option;
	}
	return views->only_stat ? "type-stat" : NULL;
}

unsigned int data_views__needs(const struct data_views *views)
{
	unsigned int needs = views->selection.name ? EVIDENCE_TYPEDEFS : 0;

	for (size_t i = 0; table[i]; i++)
		needs |= is_asked(views, i) ? table[i]->needs : 0;
	return needs;
}

static int check_output(const struct data_views *views, size_t row, struct perf_data *input)
{
	const char *path = views->path[row];
	bool is_stdout = data_output__is_stdout(path);
	bool is_shared = is_stdout && (views->has_stat || views->print_insn_stat);

	for (size_t i = 0; table[i]; i++) {
		is_shared |= is_stdout && views->print[i];
		is_shared |= i != row && views->path[i] && !strcmp(views->path[i], path);
	}
	if (!is_shared)
		return data_output__check(path, table[row], input);

	pr_err("--%s cannot share %s with another view: give it a file of its own\n",
	       table[row]->option, is_stdout ? "stdout" : path);
	return -EINVAL;
}

int data_views__check(const struct data_views *views, struct perf_data *input)
{
	u32 size = views->line_size;
	int err = 0;

	if (size && (!is_power_of_2(size) || size < MIN_LINE_SIZE || size > EVIDENCE_MAX_LINE)) {
		pr_err("--cache-line-size must be a power of two from %d to %d\n", MIN_LINE_SIZE,
		       EVIDENCE_MAX_LINE);
		return -EINVAL;
	}

	for (size_t i = 0; table[i] && !err; i++) {
		if (views->path[i])
			err = check_output(views, i, input);
	}
	return err;
}

static int show_view(const struct data_view *view, const char *path,
		     const struct view_context *context)
{
	int err;

	if (path)
		return data_output__write(path, view, context);

	err = view->show(stdout, context);
	if (err)
		ui__error("Cannot show --%s: %s\n", view->option, strerror(-err));
	return err;
}

/* The statistics of each event or group, and its tables unless views take their place. */
static int show_tables(const struct data_views *views, const struct view_context *context,
		       struct evlist *evlist)
{
	struct evlist *stand_ins = evlist ? NULL : evidence__new_evlist(context->evidence);
	struct evsel *evsel;
	int nr = 0, shown;

	if (!evlist && !stand_ins)
		return -ENOMEM;
	if (stand_ins && views->is_grouped && evlist__nr_entries(stand_ins))
		evlist__force_leader(stand_ins);

	evlist__for_each_entry(evlist ?: stand_ins, evsel) {
		struct event_group group = event_group__of(context->evidence, evsel);

		if ((symbol_conf.event_group && !evsel__is_group_leader(evsel)) || nr < 0 ||
		    !event_group__has_samples(&group))
			continue;

		data_stat__print(views, &group);
		shown = data_views__any(views) ? 0 : data_tables__show(context, &group);
		nr = shown < 0 ? shown : nr + shown;
	}
	evlist__put(stand_ins);
	return nr;
}

bool data_views__tell_of_limits(const struct data_views *views)
{
	for (size_t i = 0; table[i]; i++) {
		if (views->print[i] && table[i]->tells_of_limits)
			return true;
	}
	return false;
}

/* Whether there is text on standard output, and nothing in it says how answers were found. */
static bool wants_note(const struct data_views *views)
{
	return (!data_views__any(views) || memchr(views->print, true, sizeof(views->print))) &&
	       !data_views__tell_of_limits(views) && !views->has_stat && !quiet && use_browser != 1;
}

int data_views__show(const struct data_views *views, const struct evidence *evidence,
		     struct evlist *evlist)
{
	struct view_context context;
	int err = view_context__init(&context, evidence, &views->selection), nr_tables;

	context.paths = views->inputs.paths.at;
	context.nr_paths = views->inputs.paths.nr;
	if (err) {
		ui__error("Not enough memory for the type views.\n");
	} else if (context.types.missing) {
		data_empty__no_such_type(evidence, context.types.missing);
		err = -ENOENT;
	} else if (!data_views__write_files(views)) {
		err = data_builds__print(&context);
	}

	for (size_t i = 0; table[i] && !err; i++) {
		if (is_asked(views, i))
			err = show_view(table[i], views->path[i], &context);
	}
	nr_tables = err ?: show_tables(views, &context, evlist);
	err = min(nr_tables, 0);

	if (!err && wants_note(views))
		data_stat__tell_of_inference(evidence);

	/* A view that prints says itself why it has nothing. */
	if (data_views__any(views) ? !err && !context.types.nr && data_views__write_files(views) :
				     !nr_tables)
		data_empty__no_types(evidence, views->selection.min_percent);
	view_context__exit(&context);
	return err;
}
