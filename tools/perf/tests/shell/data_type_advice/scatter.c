// SPDX-License-Identifier: GPL-2.0
/*
 * The struct of stream.c, picked at random from far more than the caches hold. Now padding pays.
 * best: |x
 */
#define THREADS 1
#define POINTS 400000
#include "workload.h"

struct subject {
	long x;
	long y;
	long z;
	long mass;
	long charge;
	long spin;
	long age;
};

static struct subject *points;

static void setup(void)
{
	points = zeroed_lines(POINTS * sizeof(*points));
}

static OPAQUE long weigh(struct subject *p)
{
	return READ(p->x) * READ(p->mass) + READ(p->y) + READ(p->z) + READ(p->charge) +
	       READ(p->spin) * READ(p->age);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = points;
	long sum = 0;

	for (int i = 0; i < LAPS(200000); i++)
		sum += weigh(&all[draw(&random) % POINTS]);
	return sum;
}
