/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_LINE_H
#define __PERF_DATA_PROFILE_LINE_H

#include <linux/bitmap.h>
#include "../../fields/part.h"
#include "touch.h"

/* A line with more fields than this holds bytes of a buffer; the rest are left out. */
#define LINE_MAX_FIELDS	128

/* Waits, which may be shared out among several causes.  @cost is in the unit of their sampler. */
struct line_cost {
	double	samples;
	double	cycles;
	double	cost;
};

/**
 * struct line_field - a field in the line; places are relative to the line's start
 * @start: of its bytes, and @end the place after them
 * @part: its type is NULL if none is known
 * @byte: the place of the one that @part is about
 * @lowest: the object starts here at the lowest, and at @highest at the highest
 * @variable: the static one that it is in; or, of a bare number, what points to it
 * @first_touch: one that gives the line's place in an address space
 * @follows: by field, how often a sample of this one came next after another CPU's sample of that
 */
struct line_field {
	s64			start, end;
	struct object_part	part;
	s64			byte;
	s64			lowest, highest;
	const char		*variable;
	const struct touch	*first_touch;
	u32			nr_writes;
	u16			follows[LINE_MAX_FIELDS];
};

/*
 * What one thread on one CPU, that of @by, did to a field.  The arrays are by is_write.
 * @runs_with has a bit for each field whose access is known to run along with one of these.
 */
struct line_use {
	const struct touch	*by;
	u32			field;
	DECLARE_BITMAP(runs_with, LINE_MAX_FIELDS);
	u32			nr[2];
	double			weight[2], paid_weight[2];
	struct line_cost	paid[2];
};

/* The touches that are like @touch in all but CPU, time and cost; an entry for each field. */
struct line_access {
	const struct touch	*touch;
	u32			field;
	u32			nr_fields;
	u32			nr;
	u32			nr_paid;
};

/**
 * struct line - a summary of one history; its memory serves the next
 * @size: of a line that the verdicts are about
 * @real_size: of one in the machine that was recorded
 * @roles: under a filter, a hash of each field that each thread of the batch has used
 * @chances: by two fields, how often one would follow the other if they were used at one time
 * @charges: by written field and then disturbed field
 */
struct line {
	u32	size;
	u32	real_size;
	const struct line_history *history;
	struct hashmap roles;
	DECLARE_VECTOR(fields, struct line_field);
	DECLARE_VECTOR(uses, struct line_use);
	DECLARE_VECTOR(accesses, struct line_access);
	DECLARE_VECTOR(chances, double);
	DECLARE_VECTOR(charges, struct line_cost);
};

/* For each touch of a batch, before its lines are summarized. */
int line__add_role(struct line *line, const struct touch *touch);
int line__summarize(struct line *line, const struct line_history *history);
/* Fill in @line->charges. */
int line__blame(struct line *line);
void line__exit(struct line *line);

static inline bool line_field__overlaps(const struct line_field *a, const struct line_field *b)
{
	return a->start < b->end && b->start < a->end;
}

/* Whether only a line larger than the machine's holds both. */
static inline bool line__is_imagined(const struct line *line, const struct line_field *a,
				     const struct line_field *b)
{
	return a->byte / line->real_size != b->byte / line->real_size;
}

#endif /* __PERF_DATA_PROFILE_LINE_H */
