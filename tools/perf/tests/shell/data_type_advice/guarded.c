// SPDX-License-Identifier: GPL-2.0
/*
 * Every thread writes a lock and what it guards. One line for all of it is the least there can be.
 */
#define THREADS 4
#define ACCOUNTS 64
#include "workload.h"

struct subject {
	long lock;
	long balance;
	long deposits;
	char owner[40];
};

static struct subject *accounts;

static void setup(void)
{
	accounts = zeroed_lines(ACCOUNTS * sizeof(*accounts));
}

static OPAQUE void deposit(struct subject *a, long amount)
{
	ADD(a->lock, 1);
	WRITE(a->balance, READ(a->balance) + amount);
	WRITE(a->deposits, READ(a->deposits) + 1);
	WRITE(a->lock, 0);
}

static long work(int thread, uint64_t random)
{
	struct subject *all = accounts;

	for (int i = 0; i < LAPS(100000); i++)
		deposit(&all[draw(&random) % ACCOUNTS], i);
	return 0;
}
