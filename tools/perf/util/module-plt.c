// SPDX-License-Identifier: GPL-2.0
/*
 * Where the kernel puts the code of a module.  perf record notes where a module
 * starts, and perf takes that for .text.  But the linker may put an arm64 module's
 * .plt first, and the kernel grows that by a veneer for each function that is called
 * in another section.  This must come to what module_frob_arch_sections() and
 * layout_sections() come to.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <gelf.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include "env.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "module-plt.h"

#define VENEER_SIZE	12
#define PLT_ALIGN	64

/* MIDR_EL1, but for its revision.  Erratum 843419 is in r0p0 to r0p4. */
#define CORTEX_A53_R0	0x410fd030

/* @headers are those of the file, as the kernel changes them. */
struct module_layout {
	Elf		*elf;
	GElf_Shdr	*headers;
	size_t		nr;
	bool		has_erratum;
};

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

static bool needs_veneer(const GElf_Rela *rela, Elf_Data *symbols, size_t section)
{
	u32 type = GELF_R_TYPE(rela->r_info);
	GElf_Sym symbol;

	return (type == R_AARCH64_CALL26 || type == R_AARCH64_JUMP26) &&
	       gelf_getsym(symbols, GELF_R_SYM(rela->r_info), &symbol) &&
	       symbol.st_shndx != section;
}

/*
 * The kernel moves the branches to the front, sorts them, and lets equal neighbours
 * share a veneer.  But it stops moving where its two cursors meet, and leaves that
 * relocation out of the sort.  Returns the index that it had in the file.
 */
static size_t unsorted_relocation(const bool *is_branch, size_t nr)
{
	size_t front = 0, back = nr - 1, at_front = 0, at_back = back;

	while (front < back) {
		if (is_branch[at_front]) {
			front++;
			at_front = front < back ? front : at_back;
		} else if (is_branch[at_back]) {
			size_t other = at_front;

			at_front = at_back;
			at_back = other;
		} else {
			back--;
			at_back = back;
		}
	}
	return at_front;
}

/* Returns their number, or -ENOMEM. */
static long count_branch_veneers(Elf_Data *relas, Elf_Data *symbols, size_t section)
{
	size_t nr = relas->d_size / sizeof(Elf64_Rela), odd;
	u8 *seen = calloc(symbols->d_size / sizeof(Elf64_Sym) + 1, 1);
	bool *is_branch = calloc(nr + 1, sizeof(*is_branch));
	long count = seen && is_branch ? 0 : -ENOMEM;
	u64 last_key = 0, odd_key = 0;
	bool last_has_addend = false;
	GElf_Rela rela;

	for (size_t i = 0; !count && i < nr && gelf_getrela(relas, i, &rela); i++)
		is_branch[i] = needs_veneer(&rela, symbols, section);
	odd = !count && nr ? unsorted_relocation(is_branch, nr) : 0;

	for (size_t i = 0; count >= 0 && i < nr && gelf_getrela(relas, i, &rela); i++) {
		u32 type = GELF_R_TYPE(rela.r_info), symbol = GELF_R_SYM(rela.r_info);
		u8 mark = type == R_AARCH64_CALL26 ? 1 : 2;
		u64 key = (u64)type << 32 | symbol;

		if (!is_branch[i])
			continue;
		if (i == odd) {
			odd_key = rela.r_addend ? ~0ULL : key;
			continue;
		}
		count += rela.r_addend || !(seen[symbol] & mark);
		if (!rela.r_addend)
			seen[symbol] |= mark;
		if (key >= last_key) {
			last_has_addend = (key == last_key && last_has_addend) || rela.r_addend > 0;
			last_key = key;
		}
	}
	free(seen);
	free(is_branch);
	return count + (odd_key && (odd_key != last_key || last_has_addend));
}

/*
 * An adrp must not be in the last 8 bytes of a page.  The kernel aligns the section
 * until that is certain, and where no alignment will do reserves a veneer.
 */
static long count_adrp_veneers(Elf_Data *relas, GElf_Shdr *code)
{
	GElf_Rela rela;
	long count = 0;

	for (int i = 0; gelf_getrela(relas, i, &rela); i++) {
		u32 type = GELF_R_TYPE(rela.r_info);
		u64 align = 16;

		if (type != R_AARCH64_ADR_PREL_PG_HI21 && type != R_AARCH64_ADR_PREL_PG_HI21_NC)
			continue;

		while (align <= SZ_4K && rela.r_offset & align / 2)
			align *= 2;
		if (align > SZ_4K)
			count++;
		else if (align > code->sh_addralign)
			code->sh_addralign = align;
	}
	return count;
}

