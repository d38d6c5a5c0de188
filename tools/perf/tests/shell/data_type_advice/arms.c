// SPDX-License-Identifier: GPL-2.0
/*
 * One function has three jobs for one pointer, one of them in a callee, and does one at a time.
 * best: |a b c d e |f g h i j |k l m n o
 */
#define THREADS 1
#define ITEMS 50000
#include "workload.h"

struct subject {
	long a;
	long f;
	long k;
	long b;
	long g;
	long l;
	char name[24];
	long c;
	long h;
	long m;
	long d;
	long i;
	long n;
	char note[24];
	char path[24];
	long e;
	long j;
	long o;
};

static struct subject *items;

static void setup(void)
{
	items = zeroed_lines(ITEMS * sizeof(*items));
}

static OPAQUE long third(struct subject *s)
{
	return READ(s->k) + READ(s->l) + READ(s->m) + READ(s->n) + READ(s->o);
}

static OPAQUE long handle(struct subject *s, int job)
{
	if (job == 0)
		return READ(s->a) + READ(s->b) + READ(s->c) + READ(s->d) + READ(s->e);
	if (job == 1)
		return READ(s->f) + READ(s->g) + READ(s->h) + READ(s->i) + READ(s->j);
	return third(s) + 1;
}

static long work(int thread, uint64_t random)
{
	long sum = 0;

	for (int i = 0; i < LAPS(200000); i++) {
		struct subject *s = &items[draw(&random) % ITEMS];

		sum += handle(s, draw(&random) % 3);
	}
	return sum;
}
