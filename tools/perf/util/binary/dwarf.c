// SPDX-License-Identifier: GPL-2.0
/* Opening the DWARF in a debug file, or saying what stands in the way. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/version.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/unaligned.h>
#include "internal.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

/* libdwfl relocates a module's DWARF, in a private copy, to the addresses in its headers. */
static int module__find_elf(struct Dwfl_Module *mod __maybe_unused, void **userdata,
			    const char *name __maybe_unused, Dwarf_Addr base __maybe_unused,
			    char **file_name __maybe_unused, Elf **elf)
{
	const struct elf_image *image = *userdata;

	*elf = elf_begin(image->fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	for (size_t i = 0; i < image->nr_sections; i++) {
		Elf64_Shdr *header = elf64_getshdr(elf_getscn(*elf, i));

		if (header)
			header->sh_addr = image->sections[i].address;
	}
	return -1;
}

static int module__find_debuginfo(struct Dwfl_Module *mod __maybe_unused,
				  void **userdata __maybe_unused,
				  const char *name __maybe_unused, Dwarf_Addr base __maybe_unused,
				  const char *file_name __maybe_unused,
				  const char *debug __maybe_unused, GElf_Word crc __maybe_unused,
				  char **debug_file_name __maybe_unused)
{
	return -1;
}

static Dwarf *open_module_dwarf(struct elf_image *image, Dwfl **dwfl)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf	 = module__find_elf,
		.find_debuginfo	 = module__find_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	Dwfl_Module *mod;
	Dwarf_Addr bias;
	void **userdata;

	*dwfl = dwfl_begin(&callbacks);
	mod = *dwfl ? dwfl_report_module(*dwfl, image->path, 0, OBJFILE_UNDEFINED_BASE) : NULL;
	if (!mod || dwfl_report_end(*dwfl, NULL, NULL))
		return NULL;

	dwfl_module_info(mod, &userdata, NULL, NULL, NULL, NULL, NULL, NULL);
	*userdata = image;
	return dwfl_module_getdwarf(mod, &bias);
}

/* libdw passes over a section that it cannot decompress, which thus stays compressed. */
static char *compression_problem(const struct elf_image *image, Elf *elf)
{
	for (size_t i = 0; i < image->nr_sections; i++) {
		const char *name = image->sections[i].name;
		Elf_Scn *scn = elf_getscn(elf, i);
		GElf_Chdr header;

		if (!strstarts(name, ".debug_") || !gelf_getchdr(scn, &header) ||
		    elf_compress(scn, 0, 0) >= 0)
			continue;

		if (header.ch_type == ELFCOMPRESS_ZSTD && !_ELFUTILS_PREREQ(0, 189))
			return objfile__message("%s is compressed with zstd, which takes elfutils 0.189 or later (objcopy --decompress-debug-sections undoes it)",
						image->path);
		return objfile__message("%s has a section, %s, that cannot be decompressed: %s",
					image->path, name, elf_errmsg(-1));
	}
	return NULL;
}

static bool objfile__open_alt_dwarf(struct objfile *binary)
{
	struct objfile_dwarf *files = &binary->dwarf;
	struct build_id build_id;
	const char *name;
	const void *id;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(files->dwarf, &name, &id);

	/* libdw follows a DW_FORM_ref_sup4 into the wrong file, and so to a wrong type. */
	if (elf_image__section(binary->debug, ".debug_sup")) {
		binary->debug_problem =
			objfile__message("%s went through dwz with --dwarf-5, which elfutils cannot follow",
					 binary->debug->path);
		return false;
	}
	if (size <= 0)
		return true;

	build_id__init(&build_id, id, min_t(ssize_t, size, BUILD_ID_SIZE));
	files->alt_image = objfile__find_alt_file(binary, name, &build_id);
	if (!files->alt_image)
		return false;

	files->alt = dwarf_begin_elf(files->alt_image->elf, DWARF_C_READ, NULL);
	elf_image__close_fd(files->alt_image);
	binary->debug_problem = compression_problem(files->alt_image, files->alt_image->elf);
	if (binary->debug_problem)
		return false;

	/* One that holds only strings is no DWARF to libdw. */
	if (!files->alt) {
		binary->debug_problem = objfile__message("%s has DWARF that cannot be read: %s",
							 files->alt_image->path, dwarf_errmsg(-1));
		return false;
	}
	dwarf_setalt(files->dwarf, files->alt);
	return true;
}

/* As libdw has it, which is decompressed. */
static const char *dwarf_section(const struct objfile *binary, const char *name, size_t *size)
{
	const struct elf_section *section = elf_image__section(binary->debug, name);
	Elf_Scn *scn = section ? elf_getscn(dwarf_getelf(binary->dwarf.dwarf),
					    section - binary->debug->sections) : NULL;
	const Elf_Data *data = elf_getdata(scn, NULL);

	*size = data && data->d_buf ? data->d_size : 0;
	return data ? data->d_buf : NULL;
}

/* An older libdw would read on past the end. */
static char *string_problem(const struct objfile *binary)
{
	size_t size;
	const char *strings = dwarf_section(binary, ".debug_str", &size);

	if (!size || !strings[size - 1])
		return NULL;
	return objfile__message("%s has DWARF that is cut short, in .debug_str",
				binary->debug->path);
}

