// SPDX-License-Identifier: GPL-2.0
/*
 * All threads read more routes than a cache holds, often from each other's, and write none.
 */
#define THREADS 4
#define ROUTES 30000
#include "workload.h"

struct subject {
	long prefix;
	long next_hop;
	char device[48];
};

static struct subject *routes;
static __thread long lookups;

static void setup(void)
{
	routes = zeroed_lines(ROUTES * sizeof(*routes));
}

static OPAQUE long follow(struct subject *route)
{
	WRITE(lookups, READ(lookups) + 1);
	return READ(route->prefix) + READ(route->next_hop);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = routes;
	long sum = 0;

	for (int i = 0; i < LAPS(200000); i++)
		sum += follow(&all[draw(&random) % ROUTES]);
	return sum;
}
