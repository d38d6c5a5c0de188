// SPDX-License-Identifier: GPL-2.0
/*
 * A lock lies beside the data that it guards, and beside a limit that is read without it.
 * The C library has no debug info, so its accesses to the lock have no type of their own.
 * sharing: true lock -> lock
 * sharing: false lock -> limit
 * also: false lock -> total
 * also: true total -> total
 * also: false total -> lock
 * also: false total -> limit
 * best: |limit |lock total
 */
#define THREADS 3
#include "workload.h"

struct subject {
	pthread_mutex_t lock;
	long total;
	long limit;
};

static struct subject *meter;

static void setup(void)
{
	meter = zeroed_lines(sizeof(*meter));
}

static OPAQUE long measure(struct subject *m, unsigned int n)
{
	if (n % 32 == 0) {
		pthread_mutex_lock(&m->lock);
		WRITE(m->total, READ(m->total) + 1);
		pthread_mutex_unlock(&m->lock);
	}
	return READ(m->limit);
}

static long work(int thread, uint64_t random)
{
	struct subject *m = meter;
	long sum = 0;

	for (int i = 0; i < LAPS(400000); i++)
		sum += measure(m, draw(&random));
	return sum;
}
