// SPDX-License-Identifier: GPL-2.0
/*
 * A line is both written and read, but each thread has its own objects. Splitting it does harm.
 */
#define THREADS 4
#define SESSIONS 30000
#include "workload.h"

struct subject {
	long limit;
	long used;
	long flags;
	char user[40];
};

static struct subject *sessions[THREADS];

static void setup(void)
{
	for (int i = 0; i < THREADS; i++)
		sessions[i] = zeroed_lines(SESSIONS * sizeof(struct subject));
}

static OPAQUE void charge(struct subject *session)
{
	WRITE(session->used, READ(session->used) + READ(session->limit) + READ(session->flags));
}

static long work(int thread, uint64_t random)
{
	struct subject *own = sessions[thread];

	for (int i = 0; i < LAPS(300000); i++)
		charge(&own[draw(&random) % SESSIONS]);
	return 0;
}
