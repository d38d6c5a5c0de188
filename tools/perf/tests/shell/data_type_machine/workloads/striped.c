// SPDX-License-Identifier: GPL-2.0
/*
 * Every typed access has an index, so none shows where the table starts; each shows one stripe.
 * flags: -march=armv8-a -moutline-atomics
 * sharing: false used -> capacity
 * sharing: true used -> used
 */
#define THREADS 3
#define STRIPES 16
#include "workload.h"

struct stripe {
	long capacity;
	long used;
	char name[48];
};

struct subject {
	struct stripe stripes[STRIPES];
};

static struct subject *table;

static void setup(void)
{
	table = zeroed_lines(sizeof(*table));
}

static OPAQUE long reserve(struct subject *t, unsigned int i, unsigned int n)
{
	if (n % 4 == 0)
		ADD(t->stripes[i].used, 1);
	return READ(t->stripes[i].capacity);
}

static long work(int thread, uint64_t random)
{
	struct subject *t = table;
	long sum = 0;

	for (int i = 0; i < LAPS(200000); i++) {
		unsigned int stripe = draw(&random) % STRIPES;

		sum += reserve(t, stripe, draw(&random));
	}
	return sum;
}
