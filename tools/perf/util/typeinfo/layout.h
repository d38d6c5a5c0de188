/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_LAYOUT_H
#define __PERF_TYPEINFO_LAYOUT_H

#include "dtype.h"

/**
 * struct dtype_leaf - the scalars that start at an offset
 * @type: one of them, NULL if the offset is in a hole or in mid-scalar
 * @pointer: those that are pointers, if they agree and are not to void
 * @is_exact: one has the size that was asked for
 * @is_held: the byte is no padding
 * @has_integer: one of them is not floating-point
 * @in_bytes: it is in an array of bytes, which may hold anything
 */
struct dtype_leaf {
	struct dtype	*type;
	struct dtype	*pointer;
	bool		is_exact;
	bool		is_held;
	bool		has_integer;
	bool		in_bytes;
};

void dtype__leaf_at(struct dtype *type, u64 offset, u64 size, struct dtype_leaf *leaf);

/* Whether @offset is in @type, or in the flexible array that ends it. */
bool dtype__holds(struct dtype *type, u64 offset);

/* False if @plain, or the member that holds @offset, is of a type that nothing defines. */
bool dtype__is_defined_at(struct dtype *plain, u64 offset);

/* Whether a part of @outer, or @outer itself, is an @inner that starts at @offset. */
bool dtype__contains(struct dtype *outer, u64 offset, struct dtype *inner);

/*
 * Whether @offset is in an array in which steps of @stride keep to one member.
 * If so, *@offset moves to the first element, and *@element_size is set.
 */
bool dtype__index(struct dtype *type, u64 *offset, u64 stride, u64 *element_size);

/*
 * Step to the member or element that holds *@offset, and make that relative to
 * it.  NULL for a scalar, a hole or a union, which has no one answer.
 */
struct dtype *dtype__descend(struct dtype *type, u64 *offset);

/*
 * If *@offset is in the struct that a library's node holds for its user, that
 * struct, with *@offset made relative to it; else @plain.
 */
struct dtype *dtype__users_part(struct dtype *plain, u64 *offset);

/* A byte is also @offset into a @type, by the word of @variable if that is not NULL. */
struct dtype_clue {
	struct dtype	*type;
	const char	*variable;
	u64		offset;
};

/* @type, or a copy whose enums around @offset have only the variants that fit @clue. */
struct dtype *dtype__narrow(struct dtype *type, u64 offset, const struct dtype_clue *clue);

#endif /* __PERF_TYPEINFO_LAYOUT_H */
