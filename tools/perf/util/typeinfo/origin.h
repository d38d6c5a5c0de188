/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_ORIGIN_H
#define __PERF_TYPEINFO_ORIGIN_H

/* What it takes to find a struct in its source, and to edit it.  Strings live with the binary. */

#include "dtype.h"

struct objfile;

/**
 * struct dtype_origin - where a struct comes from
 * @name: with its scopes, and no keyword
 * @language: its name in the table of languages, such as "C++"; else NULL
 * @file: that declares it, at @line; NULL if that is not recorded
 * @build_dir: of its compile unit, or NULL
 * @md5: of @file, in hexadecimal; NULL if that is not recorded
 * @is_library: it is the system's or the language's, and not the user's to change
 */
struct dtype_origin {
	const char	*name;
	const char	*language;
	const char	*file;
	unsigned int	line;
	const char	*build_dir;
	const char	*md5;
	bool		is_library;
};

/**
 * struct dtype_member_origin - what the order of a member's declaration may mean
 * @line: 0 if that is not recorded
 * @rank: rises with its place in the declaration, which need not be its place in memory
 * @is_implicit: a base class or the vtable pointer
 * @is_aggregate: an array, struct or union
 * @owns_memory: destroying it frees memory
 * @has_destructor: making or destroying it may do more than get and free memory
 */
struct dtype_member_origin {
	unsigned int	line;
	u32		rank;
	bool		is_implicit;
	bool		is_aggregate;
	bool		owns_memory;
	bool		has_destructor;
};

void dtype__origin(struct dtype *plain, struct dtype_origin *origin);
/* @member is one of dtype__members(). */
void dtype__member_origin(struct dtype *plain, const struct dtype_member *member,
			  struct dtype_member_origin *origin);

/* All that it was compiled from but the system's files, sorted.  Each call reads them anew. */
const char * const *objfile__source_files(struct objfile *binary, size_t *nr);

#endif /* __PERF_TYPEINFO_ORIGIN_H */
