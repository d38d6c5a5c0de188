/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_TEXT_DIFF_H
#define __PERF_DATA_PROFILE_TEXT_DIFF_H

#include "../../diff/gate.h"

/* Unless types are named, a type or a field of it needs this percentage, on either side. */
#define DIFF_MIN_PERCENT	1

/* 0 or -ENOMEM. */
int comparison__print(const struct comparison *diff);
/* The name of the type @within, unless NULL, goes without saying. */
void diff__print_verdict(const struct sharing_verdict *verdict, const char *within);

/* text/gate.c */
void gate__print(const struct gate *gate);

#endif /* __PERF_DATA_PROFILE_TEXT_DIFF_H */
