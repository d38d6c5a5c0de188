/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The evidence record: all that is judged or shown comes from it.  It holds no pointer to a
 * map, symbol, dso or debug info, and no data address, register or time.  So a recording, a
 * saved file and the sum of many are the same thing to the layers above.
 */
#ifndef __PERF_DATA_PROFILE_EVIDENCE_H
#define __PERF_DATA_PROFILE_EVIDENCE_H

#include "util/data-access.h"
#include "../input/count.h"
#include "table.h"
#include "types.h"

/* A row refers only to those of the tables before its own. */
enum evidence_table_id {
	EVIDENCE_MACHINES,
	EVIDENCE_SAMPLERS,
	EVIDENCE_EVENTS,
	EVIDENCE_FILES,
	EVIDENCE_SITES,
	EVIDENCE_COUNTS,
	EVIDENCE_FIGHTS,
	EVIDENCE_FIGHTERS,
	EVIDENCE_WAITS,
	EVIDENCE_ALIASES,
	/* These have their rows in usage/rows.h. */
	EVIDENCE_TOUCHES,
	EVIDENCE_TURNS,
	EVIDENCE_POPULATIONS,
	EVIDENCE_DECLARATIONS,
	EVIDENCE_MEMBERS,
	EVIDENCE_PROGRAM_FILES,
	EVIDENCE_NR_TABLES,
};

/**
 * struct evidence_machine - where and how it was recorded; the one row of its table
 * @command: its words, each followed by EVIDENCE_WORD_END
 * @filters: the options that left samples out, such as "--dsos=a.out --pid"; or NULL
 * @nr_migrated: of @nr_recordings, those of which a file kept only the totals of each field
 * @line_size: that verdicts are about; @real_line_size is the machine's
 * @cache_sizes: of the data caches by level, in bytes, or 0
 *
 * In a sum, what differs between the recordings is 0 or NULL.  Sizes are the least that is
 * known of the caches, and the greatest of the lines.  The checks are struct object_checks.
 */
struct evidence_machine {
	struct evidence_row	row;
	const char		*host, *kernel, *arch, *cpu, *cpuid, *command, *filters;
	u32			nr_cpus;
	u32			line_size, real_line_size;
	u64			cache_sizes[3];
	u64			nr_recordings, nr_migrated;
	u64			checked, wrong_guesses, conflicts;
};

#define EVIDENCE_WORD_END	0x1f

/**
 * struct evidence_sampler - events whose costs add up, and what they could not see
 * @name: as in struct data_sampler, as are @min_latency and @measures_time
 * @count: of all its samples, each access once
 * @least_latency: of any sample.  A high one shows a filter that was not stated.
 * @with_address: samples of which an access has a data address
 * @with_time: those of them that have a timestamp
 * @with_cost: those of them that could show a wait: by a source, a latency, or as time
 * @writes: those of them of which an access writes
 * @busy_ns: how long the CPUs ran what was recorded, or 0; use evidence_sampler__run_cost()
 * @nr_threads: 1, or 2 if several threads ran on different CPUs
 * @interleaved: the samples that follow one of another thread on another CPU
 * @unexplained: the cost that was lost on contended lines where one side has no type
 * @unplaced: the cost of stalls on structs that nothing gave an address
 * @hides_shared_memory: it saw several processes, but not which memory they share
 * @predicted: what longer lines than the machine's would add to the cost
 */
struct evidence_sampler {
	struct evidence_row	row;
	const char		*name;
	u32			min_latency;
	bool			measures_time;
	u8			nr_threads;
	struct data_count	count;
	u64			least_latency;
	u64			with_address, with_time, with_cost, writes;
	u64			busy_ns, interleaved;
	u64			unexplained, unplaced, predicted;
	bool			hides_shared_memory;
};

/* One that has samples.  Events are sorted by @position: in their recording, from 1. */
struct evidence_event {
	struct evidence_row		row;
	u32				position;
	const char			*name;
	const struct evidence_sampler	*sampler;
	struct data_count		count;
};

/* @name is the short one of the "dso" sort key.  @build_id may be NULL. */
struct evidence_file {
	struct evidence_row	row;
	const char		*path, *build_id, *name;
	bool			is_kernel;
};

/* A place in the source; @file is NULL if it is not known. */
struct evidence_line {
	const char	*file;
	u32		line;
};

/**
 * struct evidence_site - an instruction with one answer
 * @file: NULL for samples in none
 * @ip: in @file, as its symbols have it.  Answers with no type are added up by function and
 *	mnemonic, and have 0.
 * @access: its type is the record's
 * @source: of the instruction itself
 * @own_source: if that is in a system header, the user's line that it was inlined into
 * @counts: once the record is sorted, its @nr_counts rows; use evidence_site__count()
 *
 * A site has no samples if it is only known to run beside one that has.
 */
struct evidence_site {
	struct evidence_row		row;
	const struct evidence_file	*file;
	u64				ip;
	const char			*function;
	struct data_access		access;
	struct evidence_line		source, own_source;
	struct evidence_count *const	*counts;
	u32				nr_counts;
};

/* @is_repeat: another event has counted the same accesses. */
struct evidence_count {
	struct evidence_row		row;
	const struct evidence_site	*site;
	const struct evidence_event	*event;
	bool				is_repeat;
	struct data_count		count;
};

/* A write on one CPU takes the line from another, which uses: */
enum sharing_kind {
	SHARING_TRUE,		/* the same bytes of the same object */
	SHARING_FALSE,		/* other bytes of the same object */
	SHARING_NEIGHBOUR,	/* another object */
};

