// SPDX-License-Identifier: GPL-2.0
/*
 * One thread walks hash chains. What it reads of each entry lies in three lines.
 * best: |hash next expiry value
 */
#define THREADS 1
#define ENTRIES 100000
#define BUCKETS 16384
#include "workload.h"

struct subject {
	unsigned int hash;
	char path[92];
	struct subject *next;
	char owner[56];
	long expiry;
	long created;
	char etag[64];
	long value;
};

static struct subject *buckets[BUCKETS];

static void setup(void)
{
	struct subject *entries = zeroed_lines(ENTRIES * sizeof(*entries));
	uint64_t random = SEED;

	for (int i = 0; i < ENTRIES; i++) {
		entries[i].hash = draw(&random) % (1 << 20);
		entries[i].next = buckets[entries[i].hash % BUCKETS];
		buckets[entries[i].hash % BUCKETS] = &entries[i];
	}
}

static OPAQUE long find(unsigned int hash, long now)
{
	for (struct subject *entry = buckets[hash % BUCKETS]; entry; entry = entry->next)
		if (entry->expiry <= now && entry->hash == hash)
			return entry->value;
	return 0;
}

static long work(int thread, uint64_t random)
{
	long sum = 0;

	for (int i = 0; i < LAPS(200000); i++)
		sum += find(draw(&random) % (1 << 20), i);
	return sum;
}
