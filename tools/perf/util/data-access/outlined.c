// SPDX-License-Identifier: GPL-2.0
/* What an access in a fragment touches: only the functions that take the fragment know. */
#include "function.h"
#include "solution.h"

/* The answer for @address, in the fragment from @start on, when @site has led there. */
void access_solver__answer_at_site(struct access_solver *solver, const struct typeflow_insn *site,
				   u64 start, u64 address, struct typeflow_answer *answer)
{
	struct typeflow_insn last;
	u32 nr = access_solver__run_on(solver, start, address + 1, MAX_FRAGMENT_INSNS, &last);

	access_solution__answer(access_solver__solve(solver, site->address),
				site->address + site->length - 1, ACCESS_OF_INSN + nr, answer);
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

	callee = access_solver__symbol_called(solver, last.target);
	for (size_t nr = callee ? access_solver__sites_of(solver, outlined, &sites) : 0; nr--;) {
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
	size_t nr = access_solver__sites_of(solver, outlined, &sites);

	if (nr > ACCESS_MAX_SITES)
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
