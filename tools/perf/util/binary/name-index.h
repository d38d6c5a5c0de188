/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_NAME_INDEX_H
#define __PERF_BINARY_NAME_INDEX_H

#include <linux/types.h>

/*
 * From a name to the numbered things that may have it; the caller compares the
 * names.  A kernel has too many for a hashmap's allocation for each to be cheap.
 */
struct name_index {
	u32			*heads;
	struct name_link	*links;
	u32			mask;
};

/* @next, like a head, is a number plus one, or 0 at the end. */
struct name_link {
	u32	hash;
	u32	next;
};

static inline u64 mix_hash(u64 hash, u64 word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

u64 name_hash(const char *name);

/* For numbers below @nr.  After a failure it stays empty. */
int name_index__init(struct name_index *index, u32 nr);
void name_index__exit(struct name_index *index);
void name_index__add_hash(struct name_index *index, u32 hash, u32 number);

static inline void name_index__add(struct name_index *index, const char *name, u32 number)
{
	name_index__add_hash(index, name_hash(name), number);
}

/* Each returns a number, or -1 at the end. */
long name_index__first(const struct name_index *index, const char *name);
long name_index__next(const struct name_index *index, u32 number);

#define name_index__for_each(index, name, number)				\
	for (long number = name_index__first(index, name); number >= 0;		\
	     number = name_index__next(index, number))

#endif /* __PERF_BINARY_NAME_INDEX_H */