static long count_veneers(struct module_layout *layout)
{
	long total = 0;

	for (size_t i = 0; i < layout->nr; i++) {
		const GElf_Shdr *table = &layout->headers[i];
		Elf_Data *relas, *symbols;
		long count;

		if (table->sh_type != SHT_RELA || table->sh_info >= layout->nr ||
		    !is_resident_code(layout->elf, &layout->headers[table->sh_info]))
			continue;

		relas = elf_getdata(elf_getscn(layout->elf, i), NULL);
		symbols = elf_getdata(elf_getscn(layout->elf, table->sh_link), NULL);
		if (!relas || !symbols)
			continue;

		count = count_branch_veneers(relas, symbols, table->sh_info);
		if (count < 0)
			return count;
		if (layout->has_erratum) {
			count += count_adrp_veneers(relas, &layout->headers[table->sh_info]);
			/* A veneer starts with an adrp too, so one slot in each page is spare. */
			count += DIV_ROUND_UP(count, SZ_4K / VENEER_SIZE);
		}
		total += count;
	}
	return total;
}

/* Whatever flags the linker gave these two, the kernel makes them code. */
static int add_veneers(struct module_layout *layout)
{
	long nr_veneers = count_veneers(layout);

	for (GElf_Shdr *header = layout->headers; header < layout->headers + layout->nr; header++) {
		const char *name = section_name(layout->elf, header);
		bool is_plt = !strcmp(name, ".plt");

		if (is_plt || !strcmp(name, ".text.ftrace_trampoline")) {
			header->sh_flags = SHF_ALLOC | SHF_EXECINSTR;
			header->sh_addralign = is_plt ? PLT_ALIGN : sizeof(u32);
			header->sh_size = (is_plt ? nr_veneers + 1 : 1) * VENEER_SIZE;
		}
	}
	return nr_veneers < 0 ? nr_veneers : 0;
}

static bool has_erratum(const struct perf_env *env)
{
	u64 midr = env && env->cpuid ? strtoull(env->cpuid, NULL, 16) : 0;

	return midr >= CORTEX_A53_R0 && midr <= CORTEX_A53_R0 + 4;
}

s64 *module__code_offsets(Elf *elf, const struct perf_env *env, u64 *text_offset)
{
	struct module_layout layout = { .elf = elf, .has_erratum = has_erratum(env) };
	GElf_Ehdr file;
	u64 next = 0;
	s64 *offsets;

	if (!gelf_getehdr(elf, &file) || elf_getshdrnum(elf, &layout.nr))
		return NULL;

	layout.headers = calloc(layout.nr + 1, sizeof(*layout.headers));
	for (size_t i = 0; layout.headers && i < layout.nr; i++)
		gelf_getshdr(elf_getscn(elf, i), &layout.headers[i]);
	if (!layout.headers || (file.e_machine == EM_AARCH64 && add_veneers(&layout)))
		offsets = NULL;
	else
		offsets = calloc(layout.nr + 1, sizeof(*offsets));

	*text_offset = 0;
	for (size_t i = 0; offsets && i < layout.nr; i++) {
		const GElf_Shdr *header = &layout.headers[i];

		offsets[i] = -1;
		if (!is_resident_code(elf, header))
			continue;
		offsets[i] = PERF_ALIGN(next, header->sh_addralign ?: 1);
		next = offsets[i] + header->sh_size;
		if (!*text_offset && !strcmp(section_name(elf, header), ".text"))
			*text_offset = offsets[i];
	}
	free(layout.headers);
	return offsets;
}

void map__skip_module_plt(struct map *map, Elf *elf)
{
	struct perf_env *env = maps__machine(map__kmaps(map))->env;
	GElf_Ehdr header;
	u64 offset = 0;

	/* A file that perf record did not write has no kernel behind its addresses. */
	if (!env || !env->version || map__reloc(map) || !gelf_getehdr(elf, &header) ||
	    header.e_machine != EM_AARCH64)
		return;

	free(module__code_offsets(elf, env, &offset));
	if (offset >= map__size(map))
		return;

	map__set_start(map, map__start(map) + offset);
	map__set_reloc(map, offset);
}
