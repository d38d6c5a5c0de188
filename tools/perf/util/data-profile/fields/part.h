/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_PART_H
#define __PERF_DATA_PROFILE_PART_H

#include <stddef.h>
#include "util/typeinfo/dtype.h"

/**
 * struct object_part - the field that holds a byte of an object
 * @type: of the object; of an array, that of its elements
 * @offset: of the byte in @type
 * @first: the same with every index 0
 * @lead: how far into the field the byte is
 * @size: of the field, or of one element; 0 in a union, a bitfield or a hole
 * @array_start: of the outermost array in @type that holds the byte
 * @array_end: 0 if there is none
 * @element: the innermost struct that holds the byte and is an element of an array in @type
 * @element_offset: of the byte in it
 * @element_first: the same with every index 0
 * @is_wrapped: the field is inside a library's type, such as std::atomic or pthread_mutex_t,
 *	whose members mean nothing to the user.  @lead and @size are then those of that type.
 */
struct object_part {
	struct dtype	*type;
	u64		offset;
	u64		first;
	u64		lead;
	u64		size;
	u64		array_start, array_end;
	struct dtype	*element;
	u64		element_offset;
	u64		element_first;
	bool		is_wrapped;
};

void object_part__find(struct object_part *part, struct dtype *type, u64 offset);

/* Whether a variable of @type is one value to the user, and no struct with fields. */
bool object_part__is_whole(struct dtype *type);

/*
 * Write the path to the field at @offset as its user would, such as "node.prev" or "lock".
 * False if there is none to name, as in a bare number.
 */
bool object_part__path(struct dtype *type, u64 offset, char *buf, size_t size);

#endif /* __PERF_DATA_PROFILE_PART_H */
