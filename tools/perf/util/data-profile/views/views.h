/* SPDX-License-Identifier: GPL-2.0 */
/* The type views of perf annotate.  view.h has what each of them is. */
#ifndef __PERF_DATA_PROFILE_VIEWS_H
#define __PERF_DATA_PROFILE_VIEWS_H

#include <string.h>
#include <subcmd/parse-options.h>
#include "util/data-profile.h"
#include "hooks/inputs.h"

struct evidence;
struct evlist;
struct perf_data;

#define DATA_MAX_VIEWS	16

/**
 * struct data_views - what the user asked for
 * @print: by row of the table of views, for one that is text on standard output
 * @path: for one that is a file; "-" is standard output
 * @options: that set those
 * @inputs: the files and the filters
 * @line_size: of a cache line, if not the recording's
 * @function: the only one whose samples count, or NULL
 * @is_grouped: --group
 * @has_stat: --type-stat
 * @only_stat: and no listing or table is asked for, so that it is a view itself
 * @print_insn_stat: set for --insn-stat
 * @has_old_table: perf's older tracker has shown one
 */
struct data_views {
	bool				print[DATA_MAX_VIEWS];
	const char			*path[DATA_MAX_VIEWS];
	struct option			options[DATA_MAX_VIEWS + 1];
	struct data_selection		selection;
	struct data_inputs		inputs;
	unsigned int			line_size;
	const char			*function;
	bool				is_grouped;
	bool				has_stat, only_stat;
	data_profile__item_printer_t	print_insn_stat;
	bool				has_old_table;
};

static inline bool data_views__write_files(const struct data_views *views)
{
	for (int i = 0; i < DATA_MAX_VIEWS; i++) {
		if (views->path[i])
			return true;
	}
	return false;
}

/* Whether any view takes the place of the tables of --data-type. */
static inline bool data_views__any(const struct data_views *views)
{
	return memchr(views->print, true, sizeof(views->print)) || views->only_stat ||
	       data_views__write_files(views);
}

/* For OPT_PARENT(). */
const struct option *data_views__options(struct data_views *views);
/* That of the first view that is asked for, without its dashes; or NULL. */
const char *data_views__first_option(const struct data_views *views);
bool data_views__tell_of_limits(const struct data_views *views);
/* What the record must have for them: enum evidence_need. */
unsigned int data_views__needs(const struct data_views *views);

/*
 * These two tell the user of any error that they return.  The first is for each input, before
 * it is read.  The second shows the views, or else the tables, and the statistics.  @evlist
 * gives the groups of events, if @evidence is that of one session; else it is NULL.
 */
int data_views__check(const struct data_views *views, struct perf_data *input);
int data_views__show(const struct data_views *views, const struct evidence *evidence,
		     struct evlist *evlist);

#endif /* __PERF_DATA_PROFILE_VIEWS_H */
