// SPDX-License-Identifier: GPL-2.0
/* What an access in a fragment touches: only the functions that take the fragment know. */
#include <errno.h>
#include "function.h"
#include "solution.h"

/* Past this many, it takes too long to find that all agree. */
#define MAX_SITES	256

/* The answer for @address, in the fragment from @start on, when @site has led there. */
void access_solver__answer_at_site(struct access_solver *solver, const struct typeflow_insn *site,
				   u64 start, u64 address, struct typeflow_answer *answer)
{
	struct typeflow_insn last;
	u32 nr = access_solver__run_on(solver, start, address + 1, MAX_FRAGMENT_INSNS, &last);

	access_solution__answer(access_solver__solve(solver, site->address),
				site->address + site->length - 1, ACCESS_OF_INSN + nr, answer);
}

static const struct objfile_symbol *callee_of(struct access_solver *solver, u64 target)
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
		symbol = callee_of(solver, insn.target);
		if (!access_symbol__is_outlined(symbol) ||
		    callee_of(solver, function->start) == symbol)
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

static size_t sites_of(struct access_solver *solver, const struct objfile_symbol *outlined,
		       const struct access_site **sites)
{
	size_t first;

	if (!solver->has_sites)
		find_sites(solver);

	first = vector__rank(&solver->sites, target, outlined->start - 1);
	*sites = solver->sites.at ? &solver->sites.at[first] : NULL;
	return vector__rank(&solver->sites, target, outlined->start) - first;
}

/*
 * If @outlined ends in a tail call, its caller's return address stays in the chain.
 * That misleads if the callee may have come to @outlined again.
 */
bool access_solver__may_reenter(struct access_solver *solver, const struct objfile_symbol *outlined)
{
	const struct objfile_symbol *callee;
	const struct access_site *sites;
	struct typeflow_insn last;

	if (!access_solver__run_on(solver, outlined->start, outlined->start + outlined->size,
				   MAX_FRAGMENT_INSNS, &last))
		return true;
	if (last.control != TYPEFLOW_JUMP)
		return last.control == TYPEFLOW_JUMP_INDIRECT;

	callee = callee_of(solver, last.target);
	for (size_t nr = callee ? sites_of(solver, outlined, &sites) : 0; nr--;) {
		if (sites[nr].address - callee->start < callee->size)
			return true;
	}
	return false;
}

/* What all that lead to @outlined say of @address.  @answer stays if there are none. */
void access_solver__answer_at_all_sites(struct access_solver *solver,
					const struct objfile_symbol *outlined, u64 address,
					struct typeflow_answer *answer)
{
	const struct access_site *sites;
	size_t nr = sites_of(solver, outlined, &sites);

	if (nr > MAX_SITES)
		*answer = (struct typeflow_answer) { .result = DATA_ACCESS_SHARED_CODE };

	for (size_t i = 0; i < nr && answer->result != DATA_ACCESS_SHARED_CODE; i++) {
		struct typeflow_answer other;
		struct typeflow_insn site;

		access_solver__read_insn(solver, sites[i].address, &site);
		access_solver__answer_at_site(solver, &site, outlined->start, address,
					      i ? &other : answer);
		if (i)
			access_answer__share(answer, &other);
	}
	answer->parameter = -1;
	answer->base = 0;
}
