// SPDX-License-Identifier: GPL-2.0
/*
 * Every thread reads a table's settings, and now and then counts a lookup in the same line.
 * sharing: false lookups -> mask
 * sharing: true lookups -> lookups
 * also: false lookups -> seed
 * also: false lookups -> slots
 * best: |mask seed slots name |lookups
 */
#define THREADS 4
#include "workload.h"

struct subject {
	unsigned int mask;
	long lookups;
	unsigned long seed;
	char name[24];
	unsigned int *slots;
};

static struct subject *table;

static void setup(void)
{
	table = zeroed_lines(sizeof(*table));
	table->slots = zeroed_lines(1024 * sizeof(*table->slots));
	table->mask = 1023;
}

static OPAQUE long lookup(struct subject *t, unsigned int key)
{
	unsigned int slot = key & READ(t->mask);

	if (key % 8 == 0)
		ADD(t->lookups, 1);
	return READ(t->slots)[slot] ^ READ(t->seed);
}

static long work(int thread, uint64_t random)
{
	struct subject *t = table;
	long sum = 0;

	for (int i = 0; i < LAPS(500000); i++)
		sum += lookup(t, draw(&random));
	return sum;
}
