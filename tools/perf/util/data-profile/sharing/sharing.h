/* SPDX-License-Identifier: GPL-2.0 */
/* Verdicts: the fights of the record that have enough evidence. */
#ifndef __PERF_DATA_PROFILE_SHARING_H
#define __PERF_DATA_PROFILE_SHARING_H

#include "../evidence/evidence.h"

/* What costs less than this percentage is not reported. */
#define SHARING_MIN_SHARE	0.1

#define SHARING_HOW_TO_RECORD	"'perf record --data-type' records all that is needed."

/**
 * struct sharing_side - the written or the disturbed field of a verdict
 * @type: of the object, never an array; compare with dtype__same()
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
	struct dtype			*type;
	const char			*variable;
	u64				offset;
	u64				size;
	const struct evidence_site	*site;
	u32				nr_cpus;
	u32				alignment;
	u32				line_offset;
};

/**
 * struct sharing_verdict - two fields that fight over a line, in all objects of their types
 * @fight: has the cost, the sampler, and how many objects, CPUs and threads took part
 * @samples: that paid for it, on either side
 * @cycles: their latency beyond a cache hit; 0 if the recording has no latencies
 * @share: percent of all that its sampler has seen: latency, time or samples
 * @by_alignment: the fields would not share a line if the object started one
 * @lead: the costliest verdict with the same cause, which may be this one.  Together they are
 *	one finding: the fields of the same lines of one type, or the same two neighbours.
 * @finding_share: of a @lead, the sum of the shares of its finding
 */
struct sharing_verdict {
	const struct evidence_fight	*fight;
	enum sharing_kind		kind;
	struct sharing_side		written;
	struct sharing_side		disturbed;
	u64				samples;
	u64				cycles;
	double				share;
	bool				by_alignment;
	const struct sharing_verdict	*lead;
	double				finding_share;
};

/**
 * struct sharing_report - who fights over a line
 * @verdicts: costliest first
 * @guesses: the same from samples with no addresses, which may be of different objects
 * @lacks: what the samples lack to show a fight, such as "data addresses"; or NULL
 * @doubt: else why one may yet have gone unseen, and what to do.  If both are NULL, no verdict
 *	means that there is no fight.
 * @unexplained: percent lost on contended lines to accesses that have no type
 */
struct sharing_report {
	struct sharing_verdict	*verdicts, *guesses;
	size_t			nr_verdicts, nr_guesses;
	const char		*lacks, *doubt;
	double			unexplained;
};

/* 0 or -ENOMEM.  Either way, call sharing_report__exit(). */
int sharing_report__init(struct sharing_report *report, const struct evidence *evidence);
void sharing_report__exit(struct sharing_report *report);

/* The field, such as "node.prev".  False if there is none to name, as in a bare number. */
bool sharing_side__path(const struct sharing_side *side, char *buf, size_t size);

/* What a share of @sampler is a part of: "latency", "time" or "samples". */
const char *sharing__unit(const struct evidence_sampler *sampler);

#endif /* __PERF_DATA_PROFILE_SHARING_H */
