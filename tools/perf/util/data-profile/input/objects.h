/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_OBJECTS_H
#define __PERF_DATA_PROFILE_OBJECTS_H

#include <linux/list.h>
#include "memory.h"
#include "owners.h"

struct data_profile;
struct data_site;

#define OFFSET_UNKNOWN	UINT64_MAX

/**
 * struct object_checks - answers that name a struct where another had shown an object
 * @wrong_guesses: those that disagreed with it and were guesses, which were dropped
 * @conflicts: those that were proven as well: the memory was reused, or one is wrong
 */
struct object_checks {
	u64	checked;
	u64	wrong_guesses;
	u64	conflicts;
};

/**
 * struct objects - where the samples have shown objects to lie
 * @by_age: all of them, the one that was last seen longest ago first
 * @allocators: whether each function that was asked about is one
 */
struct objects {
	struct data_profile	*profile;
	struct memory		memory;
	struct list_head	by_age;
	size_t			nr;
	struct hashmap		allocators;
	struct object_checks	checks;
	struct owners		owners;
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

/**
 * struct data_use - one access that a sample shows to have run
 * @space: of @address; NULL if the address is not known
 * @physical: its physical address, or 0
 * @ref: what is known of the object there
 * @wait: enum data_wait
 */
struct data_use {
	struct data_site	*site;
	struct memory_space	*space;
	u64			address, physical;
	struct object_ref	ref;
	bool			is_write;
	u8			wait;
};

void objects__init(struct objects *objects, struct data_profile *profile);
void objects__exit(struct objects *objects);

/* Learn from the @address of @use, and give @use a site with a better answer if there is one. */
int objects__place(struct objects *objects, struct data_use *use,
		   const struct data_access_frame *frame, u64 address, u64 time);

/* Improve @ref, of an @access at @time, by what later samples have shown. */
void objects__look_back(struct memory_space *space, u64 address, u64 time,
			const struct data_access *access, struct object_ref *ref);

#endif /* __PERF_DATA_PROFILE_OBJECTS_H */
