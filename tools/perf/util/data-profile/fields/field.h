/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_FIELD_H
#define __PERF_DATA_PROFILE_FIELD_H

#include "walk.h"

/*
 * Write the path to the field at @offset, such as "node.prev"; in a union, to
 * the first that is there; in an enum with variants, to each.  False if the byte is padding
 * or outside @type.
 */
bool data_field__find(struct dtype *type, u64 offset, char *buf, size_t size);
/* The same for @width bytes.  More than a word of an enum may be of any variant. */
bool data_field__of_access(struct dtype *type, u64 offset, u32 width, char *buf, size_t size);
/* Whether such a @field is in the member at @path, or leaves open which variant it is in. */
bool data_field__may_be_in(const char *field, const char *path);

/* Whether the bytes of @type from @start to @end reach into the field at @path. */
bool data_field__touches(struct dtype *type, const char *path, u64 start, u64 end);

/* The type to show for that of an access, which may know of one variant of an enum only. */
struct dtype *data_field__shown_type(struct dtype *type);

#endif /* __PERF_DATA_PROFILE_FIELD_H */
