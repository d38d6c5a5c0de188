/* SPDX-License-Identifier: GPL-2.0 */
/* How users name types, and the types that are parts of others. */
#ifndef __PERF_DATA_PROFILE_NAMES_H
#define __PERF_DATA_PROFILE_NAMES_H

#include "util/typeinfo/layout.h"

/* The first name of the comma-separated *@list, to be freed; NULL after the last. */
char *type_name__next(const char **list);

/* Whether @wanted is just @name, but for spaces and the keyword. */
bool type_name__is(const char *wanted, const char *name);
/* Whether it is @name, abridged or not, or a glob for it. */
bool type_name__matches(const char *wanted, const char *name);

static inline bool type_name__is_of(const char *wanted, struct dtype *type)
{
	return type_name__matches(wanted, dtype__name(type)) ||
	       type_name__matches(wanted, dtype__short_name(type));
}

/* @type, then each struct or union in it that holds @offset, outermost first. */
struct type_part {
	struct dtype	*type;
	u64		offset;
	int		depth;
};

/* part->type is NULL after the last. */
void type_part__next(struct type_part *part);

/* part.type may be a typedef, and part.offset is in it. */
#define for_each_type_part(part, whole, whole_offset)				\
	for (struct type_part part = { whole, whole_offset, 0 }; part.type;	\
	     type_part__next(&part))

#endif /* __PERF_DATA_PROFILE_NAMES_H */
