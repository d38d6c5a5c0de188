// SPDX-License-Identifier: GPL-2.0
/*
 * A few jobs are passed on every few microseconds.  Their lines are busy, but never fought over.
 */
#define THREADS 2
#define BATCHES 4
#define JOBS 32
#include "workload.h"

struct subject {
	long input;
	long result;
	char name[48];
};

static struct subject *batches;

static void setup(void)
{
	batches = zeroed_lines(BATCHES * JOBS * sizeof(*batches));
}

static OPAQUE void advance(struct subject *job)
{
	WRITE(job->result, READ(job->input));
}

static long work(int thread, uint64_t random)
{
	for (int round = 0; round < 1000; round++) {
		struct subject *batch = &batches[(2 * thread + round) % BATCHES * JOBS];

		for (int i = 0; i < JOBS * 16; i++)
			advance(&batch[i / 16]);
	}
	return 0;
}
