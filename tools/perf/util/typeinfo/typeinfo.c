// SPDX-License-Identifier: GPL-2.0
/* What all providers share: the table of the types read so far, and their memory. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <linux/align.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "../hashmap.h"
#include "source.h"
#include "typeinfo.h"

#define CHUNK_SIZE	(64UL << 10)
#define FIRST_SLOT_BITS	7

/* A hashmap's allocation for each entry made this the hottest lookup of a kernel report. */
struct typeinfo_slot {
	uintptr_t	ref;
	struct dtype	*type;
};

struct typeinfo_chunk {
	struct typeinfo_chunk	*next;
	size_t			used, size;
	char			bytes[];
};

size_t typeinfo__hash_number(long key, void *ctx __maybe_unused)
{
	return key;
}

bool typeinfo__equal_numbers(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

/* The slot that has @ref, or the empty one that would. */
static struct typeinfo_slot *find_slot(const struct typeinfo *info, uintptr_t ref)
{
	size_t at = hash_bits(ref, info->slot_bits), mask = (1UL << info->slot_bits) - 1;

	while (info->slots[at].ref && info->slots[at].ref != ref)
		at = (at + 1) & mask;
	return &info->slots[at];
}

static bool grow_slots(struct typeinfo *info)
{
	struct typeinfo_slot *old = info->slots;
	struct typeinfo_slot *slots = calloc(2UL << info->slot_bits, sizeof(*old));
	size_t nr = 1UL << info->slot_bits;

	if (!slots)
		return false;

	info->slots = slots;
	info->slot_bits++;
	for (size_t i = 0; old && i < nr; i++) {
		if (old[i].ref)
			*find_slot(info, old[i].ref) = old[i];
	}
	free(old);
	return true;
}

static bool remember(struct typeinfo *info, uintptr_t ref, struct dtype *type)
{
	if (++info->nr_types > 3UL << info->slot_bits >> 2 && !grow_slots(info))
		return false;

	*find_slot(info, ref) = (struct typeinfo_slot) { ref, type };
	return true;
}

int typeinfo__init(struct typeinfo *info, const struct typeinfo_ops *ops, struct objfile *binary)
{
	*info = (struct typeinfo) {
		.ops = ops, .binary = binary, .original = info, .slot_bits = FIRST_SLOT_BITS,
	};
	return grow_slots(info) ? 0 : -ENOMEM;
}

void typeinfo__delete(struct typeinfo *info)
{
	struct typeinfo_chunk *chunk, *next;

	if (!info)
		return;

	chunk = info->chunks;
	free(info->slots);
	info->ops->delete(info);
	for (; chunk; chunk = next) {
		next = chunk->next;
		free(chunk);
	}
}

void *typeinfo__alloc(struct typeinfo *info, size_t size)
{
	struct typeinfo_chunk *chunk = info->chunks;

	size = ALIGN(size, sizeof(u64));
	if (!chunk || chunk->size - chunk->used < size) {
		chunk = zalloc(sizeof(*chunk) + max_t(size_t, size, CHUNK_SIZE));
		if (!chunk)
			return NULL;
		chunk->size = max_t(size_t, size, CHUNK_SIZE);
		chunk->next = info->chunks;
		info->chunks = chunk;
	}
	chunk->used += size;
	return chunk->bytes + chunk->used - size;
}

const char *typeinfo__format(struct typeinfo *info, const char *fmt, ...)
{
	va_list args;
	char *text;
	int size;

	va_start(args, fmt);
	size = vsnprintf(NULL, 0, fmt, args) + 1;
	va_end(args);

	text = typeinfo__alloc(info, size);
	if (!text)
		return "?";

	va_start(args, fmt);
	vsnprintf(text, size, fmt, args);
	va_end(args);
	return text;
}

struct dtype *typeinfo__type(struct typeinfo *info, uintptr_t ref)
{
	const struct typeinfo_slot *slot = find_slot(info, ref);
	struct dtype *type;
	uintptr_t bare;

	if (!ref || slot->ref)
		return ref ? slot->type : NULL;

	bare = info->ops->skip_qualifiers(info, ref);
	if (bare != ref) {
		type = typeinfo__type(info, bare);
		remember(info, ref, type);
		return type;
	}

	type = typeinfo__alloc(info, sizeof(*type));
	/* It is in the table while it is read, in case it refers to itself. */
	if (!type || !remember(info, ref, type))
		return NULL;

	type->info = info;
	type->ref = ref;
	if (info->ops->read_type(info, type)) {
		find_slot(info, ref)->type = NULL;
		return NULL;
	}
	return type;
}

struct dtype *typeinfo__make_type(struct typeinfo *info, enum dtype_kind kind, u64 size,
				  const char *name)
{
	struct dtype *type = typeinfo__alloc(info, sizeof(*type));

	if (type) {
		*type = (struct dtype) {
			.info = info, .kind = kind, .size = size, .name = name,
			.has_members = true,
		};
	}
	return type;
}

void typeinfo_function__exit(struct typeinfo_function *function)
{
	zfree(&function->folded);
	zfree(&function->ranges);
	zfree(&function->locations);
	zfree(&function->unlocated);
	zfree(&function->returns);
}

static void delete_types(struct objfile_types *types)
{
	typeinfo__delete(types->dwarf);
	typeinfo__delete(types->btf);
	free(types->btf_path);
	free(types);
}

struct objfile_types *objfile__findnew_types(struct objfile *binary)
{
	if (!objfile__types(binary))
		objfile__set_types(binary, zalloc(sizeof(struct objfile_types)), delete_types);
	return objfile__types(binary);
}
