/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_LANDING_PADS_H
#define __PERF_BINARY_LANDING_PADS_H

#include <linux/types.h>

struct objfile;

/* A call in [@first, @end) that throws goes on at @pad. */
typedef void (*landing_pad_visit_t)(u64 first, u64 end, u64 pad, void *ctx);

/* Of the function, or the cold part of one, at @start.  0 or -ENOMEM. */
int objfile__visit_landing_pads(struct objfile *binary, u64 start, landing_pad_visit_t visit,
				void *ctx);

#endif /* __PERF_BINARY_LANDING_PADS_H */