/* Each unit's share starts with its length, in 32 bits or after an escape in 64. */
static bool lengths_add_up(const char *bytes, size_t size)
{
	while (size >= sizeof(u32)) {
		u64 length = get_unaligned_le32(bytes);
		size_t header = sizeof(u32);

		if (length == DWARF3_LENGTH_64_BIT && size >= header + sizeof(u64)) {
			length = get_unaligned_le64(bytes + header);
			header += sizeof(u64);
		}
		if (length > size - header)
			return false;
		bytes += header + length;
		size -= header + length;
	}
	return !size;
}

/* What is lost with a cut can look like code without debug info, or an unknown operation. */
void objfile__check_dwarf_lengths(struct objfile *binary)
{
	static const char * const names[] = { ".debug_info", ".debug_loclists", ".debug_rnglists" };
	static const u64 end_of_list[2];
	const char *lists;
	size_t length;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		size_t size;
		const char *bytes = dwarf_section(binary, names[i], &size);

		if (!lengths_add_up(bytes, size))
			objfile__warn(binary,
				      "its DWARF is damaged (%s is cut short), so some types are missing",
				      names[i]);
	}

	/* Before DWARF 5 there are no lengths, but each list ends in two zero addresses. */
	lists = dwarf_section(binary, ".debug_loc", &length);
	if (length && (length < sizeof(end_of_list) ||
		       memcmp(lists + length - sizeof(end_of_list), end_of_list,
			      sizeof(end_of_list))))
		objfile__warn(binary,
			      "its DWARF is damaged (.debug_loc is cut short), so some types are missing");
}

/* Also true of a unit whose types are in another file, or that is damaged. */
static bool unit_may_have_types(Dwarf_Die *unit)
{
	Dwarf_Die die;
	int status;

	if (!unit->addr || dwarf_hasattr(unit, DW_AT_dwo_name) ||
	    dwarf_hasattr(unit, DW_AT_GNU_dwo_name))
		return true;

	for (status = dwarf_child(unit, &die); !status; status = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (dwarf_hasattr(&die, DW_AT_prototyped) ||
		    (tag != DW_TAG_subprogram && tag != DW_TAG_variable && tag != DW_TAG_namespace))
			return true;
	}
	return status < 0;
}

static char *content_problem(const struct elf_image *image, Dwarf *dwarf)
{
	Dwarf_CU *cu = NULL;
	bool has_c = false;
	Dwarf_Die unit;
	int status;

	while (!(status = dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, NULL))) {
		if (unit.addr && dwarf_srclang(&unit) == DW_LANG_Mips_Assembler)
			continue;
		if (unit_may_have_types(&unit))
			return NULL;
		has_c = true;
	}
	if (status < 0 || !has_c)
		return NULL;
	return objfile__message("%s has DWARF with no types, as -g1 and -gline-tables-only make it",
				image->path);
}

/* libdw looks for a package of .dwo files only since 0.191, and says nothing. */
static char *package_problem(const struct elf_image *image, Dwarf *dwarf)
{
	char path[PATH_MAX];
	Dwarf_CU *cu = NULL;
	Dwarf_Die split;
	u8 unit_type;

	snprintf(path, sizeof(path), "%s.dwp", image->path);
	if (_ELFUTILS_PREREQ(0, 191) || access(path, F_OK))
		return NULL;

	while (!dwarf_get_units(dwarf, cu, &cu, NULL, &unit_type, NULL, &split)) {
		if (unit_type == DW_UT_skeleton && split.addr)
			return NULL;
	}
	return objfile__message("%s takes elfutils 0.191 or later to read, and the .dwo files in it are gone",
				path);
}

void objfile__open_dwarf(struct objfile *binary)
{
	struct objfile_dwarf *files = &binary->dwarf;
	struct elf_image *image = binary->debug;
	const char *error;

	if (image->is_relocatable) {
		files->dwarf = open_module_dwarf(image, &files->dwfl);
		error = dwfl_errmsg(-1);
	} else {
		files->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
		error = dwarf_errmsg(-1);
	}

	binary->debug_problem = compression_problem(image,
						    dwarf_getelf(files->dwarf) ?: image->elf);
	if (!binary->debug_problem && !files->dwarf)
		binary->debug_problem = objfile__message("%s has DWARF that cannot be read: %s",
							 image->path, error);

	if (!binary->debug_problem && files->dwarf && objfile__open_alt_dwarf(binary)) {
		binary->debug_problem = string_problem(binary) ?:
					package_problem(image, files->dwarf) ?:
					content_problem(image, files->dwarf);
		if (!binary->debug_problem)
			return;
	}
	objfile__close_dwarf(binary);
}

void objfile__close_dwarf(struct objfile *binary)
{
	struct objfile_dwarf *files = &binary->dwarf;

	if (files->dwfl)
		dwfl_end(files->dwfl);
	else
		dwarf_end(files->dwarf);
	dwarf_end(files->alt);
	elf_image__put(files->alt_image);
	memset(files, 0, sizeof(*files));
}
