// SPDX-License-Identifier: GPL-2.0
/*
 * An array is walked in order. Its elements straddle lines, but padding them only adds lines.
 */
#define THREADS 1
#define POINTS 100000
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

static OPAQUE long energy(struct subject *p)
{
	return READ(p->x) + READ(p->y) + READ(p->z) + READ(p->mass) + READ(p->charge) +
	       READ(p->spin) + READ(p->age);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = points;
	long sum = 0;

	for (int i = 0; i < LAPS(300000); i++)
		sum += energy(&all[i % POINTS]);
	return sum;
}
