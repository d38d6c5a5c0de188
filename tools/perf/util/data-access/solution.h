/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_ACCESS_SOLUTION_H
#define __PERF_DATA_ACCESS_SOLUTION_H

#include <linux/string.h>
#include "graph.h"

/* In place of an argument's register: the instruction's own access. */
#define ACCESS_OF_INSN	TYPEFLOW_NR_REGS
#define SECOND_ACCESS_OF_INSN (ACCESS_OF_INSN + 1)
/* Of an instruction that has no access, those numbers stand for its fragment's instructions. */
#define MAX_FRAGMENT_INSNS (UINT8_MAX - ACCESS_OF_INSN)

struct kept_answer {
	/* The distance into the function's ranges, and below it the register. */
	u64			key;
	struct typeflow_answer	answer;
};

struct solved_range {
	struct rb_node		node;
	struct typeinfo_range	range;
	struct access_solution	*solution;
};

/**
 * struct access_solution - all that is kept of a function
 * @callbacks: those that it registers
 * @as_callback: how it is registered itself; no address until that has been sought
 * @partial_at: unless it is 0, only some accesses have an answer, and it was solved for this
 * @result: why it has no types; DATA_ACCESS_TYPED if it has
 * @nr_linked: how many of its @ranges are in a solver's tree
 */
struct access_solution {
	DECLARE_VECTOR(answers, struct kept_answer);
	DECLARE_VECTOR(callbacks, struct typeflow_callback);
	struct typeflow_callback as_callback;
	struct access_graph	graph;
	u64			partial_at;
	bool			takes_void_pointer;
	u8			result;
	bool			is_recursive;
	u32			nr_ranges, nr_linked;
	struct solved_range	ranges[];
};

/* solution.c */
struct access_solution *access_solver__add_solution(struct access_solver *solver,
						    const struct typeinfo_function *described);
/* That of the function that holds @address, or NULL if it is not solved yet. */
struct access_solution *access_solver__find_solution(struct access_solver *solver, u64 address);
/* Those that @to has already, or all if it is NULL, are freed. */
void access_solver__move_solutions(struct access_solver *from, struct access_solver *to);

u64 access_solution__entry(const struct access_solution *solution);
/* How far into its ranges, laid end to end, @address is; UINT64_MAX if it is in none. */
u64 access_solution__distance(const struct access_solution *solution, u64 address);
u64 access_solution__address(const struct access_solution *solution, u64 distance);
/*
 * An answer is for the access of the instruction at @address, or for the
 * argument in @reg of the call whose last byte is there.  Add them in that order.
 */
int access_solution__add(struct access_solution *solution, u64 address, u8 reg,
			 const struct typeflow_answer *answer);
void access_solution__answer(const struct access_solution *solution, u64 address, u8 reg,
			     struct typeflow_answer *answer);
bool access_solution__has_access(const struct access_solution *solution, u64 address);
/* The address of the next access after @address, or of the first if that is 0; else 0. */
u64 access_solution__next_access(const struct access_solution *solution, u64 address);

/* callee.c */
bool access_symbol__is_ifunc(const struct objfile_symbol *symbol);

/* fragment.c */
static inline bool access_symbol__is_outlined(const struct objfile_symbol *symbol)
{
	return symbol && strstarts(symbol->name, "OUTLINED_FUNCTION_");
}

u32 access_solver__run_on(const struct access_solver *solver, u64 start, u64 end, u32 limit,
			  struct typeflow_insn *last);
bool access_solver__veneer_site(const struct access_solver *solver, u64 address,
				struct typeflow_insn *site);

/* folded.c */
void access_answer__share(struct typeflow_answer *answer, const struct typeflow_answer *other);
void access_solution__share(struct access_solution *solution, const struct access_solution *other);

/* outlined.c */
void access_solver__answer_at_site(struct access_solver *solver, const struct typeflow_insn *site,
				   u64 start, u64 address, struct typeflow_answer *answer);
void access_solver__answer_at_all_sites(struct access_solver *solver,
					const struct objfile_symbol *outlined, u64 address,
					struct typeflow_answer *answer);
bool access_solver__may_reenter(struct access_solver *solver,
				const struct objfile_symbol *outlined);

/* sites.c */
/* Past this many, it takes too long to find that all agree. */
#define ACCESS_MAX_SITES	256
#define ACCESS_MAX_HELPER_SIZE	128

/* A small function that no other binary can call, such as an outline atomic of libgcc. */
static inline bool access_symbol__is_helper(const struct objfile_symbol *symbol)
{
	return symbol && symbol->is_function && symbol->size <= ACCESS_MAX_HELPER_SIZE &&
	       (symbol->is_local || symbol->is_hidden);
}

const struct objfile_symbol *access_solver__symbol_called(struct access_solver *solver, u64 target);
/* Those that lead to @callee, which is outlined code or a helper.  Returns their number. */
size_t access_solver__sites_of(struct access_solver *solver, const struct objfile_symbol *callee,
			       const struct access_site **sites);

/* solve.c: of the function that holds @address, which is solved on first use. */
const struct access_solution *access_solver__solve(struct access_solver *solver, u64 address);
/* The same, but it may have no other answer than that of the access at @address. */
const struct access_solution *access_solver__solve_access(struct access_solver *solver,
							  u64 address);
/* Solve it unless it is, for just the accesses at @wanted if there are any. */
void access_solver__prepare(struct access_solver *solver, u64 address,
			    const struct access_addresses *wanted);

#endif /* __PERF_DATA_ACCESS_SOLUTION_H */
