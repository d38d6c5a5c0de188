/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_ACCESS_SOLVER_H
#define __PERF_DATA_ACCESS_SOLVER_H

#include <linux/rbtree.h>
#include "../hashmap.h"
#include "../typeflow/typeflow.h"

/* In rising order. */
struct access_addresses {
	u64	*at;
	size_t	nr, room;
};

/* The call or jump at @address leads to the outlined code or the helper at @target. */
struct access_site {
	u64	target, address;
};

/**
 * struct access_solver - what is kept for one binary, or for one thread's part in it
 * @info: NULL if the binary has no types
 * @solved: the ranges of the functions that have a struct access_solution
 * @callees: struct known_callee by address
 * @variables: struct known_variable by the start of its symbol
 * @patches: what a kernel does to its code, by address; workers share the array
 * @sites: see sites.c; by target, once it @has_sites
 * @next_worker: the list of the workers' solvers, whose types its answers use
 */
struct access_solver {
	const struct typeflow_arch	*arch;
	struct objfile			*binary;
	struct typeinfo			*info;
	struct rb_root			solved;
	struct hashmap			callees;
	struct hashmap			variables;
	DECLARE_VECTOR(patches, struct kernel_patch);
	DECLARE_VECTOR(sites, struct access_site);
	bool				has_sites;
	struct typeinfo_range		got[TYPEFLOW_NR_GOTS];
	struct typeflow			*engine;
	u32				nr_solved;
	struct access_solver		*next_worker;
};

/* Made on first use and freed with @binary; NULL if memory is short. */
struct access_solver *access_solver__of(const struct typeflow_arch *arch, struct objfile *binary);
/* One with which another thread can solve functions, or NULL.  @solver frees it. */
struct access_solver *access_solver__for_worker(struct access_solver *solver);

/* code.c: false if there is no code at @address. */
bool access_solver__read_insn(const struct access_solver *solver, u64 address,
			      struct typeflow_insn *insn);

/* patch-tables.c */
int access_solver__read_patches(struct access_solver *solver);

#endif /* __PERF_DATA_ACCESS_SOLVER_H */
