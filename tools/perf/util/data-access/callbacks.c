// SPDX-License-Identifier: GPL-2.0
/* Find the calls that register a callback, for what they pass along with it. */
#include "function.h"
#include "solution.h"

/* A callback is mostly registered in its own unit, and so close by. */
#define MAX_DISTANCE	(32 << 10)
#define LOW_BITS	0xfff

static bool may_take_address(struct access_solver *solver, const struct objfile_symbol *function,
			     u64 address)
{
	struct typeflow_insn insn;

	for (u64 at = function->start; at - function->start < function->size &&
	     access_solver__read_insn(solver, at, &insn); at += insn.length) {
		if (insn.builds_address && !((insn.target ^ address) & LOW_BITS))
			return true;
	}
	return false;
}

/* False if a call in @solution passes other data than those before it. */
static bool agrees(const struct access_solution *solution, struct typeflow_callback *callback)
{
	vector__for_each(&solution->callbacks, other) {
		if (other->address != callback->address)
			continue;
		if (!other->data || (callback->data && !dtype__same(callback->data, other->data)))
			return false;
		*callback = *other;
	}
	return true;
}

static void find_registrations(struct access_solver *solver, struct typeflow_callback *callback)
{
	u64 address = callback->address;
	const struct objfile_symbol *symbol;

	for (u64 below = address + MAX_DISTANCE; below + MAX_DISTANCE > address;
	     below = symbol->start) {
		symbol = objfile__symbol_near(solver->binary, below - 1);
		if (!symbol || symbol->start >= below)
			break;

		if (symbol->is_function && symbol->size < MAX_DISTANCE &&
		    may_take_address(solver, symbol, address) &&
		    !agrees(access_solver__solve(solver, symbol->start), callback)) {
			callback->regs = 0;
			break;
		}
	}
}

/* For an access at @address through a parameter, of which nothing else is known. */
void access_solver__ask_registrations(struct access_solver *solver, u64 address, u32 width,
				      struct typeflow_answer *answer)
{
	struct access_solution *solution = access_solver__find_solution(solver, address);

	if (!solution || !solution->takes_void_pointer)
		return;

	if (!solution->as_callback.address) {
		solution->as_callback.address = access_solution__entry(solution);
		find_registrations(solver, &solution->as_callback);
	}
	typeflow__lift_callback(answer, &solution->as_callback, width);
}
