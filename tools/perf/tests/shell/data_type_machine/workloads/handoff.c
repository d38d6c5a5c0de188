// SPDX-License-Identifier: GPL-2.0
/*
 * Each thread works through a batch of jobs and passes it on.  Every job comes from another
 * core's cache, but no two cores want it at once.
 */
#define THREADS 4
#define JOBS 4000
#include "workload.h"

struct subject {
	long input;
	long result;
	char name[48];
};

static struct subject *batches;

static void setup(void)
{
	batches = zeroed_lines(THREADS * JOBS * sizeof(*batches));
}

static OPAQUE void advance(struct subject *job)
{
	WRITE(job->result, READ(job->input) + READ(job->result));
}

static long work(int thread, uint64_t random)
{
	for (int round = 0; round < LAPS(100); round++) {
		struct subject *batch = &batches[(thread + round) % THREADS * JOBS];

		for (int i = 0; i < JOBS; i++)
			advance(&batch[i]);
	}
	return 0;
}
