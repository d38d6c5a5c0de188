// SPDX-License-Identifier: GPL-2.0
/* The advice that the source allows.  Every view takes it from here, so that they agree. */
#include "util/annotate.h"
#include "../source/choose.h"
#include "advised.h"

int view_context__advise(const struct view_context *context, const struct data_selection *selection,
			 struct advice_report *report)
{
	return advice_report__init(report, context->evidence, &context->sharing, selection) ?:
	       source__choose_plans(report, annotate_opts.prefix, annotate_opts.prefix_strip);
}
