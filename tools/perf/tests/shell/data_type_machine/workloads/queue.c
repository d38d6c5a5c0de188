// SPDX-License-Identifier: GPL-2.0
/*
 * One thread writes messages into a ring, and another reads each soon after.
 */
#define THREADS 2
#define SLOTS 4096
#define LAG 64
#include "workload.h"

struct subject {
	long sequence;
	long length;
	char text[48];
};

static struct subject *ring;

static void setup(void)
{
	ring = zeroed_lines(SLOTS * sizeof(*ring));
}

static OPAQUE void put(struct subject *message, long n)
{
	WRITE(message->sequence, n);
	WRITE(message->length, n);
}

static OPAQUE long get(struct subject *message)
{
	return READ(message->sequence) + READ(message->length);
}

static long work(int thread, uint64_t random)
{
	struct subject *slots = ring;
	long sum = 0;

	for (unsigned int i = 0; i < LAPS(800000); i++) {
		if (thread)
			sum += get(&slots[(i - LAG) % SLOTS]);
		else
			put(&slots[i % SLOTS], i);
	}
	return sum;
}
