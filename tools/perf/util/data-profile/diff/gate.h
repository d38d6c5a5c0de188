/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_GATE_H
#define __PERF_DATA_PROFILE_GATE_H

#include "compare.h"

/* These are the command's exit statuses. */
enum gate_status {
	GATE_PASS,
	GATE_FAIL,
	GATE_CANNOT_TELL,
};

enum gate_reason {
	/* Failures: */
	GATE_NEW_SHARING,
	GATE_GROWN_SHARING,
	GATE_SPREAD,
	/* Why it cannot tell: */
	GATE_OTHER_SAMPLER,
	GATE_OTHER_FILTERS,
	GATE_OTHER_LINE_SIZE,
	GATE_FEW_SAMPLES,
	GATE_OTHER_TYPES,
	GATE_FILE_WITHOUT_TYPES,
	GATE_MISSING_TYPE,
	GATE_COLD_TYPE,
	GATE_BLIND_TO_SHARING,
	GATE_IN_TURN,
	GATE_UNSURE_SHARING,
	GATE_UNNAMED_SHARING,
};

/**
 * struct gate_finding - one reason not to pass
 * @side: that which is at fault
 * @verdict: the lead of a finding of the new side
 * @name: of a file or a type, to be freed
 * @number: the factor by which a cost has grown, its share, or the samples that are needed
 */
struct gate_finding {
	enum gate_reason		reason;
	int				side;
	const struct diff_type		*type;
	const struct sharing_verdict	*verdict;
	char				*name;
	double				number;
};

/* @threshold is the percentage from which sharing, or a type that is not named, counts. */
struct gate {
	const struct comparison	*diff;
	double			threshold;
	DECLARE_VECTOR(findings, struct gate_finding);
	int			err;
};

/* Returns an enum gate_status, or -ENOMEM.  A failure is sure, whatever else cannot be told. */
int gate__judge(struct gate *gate);
void gate__exit(struct gate *gate);

#endif /* __PERF_DATA_PROFILE_GATE_H */
