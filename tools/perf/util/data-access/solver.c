// SPDX-License-Identifier: GPL-2.0
/* The life of what the driver keeps for each binary. */
#include <linux/zalloc.h>
#include "solution.h"

static void free_values(struct hashmap *map)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(map, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(map);
}

static void delete_one(struct access_solver *solver)
{
	access_solver__move_solutions(solver, NULL);
	free_values(&solver->callees);
	free_values(&solver->variables);
	typeflow__delete(solver->engine);
	free(solver);
}

static void delete_with_workers(void *priv)
{
	struct access_solver *solver = priv, *worker;

	while ((worker = solver->next_worker)) {
		solver->next_worker = worker->next_worker;
		typeinfo__delete(worker->info);
		delete_one(worker);
	}
	free(solver->patches.at);
	free(solver->sites.at);
	delete_one(solver);
}

static void find_gots(struct access_solver *solver)
{
	static const char * const sections[TYPEFLOW_NR_GOTS] = { ".got", ".got.plt" };

	for (int i = 0; i < TYPEFLOW_NR_GOTS; i++) {
		u64 start, size;

		if (objfile__section(solver->binary, sections[i], &start, &size))
			solver->got[i] = (struct typeinfo_range) { start, start + size };
	}
}

static struct access_solver *new_solver(const struct typeflow_arch *arch,
					struct objfile *binary, struct typeinfo *info)
{
	struct access_solver *solver = zalloc(sizeof(*solver));

	if (!solver)
		return NULL;

	solver->arch = arch;
	solver->binary = binary;
	solver->info = info;
	hashmap__init(&solver->callees, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	hashmap__init(&solver->variables, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	find_gots(solver);
	return solver;
}

struct access_solver *access_solver__of(const struct typeflow_arch *arch, struct objfile *binary)
{
	struct access_solver *solver = objfile__priv(binary);

	if (solver)
		return solver;

	solver = new_solver(arch, binary, objfile__typeinfo(binary));
	if (!solver)
		return NULL;

	if (objfile__is_kernel(binary) && access_solver__read_patches(solver)) {
		delete_with_workers(solver);
		return NULL;
	}
	objfile__set_priv(binary, solver, delete_with_workers);
	return solver;
}

struct access_solver *access_solver__for_worker(struct access_solver *solver)
{
	struct typeinfo *info = NULL;
	struct access_solver *worker;

	if (solver->info && objfile__share(solver->binary))
		info = solver->info->ops->for_worker(solver->info);

	worker = info ? new_solver(solver->arch, solver->binary, info) : NULL;
	if (!worker) {
		typeinfo__delete(info);
		return NULL;
	}
	worker->patches = solver->patches;
	worker->next_worker = solver->next_worker;
	solver->next_worker = worker;
	return worker;
}
