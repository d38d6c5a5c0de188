// SPDX-License-Identifier: GPL-2.0
/*
 * Two threads fight over each object so briefly that neither is sampled in it twice.
 * sharing: false progress -> limit
 * best: |limit name |progress
 */
#define THREADS 2
#define JOBS LAPS(4000)
#include "workload.h"

struct subject {
	long progress;
	long limit;
	char name[48];
};

static struct subject *jobs;

static void setup(void)
{
	jobs = zeroed_lines(JOBS * sizeof(*jobs));
}

static OPAQUE long step(struct subject *job, int thread)
{
	if (thread)
		return READ(job->limit);
	WRITE(job->progress, 1);
	return 0;
}

static long work(int thread, uint64_t random)
{
	struct subject *all = jobs;
	long sum = 0;

	for (int i = 0; i < JOBS * 100; i++)
		sum += step(&all[i / 100], thread);
	return sum;
}
