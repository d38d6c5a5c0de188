// SPDX-License-Identifier: GPL-2.0
/*
 *	struct worker { long done; };
 *	__atomic_fetch_add(&w->done, 1, __ATOMIC_RELAXED);
 *
 * A compiler may make that a call of a helper that has no types, and a hardware trace
 * records no caller.  The helper's access is to the field that all its callers pass.
 * Not if two of them pass different fields, or one passes what has no type.
 */
#include "position.h"
#include "solution.h"

/* Whether the function that holds @address has samples. */
static bool is_sampled(const struct access_position *at, const struct data_access_frame *frame,
		       const struct data_sampled_code *sampled, u64 address)
{
	const struct objfile_symbol *function = objfile__symbol_at(at->solver->binary, address);
	u64 start = function ? frame->ip + function->start - at->address : 0;

	return function && sampled->has_samples(sampled->ctx, start, start + function->size);
}

/* Leave in @agreed what the call at @site says too.  Until the first, it has no type. */
static void ask_site(const struct access_position *at, u64 site, const struct typeflow_answer *own,
		     bool must_count, struct typeflow_answer *agreed)
{
	const struct access_solution *caller = access_solver__solve(at->solver, site);
	struct typeflow_answer argument, lifted = *own;

	/* A static library calls the helper too, and says nothing either way. */
	if (caller->result != DATA_ACCESS_TYPED && !must_count)
		return;

	access_solution__answer(caller, site + at->solver->arch->call_length - 1, own->parameter,
				&argument);
	/* The data address would have named a static variable. */
	if (argument.storage == DATA_STATIC)
		return;

	if (!typeflow__lift(&lifted, &argument, at->insn.width))
		agreed->result = DATA_ACCESS_SHARED_CODE;
	else if (agreed->result == DATA_ACCESS_NO_TYPE)
		*agreed = lifted;
	else
		access_answer__share(agreed, &lifted);
}

bool access_position__ask_call_sites(const struct access_position *at,
				     const struct data_access_frame *frame,
				     const struct data_sampled_code *sampled,
				     struct typeflow_answer *answer)
{
	const struct objfile_symbol *helper = objfile__symbol_at(at->solver->binary, at->address);
	struct typeflow_answer agreed = { .result = DATA_ACCESS_NO_TYPE };
	const struct access_site *sites;
	size_t nr, nr_asked = 0;

	if (!at->solver->info || at->solution->result == DATA_ACCESS_TYPED ||
	    answer->parameter < 0 || !access_symbol__is_helper(helper))
		return false;

	/* First the callers that have samples, then if need be the others. */
	nr = access_solver__sites_of(at->solver, helper, &sites);
	for (int with_samples = 1; with_samples >= 0; with_samples--) {
		for (size_t i = 0; i < nr; i++) {
			if (is_sampled(at, frame, sampled, sites[i].address) != with_samples)
				continue;

			ask_site(at, sites[i].address, answer, with_samples, &agreed);
			if (agreed.result == DATA_ACCESS_SHARED_CODE ||
			    ++nr_asked > ACCESS_MAX_SITES)
				return false;
		}
		if (agreed.result == DATA_ACCESS_TYPED && !sampled->may_miss_hot_code)
			break;
	}

	*answer = agreed;
	answer->guess = DATA_GUESS_BY_CALL_SITES;
	answer->storage = DATA_ANYWHERE;
	return agreed.result == DATA_ACCESS_TYPED;
}
