// SPDX-License-Identifier: GPL-2.0
/*
 * Objects straddle lines, but calloc() ignores an alignment, and would only give each more bytes.
 */
#define THREADS 1
#define ITEMS 15000
#include "workload.h"

struct subject {
	long a;
	long b;
	long c;
	long d;
	long e;
	long f;
	long g;
};

static struct subject *items[ITEMS];

static void setup(void)
{
	for (int i = 0; i < ITEMS; i++)
		items[i] = calloc(1, sizeof(*items[i]));
}

static OPAQUE long add(struct subject *s)
{
	return READ(s->a) + READ(s->b) + READ(s->c) + READ(s->d) +
	       READ(s->e) + READ(s->f) + READ(s->g);
}

static long work(int thread, uint64_t random)
{
	long sum = 0;

	for (int i = 0; i < LAPS(400000); i++)
		sum += add(items[draw(&random) % ITEMS]);
	return sum;
}
