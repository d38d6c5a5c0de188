// SPDX-License-Identifier: GPL-2.0
/* The answers of the functions that have been solved, by address. */
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "solution.h"

#define REG_BITS	8

static int compare_address(const void *key, const struct rb_node *node)
{
	const struct typeinfo_range *range = &rb_entry(node, struct solved_range, node)->range;
	u64 address = *(const u64 *)key;

	return address < range->start ? -1 : address >= range->end;
}

static bool range_less(struct rb_node *a, const struct rb_node *b)
{
	return rb_entry(a, struct solved_range, node)->range.start <
	       rb_entry(b, struct solved_range, node)->range.start;
}

struct access_solution *access_solver__add_solution(struct access_solver *solver,
						    const struct typeinfo_function *described)
{
	struct access_solution *solution;

	solution = zalloc(sizeof(*solution) + described->nr_ranges * sizeof(*solution->ranges));
	if (!solution)
		return NULL;

	solution->nr_ranges = described->nr_ranges;
	solution->nr_linked = described->nr_ranges;
	for (u32 i = 0; i < described->nr_ranges; i++) {
		solution->ranges[i].range = described->ranges[i];
		solution->ranges[i].solution = solution;
		rb_add(&solution->ranges[i].node, &solver->solved, range_less);
	}
	return solution;
}

struct access_solution *access_solver__find_solution(struct access_solver *solver, u64 address)
{
	struct rb_node *node = rb_find(&address, &solver->solved, compare_address);

	return node ? rb_entry(node, struct solved_range, node)->solution : NULL;
}

void access_solver__move_solutions(struct access_solver *from, struct access_solver *to)
{
	struct rb_node *node;

	while ((node = rb_first(&from->solved))) {
		struct solved_range *solved = rb_entry(node, struct solved_range, node);
		struct access_solution *solution = solved->solution;

		rb_erase(node, &from->solved);
		if (to && !access_solver__find_solution(to, solved->range.start)) {
			rb_add(node, &to->solved, range_less);
		} else if (!--solution->nr_linked) {
			free(solution->answers.at);
			free(solution->callbacks.at);
			access_graph__exit(&solution->graph);
			free(solution);
		}
	}
}

u64 access_solution__entry(const struct access_solution *solution)
{
	return solution->nr_ranges ? solution->ranges[0].range.start : OBJFILE_NO_ADDRESS;
}

u64 access_solution__distance(const struct access_solution *solution, u64 address)
{
	u64 distance = 0;

	for (u32 i = 0; i < solution->nr_ranges; i++) {
		const struct typeinfo_range *range = &solution->ranges[i].range;

		if (address >= range->start && address < range->end)
			return distance + address - range->start;
		distance += range->end - range->start;
	}
	return UINT64_MAX;
}

u64 access_solution__address(const struct access_solution *solution, u64 distance)
{
	const struct solved_range *solved = solution->ranges;

	for (; distance >= solved->range.end - solved->range.start; solved++)
		distance -= solved->range.end - solved->range.start;
	return solved->range.start + distance;
}

/* One that no answer has, if @address is outside the function. */
static u64 key_of(const struct access_solution *solution, u64 address, u8 reg)
{
	return access_solution__distance(solution, address) << REG_BITS | reg;
}

int access_solution__add(struct access_solution *solution, u64 address, u8 reg,
			 const struct typeflow_answer *answer)
{
	struct kept_answer *kept = vector__push(&solution->answers);

	if (!kept)
		return -ENOMEM;
	*kept = (struct kept_answer) { key_of(solution, address, reg), *answer };
	return 0;
}

void access_solution__answer(const struct access_solution *solution, u64 address, u8 reg,
			     struct typeflow_answer *answer)
{
	u64 key = key_of(solution, address, reg);
	size_t rank = vector__rank(&solution->answers, key, key);

	if (rank && solution->answers.at[rank - 1].key == key)
		*answer = solution->answers.at[rank - 1].answer;
	else
		*answer = (struct typeflow_answer){ .result = DATA_ACCESS_NO_INSN,
						    .parameter = -1 };

	/* Nothing says that such code follows the conventions that types rest on. */
	if (solution->result != DATA_ACCESS_TYPED) {
		answer->result = solution->result;
		answer->type = NULL;
		answer->variable = NULL;
		answer->guess = DATA_PROVEN;
	}
}

bool access_solution__has_access(const struct access_solution *solution, u64 address)
{
	u64 key = key_of(solution, address, ACCESS_OF_INSN);
	size_t rank = vector__rank(&solution->answers, key, key);

	return rank && solution->answers.at[rank - 1].key == key;
}

u64 access_solution__next_access(const struct access_solution *solution, u64 address)
{
	u64 key = key_of(solution, address, ACCESS_OF_INSN);

	for (size_t n = address ? vector__rank(&solution->answers, key, key) : 0;
	     n < solution->answers.nr; n++) {
		if ((u8)solution->answers.at[n].key == ACCESS_OF_INSN)
			return access_solution__address(solution,
							solution->answers.at[n].key >> REG_BITS);
	}
	return 0;
}
