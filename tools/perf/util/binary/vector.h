/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_VECTOR_H
#define __PERF_BINARY_VECTOR_H

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE_VECTOR(name, type) struct { typeof(type) (*at); size_t nr, room; } name

/* Unlike realloc_array_as_needed(), this touches no memory that is not yet used. */
static inline int vector__grow(void **at, size_t *room, size_t count, size_t size)
{
	void *grown = reallocarray(*at, 2 * count + 6, size);

	if (!grown)
		return -ENOMEM;
	*at = grown;
	*room = 2 * count + 6;
	return 0;
}

/* Make room for @count elements: 0 or -ENOMEM. */
#define vector__reserve(v, count) \
	((count) <= (v)->room ? 0 : \
	 vector__grow((void **)&(v)->at, &(v)->room, count, sizeof(*(v)->at)))

/* The new last element, zeroed, or NULL if memory is short. */
#define vector__push(v)							\
	((typeof((v)->at))(vector__reserve(v, (v)->nr + 1) ? NULL :	\
			   memset(&(v)->at[(v)->nr++], 0, sizeof(*(v)->at))))

/* Give back the room of one that will not grow again. */
#define vector__trim(v)								\
	do {									\
		void *__at = (v)->nr ? reallocarray((v)->at, (v)->nr, sizeof(*(v)->at)) : NULL; \
										\
		if (__at) {							\
			(v)->at = __at;						\
			(v)->room = (v)->nr;					\
		}								\
	} while (0)

#define vector__for_each(v, pos) \
	for (__auto_type pos = (v)->at; pos && pos < (v)->at + (v)->nr; pos++)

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

#endif /* __PERF_BINARY_VECTOR_H */
