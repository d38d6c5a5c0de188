// SPDX-License-Identifier: GPL-2.0
/* The life of what the tracker keeps for each binary. */
#include <linux/zalloc.h>
#include "solve.h"

static void free_values(struct hashmap *map)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(map, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(map);
}

static void delete_one(struct a64_binary *owner)
{
	a64_move_solutions(owner, NULL);
	free_values(&owner->callees);
	free_values(&owner->variables);
	typeflow__delete(owner->engine);
	free(owner);
}

static void delete_with_twins(void *priv)
{
	struct a64_binary *owner = priv, *twin;

	while ((twin = owner->twin)) {
		owner->twin = twin->twin;
		typeinfo__delete(twin->info);
		delete_one(twin);
	}
	free(owner->sites.at);
	delete_one(owner);
}

static struct a64_binary *new_owner(struct objfile *binary, struct typeinfo *info)
{
	struct a64_binary *owner = zalloc(sizeof(*owner));

	if (!owner)
		return NULL;

	owner->binary = binary;
	owner->info = info;
	hashmap__init(&owner->callees, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	hashmap__init(&owner->variables, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	a64_user__prepare(owner);
	return owner;
}

struct a64_binary *a64_binary(struct objfile *binary)
{
	struct a64_binary *owner = objfile__priv(binary);

	if (owner)
		return owner;

	owner = new_owner(binary, objfile__typeinfo(binary));
	if (!owner)
		return NULL;

	if (objfile__is_kernel(binary) && a64_sites__read(owner)) {
		delete_with_twins(owner);
		return NULL;
	}
	objfile__set_priv(binary, owner, delete_with_twins);
	return owner;
}

struct a64_binary *a64_binary__twin(struct a64_binary *owner)
{
	struct typeinfo *info = NULL;
	struct a64_binary *twin;

	if (owner->info && objfile__share(owner->binary))
		info = owner->info->ops->twin(owner->info);

	twin = info ? new_owner(owner->binary, info) : NULL;
	if (!twin) {
		typeinfo__delete(info);
		return NULL;
	}
	twin->sites = owner->sites;
	twin->twin = owner->twin;
	owner->twin = twin;
	return twin;
}
