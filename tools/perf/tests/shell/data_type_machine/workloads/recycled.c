// SPDX-License-Identifier: GPL-2.0
/*
 * Blocks pass from thread to thread, and each makes another kind of object in them.
 */
#define THREADS 2
#define BLOCKS 2000
#include "workload.h"

struct subject {
	long id;
	long replies;
	char text[48];
};

struct timer {
	long fired;
	long deadline;
	char name[48];
};

static char *blocks;

static void setup(void)
{
	blocks = zeroed_lines(THREADS * BLOCKS * sizeof(struct subject));
}

static OPAQUE void reply(struct subject *request)
{
	WRITE(request->replies, READ(request->id));
}

static OPAQUE void fire(struct timer *timer)
{
	WRITE(timer->fired, READ(timer->deadline));
}

static long work(int thread, uint64_t random)
{
	for (int round = 0; round < LAPS(200); round++) {
		char *block = blocks + (thread + round) % THREADS * BLOCKS * sizeof(struct subject);

		for (int i = 0; i < BLOCKS; i++, block += sizeof(struct subject)) {
			if (thread)
				fire((struct timer *)block);
			else
				reply((struct subject *)block);
		}
	}
	return 0;
}
