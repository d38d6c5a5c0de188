// SPDX-License-Identifier: GPL-2.0
/*
 * The linker has put a counter beside a setting.  The counter is only ever touched by a helper
 * with no types, so it is known by its symbol alone.
 * flags: -march=armv8-a -moutline-atomics -fno-toplevel-reorder
 * sharing: neighbour requests -> verbose
 * sharing: true requests -> requests
 */
#define THREADS 3
#include "workload.h"

static _Alignas(64) long requests;
static int verbose;

static void setup(void)
{
}

static OPAQUE long serve(unsigned int n)
{
	if (n % 8 == 0)
		ADD(requests, 1);
	return READ(verbose);
}

static long work(int thread, uint64_t random)
{
	long sum = 0;

	for (int i = 0; i < LAPS(800000); i++)
		sum += serve(draw(&random));
	return sum;
}
