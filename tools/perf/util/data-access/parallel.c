// SPDX-License-Identifier: GPL-2.0
/*
 * Solve the functions at many addresses before their samples ask, in threads.
 * Each thread takes runs of neighbours, and so mostly has its units to itself.
 */
#include <linux/kernel.h>
#include "../../ui/progress.h"
#include "../binary/workers.h"
#include "../data-access.h"
#include "../disasm.h"
#include "solution.h"

#define RUNS_PER_THREAD		32
#define RUNS_PER_RELEASE	4
/* A thread must first index the units for itself, which fewer would not repay. */
#define ADDRESSES_PER_THREAD	128

struct job {
	DECLARE_VECTOR(addresses, u64);
	struct access_solver	*solvers[MAX_WORKERS];
	struct ui_progress	progress;
	size_t			run_size;
	size_t			next;
};

static void solve_runs(void *ctx, int number)
{
	struct job *job = ctx;
	struct access_solver *solver = job->solvers[number];

	for (int nr_runs = 0;; nr_runs++) {
		size_t first = __atomic_fetch_add(&job->next, job->run_size, __ATOMIC_RELAXED);

		if (first >= job->addresses.nr)
			return;
		if (!number)
			ui_progress__update(&job->progress, first - job->progress.curr);
		/* In address order, the units that are done with are seldom read again. */
		if (!number && nr_runs % RUNS_PER_RELEASE == 0)
			objfile__release_pages(solver->binary);

		for (size_t i = first; i < min(first + job->run_size, job->addresses.nr); i++)
			access_solver__solve(solver, job->addresses.at[i]);
	}
}

static void run_job(struct job *job, struct access_solver *solver)
{
	int wanted = workers__count(job->addresses.nr, ADDRESSES_PER_THREAD), nr = 1;

	job->solvers[0] = solver;
	while (nr < wanted && (job->solvers[nr] = access_solver__twin(solver)))
		nr++;
	job->run_size = job->addresses.nr / (nr * RUNS_PER_THREAD) + 1;

	ui_progress__init(&job->progress, job->addresses.nr, "Finding data types...");
	workers__run(nr, solve_runs, job);
	for (int i = 1; i < nr; i++)
		access_solver__move_solutions(job->solvers[i], solver);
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
