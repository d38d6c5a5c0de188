// SPDX-License-Identifier: GPL-2.0
/*
 * Aligned, no access would straddle a line, but the hot lines would get a quarter of the sets.
 */
#define THREADS 1
#define ITEMS 9000
#include "workload.h"

struct subject {
	long a;
	long b;
	long c;
	long d;
	char rest[168];
};

static struct subject *items;

static void setup(void)
{
	items = zeroed_lines(ITEMS * sizeof(*items));
}

static OPAQUE long add(struct subject *s)
{
	return READ(s->a) + READ(s->b) + READ(s->c) + READ(s->d);
}

static long work(int thread, uint64_t random)
{
	long sum = 0;

	for (int i = 0; i < LAPS(300000); i++)
		sum += add(&items[draw(&random) % ITEMS]);
	return sum;
}
