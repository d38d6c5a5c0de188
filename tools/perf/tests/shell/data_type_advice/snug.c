// SPDX-License-Identifier: GPL-2.0
/*
 * Random elements straddle lines, but the array just fits the cache. Padded, it would not.
 */
#define THREADS 1
#define CELLS 24000
#include "workload.h"

struct subject {
	long key;
	long left;
	long right;
	long weight;
	long value;
};

static struct subject *cells;

static void setup(void)
{
	cells = zeroed_lines(CELLS * sizeof(*cells));
}

static OPAQUE long probe(struct subject *c)
{
	return READ(c->key) + READ(c->left) + READ(c->right) + READ(c->weight) + READ(c->value);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = cells;
	long sum = 0;

	for (int i = 0; i < LAPS(600000); i++)
		sum += probe(&all[draw(&random) % CELLS]);
	return sum;
}
