/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_VIEWS_H
#define __PERF_DATA_PROFILE_VIEWS_H

#include <stdio.h>
#include <subcmd/parse-options.h>
#include "util/data-profile.h"

struct data_profile;
struct perf_session;

/* What perf annotate shows in place of the tables of --data-type, in this order. */
enum data_view {
	DATA_VIEW_LAYOUT,
	DATA_VIEW_SHARING,
	DATA_VIEW_ADVICE,
	DATA_VIEW_JSON,
	DATA_VIEW_HTML,
	DATA_NR_VIEWS,
};

/**
 * struct data_views - what the user asked for
 * @print: for a view that is text on standard output
 * @path: for one that is a file; "-" is standard output
 * @line_size: of a cache line, if not the recording's
 * @function: the only one whose samples count, or NULL
 * @has_stat: --type-stat or --insn-stat is printed as well
 * @nr_tables: of --data-type that have been shown
 */
struct data_views {
	bool			print[DATA_NR_VIEWS];
	const char		*path[DATA_NR_VIEWS];
	struct data_selection	selection;
	unsigned int		line_size;
	const char		*function;
	bool			has_stat;
	unsigned int		nr_tables;
};

#define OPTS_DATA_VIEWS(views)								\
	OPT_BOOLEAN(0, "type-layout", &(views)->print[DATA_VIEW_LAYOUT],		\
		    "Draw the fields of each hot struct by cache line"),		\
	OPT_BOOLEAN(0, "type-sharing", &(views)->print[DATA_VIEW_SHARING],		\
		    "Name the fields that fight over a cache line"),			\
	OPT_BOOLEAN(0, "type-advice", &(views)->print[DATA_VIEW_ADVICE],		\
		    "Say which fields of each hot struct to move, and why"),		\
	OPT_UINTEGER(0, "cache-line-size", &(views)->line_size,				\
		     "Show the type views as if a cache line had this many bytes"),	\
	OPT_STRING(0, "type-html", &(views)->path[DATA_VIEW_HTML], "file",		\
		   "Write the data type profile as one web page ('-' for stdout)"),	\
	OPT_STRING(0, "type-json", &(views)->path[DATA_VIEW_JSON], "file",		\
		   "Write the data type profile as JSON ('-' for stdout)")

static inline bool data_views__any(const struct data_views *views)
{
	for (int i = 0; i < DATA_NR_VIEWS; i++) {
		if (views->print[i] || views->path[i])
			return true;
	}
	return false;
}

static inline bool data_views__write_files(const struct data_views *views)
{
	for (int i = 0; i < DATA_NR_VIEWS; i++) {
		if (views->path[i])
			return true;
	}
	return false;
}

#ifdef HAVE_LIBDW_SUPPORT

/* Before and after the samples are read, and after the tables.  They tell of any error. */
int data_views__prepare(const struct data_views *views, struct perf_session *session);
int data_views__show(const struct data_views *views, struct perf_session *session);
int data_views__finish(const struct data_views *views, struct perf_session *session);

/* Whether the table of a type that the profile has is asked for. */
bool data_views__has_table(const struct data_views *views, struct annotated_data_type *adt);

#else /* HAVE_LIBDW_SUPPORT */

static inline int data_views__prepare(const struct data_views *views __maybe_unused,
				      struct perf_session *session __maybe_unused)
{
	return 0;
}

static inline int data_views__show(const struct data_views *views __maybe_unused,
				   struct perf_session *session __maybe_unused)
{
	return 0;
}

static inline int data_views__finish(const struct data_views *views __maybe_unused,
				     struct perf_session *session __maybe_unused)
{
	return 0;
}

static inline bool data_views__has_table(const struct data_views *views __maybe_unused,
					 struct annotated_data_type *adt __maybe_unused)
{
	return false;
}

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_DATA_PROFILE_VIEWS_H */
