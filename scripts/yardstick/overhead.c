// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: overhead WORKLOAD PAIRS CONTROL_FD ACK_FD
 *
 * Run under perf record --control, and print the nanoseconds of pairs of short laps: one with the
 * events off, one with them on.  Whole runs differ by tens of percent on a shared host, but two
 * laps that follow each other meet the same conditions.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define NR_NODES	(1 << 20)

static struct node {
	struct node	*next;
	long		payload[7];
} nodes[NR_NODES], *cursor = nodes;

static struct table {
	long		lookups;
	long		seed;
} table __attribute__((aligned(64)));

static int ping[2], pong[2];
static unsigned long state;

static void compute(void)
{
	for (int i = 0; i < 2000000; i++)
		state = (state ^ state >> 29) * 6364136223846793005 + 1;
}

static void chase(void)
{
	for (int i = 0; i < 40000; i++)
		cursor = cursor->next;
}

/* This generator has a full period, so the ring has every node. */
static void link_nodes(void)
{
	for (unsigned long i = 0; i < NR_NODES; i++)
		nodes[i].next = &nodes[(i * 1664525 + 1013904223) % NR_NODES];
}

static void count(void)
{
	for (int i = 0; i < 200000; i++)
		__atomic_fetch_add(&table.lookups, 1, __ATOMIC_RELAXED);
}

static void *read_seed(void *unused)
{
	while (!__atomic_load_n(&table.seed, __ATOMIC_RELAXED))
		;
	return unused;
}

static void exchange(int to, int from, const char *text)
{
	char reply[16];

	if (write(to, text, strlen(text)) < 0 || read(from, reply, sizeof(reply)) <= 0)
		exit(1);
}

/* The worst case for an event that follows a thread: it is stopped and started at each switch. */
static void share_a_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

static void talk(void)
{
	for (int i = 0; i < 1000; i++)
		exchange(ping[1], pong[0], "?");
}

static void *answer(void *unused)
{
	char byte;

	while (read(ping[0], &byte, 1) == 1 && write(pong[1], &byte, 1) == 1)
		;
	return unused;
}

static const struct workload {
	const char	*name;
	void		(*lap)(void);
	void		(*prepare)(void);
	void		*(*other_thread)(void *unused);
} workloads[] = {
	{ "arithmetic",		compute },
	{ "misses",		chase,	.prepare = link_nodes },
	{ "false-sharing",	count,	.other_thread = read_seed },
	{ "switches",		talk,	.prepare = share_a_cpu, .other_thread = answer },
	{}
};

static long time_lap(const struct workload *workload)
{
	struct timespec start, end;

	clock_gettime(CLOCK_MONOTONIC, &start);
	workload->lap();
	clock_gettime(CLOCK_MONOTONIC, &end);
	return (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
}

int main(int argc, char **argv)
{
	const struct workload *workload = workloads;
	pthread_t thread;

	while (argc == 5 && workload->name && strcmp(workload->name, argv[1]))
		workload++;
	if (argc != 5 || !workload->name || pipe(ping) || pipe(pong))
		return 1;
	if (workload->prepare)
		workload->prepare();
	if (workload->other_thread && pthread_create(&thread, NULL, workload->other_thread, NULL))
		return 1;

	for (int lap = 0; lap < 2 * atoi(argv[2]); lap++) {
		exchange(atoi(argv[3]), atoi(argv[4]), lap % 2 ? "enable\n" : "disable\n");
		printf("%ld%c", time_lap(workload), lap % 2 ? '\n' : ' ');
	}
	return 0;
}
