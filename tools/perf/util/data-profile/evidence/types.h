/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The record's own types.  Each is a struct dtype, so every walk over members takes it, but
 * with all its parts worked out and nothing left that refers to debug info.  A pointer has no
 * target.  Equal types are one.
 */
#ifndef __PERF_DATA_PROFILE_TYPES_H
#define __PERF_DATA_PROFILE_TYPES_H

#include <linux/kernel.h>
#include "util/hashmap.h"
#include "util/typeinfo/typeinfo.h"

/**
 * struct evidence_type - a type with no debug info behind it
 * @dtype: only what evidence_types__add() lists is kept.  Its signature is the type's id.
 * @file: that declares it, at @line; or NULL
 * @hash: of @dtype, and so the same in every record.  Several may have one id, as when a Rust
 *	enum is known to hold one of its variants.
 * @height: 0 if it refers to no other type; else above that of each one that it does
 */
struct evidence_type {
	struct dtype	dtype;
	const char	*file;
	u32		line;
	u32		height;
	u64		hash;
};

/* @by_hash has each struct evidence_type, and @texts every string of the record. */
struct evidence_types {
	struct typeinfo	info;
	struct hashmap	by_hash;
	struct hashmap	texts;
};

static inline struct evidence_type *evidence_type__of(const struct dtype *type)
{
	return (struct evidence_type *)type;
}

static inline u64 evidence__mix(u64 hash, u64 value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 29;
}

/* NULL if memory is short. */
struct evidence_types *evidence_types__new(void);
void evidence_types__delete(struct evidence_types *types);

/* Replace *@text, unless it is NULL, with the record's copy.  0 or -ENOMEM. */
int evidence_types__keep_text(struct evidence_types *types, const char **text);

/*
 * The record's type that equals @model.  The target, the original and the members' types of
 * @model must be the record's already.  NULL if memory is short.
 */
struct dtype *evidence_types__add(struct evidence_types *types, const struct evidence_type *model);

/*
 * Replace *@type, one of debug info, with the record's.  @copies is a hashmap by number that
 * must not outlive the debug info.  0 or -ENOMEM.
 */
int evidence_types__copy(struct evidence_types *types, struct hashmap *copies, struct dtype **type);

#endif /* __PERF_DATA_PROFILE_TYPES_H */
