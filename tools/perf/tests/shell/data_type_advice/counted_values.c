// SPDX-License-Identifier: GPL-2.0
/*
 * Small counted objects were allocated in turn for all threads. Each thread uses only its own.
 * They start 16 and 48 bytes into a line. Padded, they all still fit the first cache.
 * best: |count
 */
#define THREADS 4
#define EACH 200
#include "workload.h"

struct subject {
	long count;
	long value;
};

static struct subject *values[THREADS][EACH];

/* As malloc() would, with a header before each object, but always at the same addresses. */
static void *allocate(size_t size, size_t alignment)
{
	static uintptr_t next;
	uintptr_t start;

	next = next ?: (uintptr_t)zeroed_lines(1 << 20);
	start = (next + 16 + alignment - 1) & -alignment;
	next = start + size;
	return (void *)start;
}

static void setup(void)
{
	for (int i = 0; i < EACH; i++)
		for (int t = 0; t < THREADS; t++)
			values[t][i] = allocate(sizeof(struct subject), _Alignof(struct subject));
}

static OPAQUE long use(struct subject *s)
{
	long value;

	ADD(s->count, 1);
	value = READ(s->value);
	ADD(s->count, -1);
	return value;
}

static long work(int thread, uint64_t random)
{
	long sum = 0;

	for (int i = 0; i < LAPS(200000); i++)
		sum += use(values[thread][draw(&random) % EACH]);
	return sum;
}
