/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording comes to, in a few sentences: for --type-summary, the JSON and the page. */
#ifndef __PERF_DATA_PROFILE_FINDINGS_H
#define __PERF_DATA_PROFILE_FINDINGS_H

#include "advised.h"

/* Findings come in this order. */
enum finding_kind {
	FINDING_CHANGE,		/* a struct's new layout */
	FINDING_FIGHT,		/* a verdict that no advice ends */
	FINDING_TIME,		/* where the time goes */
	FINDING_LIMIT,		/* what the recording could not show */
	FINDING_NR_KINDS,
};

/**
 * struct finding - one paragraph
 * @title: NULL for time and limits, as is all but @text
 * @options: of the next perf annotate to run, quoted for a shell
 * @share: the part of the run that a change saves, or that a fight costs
 */
struct finding {
	enum finding_kind	kind;
	char			*title, *text, *options;
	struct dtype		*type;
	double			share;
};

struct findings {
	const struct view_context	*context;
	struct finding			*at;
	size_t				nr, room;
};

/* 0 or -ENOMEM; either way, call findings__exit(). */
int findings__init(struct findings *findings, const struct view_context *context,
		   const struct advice_report *advice);
void findings__exit(struct findings *findings);

#endif /* __PERF_DATA_PROFILE_FINDINGS_H */
