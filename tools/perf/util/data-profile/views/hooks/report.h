/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_REPORT_H
#define __PERF_DATA_PROFILE_REPORT_H

#include <stdbool.h>
#include <linux/compiler.h>

struct hist_entry;
struct perf_session;

/**
 * struct data_report - what perf report was asked of data types
 * @only: TYPE or TYPE.FIELD, whose samples are shown; or NULL
 * @function: the symbol filter, or NULL
 * @err: what the command should return, once it has told the user why
 */
struct data_report {
	const char		*only;
	const char		*function;
	float			min_percent;
	int			err;
};

enum data_row_kind {
	DATA_ROW_OTHER,
	DATA_ROW_TYPE,
	DATA_ROW_FIELD,
	DATA_ROW_TYPE_AND_FIELD = DATA_ROW_TYPE | DATA_ROW_FIELD,
};

#ifdef HAVE_LIBDW_SUPPORT

/* After setup_sorting(). */
int data_report__prepare(struct data_report *report, struct perf_session *session);
/* Once the rows are sorted.  False, after telling why, if none is left to be shown. */
bool data_report__has_rows(struct data_report *report, struct perf_session *session);

/* What a row of the profile stands for, by its sort keys. */
enum data_row_kind data_report__row_kind(struct hist_entry *he);
/* As sort_entry.se_filter: zooming into a type, and searching for types and fields. */
int data_report__filter_row(struct hist_entry *he, int filter, const void *arg);

/* The user's own line or file, to be freed; NULL if @he is no row of the profile. */
char *data_report__srcline(struct hist_entry *he);
char *data_report__srcfile(struct hist_entry *he);

#else /* HAVE_LIBDW_SUPPORT */

static inline int data_report__prepare(struct data_report *report __maybe_unused,
				       struct perf_session *session __maybe_unused)
{
	return 0;
}

static inline bool data_report__has_rows(struct data_report *report __maybe_unused,
					 struct perf_session *session __maybe_unused)
{
	return true;
}

static inline enum data_row_kind data_report__row_kind(struct hist_entry *he __maybe_unused)
{
	return DATA_ROW_OTHER;
}

static inline int data_report__filter_row(struct hist_entry *he __maybe_unused,
					  int filter __maybe_unused, const void *arg __maybe_unused)
{
	return -1;
}

static inline char *data_report__srcline(struct hist_entry *he __maybe_unused)
{
	return NULL;
}

static inline char *data_report__srcfile(struct hist_entry *he __maybe_unused)
{
	return NULL;
}

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_DATA_PROFILE_REPORT_H */
