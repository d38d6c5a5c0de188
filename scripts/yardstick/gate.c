// SPDX-License-Identifier: GPL-2.0
/*
 * A server's two threads, for the error rates of the gate.  In each build they fight over
 * struct log.  With -DPLANTED they fight over struct table too.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>

#define NR_REQUESTS	8000000
#define NR_SLOTS	4096

static struct table {
	long		lookups;
#ifndef PLANTED
	char		padding[120];
#endif
	long		mask;
} table __attribute__((aligned(128))) = { .mask = NR_SLOTS - 1 };

static struct log {
	long		lines;
	long		level;
} log_state __attribute__((aligned(128)));

static struct slot {
	unsigned long	key, value;
} slots[NR_SLOTS];

static __attribute__((noipa)) unsigned long look_up(struct table *t, unsigned long key)
{
	for (int i = 0; i < 16; i++)
		key = (key ^ key >> 29) * 6364136223846793005 + 1;
	return key + slots[key & __atomic_load_n(&t->mask, __ATOMIC_RELAXED)].value;
}

static __attribute__((noipa)) void count(struct table *t)
{
	__atomic_fetch_add(&t->lookups, 1, __ATOMIC_RELAXED);
}

static __attribute__((noipa)) long write_log(struct log *log, long thread)
{
	return thread ? __atomic_load_n(&log->level, __ATOMIC_RELAXED) :
			__atomic_fetch_add(&log->lines, 1, __ATOMIC_RELAXED);
}

static cpu_set_t allowed;

static void take_cpu(int nth)
{
	cpu_set_t own;
	int cpu = -1;

	while (nth >= 0)
		nth -= !!CPU_ISSET(++cpu, &allowed);
	CPU_ZERO(&own);
	CPU_SET(cpu, &own);
	sched_setaffinity(0, sizeof(own), &own);
}

static void *serve(void *arg)
{
	long thread = (long)arg;
	unsigned long key = thread;

	take_cpu(thread);
	for (int i = 0; i < NR_REQUESTS; i++) {
		key = look_up(&table, key);
		if (!thread)
			count(&table);
		if (key % 4 == 0)
			key += write_log(&log_state, thread);
	}
	return (void *)key;
}

int main(void)
{
	pthread_t other;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) || CPU_COUNT(&allowed) < 2 ||
	    pthread_create(&other, NULL, serve, (void *)1))
		return 1;

	serve(NULL);
	return pthread_join(other, NULL);
}
