// SPDX-License-Identifier: GPL-2.0
/* The relocations that the loader would apply, with their targets worked out. */
#include <endian.h>
#include <stdlib.h>
#include "internal.h"

/* It has this number on every architecture. */
#define RELOC_NONE	0

/* The address that the offsets in @section count from; false if the loader ignores it. */
static bool relocs_base(const struct elf_image *image, const struct elf_section *section, u64 *base)
{
	*base = 0;
	if (section->type != SHT_RELA)
		return false;
	if (!image->is_relocatable)
		return section->flags & SHF_ALLOC;
	if (section->info >= image->nr_sections)
		return false;

	*base = image->sections[section->info].address;
	return image->sections[section->info].flags & SHF_ALLOC;
}

static int objfile__add_relocs(struct objfile *binary, const struct elf_section *section, u64 base)
{
	const struct elf_image *image = binary->code;
	size_t nr, nr_symbols;
	const Elf64_Rela *relas = elf_section__entries(section, sizeof(*relas), &nr);
	const Elf64_Sym *symbols = elf_section__entries(elf_image__link_symbols(image),
							sizeof(*symbols), &nr_symbols);

	for (size_t i = 0; i < nr; i++) {
		size_t symbol = ELF64_R_SYM(relas[i].r_info);
		struct objfile_reloc reloc = {
			.address = base + relas[i].r_offset,
			.target	 = relas[i].r_addend,
			.type	 = ELF64_R_TYPE(relas[i].r_info),
		}, *slot;

		if (reloc.type == RELOC_NONE || (symbol && symbol >= nr_symbols))
			continue;
		if (symbol)
			reloc.target += elf_image__symbol_address(image, symbols, symbol);
		else if (binary->arch->is_tls_reloc(reloc.type))
			reloc.target += OBJFILE_TLS_BASE;

		slot = vector__push(&binary->relocs);
		if (!slot)
			return -ENOMEM;
		*slot = reloc;
	}
	return 0;
}

static int binary_reloc__cmp(const void *left, const void *right)
{
	const struct objfile_reloc *a = left, *b = right;

	return compare_numbers(a->address, b->address);
}

int objfile__read_relocs(struct objfile *binary)
{
	const struct elf_image *image = binary->code;
	u64 base;

	for (size_t i = 0; i < image->nr_sections; i++) {
		if (relocs_base(image, &image->sections[i], &base) &&
		    objfile__add_relocs(binary, &image->sections[i], base))
			return -ENOMEM;
	}
	vector__sort(&binary->relocs, binary_reloc__cmp);
	return 0;
}

static void apply_relocs(const struct elf_image *image, const struct elf_section *table,
			 u8 *contents, size_t size)
{
	size_t nr, nr_symbols;
	const Elf64_Rela *relas = elf_section__entries(table, sizeof(*relas), &nr);
	const Elf64_Sym *symbols = elf_section__entries(elf_image__link_symbols(image),
							sizeof(*symbols), &nr_symbols);

	for (size_t i = 0; i < nr; i++) {
		size_t symbol = ELF64_R_SYM(relas[i].r_info), offset = relas[i].r_offset;
		size_t width = image->arch->absolute_size(ELF64_R_TYPE(relas[i].r_info));
		u64 value = relas[i].r_addend;

		if (symbol >= nr_symbols || offset > size || width > size - offset)
			continue;
		if (symbol)
			value += elf_image__symbol_address(image, symbols, symbol);
		value = htole64(value);
		memcpy(contents + offset, &value, width);
	}
}

void elf_image__relocate(const struct elf_image *image, const struct elf_section *section,
			 u8 *contents, size_t size)
{
	for (size_t i = 0; i < image->nr_sections; i++) {
		const struct elf_section *table = &image->sections[i];

		if (table->type == SHT_RELA && table->info == section - image->sections)
			apply_relocs(image, table, contents, size);
	}
}
