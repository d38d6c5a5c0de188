/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_LAYOUT_H
#define __PERF_DATA_PROFILE_LAYOUT_H

#include "select.h"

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

/* A cache line that was touched, or a run of lines that were not. */
struct data_layout_block {
	u64			first_line;
	u64			last_line;
	bool			is_hot;
	struct data_count	count;
	const struct data_layout_row *rows;
	size_t			nr_rows;
};

/* A type as one event saw it, taken to start at the start of a cache line. */
struct data_layout {
	struct dtype		*type;
	u32			line_size;
	struct data_count	count;
	DECLARE_VECTOR(rows, struct data_layout_row);
	DECLARE_VECTOR(blocks, struct data_layout_block);
};

/* 0 or -ENOMEM.  Either way, call data_layout__exit(). */
int data_layout__init(struct data_layout *layout, const struct selected_type *type,
		      const struct evidence_event *event, u32 line_size);
void data_layout__exit(struct data_layout *layout);

/* Samples of every kind that touch it, wherever they are counted. */
u64 data_row__touches(const struct data_layout_row *row);

#endif /* __PERF_DATA_PROFILE_LAYOUT_H */
