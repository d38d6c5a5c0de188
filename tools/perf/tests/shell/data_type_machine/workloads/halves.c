// SPDX-License-Identifier: GPL-2.0
/*
 * One line of each object is handed on, while its other line is fought over.
 * sharing: false sent -> received
 * sharing: false received -> sent
 * best: |sent name |input result text |received
 */
#define THREADS 2
#define JOBS 500
#include "workload.h"

struct subject {
	long sent;
	long received;
	char name[48];
	long input;
	long result;
	char text[48];
};

static struct subject *jobs;

static void setup(void)
{
	jobs = zeroed_lines(THREADS * JOBS * sizeof(*jobs));
}

static OPAQUE void advance(struct subject *job)
{
	WRITE(job->result, READ(job->input));
}

static OPAQUE void count(struct subject *job, int thread)
{
	if (thread)
		WRITE(job->sent, READ(job->sent) + 1);
	else
		WRITE(job->received, READ(job->received) + 1);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = jobs;

	for (int round = 0; round < 400; round++) {
		for (int i = 0; i < JOBS; i++) {
			advance(&all[(thread + round) % THREADS * JOBS + i]);
			count(&all[draw(&random) % (THREADS * JOBS)], thread);
		}
	}
	return 0;
}
