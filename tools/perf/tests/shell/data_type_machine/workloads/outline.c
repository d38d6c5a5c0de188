// SPDX-License-Identifier: GPL-2.0
/*
 * With a distribution's default flags, an atomic is a call to a helper with no types, and SPE
 * records no caller. Only the data address says whose counter it is.
 * flags: -march=armv8-a -moutline-atomics
 * sharing: false users -> quota
 * sharing: true users -> users
 * best: |quota plan |users
 */
#define THREADS 3
#include "workload.h"

struct subject {
	long quota;
	int users;
	char plan[36];
};

static struct subject *account;

static void setup(void)
{
	account = zeroed_lines(sizeof(*account));
}

static OPAQUE long admit(struct subject *a, unsigned int n)
{
	if (n % 8 == 0)
		ADD(a->users, 1);
	return READ(a->quota);
}

static long work(int thread, uint64_t random)
{
	struct subject *a = account;
	long sum = 0;

	for (int i = 0; i < LAPS(800000); i++)
		sum += admit(a, draw(&random));
	return sum;
}
