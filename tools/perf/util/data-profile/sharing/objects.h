/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SHARING_OBJECTS_H
#define __PERF_DATA_PROFILE_SHARING_OBJECTS_H

#include <linux/list.h>
#include "memory.h"
#include "sharing.h"

struct data_access;

#define OFFSET_UNKNOWN	UINT64_MAX

/**
 * struct objects - where the samples have shown objects to lie
 * @by_age: all of them, the one that was last seen longest ago first
 * @allocators: whether each function that was asked about is one
 * @starts: by a type's signature, the bits that are set in its objects' addresses
 */
struct objects {
	struct memory		memory;
	struct list_head	by_age;
	size_t			nr;
	struct hashmap		allocators;
	struct hashmap		starts;
	struct sharing_checks	checks;
};

/**
 * struct object_ref - a byte of an object
 * @type: of the object, or NULL
 * @offset: in it; OFFSET_UNKNOWN if that is an instruction's answer, with an unknown index
 * @variable: its name, if it is static
 * @is_final: no later evidence may name it
 */
struct object_ref {
	struct dtype	*type;
	u64		offset;
	const char	*variable;
	bool		is_final;
};

void objects__init(struct objects *objects);
void objects__exit(struct objects *objects);

/* Learn from @s, and give it a site with a better answer if its address has one. */
int objects__add(struct objects *objects, struct data_profile *profile, struct data_sample *s,
		 const struct memory_place *place, struct object_ref *ref);

/* Improve @ref, of an @access at @time, by what later samples have shown. */
void objects__look_back(struct memory_space *space, u64 address, u64 time,
			const struct data_access *access, struct object_ref *ref);

#endif /* __PERF_DATA_PROFILE_SHARING_OBJECTS_H */
