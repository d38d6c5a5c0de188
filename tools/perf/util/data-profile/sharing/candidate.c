// SPDX-License-Identifier: GPL-2.0
/*
 * Candidates for false sharing: a field that is written, in a line with a hot one
 * that is only read.  That is a guess, as they may be of different objects, or of
 * one CPU.  Where the recording can tell, only those stay that a verdict confirms.
 */
#include <errno.h>

#include "util/typeinfo/dtype.h"
#include "../layout.h"
#include "sharing.h"

/* The read field needs these percentages of the samples of its line and of its type. */
#define HOT_IN_LINE	5
#define HOT_IN_TYPE	1
/* The written one needs this percentage of its line's, and so many. */
#define WRITES_IN_LINE	2
#define MIN_WRITES	5
#define MIN_IN_LINE	20

/* A struct that is seen on a stack or per-CPU is that too in the functions it is lent to. */
static bool is_private(struct data_type *dt, int event)
{
	u64 own = 0, lent = 0, all = 0;
	struct data_site *site;

	list_for_each_entry(site, &dt->sites, type_node) {
		const struct data_count *count = data_site__count(site, event);
		u64 samples = count ? count->samples : 0;

		all += samples;
		if (site->access.storage == DATA_ON_STACK || site->access.storage == DATA_PER_CPU)
			own += samples;
		else if (site->access.via_parameter)
			lent += samples;
	}
	return own && 2 * (own + lent) >= all;
}

bool data_row__holds(const struct data_layout *layout, const struct data_layout_row *row,
		     const struct sharing_side *side)
{
	return row->offset < side->offset + side->size && side->offset < row->offset + row->size &&
	       dtype__same(layout->type, side->type);
}

static bool is_refuted(const struct data_layout *layout, const struct data_layout_row *written,
		       const struct data_layout_row *read)
{
	const struct sharing_report *report = layout->sharing;

	for (size_t i = 0; i < report->nr_verdicts; i++) {
		const struct sharing_verdict *verdict = &report->verdicts[i];

		if (verdict->kind == SHARING_FALSE &&
		    data_row__holds(layout, written, &verdict->written) &&
		    data_row__holds(layout, read, &verdict->disturbed))
			return false;
	}
	return !report->lacks;
}

static u64 touches(const struct data_layout_row *row, enum data_access_kind kind)
{
	return row->by_kind[kind] + row->covered[kind];
}

static void find_candidate(const struct data_layout *layout, struct data_layout_block *block)
{
	const struct data_layout_row *written = NULL, *read = NULL;
	u64 most_writes = 0, most_reads = 0, in_line = block->count.samples;

	for (size_t i = 0; i < block->nr_rows; i++) {
		const struct data_layout_row *row = &block->rows[i];
		u64 writes = touches(row, DATA_ACCESS_STORE) + touches(row, DATA_ACCESS_ATOMIC);
		u64 reads = touches(row, DATA_ACCESS_LOAD);

		if (row->kind != DATA_LAYOUT_FIELD)
			continue;

		if (writes > most_writes) {
			most_writes = writes;
			written = row;
		} else if (!writes && reads > most_reads) {
			most_reads = reads;
			read = row;
		}
	}

	if (in_line >= MIN_IN_LINE && most_writes >= MIN_WRITES &&
	    100 * most_writes >= WRITES_IN_LINE * in_line &&
	    100 * most_reads >= HOT_IN_LINE * in_line &&
	    100 * most_reads >= HOT_IN_TYPE * layout->count.samples &&
	    !is_refuted(layout, written, read)) {
		block->written = written;
		block->read = read;
	}
}

int data_layout__find_candidates(struct data_layout *layout, struct data_type *dt, int event)
{
	layout->sharing = sharing__report(dt->profile);
	if (!layout->sharing)
		return -ENOMEM;
	if (layout->sharing->lacks && is_private(dt, event))
		return 0;

	for (size_t i = 0; i < layout->nr_blocks; i++)
		find_candidate(layout, &layout->blocks[i]);
	return 0;
}
