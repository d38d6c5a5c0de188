// SPDX-License-Identifier: GPL-2.0
/*
 * Readers miss on two lines, which is worth mending. The writer must keep its own line.
 * best: |key value |stamp
 */
#define THREADS 3
#define ITEMS 3000
#include "workload.h"

struct subject {
	long key;
	char name[56];
	long stamp;
	char note[56];
	long value;
	char rest[56];
};

static struct subject *items;

static void setup(void)
{
	items = zeroed_lines(ITEMS * sizeof(*items));
}

static OPAQUE long get(struct subject *item)
{
	return READ(item->key) + READ(item->value);
}

static OPAQUE void refresh(struct subject *item, long now)
{
	WRITE(item->stamp, now);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = items;
	long sum = 0;

	for (int i = 0; i < LAPS(800000); i++) {
		if (thread)
			sum += get(&all[draw(&random) % ITEMS]);
		else
			refresh(&all[draw(&random) % ITEMS], i);
	}
	return sum;
}
