// SPDX-License-Identifier: GPL-2.0
/*
 * Solve the functions at many addresses before their samples ask, in threads.
 * Each thread takes runs of neighbours, and so mostly has its units to itself.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include "../../ui/progress.h"
#include "../binary/workers.h"
#include "../data-access.h"
#include "../disasm.h"
#include "solution.h"

#define RUNS_PER_THREAD		32
#define RUNS_PER_RELEASE	4
/* A thread must first index the units for itself, which fewer would not repay. */
#define ADDRESSES_PER_THREAD	128
/* If one that large came last, the other threads would wait for it. */
#define LARGE_FUNCTION		SZ_16K

/* The addresses [@first, @end).  @weight is the size of its one function, if that is large. */
struct run {
	size_t	first, end;
	u64	weight;
};

struct job {
	struct access_addresses	addresses;
	DECLARE_VECTOR(runs, struct run);
	struct access_solver	*solvers[MAX_WORKERS];
	struct ui_progress	progress;
	size_t			next;
	bool			are_all;
};

static void solve_runs(void *ctx, int number)
{
	struct job *job = ctx;
	struct access_solver *solver = job->solvers[number];
	struct access_addresses wanted = job->are_all ? job->addresses :
							(struct access_addresses) {};

	for (int nr_runs = 0;; nr_runs++) {
		size_t next = __atomic_fetch_add(&job->next, 1, __ATOMIC_RELAXED);

		if (next >= job->runs.nr)
			return;
		if (!number)
			ui_progress__update(&job->progress, next - job->progress.curr);
		/* In address order, the units that are done with are seldom read again. */
		if (!number && nr_runs % RUNS_PER_RELEASE == 0)
			objfile__release_pages(solver->binary);

		for (size_t i = job->runs.at[next].first; i < job->runs.at[next].end; i++)
			access_solver__prepare(solver, job->addresses.at[i], &wanted);
	}
}

static int compare_runs(const void *a, const void *b)
{
	const struct run *left = a, *right = b;

	return compare_numbers(right->weight, left->weight) ?:
	       compare_numbers(left->first, right->first);
}

/* A run ends where a function does, or two threads would solve that one. */
static int plan_runs(struct job *job, struct objfile *binary, size_t run_size)
{
	const struct objfile_symbol *last = NULL;
	struct run *run = NULL;

	for (size_t i = 0; i < job->addresses.nr; i++) {
		const struct objfile_symbol *symbol;
		u64 weight;

		symbol = objfile__symbol_at(binary, job->addresses.at[i]);
		weight = symbol && symbol->size >= LARGE_FUNCTION ? symbol->size : 0;
		if (!run || ((!symbol || symbol != last) &&
			     (weight || run->weight || i - run->first >= run_size))) {
			run = vector__push(&job->runs);
			if (!run)
				return -ENOMEM;
			*run = (struct run) { .first = i, .weight = weight };
		}
		run->end = i + 1;
		last = symbol;
	}
	vector__sort(&job->runs, compare_runs);
	return 0;
}

static void run_job(struct job *job, struct access_solver *solver)
{
	int wanted = workers__count(job->addresses.nr, ADDRESSES_PER_THREAD), nr = 1;

	if (plan_runs(job, solver->binary, job->addresses.nr / (wanted * RUNS_PER_THREAD)))
		return;

	job->solvers[0] = solver;
	while (nr < wanted && (job->solvers[nr] = access_solver__for_worker(solver)))
		nr++;

	ui_progress__init(&job->progress, job->runs.nr, "Finding data types...");
	workers__run(nr, solve_runs, job);
	for (int i = 1; i < nr; i++)
		access_solver__move_solutions(job->solvers[i], solver);
}

void data_access__expect(const struct arch *arch, struct map_symbol *ms,
			 const u64 *ips, size_t nr_ips, enum data_expectation expectation)
{
	struct objfile *binary = objfile__of(ms, arch->typeflow->objfile);
	struct access_solver *solver = binary ? access_solver__of(arch->typeflow, binary) : NULL;
	struct job job = { .are_all = expectation == DATA_EXPECT_THESE };

	if (!solver || !objfile__share(binary) || vector__reserve(&job.addresses, nr_ips))
		return;

	for (size_t i = 0; i < nr_ips; i++) {
		u64 address = objfile__address(binary, ms, ips[i]);
		struct typeflow_insn insn;

		if (access_solver__read_insn(solver, address, &insn) &&
		    (insn.has_access || expectation == DATA_EXPECT_NEARBY) &&
		    !access_solver__find_solution(solver, address) &&
		    !objfile__is_data(binary, address))
			job.addresses.at[job.addresses.nr++] = address;
	}
	run_job(&job, solver);
	free(job.runs.at);
	free(job.addresses.at);
}
