/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_FIELD_H
#define __PERF_DATA_PROFILE_FIELD_H

#include <stddef.h>
#include "util/typeinfo/dtype.h"

#define FIELD_NAME_MAX	4096

/* The aggregates that a walk is inside of, innermost first. */
struct data_field_scope {
	const struct data_field_scope	*outer;
	struct dtype			*plain;
	int				depth;
};

/* Open @scope for the members of @plain.  False if it is too deep or inside itself. */
bool data_field_scope__enter(struct data_field_scope *scope, const struct data_field_scope *outer,
			     struct dtype *plain);

/* The plain type of @type or, through any number of dimensions, of its elements. */
struct dtype *data_field__element(struct dtype *type);

/* Add @member to the path of @len bytes in @buf; returns the new length. */
size_t data_field__append(char *buf, size_t size, size_t len, const struct dtype_member *member);

/*
 * Write the path to the field at @offset, such as "node.prev"; in a union, to
 * the first that is there; in a Rust enum, to each.  False if the byte is padding
 * or outside @type.
 */
bool data_field__find(struct dtype *type, u64 offset, char *buf, size_t size);
/* The same for @width bytes.  More than a word of a Rust enum may be of any variant. */
bool data_field__of_access(struct dtype *type, u64 offset, u32 width, char *buf, size_t size);
/* Whether such a @field is in the member at @path, or leaves open which variant it is in. */
bool data_field__may_be_in(const char *field, const char *path);

/* The offset in @plain at which the member at @index ends. */
u64 data_field__end(struct dtype *plain, u32 index);
/* Whether the member at @index has bytes beyond its size: it is or ends in a flexible array. */
bool data_field__is_open(struct dtype *plain, u32 index);

#endif /* __PERF_DATA_PROFILE_FIELD_H */
