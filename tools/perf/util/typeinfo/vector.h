/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_VECTOR_H
#define __PERF_TYPEINFO_VECTOR_H

#include <stdlib.h>
#include "../util.h"

#define VECTOR(type) struct { type *at; size_t nr, room; }

/* Make room for @count elements: 0 or -ENOMEM. */
#define vector__reserve(v, count) realloc_array_as_needed((v)->at, (v)->room, (count) - 1, NULL)

/* The new last element, or NULL if memory is short. */
#define vector__push(v) (vector__reserve(v, (v)->nr + 1) ? NULL : &(v)->at[(v)->nr++])

#define vector__for_each(v, pos) \
	for (typeof(*(v)->at) *pos = (v)->at; pos && pos < (v)->at + (v)->nr; pos++)

#define vector__sort(v, compare)						\
	do {									\
		if ((v)->nr)							\
			qsort((v)->at, (v)->nr, sizeof(*(v)->at), compare);	\
	} while (0)

/* How many elements of a vector sorted by @field have it at or below @key. */
#define vector__rank(v, field, key) ({						\
	size_t __low = 0, __high = (v)->nr;					\
										\
	while (__low < __high) {						\
		size_t __middle = (__low + __high) / 2;				\
										\
		if ((v)->at[__middle].field <= (key))				\
			__low = __middle + 1;					\
		else								\
			__high = __middle;					\
	}									\
	__low;									\
})

#define compare_numbers(a, b) (((a) > (b)) - ((a) < (b)))

#endif /* __PERF_TYPEINFO_VECTOR_H */
