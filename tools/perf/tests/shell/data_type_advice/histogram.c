// SPDX-License-Identifier: GPL-2.0
/*
 * All threads add to a histogram's buckets. Its bounds are only read, and lie in the same line.
 * Both are arrays, and every access to either has an index.
 * best: |bounds |counts
 */
#define THREADS 4
#include "workload.h"

struct subject {
	unsigned int bounds[6];
	unsigned int counts[7];
};

static struct subject *histogram;

static void setup(void)
{
	histogram = zeroed_lines(sizeof(*histogram));
	for (int i = 0; i < 6; i++)
		histogram->bounds[i] = 1u << (22 + i * 3 / 2);
}

static OPAQUE void observe(struct subject *h, unsigned int value)
{
	int i = 0;

	while (i < 6 && value > READ(h->bounds[i]))
		i++;
	ADD(h->counts[i], 1);
}

static long work(int thread, uint64_t random)
{
	struct subject *h = histogram;

	for (int i = 0; i < LAPS(120000); i++)
		observe(h, draw(&random) >> 2);
	return 0;
}
