// SPDX-License-Identifier: GPL-2.0
/* The calls and jumps that lead to outlined code or to a helper, from all of a binary. */
#include <errno.h>
#include "solution.h"

const struct objfile_symbol *access_solver__symbol_called(struct access_solver *solver, u64 target)
{
	return objfile__symbol_at(solver->binary,
				  solver->arch->follow_stubs(solver->binary, target));
}

static int add_sites(struct access_solver *solver, const struct objfile_symbol *function)
{
	struct typeflow_insn insn;

	for (u64 at = function->start; at - function->start < function->size &&
	     access_solver__read_insn(solver, at, &insn); at += insn.length) {
		const struct objfile_symbol *symbol;
		struct access_site *site;

		if ((insn.control != TYPEFLOW_CALL && insn.control != TYPEFLOW_JUMP) ||
		    insn.target - function->start < function->size)
			continue;

		/* A veneer on the way there is no site of its own. */
		symbol = access_solver__symbol_called(solver, insn.target);
		if ((!access_symbol__is_outlined(symbol) && !access_symbol__is_helper(symbol)) ||
		    access_solver__symbol_called(solver, function->start) == symbol)
			continue;

		site = vector__push(&solver->sites);
		if (!site)
			return -ENOMEM;
		*site = (struct access_site) { symbol->start, at };
	}
	return 0;
}

static int compare_sites(const void *a, const void *b)
{
	const struct access_site *left = a, *right = b;

	return compare_numbers(left->target, right->target) ?:
	       compare_numbers(left->address, right->address);
}

/* Nothing lists them, so all code is read, once. */
static void find_sites(struct access_solver *solver)
{
	const struct objfile_symbol *symbol;
	int err = 0;

	solver->has_sites = true;
	for (u64 below = UINT64_MAX; !err; below = symbol->start) {
		symbol = objfile__symbol_near(solver->binary, below - 1);
		if (!symbol || symbol->start >= below)
			break;
		if (symbol->is_function)
			err = add_sites(solver, symbol);
	}
	if (err)
		solver->sites.nr = 0;
	vector__sort(&solver->sites, compare_sites);
}

size_t access_solver__sites_of(struct access_solver *solver, const struct objfile_symbol *callee,
			       const struct access_site **sites)
{
	size_t first;

	if (!solver->has_sites)
		find_sites(solver);

	first = vector__rank(&solver->sites, target, callee->start - 1);
	*sites = solver->sites.at ? &solver->sites.at[first] : NULL;
	return vector__rank(&solver->sites, target, callee->start) - first;
}
