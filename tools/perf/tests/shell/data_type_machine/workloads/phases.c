// SPDX-License-Identifier: GPL-2.0
/*
 * Two jobs each use a line's worth of a struct, equally often. Sorting by heat mixes them up.
 * best: |a b c d e f g h |i j k l m n o p
 */
#define THREADS 1
#define OBJECTS 60000
#include "workload.h"

struct subject {
	long a;
	long i;
	long b;
	long j;
	char first_name[40];
	long c;
	long k;
	long d;
	long l;
	long e;
	long m;
	char second_name[88];
	long f;
	long n;
	long g;
	long o;
	long h;
	long p;
};

static struct subject *objects;

static void setup(void)
{
	objects = zeroed_lines(OBJECTS * sizeof(*objects));
}

static OPAQUE long receive(struct subject *s)
{
	return READ(s->a) + READ(s->b) + READ(s->c) + READ(s->d) +
	       READ(s->e) + READ(s->f) + READ(s->g) + READ(s->h);
}

static OPAQUE long first_half(struct subject *s)
{
	return READ(s->i) + READ(s->j) + READ(s->k) + READ(s->l);
}

static OPAQUE long transmit(struct subject *s)
{
	return first_half(s) + READ(s->m) + READ(s->n) + READ(s->o) + READ(s->p);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = objects;
	long sum = 0;

	for (int i = 0; i < LAPS(200000); i++) {
		sum += receive(&all[draw(&random) % OBJECTS]);
		sum += transmit(&all[draw(&random) % OBJECTS]);
	}
	return sum;
}
