/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_MEMORY_H
#define __PERF_DATA_PROFILE_MEMORY_H

#include <linux/rbtree.h>
#include "util/binary/vector.h"
#include "util/hashmap.h"
#include "util/typeinfo/typeinfo.h"

struct data_access;
struct data_access_frame;
struct dso;
struct map;

/* @bias takes an address of @binary to one at run time; @code is one of those. */
struct memory_image {
	struct dso	*dso;
	struct objfile	*binary;
	u64		bias;
	u64		code;
};

/**
 * struct memory_space - the kernel, a process between two execs, or a shared file
 * @owner: the machine, the process's maps, or the file's dso
 * @id: counts up from 1, in the order in which they were met
 * @program: tells a process from itself before an exec
 * @objects: see objects.c
 * @stack_pages: those on or just above which a stack was in use
 * @images: the binaries that have run in it
 */
struct memory_space {
	const void	*owner;
	const void	*program;
	u32		id;
	struct rb_root	objects;
	struct hashmap	stack_pages;
	DECLARE_VECTOR(images, struct memory_image);
};

/* Where a sample's data lies.  @map is a reference, or NULL if none is known or it is shared. */
struct memory_place {
	struct memory_space	*space;
	u64			address;
	struct map		*map;
	bool			is_stack;
};

/**
 * struct memory - all the address spaces of a recording
 * @by_comm: the space of each name of each of @threads
 * @variables: by symbol
 */
struct memory {
	struct hashmap	spaces;
	struct hashmap	by_comm;
	struct hashmap	variables;
	DECLARE_VECTOR(threads, struct thread *);
};

void memory__init(struct memory *memory);
void memory__exit(struct memory *memory);

/* Place the @address that the instruction at @frame has used. */
int memory__locate(struct memory *memory, const struct data_access_frame *frame,
		   const struct data_access *access, u64 address, struct memory_place *place);

/* The static variable that holds @address, with its address in @space. */
bool memory__variable(struct memory *memory, const struct memory_space *space, u64 address,
		      struct typeinfo_variable *variable);

static inline void hashmap__init_by_number(struct hashmap *map)
{
	hashmap__init(map, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
}

#endif /* __PERF_DATA_PROFILE_MEMORY_H */
