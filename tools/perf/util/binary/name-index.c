// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/log2.h>
#include <linux/zalloc.h>
#include "name-index.h"

/* Mangled names are hundreds of bytes long, so take eight at a time. */
u64 name_hash(const char *name)
{
	size_t left = strlen(name);
	u64 hash = left, word;

	for (; left >= sizeof(word); name += sizeof(word), left -= sizeof(word)) {
		memcpy(&word, name, sizeof(word));
		hash = mix_hash(hash, word);
	}
	for (word = 0; left; left--)
		word = word << 8 | (u8)*name++;
	return mix_hash(hash, word);
}

int name_index__init(struct name_index *index, u32 nr)
{
	index->mask = roundup_pow_of_two(nr + 1UL) - 1;
	index->heads = calloc(index->mask + 1UL, sizeof(*index->heads));
	index->links = calloc(nr + 1UL, sizeof(*index->links));
	if (index->heads && index->links)
		return 0;

	name_index__exit(index);
	return -ENOMEM;
}

void name_index__exit(struct name_index *index)
{
	zfree(&index->heads);
	zfree(&index->links);
}

void name_index__add_hash(struct name_index *index, u32 hash, u32 number)
{
	u32 *head = &index->heads[hash & index->mask];

	index->links[number] = (struct name_link) { .hash = hash, .next = *head };
	*head = number + 1;
}

static long name_index__seek(const struct name_index *index, u32 link, u32 hash)
{
	while (link && index->links[link - 1].hash != hash)
		link = index->links[link - 1].next;
	return (long)link - 1;
}

long name_index__first(const struct name_index *index, const char *name)
{
	u32 hash = name_hash(name);

	return index->heads ? name_index__seek(index, index->heads[hash & index->mask], hash) : -1;
}

long name_index__next(const struct name_index *index, u32 number)
{
	return name_index__seek(index, index->links[number].next, index->links[number].hash);
}
