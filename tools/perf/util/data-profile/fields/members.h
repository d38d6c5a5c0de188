/* SPDX-License-Identifier: GPL-2.0 */
/* Share out the accesses to a type among its members. */
#ifndef __PERF_DATA_PROFILE_MEMBERS_H
#define __PERF_DATA_PROFILE_MEMBERS_H

#include "util/data-access.h"
#include "walk.h"

/* Of a type with more members than this, only those with samples are opened. */
#define MEMBERS_MAX	250000

/**
 * struct data_hit - the bytes of a type or member that an access touches
 * @starts_here: else it starts in an earlier member, which is the one to count it
 */
struct data_hit {
	const struct data_access	*access;
	u64				offset;
	u32				width;
	bool				starts_here;
};

/* By rising offset.  @at is malloc()ed.  @id tells apart those of one walk. */
struct data_hits {
	struct data_hit		*at;
	size_t			nr;
	u32			max_width;
	u64			id;
};

/* There must be room for it. */
void data_hits__add(struct data_hits *hits, const struct data_access *access);
/* The index of the first that may reach as far as @offset. */
size_t data_hits__first_near(const struct data_hits *hits, u64 offset);

/**
 * struct data_member - a field and its hits
 * @offset: in the whole type; inside an array, in its first element
 * @hits: relative to the member
 * @note: if not NULL, other members have the same @hits, and the visitor may keep
 *	what it made of them here, to be freed by the walk
 * @priv: for the visitor; it starts as that of the parent
 */
struct data_member {
	const struct field	*field;
	u64			offset;
	u64			size;
	struct data_hits	hits;
	void			**note;
	void			*priv;
};

/* Visit @type and its members, a parent first, until @visit returns an error. */
int data_type__walk(struct dtype *type, const struct data_hits *hits,
		    int (*visit)(struct data_member *member, void *arg), void *arg);

/* Say that @type is past MEMBERS_MAX and what comes of that, unless that was just said. */
void data_type__warn_of_limit(struct dtype *type, const char *consequence);

typedef int (*data_variable__visit_t)(const char *name, const struct data_hits *hits, void *arg);

/* Of a scalar type, the hits of each variable in turn; @name is NULL for the rest. */
int data_type__list_variables(struct dtype *type, const struct data_hits *hits,
			      data_variable__visit_t visit, void *arg);

#endif /* __PERF_DATA_PROFILE_MEMBERS_H */
