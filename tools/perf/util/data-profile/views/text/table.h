/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of perf annotate --data-type. */
#ifndef __PERF_DATA_PROFILE_VIEWS_TABLE_H
#define __PERF_DATA_PROFILE_VIEWS_TABLE_H

#include "util/annotate-data.h"
#include "../group.h"
#include "../view.h"

struct hist_browser_timer;

/* @adt is what perf's own code prints: the members of a type, with the samples of @group. */
struct data_table {
	struct annotated_data_type	adt;
	const struct event_group	*group;
	const char			*file_name;
};

/* It tells the user of any error.  Either way, call data_table__exit(). */
int data_table__init(struct data_table *table, const struct selected_type *type,
		     const struct data_hits *hits, const struct event_group *group);
void data_table__exit(struct data_table *table);
/* On standard output or in the TUI.  Returns the key that left it, or -1. */
int data_table__show(struct data_table *table, struct hist_browser_timer *hbt);

/* One for each selected type and each file, hottest first.  Returns their number. */
int data_tables__show(const struct view_context *context, const struct event_group *group);

#endif /* __PERF_DATA_PROFILE_VIEWS_TABLE_H */
