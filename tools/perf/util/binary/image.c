// SPDX-License-Identifier: GPL-2.0
/* An ELF file, mapped and checked once so that its users need not. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <elfutils/libdwelf.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "../dso.h"
#include "../module-plt.h"
#include "objfile.h"
#include "image.h"

/* So that the end of one section of a module is not the start of the next. */
#define SECTION_GAP	64

static bool fits(u64 offset, u64 size, u64 total)
{
	return offset <= total && size <= total - offset;
}

/* Returns the descriptor, or as elf_image__open() does. */
static int open_file(const char *path, int comp)
{
	struct stat st;
	int fd, err = 0;

	if (stat(path, &st))
		return -errno;
	if (!S_ISREG(st.st_mode))
		return -OBJFILE_NOT_ELF;

	if (!comp) {
		fd = open(path, O_RDONLY | O_CLOEXEC);
		return fd < 0 ? -errno : fd;
	}
	fd = filename__decompress(path, NULL, 0, comp, &err);
	if (fd >= 0)
		return fd;
	return err == DSO_LOAD_ERRNO__DECOMPRESSION_FAILURE || !err ? -OBJFILE_BAD_COMPRESSION :
								      -err;
}

static int elf_image__map(struct elf_image *image, int comp)
{
	int fd = open_file(image->path, comp), err = 0;
	void *bytes;
	off_t size;

	if (fd < 0)
		return fd;

	size = lseek(fd, 0, SEEK_END);
	bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		err = size ? -errno : -OBJFILE_CUT_SHORT;
	else
		image->file = (struct byte_range) { bytes, size };
	close(fd);
	return err;
}

/* libelf takes a file that has lost its section headers for one that never had any. */
static int elf_image__check_header(struct elf_image *image)
{
	const Elf64_Ehdr *header = (const void *)image->file.bytes;

	if (memcmp(header->e_ident, ELFMAG, min_t(size_t, image->file.size, SELFMAG)))
		return -OBJFILE_NOT_ELF;
	if (image->file.size < sizeof(*header))
		return -OBJFILE_CUT_SHORT;
	if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
	    le16_to_cpu(header->e_machine) != image->arch->e_machine)
		return -OBJFILE_OTHER_ARCH;
	if (!fits(le64_to_cpu(header->e_shoff), le16_to_cpu(header->e_shnum) * sizeof(Elf64_Shdr),
		  image->file.size))
		return -OBJFILE_CUT_SHORT;

	image->is_relocatable = le16_to_cpu(header->e_type) == ET_REL;
	image->is_fixed = le16_to_cpu(header->e_type) == ET_EXEC;
	return 0;
}

static int elf_image__read_section(struct elf_image *image, size_t index, size_t names)
{
	struct elf_section *section = &image->sections[index];
	Elf_Scn *scn = elf_getscn(image->elf, index);
	const Elf64_Shdr *header = elf64_getshdr(scn);

	if (!header)
		return -OBJFILE_NOT_ELF;

	*section = (struct elf_section) {
		.name	 = elf_strptr(image->elf, names, header->sh_name) ?: "",
		.scn	 = scn,
		.address = header->sh_addr,
		.size	 = header->sh_size,
		.align	 = header->sh_addralign ?: 1,
		.flags	 = header->sh_flags,
		.type	 = header->sh_type,
		.link	 = header->sh_link,
		.info	 = header->sh_info,
	};
	if (section->type == SHT_NOBITS || section->type == SHT_NULL)
		return 0;
	if (!fits(header->sh_offset, header->sh_size, image->file.size))
		return -OBJFILE_CUT_SHORT;

	section->bytes = image->file.bytes + header->sh_offset;
	return 0;
}

static void elf_image__lay_out_module(struct elf_image *image)
{
	u64 next = IMAGE_MODULE_BASE;

	for (size_t i = 0; i < image->nr_sections; i++) {
		struct elf_section *section = &image->sections[i];

		section->address = 0;
		if (!(section->flags & SHF_ALLOC))
			continue;
		section->address = PERF_ALIGN(next, section->align);
		next = section->address + section->size + SECTION_GAP;
	}
}

static int elf_image__read_headers(struct elf_image *image)
{
	const void *build_id;
	size_t names;
	ssize_t size;

	image->elf = elf_memory((char *)image->file.bytes, image->file.size);
	if (!image->elf || elf_getshdrnum(image->elf, &image->nr_sections) ||
	    elf_getshdrstrndx(image->elf, &names))
		return -OBJFILE_NOT_ELF;

	image->sections = calloc(image->nr_sections + 1, sizeof(*image->sections));
	if (!image->sections)
		return -ENOMEM;
	for (size_t i = 0; i < image->nr_sections; i++) {
		int err = elf_image__read_section(image, i, names);

		if (err)
			return err;
	}
	if (image->is_relocatable)
		elf_image__lay_out_module(image);

	image->segments = elf64_getphdr(image->elf);
	if (!image->segments || elf_getphdrnum(image->elf, &image->nr_segments))
		image->nr_segments = 0;

	size = dwelf_elf_gnu_build_id(image->elf, &build_id);
	if (size > 0)
		build_id__init(&image->build_id, build_id, min_t(ssize_t, size, BUILD_ID_SIZE));
	return 0;
}

