/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one walk over a type's members.  It alone knows where a member ends, what its path is,
 * and when a type is too deep to open.  Its users choose which members to go into.
 */
#ifndef __PERF_DATA_PROFILE_WALK_H
#define __PERF_DATA_PROFILE_WALK_H

#include <stddef.h>
#include "util/typeinfo/dtype.h"

#define FIELD_NAME_MAX	4096
/* Unions of unions can have more paths to a byte than there is time to try. */
#define FIELD_MAX_STEPS	100000

/* @path, of @size bytes, is that of the latest field.  @steps counts the members looked at. */
struct field_walk {
	char	*path;
	size_t	size;
	u64	steps;
};

/**
 * struct field - a member at any depth, or the whole type at depth 0
 * @outer: the field that it is a member of; NULL for the whole type, as is @member
 * @plain: its type behind typedefs or, through any number of dimensions, that of its elements
 * @start: in @outer, or in one element of that; @end likewise
 * @path_len: of its path, such as "node.prev".  One with no name has that of @outer.
 */
struct field {
	struct field_walk		*walk;
	const struct field		*outer;
	const struct dtype_member	*member;
	struct dtype			*type, *plain;
	u64				start, end;
	int				depth;
	size_t				path_len;
};

struct field field__whole(struct field_walk *walk, struct dtype *type);

/* Whether it has members to walk: not if it is too deep, or inside itself. */
bool field__open(const struct field *field);
/* These two are for a field that field__open() has accepted. */
struct field field__member(const struct field *outer, u32 index);
bool field__next(struct field *field, const struct field *outer, u64 start, u64 end);

/* Those with bytes from @start to @end, by rising offset. */
#define field__for_each_in(pos, outer, start, end) \
	for (struct field pos = {}; field__next(&pos, outer, start, end);)
/* All, the empty ones too. */
#define field__for_each_member(pos, outer)	field__for_each_in(pos, outer, 0, UINT64_MAX)

/* It lasts until the walk goes on.  The path of @field must not have been overwritten. */
const char *field__path(const struct field *field);
/* Whether it has bytes beyond its end: it is a flexible array, or ends in one. */
bool field__is_flexible(const struct field *field);

static inline bool field__is_array(const struct field *field)
{
	return field->plain != dtype__plain(field->type);
}

/* As struct field's @plain. */
struct dtype *data_field__element(struct dtype *type);

#endif /* __PERF_DATA_PROFILE_WALK_H */
