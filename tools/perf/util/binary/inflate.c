// SPDX-License-Identifier: GPL-2.0
/*
 * Compressed sections.  libelf would inflate every one, in turn and with zlib,
 * and reads zstd only since elfutils 0.189.
 */
#include <errno.h>
#include <linux/string.h>
#ifdef HAVE_LIBDEFLATE_SUPPORT
#include <libdeflate.h>
#elif defined(HAVE_ZLIB_SUPPORT)
#include <zlib.h>
#endif
#ifdef HAVE_ZSTD_SUPPORT
#include <zstd.h>
#endif
#include "internal.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

/* Above that of deflate, and of zstd on anything but a run of one byte. */
#define MAX_RATIO	2048

int elf_section__packing(const struct elf_section *section, struct section_packing *packing)
{
	struct cursor cursor = { section->bytes, section->bytes + section->size, false };

	*packing = (struct section_packing) { .size = section->size };
	if (section->flags & SHF_COMPRESSED) {
		packing->method = cursor__number(&cursor, sizeof(Elf64_Word)) ?: -1U;
		cursor__skip(&cursor, sizeof(Elf64_Word));
		packing->size = cursor__number(&cursor, sizeof(Elf64_Xword));
		cursor__skip(&cursor, sizeof(Elf64_Xword));
	} else if (strstarts(section->name, ".zdebug_")) {
		/* The older GNU form: "ZLIB", then a big-endian size. */
		packing->method = ELFCOMPRESS_ZLIB;
		cursor__skip(&cursor, strlen("ZLIB"));
		packing->size = __builtin_bswap64(cursor__number(&cursor, sizeof(u64)));
	}
	packing->data = (struct byte_range) { cursor.at, cursor.end - cursor.at };
	return cursor.failed || packing->size / MAX_RATIO > section->size ? -OBJFILE_BAD_SECTION :
									    0;
}

static int inflate_zlib(const struct section_packing *packing __maybe_unused,
			void *out __maybe_unused)
{
#ifdef HAVE_LIBDEFLATE_SUPPORT
	struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
	int err;

	if (!state)
		return -ENOMEM;
	err = libdeflate_zlib_decompress(state, packing->data.bytes, packing->data.size, out,
					 packing->size, NULL);
	libdeflate_free_decompressor(state);
	return err ? -OBJFILE_BAD_SECTION : 0;
#elif defined(HAVE_ZLIB_SUPPORT)
	uLongf size = packing->size;

	return uncompress(out, &size, packing->data.bytes, packing->data.size) ||
	       size != packing->size ? -OBJFILE_BAD_SECTION : 0;
#else
	return -OBJFILE_UNKNOWN_COMPRESSION;
#endif
}

int section_packing__unpack(const struct section_packing *packing, void *out)
{
	switch (packing->method) {
	case 0:
		memcpy(out, packing->data.bytes, packing->size);
		return 0;
	case ELFCOMPRESS_ZLIB:
		return inflate_zlib(packing, out);
#ifdef HAVE_ZSTD_SUPPORT
	case ELFCOMPRESS_ZSTD:
		return ZSTD_decompress(out, packing->size, packing->data.bytes,
				       packing->data.size) != packing->size ?
		       -OBJFILE_BAD_SECTION : 0;
#endif
	default:
		return -OBJFILE_UNKNOWN_COMPRESSION;
	}
}
