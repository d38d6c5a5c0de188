/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_VIEWS_ADVICE_H
#define __PERF_DATA_PROFILE_VIEWS_ADVICE_H

#include "../advised.h"

/* Nothing, unless it is a struct. */
int data_advice__write(FILE *file, const struct view_context *context,
		       const struct selected_type *type);

/* A paragraph, folded and printable, with @lead before its first line.  0 or -ENOMEM. */
int __printf(3, 4) data_advice__say(FILE *file, const char *lead, const char *fmt, ...);

#endif /* __PERF_DATA_PROFILE_VIEWS_ADVICE_H */
