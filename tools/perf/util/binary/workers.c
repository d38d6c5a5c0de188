// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include "workers.h"

struct worker {
	void		(*work)(void *ctx, int number);
	void		*ctx;
	pthread_t	thread;
	int		number;
	bool		is_started;
};

int workers__count(size_t size, size_t min_size)
{
	const char *chosen = getenv("PERF_TYPE_THREADS");
	size_t nr = MAX_WORKERS;
	cpu_set_t cpus;

	if (chosen && atoi(chosen) > 0)
		return min(atoi(chosen), MAX_WORKERS);

	/* It fails only on a machine with more CPUs than the set holds. */
	if (!sched_getaffinity(0, sizeof(cpus), &cpus))
		nr = min_t(size_t, CPU_COUNT(&cpus), nr);
	return min(nr, size / min_size) ?: 1;
}

static void *worker__run(void *arg)
{
	struct worker *worker = arg;

	worker->work(worker->ctx, worker->number);
	return NULL;
}

void workers__run(int nr, void (*work)(void *ctx, int number), void *ctx)
{
	struct worker workers[MAX_WORKERS];

	for (int i = 1; i < nr; i++) {
		workers[i] = (struct worker) { .work = work, .ctx = ctx, .number = i };
		workers[i].is_started = !pthread_create(&workers[i].thread, NULL, worker__run,
							&workers[i]);
	}
	work(ctx, 0);
	for (int i = 1; i < nr; i++) {
		if (workers[i].is_started)
			pthread_join(workers[i].thread, NULL);
		else
			work(ctx, i);
	}
}
