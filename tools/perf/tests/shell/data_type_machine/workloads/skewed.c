// SPDX-License-Identifier: GPL-2.0
/*
 * The object starts 48 bytes into a line, as malloc may place it. So 'served' shares a line with
 * 'routes', and none with 'mask'.
 * sharing: false served -> routes
 * best: |mask salt title routes |served
 */
#define THREADS 3
#include "workload.h"

struct subject {
	long mask;
	long salt;
	long served;
	char title[40];
	long routes;
};

static struct subject *router;

static void setup(void)
{
	char *lines = zeroed_lines(128 + sizeof(*router));

	router = (void *)(lines + (_Alignof(struct subject) > 16 ? 0 : 48));
}

static OPAQUE long route(struct subject *r, int thread)
{
	if (!thread)
		WRITE(r->served, 1);
	return READ(r->mask) + READ(r->salt) + (thread ? READ(r->routes) : 0);
}

static long work(int thread, uint64_t random)
{
	struct subject *r = router;
	long sum = 0;

	for (int i = 0; i < LAPS(500000); i++)
		sum += route(r, thread);
	return sum;
}
