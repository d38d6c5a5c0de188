// SPDX-License-Identifier: GPL-2.0
/*
 * A callee reads only what its caller has fetched, so a latency filter leaves it no sample.
 * best: |key kind flags size value
 */
#define THREADS 1
#define ITEMS 50000
#include "workload.h"

struct subject {
	long key;
	char name[32];
	long kind;
	long flags;
	long size;
	char note[120];
	long value;
};

static struct subject *items;

static void setup(void)
{
	items = zeroed_lines(ITEMS * sizeof(*items));
}

static OPAQUE long weigh(struct subject *s)
{
	return READ(s->kind) + READ(s->flags) + READ(s->size);
}

static OPAQUE long get(struct subject *s)
{
	long sum = READ(s->key) + READ(s->value);

	return sum + weigh(s);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = items;
	long sum = 0;

	for (int i = 0; i < LAPS(400000); i++)
		sum += get(&all[draw(&random) % ITEMS]);
	return sum;
}
