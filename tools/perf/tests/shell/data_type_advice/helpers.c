// SPDX-License-Identifier: GPL-2.0
/*
 * Two jobs each fill a line, but only through helpers that use half of one.
 * best: |a b c d e f g h |i j k l m n o p
 */
#define THREADS 1
#define OBJECTS 60000
#include "workload.h"

struct subject {
	long a;
	long b;
	long c;
	long d;
	long i;
	long j;
	long k;
	long l;
	long e;
	long f;
	long g;
	long h;
	long m;
	long n;
	long o;
	long p;
};

static struct subject *objects;

static void setup(void)
{
	objects = zeroed_lines(OBJECTS * sizeof(*objects));
}

static OPAQUE long parse(struct subject *s)
{
	return READ(s->a) + READ(s->b) + READ(s->c) + READ(s->d);
}

static OPAQUE long check(struct subject *s)
{
	return READ(s->e) + READ(s->f) + READ(s->g) + READ(s->h);
}

static OPAQUE long build(struct subject *s)
{
	return READ(s->i) + READ(s->j) + READ(s->k) + READ(s->l);
}

static OPAQUE long queue(struct subject *s)
{
	return READ(s->m) + READ(s->n) + READ(s->o) + READ(s->p);
}

static OPAQUE long receive(struct subject *s)
{
	return parse(s) + check(s);
}

static OPAQUE long transmit(struct subject *s)
{
	return build(s) + queue(s);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = objects;
	long sum = 0;

	for (int i = 0; i < LAPS(100000); i++) {
		sum += receive(&all[draw(&random) % OBJECTS]);
		sum += transmit(&all[draw(&random) % OBJECTS]);
	}
	return sum;
}
