/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SHARING_H
#define __PERF_DATA_PROFILE_SHARING_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct data_profile;
struct data_sample;
struct data_site;
struct dtype;
struct sharing;

/* What costs less than this percentage is not reported. */
#define SHARING_MIN_SHARE	0.1

#define SHARING_HOW_TO_RECORD \
	"'perf c2c record' gives all that is needed, on a CPU with Arm SPE, PEBS or IBS."

/* A write on one CPU takes the line from another, which uses: */
enum sharing_kind {
	SHARING_TRUE,		/* the same bytes of the same object */
	SHARING_FALSE,		/* other bytes of the same object */
	SHARING_NEIGHBOUR,	/* another object */
};

/**
 * struct sharing_side - the written or the disturbed field of a verdict
 * @type: of the object, never an array; compare with dtype__same().
 * @variable: the static one that all the objects are or are in, or what points to a bare number
 * @offset: of the field in @type; in an array, that of its first element
 * @size: of the field; of one element in an array
 * @site: the instruction with the most samples
 * @nr_cpus: that write the field, or that use the disturbed one
 * @alignment: the largest power of two, up to a line, that all the objects' addresses have;
 *	0 if they are not known
 * @line_offset: where in its line the object that lost most starts
 */
struct sharing_side {
	struct dtype		*type;
	const char		*variable;
	u64			offset;
	u64			size;
	const struct data_site	*site;
	u32			nr_cpus;
	u32			alignment;
	u32			line_offset;
};

/**
 * struct sharing_verdict - two fields that fight over a line, in all objects of their types
 * @samples: that paid for it, on either side
 * @cycles: their latency beyond a cache hit; 0 if the recording has no latencies.  That of
 *	false and neighbour sharing is what parting the fields would gain.
 * @share: percent of all the latency, else of all the samples
 * @nr_objects: that were written
 * @stride: of neighbours: the least distance between the objects' starts, if known
 * @by_alignment: the fields would not share a line if the object started one
 * @is_predicted: it rests on lines larger than the recording's, so its cost is modelled
 */
struct sharing_verdict {
	enum sharing_kind	kind;
	struct sharing_side	written;
	struct sharing_side	disturbed;
	u64			samples;
	u64			cycles;
	double			share;
	u64			nr_objects;
	u32			nr_cpus;
	u32			nr_threads;
	u64			stride;
	bool			by_alignment;
	bool			is_predicted;
};

/**
 * struct sharing_report - what the data addresses of a recording show
 * @verdicts: costliest first
 * @lacks: NULL if the samples could show contention, so that no verdict means
 *	that there is none; else what they lack, such as "data addresses"
 * @latency: of all samples with an address, each access counted once
 * @unexplained: percent lost on contended lines to accesses that have no type
 */
struct sharing_report {
	struct sharing_verdict	*verdicts;
	size_t			nr_verdicts;
	const char		*lacks;
	u64			latency;
	double			unexplained;
};

/**
 * struct sharing_checks - answers that name a struct where another had shown an object
 * @wrong_guesses: those that disagreed with it and were guesses, which were dropped
 * @conflicts: those that were proven as well: the memory was reused, or one is wrong
 */
struct sharing_checks {
	u64	checked;
	u64	wrong_guesses;
	u64	conflicts;
};

/* Learn from the data address of @s, which may give it another site. */
int sharing__add_sample(struct data_profile *profile, struct data_sample *s);
void sharing__delete(struct sharing *sharing);

struct sharing_checks sharing__checks(const struct data_profile *profile);

/* Once the samples are read.  It belongs to @profile; NULL if memory is short. */
const struct sharing_report *sharing__report(struct data_profile *profile);

/* The largest power of two, up to a line, at which every object of @type was seen; or 0. */
u32 sharing__alignment(struct data_profile *profile, struct dtype *type);

/* The field, such as "node.prev".  False if there is none to name, as in a bare number. */
bool sharing_side__path(const struct sharing_side *side, char *buf, size_t size);

/* "true", "false" or "neighbour". */
const char *sharing_kind__name(enum sharing_kind kind);

#endif /* __PERF_DATA_PROFILE_SHARING_H */
