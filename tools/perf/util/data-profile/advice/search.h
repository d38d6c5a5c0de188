/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_SEARCH_H
#define __PERF_DATA_PROFILE_ADVICE_SEARCH_H

#include "model.h"

/**
 * struct search_terms - what a change has to earn
 * @caution: multiplies the price of each change; 1 for measured costs
 * @is_kernel: objects come from kmalloc(), not malloc()
 */
struct search_terms {
	double	caution;
	bool	is_kernel;
};

/* The bytes that an allocator takes for an object of @size. */
u64 search__size_class(u64 size, bool is_kernel);

/* From the present @order to the best that is found, the same on every run.  0 or -ENOMEM. */
int search__improve(struct order *order, const struct model *model,
		    const struct search_terms *terms);

#endif /* __PERF_DATA_PROFILE_ADVICE_SEARCH_H */
