// SPDX-License-Identifier: GPL-2.0
/* The bytes, sections and symbols of a binary, from its file or from kcore. */
#include <stdio.h>
#include <string.h>
#include "kcore.h"

bool objfile__prepare(struct objfile *binary)
{
	int err;

	if (binary->is_prepared)
		return !binary->is_incomplete;

	binary->is_prepared = true;
	if (binary->code)
		err = objfile__read_elf_symbols(binary) ?: objfile__read_relocs(binary);
	else
		err = kcore_view__read_symbols(binary->kcore, binary);

	err = err ?: symbol_table__index(&binary->symbols);
	if (err) {
		binary->is_incomplete = true;
		binary->symbols.spans.nr = binary->mappings.nr = binary->relocs.nr = 0;
		objfile__note(binary, OBJFILE_LOST_CODE, -err, binary->name, NULL);
	}
	return !err;
}

bool objfile__share(struct objfile *binary)
{
	/* Reading kcore moves a file offset, and a module asks its kernel's types. */
	return binary->code && !binary->module_name && objfile__prepare(binary);
}

bool objfile__read(struct objfile *binary, u64 address, void *buf, size_t size)
{
	if (!objfile__prepare(binary))
		return false;
	if (!binary->code)
		return kcore_view__read(binary->kcore, address, buf, size);
	return elf_image__read(binary->code, address, buf, size);
}

/* kcore has no sections, but the linker script puts a label at each end of some. */
static bool kcore_section(struct objfile *binary, const char *name, u64 *start, u64 *size)
{
	char first[64], end[64];

	if (!strcmp(name, ".data..percpu"))
		return objfile__between(binary, "__per_cpu_start", "__per_cpu_end", start, size);

	snprintf(first, sizeof(first), "__start_%s", name);
	snprintf(end, sizeof(end), "__stop_%s", name);
	return objfile__between(binary, first, end, start, size);
}

bool objfile__section(struct objfile *binary, const char *name, u64 *start, u64 *size)
{
	const struct elf_section *section;

	if (!binary->code)
		return kcore_section(binary, name, start, size);

	section = elf_image__section(binary->code, name);
	if (!section || !(section->flags & SHF_ALLOC))
		return false;

	*start = section->address;
	*size = section->size;
	return true;
}

const char *objfile__section_at(const struct objfile *binary, u64 address, u64 *start)
{
	for (size_t i = 0; binary->code && i < binary->code->nr_sections; i++) {
		const struct elf_section *section = &binary->code->sections[i];

		if (section->flags & SHF_ALLOC && address - section->address < section->size) {
			*start = section->address;
			return section->name;
		}
	}
	return NULL;
}

bool objfile__is_code(const struct objfile *binary, u64 address)
{
	for (size_t i = 0; binary->code && i < binary->code->nr_sections; i++) {
		const struct elf_section *section = &binary->code->sections[i];

		if (elf_section__is_code(section) && address - section->address < section->size)
			return true;
	}
	return false;
}

static bool has_comment(const struct elf_image *image, const char *mark)
{
	const struct elf_section *comment = image ? elf_image__section(image, ".comment") : NULL;

	return comment && comment->bytes &&
	       memmem(comment->bytes, comment->size, mark, strlen(mark));
}

bool objfile__is_from_clang(const struct objfile *binary)
{
	return has_comment(binary->code, "clang version");
}

static bool is_from_folding_linker(const struct elf_image *image)
{
	return has_comment(image, "LLD ") || has_comment(image, "mold ") ||
	       (image && elf_image__section(image, ".note.gnu.gold-version"));
}

bool objfile__may_be_folded(const struct objfile *binary)
{
	/* Debian strips the comments, but leaves them in the debug file. */
	return !binary->is_kernel &&
	       (is_from_folding_linker(binary->code) || is_from_folding_linker(binary->debug));
}

bool objfile__is_fixed(const struct objfile *binary)
{
	return !binary->code || binary->code->is_fixed;
}

