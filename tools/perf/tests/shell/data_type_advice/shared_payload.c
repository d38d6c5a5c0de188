// SPDX-License-Identifier: GPL-2.0
/*
 * A shared pointer keeps its counts and the value in one allocation. Readers are handed the bare
 * value, and copies of the pointer write the count before it.
 * Aligning the value's type parts the two.
 * best: |mask seed
 */
#define THREADS 4
#include "workload.h"

struct subject {
	long mask;
	long seed;
};

struct counts {
	long strong;
	long weak;
};

static struct counts *counts;
static struct subject *config;

static void setup(void)
{
	size_t alignment = _Alignof(struct subject);
	size_t offset = (sizeof(*counts) + alignment - 1) & -alignment;

	counts = zeroed_lines(offset + sizeof(*config));
	config = (void *)((char *)counts + offset);
}

static OPAQUE void copy_and_drop(struct counts *c)
{
	ADD(c->strong, 1);
	ADD(c->strong, -1);
}

static OPAQUE long slot_of(struct subject *s, unsigned int key)
{
	return key & READ(s->mask);
}

static long work(int thread, uint64_t random)
{
	struct subject *s = config;
	struct counts *c = counts;
	long sum = 0;

	for (int i = 0; i < LAPS(600000); i++) {
		unsigned int key = draw(&random);

		if (key % 32 == 0)
			copy_and_drop(c);
		sum += slot_of(s, key);
	}
	return sum;
}