int elf_image__open(const char *path, int comp, const struct objfile_arch *arch,
		    struct elf_image **result)
{
	struct elf_image *image = zalloc(sizeof(*image));
	int err;

	if (!image)
		return -ENOMEM;

	refcount_set(&image->refcnt, 1);
	image->arch = arch;
	image->path = strdup(path);
	err = image->path ? elf_image__map(image, comp) : -ENOMEM;
	if (!err)
		err = elf_image__check_header(image);
	if (!err)
		err = elf_image__read_headers(image);

	if (err)
		elf_image__put(image);
	else
		*result = image;
	return err;
}

void elf_image__release_pages(const struct elf_image *image, const struct byte_range *range)
{
	size_t in_page = (range->bytes - image->file.bytes) % page_size;

	madvise((void *)range->bytes - in_page, range->size + in_page, MADV_DONTNEED);
}

struct elf_image *elf_image__get(struct elf_image *image)
{
	refcount_inc(&image->refcnt);
	return image;
}

void elf_image__put(struct elf_image *image)
{
	if (!image || !refcount_dec_and_test(&image->refcnt))
		return;

	elf_end(image->elf);
	if (image->file.bytes)
		munmap((void *)image->file.bytes, image->file.size);
	free(image->code_offsets);
	free(image->sections);
	free(image->path);
	free(image);
}

const struct elf_section *elf_image__section(const struct elf_image *image, const char *name)
{
	for (size_t i = 0; i < image->nr_sections; i++) {
		if (!strcmp(image->sections[i].name, name))
			return &image->sections[i];
	}
	return NULL;
}

const struct elf_section *elf_image__section_of_type(const struct elf_image *image, u32 type)
{
	for (size_t i = 0; i < image->nr_sections; i++) {
		if (image->sections[i].type == type)
			return &image->sections[i];
	}
	return NULL;
}

const void *elf_section__entries(const struct elf_section *section, size_t entry_size,
				 size_t *nr)
{
	const Elf_Data *data = section && section->bytes ? elf_getdata(section->scn, NULL) : NULL;

	*nr = data ? data->d_size / entry_size : 0;
	return data ? data->d_buf : NULL;
}

bool elf_section__is_code(const struct elf_section *section)
{
	return (section->flags & SHF_ALLOC) && (section->flags & SHF_EXECINSTR);
}

bool elf_image__has_code(const struct elf_image *image)
{
	for (size_t i = 0; i < image->nr_sections; i++) {
		if (elf_section__is_code(&image->sections[i]) && image->sections[i].bytes)
			return true;
	}
	return false;
}

bool elf_image__has_dwarf(const struct elf_image *image)
{
	const struct elf_section *info = elf_image__section(image, ".debug_info") ?:
					   elf_image__section(image, ".zdebug_info");

	return info && info->bytes;
}

bool elf_image__same_layout(const struct elf_image *a, const struct elf_image *b)
{
	for (size_t i = 0; i < a->nr_sections; i++) {
		const struct elf_section *ours = elf_image__section(a, a->sections[i].name);
		const struct elf_section *theirs = elf_image__section(b, ours->name);

		if ((ours->flags & SHF_ALLOC) &&
		    (!theirs || theirs->address != ours->address || theirs->size != ours->size))
			return false;
	}
	return true;
}

bool elf_image__read(const struct elf_image *image, u64 address, void *buf, size_t size)
{
	for (size_t i = 0; i < image->nr_sections; i++) {
		const struct elf_section *section = &image->sections[i];

		if (section->bytes && (section->flags & SHF_ALLOC) &&
		    fits(address - section->address, size, section->size)) {
			memcpy(buf, section->bytes + (address - section->address), size);
			return true;
		}
	}
	return false;
}

u64 elf_image__address_of_offset(const struct elf_image *image, u64 file_offset)
{
	for (size_t i = 0; i < image->nr_segments; i++) {
		const Elf64_Phdr *segment = &image->segments[i];

		if (segment->p_type == PT_LOAD &&
		    file_offset - segment->p_offset < segment->p_filesz)
			return segment->p_vaddr + (file_offset - segment->p_offset);
	}
	return OBJFILE_NO_ADDRESS;
}

u64 elf_image__address_in_module(struct elf_image *image, const struct perf_env *env,
				 u64 offset_from_text)
{
	u64 offset;

	if (!image->code_offsets)
		image->code_offsets = module__code_offsets(image->elf, env, &image->text_offset);

	offset = image->text_offset + offset_from_text;
	for (size_t i = 0; image->code_offsets && i < image->nr_sections; i++) {
		if (image->code_offsets[i] >= 0 &&
		    offset - image->code_offsets[i] < image->sections[i].size)
			return image->sections[i].address + (offset - image->code_offsets[i]);
	}
	return OBJFILE_NO_ADDRESS;
}
