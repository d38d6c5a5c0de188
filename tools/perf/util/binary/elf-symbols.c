// SPDX-License-Identifier: GPL-2.0
/* The symbols of an ELF file, at the addresses that objfile.h gives them. */
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>
#include "internal.h"

struct elf_symbols {
	const struct elf_image	*image;
	const Elf64_Sym		*symbols;
	size_t			nr;
	const char		*names;
	size_t			names_size;
};

static struct elf_symbols elf_symbols__of(const struct elf_image *image,
					  const struct elf_section *table)
{
	struct elf_symbols file = { .image = image };
	const struct elf_section *names;

	if (!table || table->link >= image->nr_sections)
		return file;

	names = &image->sections[table->link];
	file.names = names->bytes;
	file.names_size = names->size;
	if (file.names && file.names_size && !file.names[file.names_size - 1])
		file.symbols = elf_section__entries(table, sizeof(Elf64_Sym), &file.nr);
	return file;
}

static const char *elf_symbols__name(const struct elf_symbols *file, size_t index)
{
	size_t offset = file->symbols[index].st_name;

	return offset < file->names_size ? file->names + offset : "";
}

static const struct elf_section *elf_symbols__section(const struct elf_symbols *file,
						      size_t index)
{
	size_t section = file->symbols[index].st_shndx;

	/* The null section stands in for a special index. */
	return &file->image->sections[section < file->image->nr_sections ? section : 0];
}

const struct elf_section *elf_image__link_symbols(const struct elf_image *image)
{
	return elf_image__section_of_type(image, image->is_relocatable ? SHT_SYMTAB : SHT_DYNSYM);
}

u64 elf_image__symbol_address(const struct elf_image *image, const Elf64_Sym *symbols, size_t index)
{
	const Elf64_Sym *symbol = &symbols[index];

	if (symbol->st_shndx == SHN_UNDEF)
		return OBJFILE_UNDEFINED_BASE + index * OBJFILE_UNDEFINED_STRIDE;
	if (ELF64_ST_TYPE(symbol->st_info) == STT_TLS)
		return OBJFILE_TLS_BASE + symbol->st_value;
	if (image->is_relocatable && symbol->st_shndx < image->nr_sections)
		return image->sections[symbol->st_shndx].address + symbol->st_value;
	return symbol->st_value;
}

static struct elf_symbols objfile__fullest_symbols(const struct objfile *binary)
{
	const struct elf_image *debug = binary->debug, *code = binary->code;
	const struct elf_section *table;

	table = debug ? elf_image__section_of_type(debug, SHT_SYMTAB) : NULL;
	if (table)
		return elf_symbols__of(debug, table);
	return elf_symbols__of(code, elf_image__section_of_type(code, SHT_SYMTAB) ?:
				     elf_image__link_symbols(code));
}

static enum objfile_mapping mapping_kind(const struct objfile *binary, const char *name)
{
	const struct objfile_arch *arch = binary->arch;

	return arch->mapping_symbol ? arch->mapping_symbol(name) : OBJFILE_NOT_MAPPING;
}

static int objfile__add_symbol(struct objfile *binary, const struct elf_symbols *file,
			       size_t index)
{
	const Elf64_Sym *symbol = &file->symbols[index];
	const char *name = elf_symbols__name(file, index), *version;
	int type = ELF64_ST_TYPE(symbol->st_info);
	struct symbol_entry *entry;

	if (!*name || type == STT_SECTION || type == STT_FILE || mapping_kind(binary, name))
		return 0;

	entry = vector__push(&binary->symbols.entries);
	if (!entry)
		return -ENOMEM;

	version = binary->is_kernel ? NULL : strchr(name, '@');
	if (version) {
		name = strndup(name, version - name);
		if (!name)
			return -ENOMEM;
		entry->owns_name = true;
	}
	entry->symbol = (struct objfile_symbol) {
		.name		= name,
		.start		= elf_image__symbol_address(file->image, file->symbols, index),
		.size		= symbol->st_size,
		.is_local	= ELF64_ST_BIND(symbol->st_info) == STB_LOCAL,
		.is_undefined	= symbol->st_shndx == SHN_UNDEF,
		.is_hidden	= ELF64_ST_VISIBILITY(symbol->st_other) == STV_HIDDEN,
		.is_ifunc	= type == STT_GNU_IFUNC,
		.is_function	= type == STT_FUNC || type == STT_GNU_IFUNC ||
				  (type == STT_NOTYPE && symbol->st_size &&
				   elf_section__is_code(elf_symbols__section(file, index))),
	};
	return 0;
}

/* If code and data start at one address, the data is empty: sort the code last, to win. */
static int mapping_symbol__cmp(const void *left, const void *right)
{
	const struct mapping_symbol *a = left, *b = right;

	return compare_numbers(a->start, b->start) ?: b->is_data - a->is_data;
}

/*
 * Where an object names no source file, the linker names the object.  In the kernel
 * only assembly is like that.  Elsewhere so is all of a stripped static library.
 */
static bool is_assembly_file(const struct objfile *binary, const char *name)
{
	const char *suffix = strrchr(name, '.');

	return suffix && (!strcasecmp(suffix, ".s") ||
			  (binary->is_kernel && !strcmp(suffix, ".o")));
}

static int objfile__read_mappings(struct objfile *binary)
{
	struct elf_symbols file = objfile__fullest_symbols(binary);
	bool is_assembly = false;

	for (size_t i = 1; i < file.nr; i++) {
		const char *name = elf_symbols__name(&file, i);
		struct mapping_symbol *mapping;

		if (ELF64_ST_TYPE(file.symbols[i].st_info) == STT_FILE)
			is_assembly = is_assembly_file(binary, name);
		if (!elf_section__is_code(elf_symbols__section(&file, i)) ||
		    !mapping_kind(binary, name))
			continue;

		mapping = vector__push(&binary->mappings);
		if (!mapping)
			return -ENOMEM;
		mapping->start = elf_image__symbol_address(file.image, file.symbols, i);
		mapping->is_data = mapping_kind(binary, name) == OBJFILE_MAPPING_DATA;
		mapping->is_assembly = is_assembly;
	}
	vector__sort(&binary->mappings, mapping_symbol__cmp);
	return 0;
}

int objfile__read_elf_symbols(struct objfile *binary)
{
	struct elf_symbols file = objfile__fullest_symbols(binary);
	int err = 0;

	for (size_t i = 1; !err && i < file.nr; i++) {
		if (elf_symbols__section(&file, i)->flags & SHF_ALLOC ||
		    file.symbols[i].st_shndx == SHN_ABS)
			err = objfile__add_symbol(binary, &file, i);
	}

	file = elf_symbols__of(binary->code, elf_image__link_symbols(binary->code));
	for (size_t i = 1; !err && i < file.nr; i++) {
		if (file.symbols[i].st_shndx == SHN_UNDEF)
			err = objfile__add_symbol(binary, &file, i);
	}
	return err ?: objfile__read_mappings(binary);
}
