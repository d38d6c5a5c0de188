// SPDX-License-Identifier: GPL-2.0
/*
 * Each thread's element is as large as a line, but the array starts in the middle of one.
 * sharing: neighbour done -> quota
 * best: |quota name done
 */
#define THREADS 3
#include "workload.h"

struct subject {
	long quota;
	char name[48];
	long done;
};

static struct subject *workers;

static void setup(void)
{
	char *lines = zeroed_lines(64 + THREADS * sizeof(*workers));

	workers = (void *)(lines + (_Alignof(struct subject) > 16 ? 0 : 16));
}

static OPAQUE void step(struct subject *worker)
{
	WRITE(worker->done, READ(worker->quota));
}

static long work(int thread, uint64_t random)
{
	struct subject *own = &workers[thread];

	for (int i = 0; i < LAPS(400000); i++)
		step(own);
	return 0;
}
