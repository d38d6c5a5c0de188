// SPDX-License-Identifier: GPL-2.0
/*
 * A reader is half a ring behind the writer, so that each follows the other equally closely.
 * One store writes two members, and the second is read.
 */
#define THREADS 2
#define SLOTS 1024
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
	message->sequence = n;
	message->length = n + 1;
}

static OPAQUE long get(struct subject *message)
{
	return message->length;
}

static long work(int thread, uint64_t random)
{
	struct subject *slots = ring;
	long sum = 0;

	for (unsigned int i = 0; i < 500000; i++) {
		if (thread)
			sum += get(&slots[(i + SLOTS / 2) % SLOTS]);
		else
			put(&slots[i % SLOTS], i);
	}
	return sum;
}
