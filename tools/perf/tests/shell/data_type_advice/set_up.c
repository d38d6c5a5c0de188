// SPDX-License-Identifier: GPL-2.0
/*
 * The thread that counts has set the other members, but just once, before its loop.
 * best: |mask seed |lookups
 */
#define THREADS 2
#include "workload.h"

struct subject {
	long mask;
	long lookups;
	long seed;
};

static struct subject *table;

static void setup(void)
{
	table = zeroed_lines(sizeof(*table));
}

static OPAQUE void count(struct subject *t)
{
	ADD(t->lookups, 1);
}

static OPAQUE void serve(struct subject *t)
{
	WRITE(t->mask, 255);
	WRITE(t->seed, 7);
	for (int i = 0; i < LAPS(800000); i++)
		count(t);
}

static long work(int thread, uint64_t random)
{
	struct subject *t = table;
	long sum = 0;

	if (!thread)
		serve(t);
	for (int i = 0; thread && i < LAPS(800000); i++)
		sum += READ(t->mask) + READ(t->seed);
	return sum;
}