enum { EVIDENCE_WRITTEN, EVIDENCE_DISTURBED, EVIDENCE_NR_SIDES };

/**
 * struct evidence_side - the written or the disturbed field of a fight
 * @type: of the object, never an array; of an element, if the fight is between elements
 * @offset: of the field in @type; in an array, that of its first element
 * @size: of the field; of one element in an array
 * @number: of a bare number, the static variable that it is, or what points to it
 * @variable: the static one that all the objects are, or are in
 * @starts: the bits that are set in the objects' offsets in their lines, and that of the
 *	line's size; 0 if no object was placed
 * @worst_start: the waits of the object that lost most, times EVIDENCE_MAX_LINE, plus its
 *	offset in its line
 * @nr_cpus: that write the field, or that use the disturbed one
 */
struct evidence_side {
	struct dtype	*type;
	u64		offset, size;
	const char	*number, *variable;
	u32		starts;
	u32		nr_cpus;
	u64		worst_start;
};

#define EVIDENCE_MAX_LINE	4096
/* A wait may be shared out among its causes, so waits and cycles are counted in such parts. */
#define EVIDENCE_PARTS		256

/**
 * struct evidence_fight - two fields that took a line from each other, in all their objects
 * @kind: enum sharing_kind
 * @is_guess: the samples had no addresses, so all were taken for one object at a line's start
 * @is_predicted: it rests on other lines than the machine's, so its cost is modelled
 * @cost: in the unit of @sampler's.  That of false and neighbour sharing is what parting the
 *	fields would gain.
 * @waits: the samples that paid it, on either side
 * @cycles: their latency beyond a cache hit
 * @misaligned: the waits in objects that would have been spared at the start of a line
 * @writes: the samples that show the written field to be written
 * @stride: of neighbours: the least distance between the objects' starts, if known
 */
struct evidence_fight {
	struct evidence_row		row;
	const struct evidence_sampler	*sampler;
	u8				kind;
	bool				is_guess, is_predicted;
	struct evidence_side		sides[EVIDENCE_NR_SIDES];
	u64				cost, waits, cycles, misaligned, writes;
	u64				nr_objects, stride;
	u32				nr_cpus, nr_threads;
};

/* An instruction on one @side of a fight.  That with the greatest @weight stands for it. */
struct evidence_fighter {
	struct evidence_row		row;
	const struct evidence_fight	*fight;
	u8				side;
	const struct evidence_site	*site;
	u64				weight;
};

/* The cost of @all waits for lines of a type, and what of that its fights have @explained. */
struct evidence_waits {
	struct evidence_row		row;
	const struct evidence_sampler	*sampler;
	struct dtype			*type;
	u64				all, explained;
};

/* A typedef of a sampled struct.  An answer is the struct itself, but users may know only this. */
struct evidence_alias {
	struct evidence_row	row;
	struct dtype		*type;
};

struct evidence {
	struct evidence_types	*types;
	struct evidence_table	tables[EVIDENCE_NR_TABLES];
};

extern const struct evidence_schema evidence_schemas[EVIDENCE_NR_TABLES];

/* Of enum data_access_kind and enum sharing_kind; NULL past the last. */
const char *evidence__kind_name(unsigned int value);
const char *evidence__sharing_name(unsigned int value);

/* NULL if memory is short. */
struct evidence *evidence__new(void);
void evidence__delete(struct evidence *evidence);

/*
 * Merge @row into the one with its key, or keep a copy, and return that; NULL if memory is
 * short.  The texts of @row become the record's.
 */
void *evidence__add(struct evidence *evidence, enum evidence_table_id table, void *row);

/* After the last change, and before anything is read.  The order follows from the content. */
void evidence__sort(struct evidence *evidence);

static inline size_t evidence__nr(const struct evidence *evidence, enum evidence_table_id table)
{
	return evidence->tables[table].rows.nr;
}

/* NULL past the last. */
static inline const void *evidence__row(const struct evidence *evidence,
					enum evidence_table_id table, size_t index)
{
	return index < evidence__nr(evidence, table) ? evidence->tables[table].rows.at[index] :
	       NULL;
}

/* @pos points to the table's kind of row. */
#define evidence__for_each(evidence, table, pos)			\
	for (pos = evidence__row(evidence, table, 0); pos;		\
	     pos = evidence__row(evidence, table, pos->row.index + 1))

/* Never NULL, and its sizes of lines are never 0. */
const struct evidence_machine *evidence__machine(const struct evidence *evidence);

/* The one that says most about costs, which advice goes by; NULL if there are no samples. */
const struct evidence_sampler *evidence__leading_sampler(const struct evidence *evidence);

/* Whether it drops accesses that hit a cache, so that what has no samples need not be cold. */
bool evidence_sampler__is_filtered(const struct evidence_sampler *sampler);
/* Of an access that waits for nothing; 0 if it has not shown one. */
u64 evidence_sampler__hit_latency(const struct evidence_sampler *sampler);
/* What the whole run has cost in its unit, with what it did not see. */
double evidence_sampler__run_cost(const struct evidence_sampler *sampler);

/* Of @event or, if that is NULL, of all events. */
struct data_count evidence_site__count(const struct evidence_site *site,
				       const struct evidence_event *event);
/* Of all the events of @sampler, each access once. */
struct data_count evidence_site__cost(const struct evidence_site *site,
				      const struct evidence_sampler *sampler);

#endif /* __PERF_DATA_PROFILE_EVIDENCE_H */
