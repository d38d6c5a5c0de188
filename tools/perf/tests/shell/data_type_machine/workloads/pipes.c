// SPDX-License-Identifier: GPL-2.0
/*
 * One thread fills and another drains each of some pipes. Each side has its own members.
 * sharing: false written -> read
 * sharing: false read -> written
 * also: false written -> capacity
 * also: false read -> capacity
 * also: false bytes_in -> capacity
 * also: false bytes_out -> capacity
 * also: false bytes_in -> read
 * also: false bytes_out -> written
 * also: false bytes_in -> bytes_out
 * also: false bytes_out -> bytes_in
 * also: false written -> bytes_out
 * also: false read -> bytes_in
 * best: |capacity label |written bytes_in |read bytes_out
 */
#define THREADS 2
#define PIPES 4
#include "workload.h"

struct subject {
	unsigned long written;
	unsigned long read;
	unsigned long capacity;
	unsigned long bytes_in;
	unsigned long bytes_out;
	char label[24];
};

static struct subject *pipes;

static void setup(void)
{
	pipes = zeroed_lines(PIPES * sizeof(*pipes));
}

static OPAQUE void fill(struct subject *pipe, int bytes)
{
	WRITE(pipe->written, READ(pipe->written) + 1);
	WRITE(pipe->bytes_in, READ(pipe->bytes_in) + (bytes & READ(pipe->capacity)));
}

static OPAQUE void drain(struct subject *pipe, int bytes)
{
	WRITE(pipe->read, READ(pipe->read) + 1);
	WRITE(pipe->bytes_out, READ(pipe->bytes_out) + (bytes & READ(pipe->capacity)));
}

static long work(int thread, uint64_t random)
{
	struct subject *all = pipes;

	for (int i = 0; i < LAPS(400000); i++)
		(thread ? drain : fill)(&all[draw(&random) % PIPES], i);
	return 0;
}
