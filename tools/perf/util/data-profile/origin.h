/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ORIGIN_H
#define __PERF_DATA_PROFILE_ORIGIN_H

#include "members.h"
#include "input/profile.h"

/**
 * struct data_origin - a place in the code that samples came from
 * @name: of a function or a source file
 * @dso: of a function
 * @line: in a source file
 * @inner_name: if that line only calls into the system's headers, the file of the access
 * @inner_line: and its line
 * @site: the one that has most of the samples
 */
struct data_origin {
	const char		*name;
	struct dso		*dso;
	unsigned int		line;
	const char		*inner_name;
	unsigned int		inner_line;
	const struct data_site	*site;
	struct data_count	count;
};

/* These fill in all but the count, and return false if the place is not known. */
typedef bool (*data_origin__locate_t)(struct data_origin *origin, const struct data_site *site);

bool data_origin__function(struct data_origin *origin, const struct data_site *site);
/* The user's own line: the innermost inlined frame that is outside the system's headers. */
bool data_origin__source_line(struct data_origin *origin, const struct data_site *site);
/* That of the instruction itself. */
bool data_origin__inner_line(struct data_origin *origin, const struct data_site *site);

/* "main.cc:12 (atomic_base.h:618)" for a source line, printable and to be freed. */
char *data_origin__describe_line(const struct data_origin *origin);

/* The places of the hits of @event, hottest first, to be freed.  Returns their number. */
int data_origin__rank(const struct data_hits *hits, int event, data_origin__locate_t locate,
		      struct data_origin **origins);

#endif /* __PERF_DATA_PROFILE_ORIGIN_H */
