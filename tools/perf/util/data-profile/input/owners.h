/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_OWNERS_H
#define __PERF_DATA_PROFILE_OWNERS_H

#include <stdbool.h>
#include <linux/types.h>

struct dtype;

/* Each search reads all the structs of two compile units. */
#define OWNERS_MAX_SEARCHES	64

/* @type has a @first at @offset, and a @second @distance bytes later.  NULL unless just one has. */
struct owner {
	struct dtype	*first, *second;
	u64		distance;
	struct dtype	*type;
	u64		offset;
	bool		is_ambiguous;
};

/* The searches so far. */
struct owners {
	struct owner	at[OWNERS_MAX_SEARCHES];
	u32		nr;
};

/* NULL if there is none, or there have been too many searches. */
const struct owner *owners__find(struct owners *owners, struct dtype *first, struct dtype *second,
				 u64 distance);

#endif /* __PERF_DATA_PROFILE_OWNERS_H */
