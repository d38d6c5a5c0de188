/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of the record that say how structs are used and declared.  Advice reads them. */
#ifndef __PERF_DATA_PROFILE_USAGE_ROWS_H
#define __PERF_DATA_PROFILE_USAGE_ROWS_H

#include "util/typeinfo/origin.h"
#include "../evidence.h"

/**
 * struct evidence_touch - an access of a visit, whether or not it has samples
 * @visit: the first of some sites that always run together, on one object.  The visit is all
 *	that their function, its callees and its callers then do to that object.
 * @site: if the access is one of those; else NULL
 * @offset: in the type of @visit; @width and @stride are as in struct data_access
 * @chance: that it runs too, in EVIDENCE_PARTS, if every branch goes either way equally often
 */
struct evidence_touch {
	struct evidence_row		row;
	const struct evidence_site	*visit, *site;
	u64				offset;
	u32				stride;
	u16				width;
	bool				is_write;
	u16				chance;
	u64				samples;
};

/* Two @sites were seen on one object soon after each other: @nr_apart times by two threads. */
struct evidence_turn {
	struct evidence_row		row;
	const struct evidence_site	*sites[2];
	u64				nr, nr_apart;
};

#define EVIDENCE_NR_STARTS	8

/**
 * struct evidence_population - the objects of a struct, as data addresses show them
 * @nr_objects: an estimate of how many one CPU uses
 * @most_objects: how many there may be; more than that if almost none was seen twice
 * @samples: that show where their object starts
 * @unallocated: those of them in a static variable or on a stack
 * @steps: those of them on another object than their CPU's last
 * @whole_steps: those steps that were a whole number of objects long, as in an array
 * @steps_up: those that went to a higher address
 * @starts: the samples, by the eighth of a line in which their object starts
 */
struct evidence_population {
	struct evidence_row	row;
	struct dtype		*type;
	u64			nr_objects, most_objects;
	u64			samples, unallocated;
	u64			steps, whole_steps, steps_up;
	u64			starts[EVIDENCE_NR_STARTS];
};

/**
 * struct evidence_declaration - where a struct with enough samples comes from
 * @program: that describes it
 * @nr_in_header: its first members that @header_peer starts with too
 */
struct evidence_declaration {
	struct evidence_row		row;
	struct dtype			*type;
	const struct evidence_file	*program;
	struct dtype_origin		origin;
	u32				nr_in_header;
	const char			*header_peer;
};

/* @index is that in dtype__members(). */
struct evidence_member {
	struct evidence_row			row;
	const struct evidence_declaration	*declaration;
	u32					index;
	struct dtype_member_origin		origin;
};

/* A file that @program was compiled from. */
struct evidence_program_file {
	struct evidence_row		row;
	const struct evidence_file	*program;
	const char			*path;
};

#endif /* __PERF_DATA_PROFILE_USAGE_ROWS_H */
