/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SHARING_TALLY_H
#define __PERF_DATA_PROFILE_SHARING_TALLY_H

#include "line.h"

/**
 * struct tallies - the charges of all lines, added up by pair of fields
 * @counts: how often each CPU, thread, object and instruction was met in each tally
 * @by_type: the samples that waited for a line, and those of them that verdicts explain
 * @unexplained: the charges of which a side has no type
 * @predicted: those that no sample has paid
 */
struct tallies {
	struct hashmap		by_pair;
	struct hashmap		counts;
	struct hashmap		by_type;
	struct sharing_cost	unexplained;
	struct sharing_cost	predicted;
};

void tallies__init(struct tallies *tallies);
void tallies__exit(struct tallies *tallies);
/* Count a sample that waited for a line, whether or not that was fought over. */
int tallies__add_wait(struct tallies *tallies, struct dtype *type);
int tallies__add(struct tallies *tallies, const struct line *line);
/* Put those with enough evidence in @report.  @total is of all the samples. */
int tallies__report(const struct tallies *tallies, struct sharing_cost total,
		    struct sharing_report *report);

#endif /* __PERF_DATA_PROFILE_SHARING_TALLY_H */
