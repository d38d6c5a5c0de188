// SPDX-License-Identifier: GPL-2.0
/*
 * Each thread counts in its own element of two arrays of numbers, a variable and a member.
 * sharing: neighbour sent -> sent
 * sharing: false received -> received
 */
#define THREADS 4
#include "workload.h"

struct subject {
	char name[64];
	long received[THREADS];
};

static _Alignas(64) long sent[8];
static struct subject *port;

static void setup(void)
{
	port = zeroed_lines(sizeof(*port));
}

static OPAQUE void count(struct subject *p, int thread)
{
	WRITE(sent[thread], READ(sent[thread]) + 1);
	WRITE(p->received[thread], READ(p->received[thread]) + 1);
}

static long work(int thread, uint64_t random)
{
	struct subject *p = port;

	for (int i = 0; i < LAPS(200000); i++)
		count(p, thread);
	return 0;
}
