// SPDX-License-Identifier: GPL-2.0
/*
 * Of many small counted objects, one is shared by all threads; the rest are private and only just
 * fit the caches. Giving every count a line of its own costs more than it saves.
 */
#define THREADS 4
#define EACH 24000
#include "workload.h"

struct subject {
	int references;
	int length;
	long hash;
	long text;
	long flags;
};

static struct subject *empty, *pools[THREADS];

static void setup(void)
{
	empty = zeroed_lines(sizeof(*empty));
	for (int t = 0; t < THREADS; t++)
		pools[t] = zeroed_lines(EACH * sizeof(struct subject));
}

static OPAQUE void hold(struct subject *s)
{
	ADD(s->references, 1);
}

static OPAQUE long measure(struct subject *s)
{
	return READ(s->length) + READ(s->hash);
}

static long work(int thread, uint64_t random)
{
	struct subject *pool = pools[thread], *shared = empty;
	long sum = 0;

	for (int i = 0; i < LAPS(400000); i++) {
		unsigned int r = draw(&random);
		struct subject *s = r % 4 ? &pool[(r >> 2) % EACH] : shared;

		if (draw(&random) % 4 == 0)
			hold(s);
		sum += measure(s);
	}
	return sum;
}
