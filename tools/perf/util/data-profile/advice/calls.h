/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_CALLS_H
#define __PERF_DATA_PROFILE_ADVICE_CALLS_H

#include "../input/profile.h"

/* One object, as one function sees it. */
struct object_view {
	struct symbol	*function;
	u64		base;
};

/**
 * struct object_call - a function that hands an object to another
 * @signature: of its type
 * @ip: of the call; 0 if the caller has several
 * @rate: the samples of the caller's hottest instruction
 */
struct object_call {
	u64			signature, ip;
	struct object_view	caller, callee;
	double			rate;
};

struct object_calls {
	struct object_call	*at;
	size_t			nr, room;
};

/* Those that the hottest functions make.  @sites are by address.  0 or -ENOMEM. */
int object_calls__find(struct object_calls *calls, const struct arch *arch,
		       const struct data_site **sites, size_t nr_sites);

static inline bool object_view__equal(struct object_view a, struct object_view b)
{
	return a.function == b.function && a.base == b.base;
}

#endif /* __PERF_DATA_PROFILE_ADVICE_CALLS_H */
