// SPDX-License-Identifier: GPL-2.0
/*
 * Solve the functions at many addresses before their samples ask, in threads.
 * Each thread takes runs of neighbours, and so mostly has its units to itself.
 */
#include <pthread.h>
#include <unistd.h>
#include <linux/kernel.h>
#include "../../ui/progress.h"
#include "../data-access.h"
#include "../disasm.h"
#include "solution.h"

#define MAX_THREADS		8
#define RUNS_PER_THREAD		32
#define RUNS_PER_RELEASE	6
/* A thread must first index the units for itself, which fewer would not repay. */
#define ADDRESSES_PER_THREAD	2048

struct job {
	DECLARE_VECTOR(addresses, u64);
	size_t		run_size;
	size_t		next;
};

struct worker {
	struct job		*job;
	struct access_solver	*solver;
	pthread_t		thread;
};

static bool solve_run(struct job *job, struct access_solver *solver)
{
	size_t first = __atomic_fetch_add(&job->next, job->run_size, __ATOMIC_RELAXED);

	for (size_t i = first; i < min(first + job->run_size, job->addresses.nr); i++)
		access_solver__solve(solver, job->addresses.at[i]);
	return first < job->addresses.nr;
}

static void *work(void *arg)
{
	struct worker *worker = arg;

	while (solve_run(worker->job, worker->solver))
		;
	return NULL;
}

static void run_job(struct job *job, struct access_solver *solver)
{
	long nr_threads = min_t(long, sysconf(_SC_NPROCESSORS_ONLN), MAX_THREADS), nr_workers = 0;
	struct worker workers[MAX_THREADS];
	struct ui_progress progress;
	int nr_runs = 0;

	nr_threads = max(min(nr_threads, (long)job->addresses.nr / ADDRESSES_PER_THREAD), 1L);
	job->run_size = job->addresses.nr / (nr_threads * RUNS_PER_THREAD) + 1;

	/* All twins first: libelf is not to be used by two threads. */
	while (nr_workers + 1 < nr_threads &&
	       (workers[nr_workers].solver = access_solver__twin(solver)))
		workers[nr_workers++].job = job;
	for (long i = 0; i < nr_workers; i++) {
		if (pthread_create(&workers[i].thread, NULL, work, &workers[i]))
			nr_workers = i;
	}

	ui_progress__init(&progress, job->addresses.nr, "Finding data types...");
	do {
		/* In address order, the units that are done with are seldom read again. */
		if (nr_runs++ % RUNS_PER_RELEASE == 0)
			objfile__release_pages(solver->binary);
		ui_progress__update(&progress,
				    __atomic_load_n(&job->next, __ATOMIC_RELAXED) - progress.curr);
	} while (solve_run(job, solver));

	for (long i = 0; i < nr_workers; i++) {
		pthread_join(workers[i].thread, NULL);
		access_solver__move_solutions(workers[i].solver, solver);
	}
}

void data_access__expect(const struct arch *arch, struct map_symbol *ms,
			 const u64 *ips, size_t nr_ips)
{
	struct objfile *binary = objfile__of(ms, arch->typeflow->objfile);
	struct access_solver *solver = binary ? access_solver__of(arch->typeflow, binary) : NULL;
	struct job job = {};

	if (!solver || !objfile__share(binary) || vector__reserve(&job.addresses, nr_ips))
		return;

	for (size_t i = 0; i < nr_ips; i++) {
		u64 address = objfile__address(binary, ms, ips[i]);
		struct typeflow_insn insn;

		if (access_solver__read_insn(solver, address, &insn) && insn.has_access &&
		    !access_solver__find_solution(solver, address) &&
		    !objfile__is_data(binary, address))
			job.addresses.at[job.addresses.nr++] = address;
	}
	run_job(&job, solver);
	free(job.addresses.at);
}
