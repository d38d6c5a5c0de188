/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_MEMBERS_H
#define __PERF_DATA_PROFILE_MEMBERS_H

#include <stddef.h>
#include "util/typeinfo/dtype.h"

struct data_site;
struct data_type;

/* Of a type with more members than this, only those with samples are opened. */
#define MEMBERS_MAX	250000

/**
 * struct data_hit - the bytes of a type or member that a site touches
 * @starts_here: else it starts in an earlier member, which is the one to count it
 */
struct data_hit {
	const struct data_site	*site;
	u64			offset;
	u32			width;
	bool			starts_here;
};

/* By rising offset.  @at is malloc()ed.  @id tells apart those of one walk. */
struct data_hits {
	struct data_hit		*at;
	size_t			nr;
	u32			max_width;
	u64			id;
};

int data_hits__of(struct data_hits *hits, struct data_site * const *sites, size_t nr);
/* Those of the sites of @dt that @wanted accepts. */
int data_hits__collect(struct data_hits *hits, struct data_type *dt,
		       bool (*wanted)(const struct data_site *site, void *arg), void *arg);

/* The index of the first that may reach as far as @offset. */
size_t data_hits__first_near(const struct data_hits *hits, u64 offset);

/**
 * struct data_member - a member at any depth, or the whole type at depth 0
 * @member: NULL for the whole type
 * @path: such as "node.prev"; that of its parent if it has no name
 * @offset: in the whole type; inside an array, in its first element
 * @hits: relative to the member
 * @note: if not NULL, other members have the same @hits, and the visitor may keep
 *	what it made of them here, to be freed by the walk
 * @priv: for the visitor; it starts as that of the parent
 */
struct data_member {
	const struct dtype_member	*member;
	struct dtype			*type;
	const char			*path;
	u64				offset;
	u64				size;
	int				depth;
	struct data_hits		hits;
	void				**note;
	void				*priv;
};

/* Visit the type and its members, a parent first, until @visit returns an error. */
int data_type__walk(struct data_type *dt, const struct data_hits *hits,
		    int (*visit)(struct data_member *member, void *arg), void *arg);

/* Say, once, that the type is past MEMBERS_MAX and what comes of that. */
void data_type__warn_of_limit(struct data_type *dt, const char *consequence);

typedef int (*data_variable__visit_t)(const char *name, const struct data_hits *hits, void *arg);

/* Of a scalar type, the hits of each variable in turn; @name is NULL for the rest. */
int data_type__list_variables(struct data_type *dt, const struct data_hits *hits,
			      data_variable__visit_t visit, void *arg);

#endif /* __PERF_DATA_PROFILE_MEMBERS_H */
