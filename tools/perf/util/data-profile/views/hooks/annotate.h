/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_HOOKS_ANNOTATE_H
#define __PERF_DATA_PROFILE_HOOKS_ANNOTATE_H

#include "../views.h"

struct perf_session;

#ifdef HAVE_LIBDW_SUPPORT

#define OPT_END_WITH_DATA_VIEWS(views)	OPT_PARENT(data_views__options(views))

/* In place of a session, for saved files and for several inputs.  False if it is neither. */
bool data_annotate__show_sum(struct data_views *views, bool has_types, int *err);
/* These tell of any error.  Before the samples are read; @has_types is --data-type. */
int data_annotate__prepare(const struct data_views *views, struct perf_session *session,
			   bool has_types);
/* After that.  False if it is left to the listing, or to the tables of perf's older tracker. */
bool data_annotate__show(const struct data_views *views, struct perf_session *session,
			 bool has_types, int *err);
/* If that tracker has shown none, say why. */
int data_annotate__finish(const struct data_views *views);
/* The statistics before a listing.  False if they are left to that tracker. */
bool data_annotate__print_stats(const struct data_views *views, struct evsel *evsel);

#else /* HAVE_LIBDW_SUPPORT */

#define OPT_END_WITH_DATA_VIEWS(views)			OPT_END()
#define data_annotate__show_sum(views, has_types, err)	false
#define data_annotate__prepare(views, session, has_types)	0
#define data_annotate__show(views, session, has_types, err)	false
#define data_annotate__finish(views)			0
#define data_annotate__print_stats(views, evsel)	false

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_DATA_PROFILE_HOOKS_ANNOTATE_H */
