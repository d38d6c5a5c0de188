// SPDX-License-Identifier: GPL-2.0
/*
 * Each thread sends on its own link and receives on the next, so all threads run all the code.
 * best: |window peer |sent sent_bytes |received received_bytes
 */
#define THREADS 4
#include "workload.h"

struct subject {
	long sent;
	long received;
	long window;
	long sent_bytes;
	long received_bytes;
	long peer;
};

static struct subject links[THREADS];

static void setup(void)
{
}

static OPAQUE void send_on(struct subject *link, int bytes)
{
	WRITE(link->sent, READ(link->sent) + 1);
	WRITE(link->sent_bytes, READ(link->sent_bytes) + (bytes & READ(link->window)));
}

static OPAQUE void receive_on(struct subject *link, int bytes)
{
	WRITE(link->received, READ(link->received) + 1);
	WRITE(link->received_bytes, READ(link->received_bytes) + (bytes & READ(link->window)));
}

static long work(int thread, uint64_t random)
{
	for (int i = 0; i < LAPS(100000); i++) {
		send_on(&links[thread], i);
		receive_on(&links[(thread + 1) % THREADS], i);
	}
	return 0;
}
