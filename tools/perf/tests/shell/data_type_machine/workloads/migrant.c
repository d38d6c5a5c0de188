// SPDX-License-Identifier: GPL-2.0
/*
 * The threads share nothing, but are often moved, and then fetch their lines from the last core.
 * stay: 30000
 */
#define THREADS 2
#define ACCOUNTS 64
#include "workload.h"

struct subject {
	long rate;
	long balance;
	char owner[48];
};

static struct subject *accounts;

static void setup(void)
{
	accounts = zeroed_lines(THREADS * ACCOUNTS * sizeof(*accounts));
}

static OPAQUE void accrue(struct subject *account)
{
	WRITE(account->balance, READ(account->rate) + READ(account->balance));
}

static long work(int thread, uint64_t random)
{
	struct subject *own = &accounts[thread * ACCOUNTS];

	for (int i = 0; i < LAPS(400000); i++)
		accrue(&own[draw(&random) % ACCOUNTS]);
	return 0;
}
