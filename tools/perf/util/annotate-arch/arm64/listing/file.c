// SPDX-License-Identifier: GPL-2.0
/* Answer a listing's questions from the ELF file of the function. */
#include "../../../dso.h"
#include "../../../map.h"
#include "../../../map_symbol.h"
#include "../../../symbol.h"
#include "../../../binary/objfile.h"
#include "../decode/decode.h"
#include "../elf.h"
#include "file.h"

/* NULL for code that is listed from memory: BPF, kcore. */
static struct objfile *binary_of_function(struct map_symbol *ms, u64 *start)
{
	struct dso *dso = map__dso(ms->map);
	struct objfile *binary;

	if (dso__is_kcore(dso) || dso__binary_type(dso) == DSO_BINARY_TYPE__BPF_PROG_INFO)
		return NULL;

	binary = objfile__of(ms, &arm64_objfile);
	*start = binary ? objfile__address(binary, ms, ms->sym->start) : OBJFILE_NO_ADDRESS;
	return *start == OBJFILE_NO_ADDRESS ? NULL : binary;
}

bool listing_file__read(struct map_symbol *ms, u64 offset, void *buf, size_t size)
{
	u64 start;
	struct objfile *binary = binary_of_function(ms, &start);

	return binary && objfile__read(binary, start + offset, buf, size);
}

bool listing_file__is_data(struct map_symbol *ms, u64 offset)
{
	u64 start;
	struct objfile *binary = binary_of_function(ms, &start);

	return binary && objfile__is_data(binary, start + offset);
}

static void name_after(const struct objfile_symbol *symbol, u64 address,
		       struct listing_label *label)
{
	if (symbol) {
		label->name = symbol->name;
		label->is_before = address < symbol->start;
		label->offset = label->is_before ? symbol->start - address :
						   address - symbol->start;
	}
}

void listing_file__name(struct map_symbol *ms, struct listing_label *label)
{
	u64 start, address;
	struct objfile *binary = binary_of_function(ms, &start);

	if (!binary)
		return;

	address = start + (label->address - map__rip_2objdump(ms->map, ms->sym->start));
	name_after(objfile__symbol_near(binary, address), address, label);
}

bool listing_file__relocation(struct map_symbol *ms, u64 offset, struct listing_label *label)
{
	const struct objfile_symbol *symbol;
	const struct objfile_reloc *reloc;
	struct objfile *binary;
	const char *section;
	u64 start;

	binary = dso__rel(map__dso(ms->map)) ? binary_of_function(ms, &start) : NULL;
	if (!binary ||
	    !objfile__relocs(binary, start + offset, start + offset + A64_INSN_SIZE, &reloc))
		return false;

	section = objfile__section_at(binary, reloc->target, &start);
	if (!section) {
		*label = (struct listing_label) {};
		name_after(objfile__symbol_at(binary, reloc->target), reloc->target, label);
		return true;
	}

	*label = (struct listing_label) { .name = section };
	label->address = label->offset = reloc->target - start;
	symbol = objfile__symbol_near(binary, reloc->target);
	if (symbol && symbol->start >= start && symbol->start <= reloc->target)
		name_after(symbol, reloc->target, label);
	return true;
}

const char *listing_file__section(struct map_symbol *ms, u64 *offset_in_section)
{
	u64 start, section_start = 0;
	struct objfile *binary = binary_of_function(ms, &start);
	const char *section = binary ? objfile__section_at(binary, start, &section_start) : NULL;

	if (section)
		*offset_in_section = start - section_start;
	return section;
}
