/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_BINARY_IMAGE_H
#define __PERF_TYPEINFO_BINARY_IMAGE_H

#include <stdbool.h>
#include <libelf.h>
#include <linux/refcount.h>
#include <linux/types.h>
#include "../build-id.h"

/* Where the first section of a module is put. */
#define IMAGE_MODULE_BASE	0x10000

/* Why a file is of no use, besides an errno. */
enum image_error {
	IMAGE_NOT_ELF = 10000,
	IMAGE_CUT_SHORT,
	IMAGE_BAD_COMPRESSION,
	IMAGE_OTHER_ARCH,
	IMAGE_OTHER_BUILD,
	IMAGE_NO_CODE,
};

/* @bytes is NULL if the file does not hold them. */
struct image_section {
	const char	*name;
	const void	*bytes;
	Elf_Scn		*scn;
	u64		address;
	u64		size;
	u64		align;
	u64		flags;
	u32		type;
	u32		link;
	u32		info;
};

/* One mapped arm64 ELF file.  @fd is open only until its DWARF is. */
struct image {
	char			*path;
	Elf			*elf;
	struct image_section	*sections;
	size_t			nr_sections;
	const Elf64_Phdr	*segments;
	size_t			nr_segments;
	struct build_id		build_id;
	refcount_t		refcnt;
	int			fd;
	bool			is_relocatable;
};

/* Returns 0, or minus an errno or image_error.  @comp is as in struct kmod_path. */
int image__open(const char *path, int comp, struct image **image);
void image__close_fd(struct image *image);
struct image *image__get(struct image *image);
void image__put(struct image *image);

const struct image_section *image__section(const struct image *image, const char *name);
const struct image_section *image__section_of_type(const struct image *image, u32 type);
/* The entries of a table, in the host's byte order and alignment. */
const void *image_section__entries(const struct image_section *section, size_t entry_size,
				   size_t *nr);
bool image_section__is_code(const struct image_section *section);

bool image__has_code(const struct image *image);
bool image__has_dwarf(const struct image *image);
/* Whether both would take up the same memory, as a file and its debug file do. */
bool image__same_layout(const struct image *a, const struct image *b);
bool image__read(const struct image *image, u64 address, void *buf, size_t size);

/* These two may return BINARY_NO_ADDRESS. */
u64 image__address_of_offset(const struct image *image, u64 file_offset);
u64 image__address_in_module(const struct image *image, u64 offset_from_text);

#endif /* __PERF_TYPEINFO_BINARY_IMAGE_H */
