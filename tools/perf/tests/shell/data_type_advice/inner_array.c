// SPDX-License-Identifier: GPL-2.0
/*
 * A scheduler embeds an array of small structs, one for each worker, which counts its own loops.
 * Only the element's type can be padded.
 * best: |idle busy
 */
#define THREADS 4
#include "workload.h"

struct subject {
	long idle;
	long busy;
};

struct scheduler {
	char name[56];
	long mode;
	struct subject loops[8];
};

static struct scheduler *scheduler;

static void setup(void)
{
	scheduler = zeroed_lines(sizeof(*scheduler));
}

static OPAQUE long turn(struct scheduler *s, int worker, unsigned int n)
{
	if (n % 4)
		s->loops[worker].idle++;
	else
		WRITE(s->loops[worker].busy, READ(s->loops[worker].busy) + 1);
	return READ(s->mode);
}

static long work(int thread, uint64_t random)
{
	struct scheduler *s = scheduler;
	long sum = 0;

	for (int i = 0; i < LAPS(300000); i++)
		sum += turn(s, thread, draw(&random));
	return sum;
}
