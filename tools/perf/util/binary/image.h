/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_IMAGE_H
#define __PERF_BINARY_IMAGE_H

#include <stdbool.h>
#include <libelf.h>
#include <linux/refcount.h>
#include <linux/types.h>
#include "../build-id.h"
#include "arch.h"
#include "cursor.h"

struct perf_env;

/* Where the first section of a module is put. */
#define IMAGE_MODULE_BASE	0x10000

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

/* One mapped ELF file.  It keeps no descriptor open, as there may be thousands. */
struct elf_image {
	const struct objfile_arch *arch;
	struct byte_range	file;
	char			*path;
	Elf			*elf;
	struct elf_section	*sections;
	size_t			nr_sections;
	const Elf64_Phdr	*segments;
	size_t			nr_segments;
	/* Of a module, on first use: see module__code_offsets(). */
	s64			*code_offsets;
	u64			text_offset;
	struct build_id		build_id;
	refcount_t		refcnt;
	bool			is_relocatable;
	bool			is_fixed;
};

/* Returns 0, or minus an errno or objfile_cause.  @comp is as in struct kmod_path. */
int elf_image__open(const char *path, int comp, const struct objfile_arch *arch,
		    struct elf_image **image);
struct elf_image *elf_image__get(struct elf_image *image);
void elf_image__put(struct elf_image *image);
/* Unmap the pages that hold @range, which is in the file.  They come back if they are needed. */
void elf_image__release_pages(const struct elf_image *image, const struct byte_range *range);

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

/* relocs.c: apply the relocations of a module's debug section to its @size bytes. */
void elf_image__relocate(const struct elf_image *image, const struct elf_section *section,
			 u8 *contents, size_t size);

/* How a section's @size bytes are stored: @method is an ELFCOMPRESS_ value, or 0. */
struct section_packing {
	struct byte_range	data;
	u64			size;
	u32			method;
};

/* inflate.c.  Both return as elf_image__open() does. */
int elf_section__packing(const struct elf_section *section, struct section_packing *packing);
int section_packing__unpack(const struct section_packing *packing, void *out);

/* These two functions may return OBJFILE_NO_ADDRESS. */
u64 elf_image__address_of_offset(const struct elf_image *image, u64 file_offset);
u64 elf_image__address_in_module(struct elf_image *image, const struct perf_env *env,
				 u64 offset_from_text);

#endif /* __PERF_BINARY_IMAGE_H */
