/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_IMAGE_H
#define __PERF_BINARY_IMAGE_H

#include <stdbool.h>
#include <libelf.h>
#include <linux/refcount.h>
#include <linux/types.h>
#include "../build-id.h"

/* Where the first section of a module is put. */
#define IMAGE_MODULE_BASE	0x10000

/* Why a file is of no use, besides an errno. */
enum elf_image_error {
	IMAGE_NOT_ELF = 10000,
	IMAGE_CUT_SHORT,
	IMAGE_BAD_COMPRESSION,
	IMAGE_OTHER_ARCH,
	IMAGE_OTHER_BUILD,
	IMAGE_NO_CODE,
};

/* @bytes is NULL if the file does not hold them. */
struct elf_section {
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

/* One mapped ELF file.  @fd is open only until its DWARF is. */
struct elf_image {
	char			*path;
	Elf			*elf;
	struct elf_section	*sections;
	size_t			nr_sections;
	const Elf64_Phdr	*segments;
	size_t			nr_segments;
	struct build_id		build_id;
	refcount_t		refcnt;
	int			fd;
	bool			is_relocatable;
};

/* Returns 0, or minus an errno or elf_image_error.  @comp is as in struct kmod_path. */
int elf_image__open(const char *path, int comp, u16 e_machine, struct elf_image **image);
void elf_image__close_fd(struct elf_image *image);
struct elf_image *elf_image__get(struct elf_image *image);
void elf_image__put(struct elf_image *image);

const struct elf_section *elf_image__section(const struct elf_image *image, const char *name);
const struct elf_section *elf_image__section_of_type(const struct elf_image *image, u32 type);
/* The entries of a table, in the host's byte order and alignment. */
const void *elf_section__entries(const struct elf_section *section, size_t entry_size,
				 size_t *nr);
bool elf_section__is_code(const struct elf_section *section);

bool elf_image__has_code(const struct elf_image *image);
bool elf_image__has_dwarf(const struct elf_image *image);
/* Whether both would take up the same memory, as a file and its debug file do. */
bool elf_image__same_layout(const struct elf_image *a, const struct elf_image *b);
bool elf_image__read(const struct elf_image *image, u64 address, void *buf, size_t size);

/* These two may return OBJFILE_NO_ADDRESS. */
u64 elf_image__address_of_offset(const struct elf_image *image, u64 file_offset);
u64 elf_image__address_in_module(const struct elf_image *image, u64 offset_from_text);

#endif /* __PERF_BINARY_IMAGE_H */
