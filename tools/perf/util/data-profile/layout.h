/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_LAYOUT_H
#define __PERF_DATA_PROFILE_LAYOUT_H

#include "input/profile.h"

struct sharing_report;
struct sharing_side;

enum data_layout_row_kind {
	DATA_LAYOUT_FIELD,
	DATA_LAYOUT_HOLE,
	DATA_LAYOUT_PADDING,
};

/**
 * struct data_layout_row - a field or a gap, cut where it enters or leaves a line with samples
 * @continued: the rest of the row before
 * @own: accesses that start here
 * @by_kind: their samples
 * @covered: samples that touch it and are counted in an earlier row
 */
struct data_layout_row {
	enum data_layout_row_kind kind;
	bool			continued;
	char			*name;
	struct dtype		*type;
	u64			offset;
	u64			size;
	struct data_count	own;
	u64			by_kind[DATA_ACCESS_NR_KINDS];
	u64			covered[DATA_ACCESS_NR_KINDS];
};

/**
 * struct data_layout_block - a cache line that was touched, or a run of lines that were not
 * @written: if it is a candidate for false sharing, its most written field
 * @read: and its most read field of those that are never written
 */
struct data_layout_block {
	u64			first_line;
	u64			last_line;
	bool			is_hot;
	struct data_count	count;
	const struct data_layout_row *rows;
	size_t			nr_rows;
	const struct data_layout_row *written;
	const struct data_layout_row *read;
};

/* A type as one event saw it, taken to start at the start of a cache line. */
struct data_layout {
	struct dtype		*type;
	const struct sharing_report *sharing;
	u32			line_size;
	struct data_count	count;
	struct data_layout_row	*rows;
	size_t			nr_rows;
	struct data_layout_block *blocks;
	size_t			nr_blocks;
};

int data_layout__init(struct data_layout *layout, struct data_type *dt, int event);
void data_layout__exit(struct data_layout *layout);
/* The last step of data_layout__init(). */
int data_layout__find_candidates(struct data_layout *layout, struct data_type *dt, int event);

/* Whether the field of @side has bytes in @row. */
bool data_row__holds(const struct data_layout *layout, const struct data_layout_row *row,
		     const struct sharing_side *side);

/* Samples of every kind that touch it, wherever they are counted. */
u64 data_row__touches(const struct data_layout_row *row);

#endif /* __PERF_DATA_PROFILE_LAYOUT_H */