static const Elf64_Phdr *objfile__tls_segment(const struct objfile *binary)
{
	for (size_t i = 0; binary->code && i < binary->code->nr_segments; i++) {
		if (binary->code->segments[i].p_type == PT_TLS)
			return &binary->code->segments[i];
	}
	return NULL;
}

u64 objfile__tls_align(const struct objfile *binary)
{
	const Elf64_Phdr *segment = objfile__tls_segment(binary);

	return segment ? segment->p_align ?: 1 : 0;
}

u64 objfile__tls_size(const struct objfile *binary)
{
	const Elf64_Phdr *segment = objfile__tls_segment(binary);

	return segment ? segment->p_memsz : 0;
}

static struct symbol_table *objfile__symbols(struct objfile *binary)
{
	objfile__prepare(binary);
	return &binary->symbols;
}

const struct objfile_symbol *objfile__symbol_at(struct objfile *binary, u64 address)
{
	const struct symbol_entry *entry = symbol_table__at(objfile__symbols(binary), address);

	if (entry)
		return &entry->symbol;
	return binary->code ? NULL : kcore_view__import_at(binary->kcore, address);
}

const struct objfile_symbol *objfile__symbol_near(struct objfile *binary, u64 address)
{
	struct symbol_table *symbols = objfile__symbols(binary);
	const struct symbol_entry *entry;

	/* Few reports need that index, so the first worker that does builds it. */
	mutex_lock(&binary->lock);
	entry = symbol_table__near(symbols, address);
	mutex_unlock(&binary->lock);
	return entry ? &entry->symbol : NULL;
}

const struct objfile_symbol *objfile__symbol_named(struct objfile *binary, const char *name)
{
	bool is_shared;
	struct symbol_entry *entry = symbol_table__named(objfile__symbols(binary), name,
							 &is_shared);

	return entry ? &entry->symbol : NULL;
}

bool objfile__between(struct objfile *binary, const char *first_label, const char *end_label,
		      u64 *start, u64 *size)
{
	const struct objfile_symbol *first = objfile__symbol_named(binary, first_label);
	const struct objfile_symbol *end = objfile__symbol_named(binary, end_label);

	if (!first || !end || end->start < first->start)
		return false;

	*start = first->start;
	*size = end->start - first->start;
	return true;
}

bool objfile__name_is_shared(struct objfile *binary, const char *name)
{
	bool is_shared;

	symbol_table__named(objfile__symbols(binary), name, &is_shared);
	return is_shared;
}

static const struct mapping_symbol *objfile__mapping_at(struct objfile *binary, u64 address)
{
	size_t rank;

	objfile__prepare(binary);
	rank = vector__rank(&binary->mappings, start, address);
	return rank ? &binary->mappings.at[rank - 1] : NULL;
}

bool objfile__is_data(struct objfile *binary, u64 address)
{
	const struct mapping_symbol *mapping = objfile__mapping_at(binary, address);

	return mapping && mapping->is_data;
}

bool objfile__is_assembly(struct objfile *binary, u64 address)
{
	const struct mapping_symbol *mapping = objfile__mapping_at(binary, address);

	return mapping && mapping->is_assembly;
}

static size_t objfile__relocs_before(const struct objfile *binary, u64 address)
{
	return address ? vector__rank(&binary->relocs, address, address - 1) : 0;
}

size_t objfile__relocs(struct objfile *binary, u64 start, u64 end,
		       const struct objfile_reloc **relocs)
{
	size_t first;

	objfile__prepare(binary);
	*relocs = NULL;
	if (!binary->relocs.nr || end <= start)
		return 0;

	first = objfile__relocs_before(binary, start);
	*relocs = &binary->relocs.at[first];
	return objfile__relocs_before(binary, end) - first;
}

u64 objfile__address_by_name(struct objfile *binary, const char *name, u64 offset)
{
	const struct objfile_symbol *symbol = objfile__symbol_named(binary, name);

	if (!symbol || symbol->is_undefined || objfile__name_is_shared(binary, name))
		return OBJFILE_NO_ADDRESS;
	return symbol->start + offset;
}
