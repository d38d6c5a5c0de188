// SPDX-License-Identifier: GPL-2.0
/*
 * Each thread has its own element of an array, but the elements share lines. No order helps.
 * sharing: neighbour requests -> requests
 * best: |requests
 */
#define THREADS 4
#include "workload.h"

struct subject {
	long requests;
	int id;
};

static struct subject *workers;

static void setup(void)
{
	workers = zeroed_lines(THREADS * sizeof(*workers));
}

static OPAQUE void count(struct subject *worker)
{
	WRITE(worker->requests, READ(worker->requests) + 1);
}

static long work(int thread, uint64_t random)
{
	struct subject *own = &workers[thread];

	for (int i = 0; i < LAPS(600000); i++)
		count(own);
	return 0;
}
