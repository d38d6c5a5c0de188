/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_SOLVE_H
#define __PERF_ARM64_SOLVE_H

#include "function.h"

/* In place of an argument's register: the instruction's own access. */
#define A64_ACCESS	15

/* All that is kept of a function. */
struct a64_solution;

/* What is kept for @binary, made on first use; NULL if memory is short. */
struct a64_binary *a64_binary(struct objfile *binary);
/* One with which another thread can solve functions, or NULL.  @owner frees it. */
struct a64_binary *a64_binary__twin(struct a64_binary *owner);

bool a64_is_solved(struct a64_binary *owner, u64 address);
/* Those that @to has already, or all if it is NULL, are freed. */
void a64_move_solutions(struct a64_binary *from, struct a64_binary *to);

/* Of the function that holds @address, which is solved on first use. */
const struct a64_solution *a64_solution(struct a64_binary *owner, u64 address);
u64 a64_solution__entry(const struct a64_solution *solution);
bool a64_solution__is_recursive(const struct a64_solution *solution);
/* For the access at @address, or for the argument in @reg of the call there. */
void a64_solution__answer(const struct a64_solution *solution, u64 address, u8 reg,
			  struct typeflow_answer *answer);

#endif /* __PERF_ARM64_SOLVE_H */
