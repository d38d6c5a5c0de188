/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_WORKERS_H
#define __PERF_BINARY_WORKERS_H

#include <stddef.h>

#define MAX_WORKERS	64

/* How many threads to use for @size of work, if each should get at least @min_size. */
int workers__count(size_t size, size_t min_size);
/* Call @work with each number below @nr, side by side.  0 runs on the calling thread. */
void workers__run(int nr, void (*work)(void *ctx, int number), void *ctx);

#endif /* __PERF_BINARY_WORKERS_H */
