/* SPDX-License-Identifier: GPL-2.0 */
/* A view shows an evidence record, and knows nothing of where that came from. */
#ifndef __PERF_DATA_PROFILE_VIEW_H
#define __PERF_DATA_PROFILE_VIEW_H

#include <stdio.h>
#include "../evidence/builder.h"
#include "../evidence/layout.h"
#include "../sharing/sharing.h"

/**
 * struct view_context - what a view is given
 * @paths: the @nr_paths files, if it is no session's record
 * @selection: what the user asked for
 * @types: the answer to that, over all events
 * @sharing: all verdicts; ask view_context__has_verdict() of each
 */
struct view_context {
	const struct evidence	*evidence;
	const char *const	*paths;
	size_t			nr_paths;
	struct data_selection	selection;
	struct selected_types	types;
	struct sharing_report	sharing;
};

/**
 * struct data_view - a row of the table in views.c
 * @option: of perf annotate, without its dashes
 * @needs: enum evidence_need
 * @tells_of_limits: it says itself that answers are inferred, and which files have no types
 * @show: returns 0 or a negative errno, which its caller reports.  Errors of @file stay in it.
 * @format: as in "it is not JSON".  Only a view that has one takes the name of a file.
 * @has_format: whether the regular file at @path is such a view, so that it may be replaced
 */
struct data_view {
	const char	*option;
	const char	*help;
	unsigned int	needs;
	bool		tells_of_limits;
	int		(*show)(FILE *file, const struct view_context *context);
	const char	*format;
	bool		(*has_format)(const char *path);
};

/* 0 or -ENOMEM.  Either way, call view_context__exit(). */
int view_context__init(struct view_context *context, const struct evidence *evidence,
		       const struct data_selection *selection);
void view_context__exit(struct view_context *context);

/* By its share, and by the type of either side. */
bool view_context__has_verdict(const struct view_context *context,
			       const struct sharing_verdict *verdict);

/* The row of @block that has the field of @side, or NULL. */
const struct data_layout_row *view_context__row_of(const struct view_context *context,
						   const struct sharing_side *side,
						   const struct data_layout *layout,
						   const struct data_layout_block *block);
/* A verdict goes under the line of its written field, if the type has that; else of the other. */
bool view_context__is_under(const struct view_context *context,
			    const struct sharing_verdict *verdict, const struct data_layout *layout,
			    const struct data_layout_block *block);

static inline const char *plural(u64 n)
{
	return n == 1 ? "" : "s";
}

#endif /* __PERF_DATA_PROFILE_VIEW_H */
