/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_CURSOR_H
#define __PERF_BINARY_CURSOR_H

#include <stdbool.h>
#include <string.h>
#include <linux/compiler.h>
#include <linux/kernel.h>
#include <linux/types.h>

struct byte_range {
	const u8	*bytes;
	size_t		size;
};

/* Reads little-endian data.  Past the end, each read gives 0 and sets @failed. */
struct cursor {
	const u8	*at, *end;
	bool		failed;
};

static inline bool byte_range__holds(const struct byte_range *range, const void *address)
{
	return (uintptr_t)address - (uintptr_t)range->bytes < range->size;
}

static inline struct cursor cursor__at(const struct byte_range *range, u64 offset)
{
	if (!range->bytes || offset > range->size)
		return (struct cursor) { .failed = true };
	return (struct cursor) { range->bytes + offset, range->bytes + range->size, false };
}

static inline void cursor__fail(struct cursor *cursor)
{
	cursor->at = cursor->end;
	cursor->failed = true;
}

/* Returns the first of the bytes that it steps over, or NULL. */
static inline const u8 *cursor__skip(struct cursor *cursor, u64 size)
{
	const u8 *first = cursor->at;

	if (unlikely(size > (size_t)(cursor->end - first))) {
		cursor__fail(cursor);
		return NULL;
	}
	cursor->at += size;
	return first;
}

/* An unsigned number of 1 to 8 bytes. */
static inline u64 cursor__number(struct cursor *cursor, unsigned int size)
{
	const u8 *bytes = cursor__skip(cursor, size);
	u64 number = 0;

	if (!bytes)
		return 0;

	/* A size that is not constant would make memcpy() a call. */
	if (size == 1)
		return *bytes;
	if (size == 2)
		memcpy(&number, bytes, 2);
	else if (size == 4)
		memcpy(&number, bytes, 4);
	else if (size == 8)
		memcpy(&number, bytes, 8);
	else
		memcpy(&number, bytes, size);
	return le64_to_cpu(number);
}

static inline u64 cursor__leb128(struct cursor *cursor, bool is_signed)
{
	u64 number = 0;

	for (unsigned int shift = 0; likely(cursor->at < cursor->end) && shift < 70; shift += 7) {
		u8 byte = *cursor->at++;

		number |= (u64)(byte & 0x7f) << shift;
		if (likely(byte < 0x80))
			return is_signed && byte & 0x40 && shift < 57 ?
			       number | ~0ULL << (shift + 7) : number;
	}
	cursor__fail(cursor);
	return 0;
}

#define cursor__uleb128(cursor)	cursor__leb128(cursor, false)
#define cursor__sleb128(cursor)	cursor__leb128(cursor, true)

static inline const char *cursor__string(struct cursor *cursor)
{
	size_t room = cursor->end - cursor->at;

	return (const char *)cursor__skip(cursor,
					  (room ? strnlen((const char *)cursor->at, room) : 0) + 1);
}

/*
 * A DWARF table starts with its length, in 32 bits or after an escape in 64.  Step
 * over one table and return a cursor on it.  Its offsets have *@offset_size bytes.
 */
static inline struct cursor cursor__table(struct cursor *cursor, u8 *offset_size)
{
	u64 length = cursor__number(cursor, 4);
	const u8 *first;

	*offset_size = length == 0xffffffff ? 8 : 4;
	if (*offset_size == 8)
		length = cursor__number(cursor, 8);
	first = cursor__skip(cursor, length);
	return cursor->failed ? *cursor : (struct cursor) { first, cursor->at, false };
}

#endif /* __PERF_BINARY_CURSOR_H */
