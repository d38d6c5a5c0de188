// SPDX-License-Identifier: GPL-2.0
/*
 * One function, in which each thread counts in a member of its own.
 * best: |limit |parsed |sorted |stored
 */
#define THREADS 3
#include "workload.h"

struct subject {
	int parsed;
	int sorted;
	long limit;
	int stored;
	void *owner;
};

static struct subject *totals;

static void setup(void)
{
	totals = zeroed_lines(sizeof(*totals));
}

static OPAQUE long step(struct subject *t, int thread)
{
	if (thread == 0)
		WRITE(t->parsed, READ(t->parsed) + 1);
	else if (thread == 1)
		WRITE(t->sorted, READ(t->sorted) + 2);
	else
		WRITE(t->stored, READ(t->stored) * 3);
	return READ(t->limit);
}

static long work(int thread, uint64_t random)
{
	struct subject *t = totals;
	long sum = 0;

	for (int i = 0; i < LAPS(300000); i++)
		sum += step(t, thread);
	return sum;
}
