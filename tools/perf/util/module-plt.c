// SPDX-License-Identifier: GPL-2.0
/*
 * perf record notes where a module starts, and perf takes that for .text.  But
 * a recent GNU ld may put an arm64 module's .plt first, and the kernel then
 * grows it by a veneer for each function that is called in another section.
 * This repeats the count of module_frob_arch_sections().
 */
#include <stdlib.h>
#include <string.h>
#include <gelf.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "env.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "module-plt.h"

#define VENEER_SIZE	12

static const char *section_name(Elf *elf, const GElf_Shdr *header)
{
	size_t names;

	return (elf_getshdrstrndx(elf, &names) ? NULL :
		elf_strptr(elf, names, header->sh_name)) ?: "";
}

static bool is_resident_code(Elf *elf, const GElf_Shdr *header)
{
	return (header->sh_flags & SHF_ALLOC) && (header->sh_flags & SHF_EXECINSTR) &&
	       !strstarts(section_name(elf, header), ".init");
}

/* Branches of one type to one symbol share a veneer, unless they have an addend. */
static size_t count_section_veneers(Elf *elf, Elf_Scn *scn, const GElf_Shdr *header)
{
	Elf_Data *symbols = elf_getdata(elf_getscn(elf, header->sh_link), NULL);
	Elf_Data *relas = elf_getdata(scn, NULL);
	u8 *seen = symbols ? calloc(symbols->d_size / sizeof(Elf64_Sym), 1) : NULL;
	size_t nr = 0;
	GElf_Rela rela;

	for (int i = 0; seen && gelf_getrela(relas, i, &rela); i++) {
		u32 type = GELF_R_TYPE(rela.r_info), index = GELF_R_SYM(rela.r_info);
		u8 mark = type == R_AARCH64_CALL26 ? 1 : 2;
		GElf_Sym symbol;

		if ((type != R_AARCH64_CALL26 && type != R_AARCH64_JUMP26) ||
		    !gelf_getsym(symbols, index, &symbol) || symbol.st_shndx == header->sh_info)
			continue;

		nr += rela.r_addend || !(seen[index] & mark);
		if (!rela.r_addend)
			seen[index] |= mark;
	}
	free(seen);
	return nr;
}

static size_t count_veneers(Elf *elf)
{
	GElf_Shdr header, code;
	Elf_Scn *scn = NULL;
	size_t nr = 0;

	while ((scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &header)) {
		if (header.sh_type == SHT_RELA &&
		    gelf_getshdr(elf_getscn(elf, header.sh_info), &code) &&
		    is_resident_code(elf, &code))
			nr += count_section_veneers(elf, scn, &header);
	}
	return nr;
}

static u64 text_offset_in_memory(Elf *elf)
{
	Elf_Scn *scn = NULL;
	GElf_Shdr header;
	u64 offset = 0;

	while ((scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &header)) {
		const char *name = section_name(elf, &header);

		if (!strcmp(name, ".plt"))
			offset += (count_veneers(elf) + 1) * VENEER_SIZE;
		else if (!strcmp(name, ".text.ftrace_trampoline") && is_resident_code(elf, &header))
			offset += VENEER_SIZE;
		else if (!strcmp(name, ".text"))
			return PERF_ALIGN(offset, header.sh_addralign ?: 1);
		else if (is_resident_code(elf, &header))
			offset = PERF_ALIGN(offset, header.sh_addralign ?: 1) + header.sh_size;
	}
	return 0;
}

void map__skip_module_plt(struct map *map, Elf *elf)
{
	struct perf_env *env = maps__machine(map__kmaps(map))->env;
	GElf_Ehdr header;
	u64 offset;

	/* A file that perf record did not write has no kernel behind its addresses. */
	if (!env || !env->version || map__reloc(map) || !gelf_getehdr(elf, &header) ||
	    header.e_machine != EM_AARCH64)
		return;

	offset = text_offset_in_memory(elf);
	if (offset >= map__size(map))
		return;

	map__set_start(map, map__start(map) + offset);
	map__set_reloc(map, offset);
}
