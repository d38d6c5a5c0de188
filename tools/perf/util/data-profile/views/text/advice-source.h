/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_SOURCE_H
#define __PERF_DATA_PROFILE_ADVICE_SOURCE_H

struct advice;

/* Of advice to change a struct.  They set *@text, to be freed, and return 0 or -ENOMEM. */

/* The new declaration, with the reasons as comments. */
int advice__declaration(const struct advice *advice, char **text);
/* The shell command that applies the order; NULL if clang-reorder-fields cannot. */
int advice__command(const struct advice *advice, char **text);

#endif /* __PERF_DATA_PROFILE_ADVICE_SOURCE_H */
