// SPDX-License-Identifier: GPL-2.0
/* The symbols of an ELF file, at the addresses that binary.h gives them. */
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>
#include "binary-internal.h"

struct elf_symbols {
	const struct image	*image;
	const Elf64_Sym		*symbols;
	size_t			nr;
	const char		*names;
	size_t			names_size;
};

static struct elf_symbols elf_symbols__of(const struct image *image,
					  const struct image_section *table)
{
	struct elf_symbols file = { .image = image };
	const struct image_section *names;

	if (!table || table->link >= image->nr_sections)
		return file;

	names = &image->sections[table->link];
	file.names = names->bytes;
	file.names_size = names->size;
	if (file.names && file.names_size && !file.names[file.names_size - 1])
		file.symbols = image_section__entries(table, sizeof(Elf64_Sym), &file.nr);
	return file;
}

static const char *elf_symbols__name(const struct elf_symbols *file, size_t index)
{
	size_t offset = file->symbols[index].st_name;

	return offset < file->names_size ? file->names + offset : "";
}

static const struct image_section *elf_symbols__section(const struct elf_symbols *file,
							size_t index)
{
	size_t section = file->symbols[index].st_shndx;

	/* The null section stands in for a special index. */
	return &file->image->sections[section < file->image->nr_sections ? section : 0];
}

const struct image_section *image__link_symbols(const struct image *image)
{
	return image__section_of_type(image, image->is_relocatable ? SHT_SYMTAB : SHT_DYNSYM);
}

u64 image__symbol_address(const struct image *image, const Elf64_Sym *symbols, size_t index)
{
	const Elf64_Sym *symbol = &symbols[index];

	if (symbol->st_shndx == SHN_UNDEF)
		return BINARY_UNDEFINED_BASE + index * BINARY_UNDEFINED_STRIDE;
	if (ELF64_ST_TYPE(symbol->st_info) == STT_TLS)
		return BINARY_TLS_BASE + symbol->st_value;
	if (image->is_relocatable && symbol->st_shndx < image->nr_sections)
		return image->sections[symbol->st_shndx].address + symbol->st_value;
	return symbol->st_value;
}

static struct elf_symbols binary__fullest_symbols(const struct binary *binary)
{
	const struct image *debug = binary->debug, *code = binary->code;
	const struct image_section *table;

	table = debug ? image__section_of_type(debug, SHT_SYMTAB) : NULL;
	if (table)
		return elf_symbols__of(debug, table);
	return elf_symbols__of(code, image__section_of_type(code, SHT_SYMTAB) ?:
				     image__link_symbols(code));
}

static bool is_mapping_symbol(const char *name)
{
	return name[0] == '$' && (name[1] == 'x' || name[1] == 'd') &&
	       (!name[2] || name[2] == '.');
}

static void binary__add_symbol(struct binary *binary, const struct elf_symbols *file, size_t index)
{
	const Elf64_Sym *symbol = &file->symbols[index];
	const char *name = elf_symbols__name(file, index), *version;
	int type = ELF64_ST_TYPE(symbol->st_info);
	struct symbol_entry *entry;

	if (!*name || type == STT_SECTION || type == STT_FILE || is_mapping_symbol(name))
		return;

	entry = vector__push(&binary->symbols.entries);
	if (!entry)
		return;

	*entry = (struct symbol_entry) {};
	version = binary->is_kernel ? NULL : strchr(name, '@');
	if (version) {
		char *plain = strndup(name, version - name);

		entry->owns_name = plain;
		name = plain ?: name;
	}
	entry->symbol = (struct binary_symbol) {
		.name		= name,
		.start		= image__symbol_address(file->image, file->symbols, index),
		.size		= symbol->st_size,
		.is_local	= ELF64_ST_BIND(symbol->st_info) == STB_LOCAL,
		.is_undefined	= symbol->st_shndx == SHN_UNDEF,
		.is_function	= type == STT_FUNC || type == STT_GNU_IFUNC ||
				  (type == STT_NOTYPE && symbol->st_size &&
				   image_section__is_code(elf_symbols__section(file, index))),
	};
}

void binary__read_elf_symbols(struct binary *binary)
{
	struct elf_symbols file = binary__fullest_symbols(binary);

	for (size_t i = 1; i < file.nr; i++) {
		if (elf_symbols__section(&file, i)->flags & SHF_ALLOC ||
		    file.symbols[i].st_shndx == SHN_ABS)
			binary__add_symbol(binary, &file, i);
	}

	file = elf_symbols__of(binary->code, image__link_symbols(binary->code));
	for (size_t i = 1; i < file.nr; i++) {
		if (file.symbols[i].st_shndx == SHN_UNDEF)
			binary__add_symbol(binary, &file, i);
	}
}

/* Of two at one address the code comes last and counts: the data there is empty. */
static int mapping_symbol__cmp(const void *left, const void *right)
{
	const struct mapping_symbol *a = left, *b = right;

	return compare_numbers(a->start, b->start) ?: b->is_data - a->is_data;
}

/* Where a source names no file, as assembly seldom does, the linker names the object. */
static bool is_assembly_file(const char *name)
{
	const char *suffix = strrchr(name, '.');

	return suffix && (!strcasecmp(suffix, ".s") || !strcmp(suffix, ".o"));
}

static void binary__read_mappings(struct binary *binary)
{
	struct elf_symbols file = binary__fullest_symbols(binary);
	bool is_assembly = false;

	for (size_t i = 1; i < file.nr; i++) {
		const char *name = elf_symbols__name(&file, i);
		struct mapping_symbol *mapping;

		if (ELF64_ST_TYPE(file.symbols[i].st_info) == STT_FILE)
			is_assembly = is_assembly_file(name);
		if (!image_section__is_code(elf_symbols__section(&file, i)) ||
		    !is_mapping_symbol(name))
			continue;

		mapping = vector__push(&binary->mappings);
		if (!mapping)
			break;
		mapping->start = image__symbol_address(file.image, file.symbols, i);
		mapping->is_data = name[1] == 'd';
		mapping->is_assembly = is_assembly;
	}
	vector__sort(&binary->mappings, mapping_symbol__cmp);
}

static const struct mapping_symbol *binary__mapping_at(struct binary *binary, u64 address)
{
	size_t rank;

	if (!binary->has_mappings && binary->code)
		binary__read_mappings(binary);
	binary->has_mappings = true;

	rank = vector__rank(&binary->mappings, start, address);
	return rank ? &binary->mappings.at[rank - 1] : NULL;
}

bool binary__is_data(struct binary *binary, u64 address)
{
	const struct mapping_symbol *mapping = binary__mapping_at(binary, address);

	return mapping && mapping->is_data;
}

bool binary__is_assembly(struct binary *binary, u64 address)
{
	const struct mapping_symbol *mapping = binary__mapping_at(binary, address);

	return mapping && mapping->is_assembly;
}
