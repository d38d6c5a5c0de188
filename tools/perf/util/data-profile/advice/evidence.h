/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_EVIDENCE_H
#define __PERF_DATA_PROFILE_ADVICE_EVIDENCE_H

#include "../sharing/sharing.h"
#include "habits.h"
#include "survey.h"

/**
 * struct advice_evidence - all that a recording says of one struct
 * @count: of its samples
 * @nr_proven: those of them that rest on no guess
 * @nr_on_stack: and those that are known to be of an object on the stack
 * @sharing: of the whole profile
 * @inner: the cost of contention between parts of one unit, which no order parts
 * @guessed_writer: the unit that is taken to be contended, for want of data addresses; or -1
 */
struct advice_evidence {
	struct model			model;
	struct type_habits		habits;
	struct data_count		count;
	u64				nr_proven, nr_on_stack;
	bool				is_kernel;
	const struct sharing_report	*sharing;
	double				inner;
	int				guessed_writer;
};

/* Set what comes before @sharing, but for the model.  That is quick. */
void advice_evidence__count(struct advice_evidence *evidence, struct data_type *dt);

/* Set the rest, and hold in @shape the units that are known only by guesses.  0 or -ENOMEM. */
int advice_evidence__build_model(struct advice_evidence *evidence, const struct survey *survey,
			  struct data_type *dt, struct shape *shape, const struct order *present);

/* The unit of @side, or -1 if it is in another type. */
int advice_evidence__unit_of(const struct advice_evidence *evidence, const struct sharing_side *side);
/* In cycles. */
double advice_evidence__cost_of(const struct sharing_verdict *verdict);

#endif /* __PERF_DATA_PROFILE_ADVICE_EVIDENCE_H */
