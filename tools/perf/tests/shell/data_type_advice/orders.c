// SPDX-License-Identifier: GPL-2.0
/*
 * Objects from malloc(), three jobs of unlike frequency, members of unlike sizes, and an array.
 * best: |id side price quantity flags state levels |fee account filled stamp
 */
#define THREADS 1
#define ORDERS 50000
#include "workload.h"

struct subject {
	long id;
	char symbol[30];
	char side;
	long created;
	long fee;
	char client[70];
	double price;
	short flags;
	long audit;
	int levels[8];
	char venue[44];
	int account;
	int quantity;
	char comment[100];
	long filled;
	char state;
	long reviewed;
	char tag[50];
	long stamp;
};

static struct subject *orders[ORDERS];

static void setup(void)
{
	for (int i = 0; i < ORDERS; i++) {
		orders[i] = aligned_alloc(_Alignof(struct subject), sizeof(struct subject));
		memset(orders[i], 0, sizeof(struct subject));
	}
}

static OPAQUE long match(struct subject *o, unsigned int level)
{
	return READ(o->id) + READ(o->side) + READ(o->price) * READ(o->quantity) + READ(o->flags) +
	       READ(o->state) + READ(o->levels[level % 8]);
}

static OPAQUE void settle(struct subject *o, long now)
{
	WRITE(o->filled, READ(o->filled) + READ(o->fee) + READ(o->account));
	WRITE(o->stamp, now);
}

static OPAQUE long review(struct subject *o)
{
	return READ(o->audit) + READ(o->reviewed);
}

static long work(int thread, uint64_t random)
{
	long sum = 0;

	for (int i = 0; i < LAPS(150000); i++) {
		sum += match(orders[draw(&random) % ORDERS], i);
		if (i % 3 == 0)
			settle(orders[draw(&random) % ORDERS], i);
		if (i % 200 == 0)
			sum += review(orders[draw(&random) % ORDERS]);
	}
	return sum;
}
