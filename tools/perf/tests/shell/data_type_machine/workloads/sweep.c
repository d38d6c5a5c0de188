// SPDX-License-Identifier: GPL-2.0
/*
 * Two threads go round one array, far apart, and each keeps to a member of its own.
 * sharing: false aged -> scanned
 * sharing: false scanned -> aged
 * best: |aged name |scanned
 */
#define THREADS 2
#define PAGES 256
#include "workload.h"

struct subject {
	long aged;
	long scanned;
	char name[48];
};

static struct subject *pages;

static void setup(void)
{
	pages = zeroed_lines(PAGES * sizeof(*pages));
}

static OPAQUE void age(struct subject *page)
{
	WRITE(page->aged, 1);
}

static OPAQUE void scan(struct subject *page)
{
	WRITE(page->scanned, 1);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = pages;

	for (int i = 0; i < LAPS(800000); i++)
		(thread ? scan : age)(&all[(i + thread * PAGES / 2) % PAGES]);
	return 0;
}
