// SPDX-License-Identifier: GPL-2.0
/*
 * No one bucket is hot, and a bucket's samples lie far apart.  Together they cost most of the time.
 * sharing: false hits -> key
 * also: true hits -> hits
 * best: |key value |hits
 */
#define THREADS 4
#define BUCKETS 2048
#include "workload.h"

struct subject {
	long key;
	long hits;
	char value[48];
};

static struct subject *buckets;

static void setup(void)
{
	buckets = zeroed_lines(BUCKETS * sizeof(*buckets));
}

static OPAQUE long probe(struct subject *bucket, unsigned int n)
{
	long key = READ(bucket->key);

	if (n % 4 == 0)
		ADD(bucket->hits, 1);
	return key;
}

static long work(int thread, uint64_t random)
{
	struct subject *all = buckets;
	long sum = 0;

	for (int i = 0; i < LAPS(800000); i++)
		sum += probe(&all[draw(&random) % BUCKETS], draw(&random));
	return sum;
}
