/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SNAPSHOT_H
#define __PERF_DATA_PROFILE_SNAPSHOT_H

#include "../input/profile.h"

struct data_diff;

/* One side of a comparison, as one event saw it.  All names are printable. */

/**
 * struct snapshot_field - a member at any depth
 * @path: without the width of a bitfield, which may change
 * @covered: samples that touch it but are counted in an earlier field
 * @has_hot_member: its samples are also counted in its own members
 * @has_own_member: at some depth, one whose name is not reserved for the language's library
 * @is_wrapped: it is inside a library's type, such as std::atomic, which is shown whole
 * @parent: the named member that it is in, counted from 1, until the fields are sorted
 * @pair: the field of that path on the other side
 */
struct snapshot_field {
	char			*path;
	u64			offset;
	u64			size;
	struct data_count	count;
	u64			covered;
	bool			has_hot_member;
	bool			has_own_member;
	bool			is_wrapped;
	size_t			parent;
	struct snapshot_field	*pair;
};

struct snapshot_type {
	char			*name;
	char			*short_name;
	char			*id;
	u64			size;
	struct data_count	count;
	DECLARE_VECTOR(fields, struct snapshot_field);
	struct snapshot_type	*pair;
};

/* @what is a field's path or a variable, and may be empty. */
struct snapshot_party {
	char			*type;
	char			*what;
};

/**
 * struct snapshot_verdict - two fields that fight over a line
 * @share: percent of all latency, which also rises when something else gets faster
 * @cost: cycles lost per 1000 samples, which does not; without latencies, @share
 * @samples: that waited
 * @is_candidate: it was guessed from the layout, for lack of data addresses
 */
struct snapshot_verdict {
	char			*kind;
	struct snapshot_party	written;
	struct snapshot_party	disturbed;
	double			share;
	double			cost;
	u64			samples;
	bool			is_candidate;
	struct snapshot_verdict	*pair;
};

/* @knows_sharing: no verdict means that there was no contention */
struct snapshot {
	const char		*path;
	char			*event;
	struct data_count	total;
	u32			line_size;
	bool			knows_sharing;
	DECLARE_VECTOR(types, struct snapshot_type);
	DECLARE_VECTOR(verdicts, struct snapshot_verdict);
};

/* From the text of --type-json, of any version so far, for the @event with that index in it. */
int snapshot__read(struct snapshot *snapshot, const char *json, int event);
void snapshot__exit(struct snapshot *snapshot);
/* Set every @pair. */
void snapshot__pair(struct snapshot *old, struct snapshot *new);

static inline bool snapshot_party__equal(const struct snapshot_party *a,
					 const struct snapshot_party *b)
{
	return !strcmp(a->type, b->type) && !strcmp(a->what, b->what);
}

static inline bool snapshot_verdict__is_about(const struct snapshot_verdict *verdict,
					      const struct snapshot_type *type)
{
	return !strcmp(verdict->written.type, type->name) ||
	       !strcmp(verdict->disturbed.type, type->name);
}

/* recording.c: its --type-json, to be freed.  @time is its own span.  It tells of any error. */
int data_diff__profile(const struct data_diff *diff, const char *path, const char *time,
		       char **json);

/* gate.c */
bool snapshot_type__is_named(const struct snapshot_type *type, const char *wanted);
bool data_diff__names(const struct data_diff *diff, const struct snapshot_type *type);
/* Whether it has @percent of the samples or the latency of @type. */
bool snapshot_field__has_share(const struct snapshot_field *field, const struct snapshot_type *type,
			       double percent);
/* The cache lines that the fields which are hot on either side take up in @type. */
u64 snapshot_type__hot_lines(const struct snapshot_type *type, u32 line_size);
/* Print what got worse, and return how many things did. */
int data_diff__check(const struct data_diff *diff, double threshold, const struct snapshot *old,
		     const struct snapshot *new);

/* print.c */
int data_diff__print(const struct data_diff *diff, const struct snapshot *old,
		     const struct snapshot *new);
/* The name of the type @within, unless NULL, goes without saying. */
void snapshot_verdict__print(const struct snapshot_verdict *verdict, const char *within);

#endif /* __PERF_DATA_PROFILE_SNAPSHOT_H */
