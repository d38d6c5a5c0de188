// SPDX-License-Identifier: GPL-2.0
/* Find the calls that carry a visit to an object on into another function. */
#include "util/data-access/passes.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/symbol.h"
#include "util/typeinfo/dtype.h"
#include "calls.h"
#include "survey.h"

#define MAX_CALLERS	256
#define MAX_CALLS	4096
/* A function with fewer on its hottest instruction gives no rate to go by. */
#define MIN_SAMPLES	4

struct caller {
	struct symbol		*function;
	const struct data_site	*site;
	u64			samples;
};

struct call_search {
	struct object_calls	*calls;
	const struct caller	*caller;
	size_t			first;
	int			err;
};

static void add_call(const struct data_pass *pass, void *ctx)
{
	struct call_search *search = ctx;
	const struct caller *caller = search->caller;
	struct object_calls *calls = search->calls;
	struct object_call *slot, call = {
		.signature	= dtype__signature(pass->type),
		.ip		= pass->call,
		.caller		= { caller->function, pass->base },
		.callee		= { map__find_symbol(caller->site->map, pass->callee),
				    pass->callee_base },
		.rate		= caller->samples,
	};

	for (size_t i = search->first; i < calls->nr; i++) {
		if (object_view__equal(calls->at[i].caller, call.caller) &&
		    object_view__equal(calls->at[i].callee, call.callee)) {
			calls->at[i].ip = 0;
			return;
		}
	}
	if (!call.callee.function || calls->nr == MAX_CALLS)
		return;

	slot = vector__push(calls);
	if (slot)
		*slot = call;
	else
		search->err = -ENOMEM;
}

static int compare_callers(const void *a, const void *b)
{
	const struct caller *x = a, *y = b;

	return compare_numbers(y->samples, x->samples) ?: compare_numbers(x->site->ip, y->site->ip);
}

int object_calls__find(struct object_calls *calls, const struct arch *arch,
		       const struct data_site **sites, size_t nr_sites)
{
	struct call_search search = { .calls = calls };
	DECLARE_VECTOR(callers, struct caller) = {};
	struct caller *caller = NULL;

	for (size_t i = 0; i < nr_sites; i++) {
		u64 samples = survey__count(sites[i]).samples;
		struct symbol *function = samples < MIN_SAMPLES || !sites[i]->map ? NULL :
					  map__find_symbol(sites[i]->map, sites[i]->ip);

		if (!function)
			continue;
		if (!caller || caller->function != function)
			caller = vector__push(&callers);
		if (!caller) {
			search.err = -ENOMEM;
			break;
		}
		if (samples > caller->samples)
			*caller = (struct caller){ function, sites[i], samples };
	}

	vector__sort(&callers, compare_callers);
	for (size_t i = 0; i < callers.nr && i < MAX_CALLERS && !search.err; i++) {
		const struct data_site *site = callers.at[i].site;
		struct map_symbol ms = { .map = site->map, .sym = callers.at[i].function };
		struct data_access_frame frame = { .ms = &ms, .ip = site->ip };

		search.caller = &callers.at[i];
		search.first = calls->nr;
		data_access__visit_passes(arch, &frame, add_call, &search);
	}
	free(callers.at);
	return search.err;
}
