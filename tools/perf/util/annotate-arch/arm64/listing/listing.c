// SPDX-License-Identifier: GPL-2.0
/*
 * Make the arm64 listings of LLVM, Capstone and objdump alike.  Each library
 * prints a PC-relative operand in its own way, some not even as an address, and
 * gives up on words that it does not know.  The decoder has both answers.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/unaligned.h>
#include <linux/zalloc.h>
#include "../../../dso.h"
#include "../../../map.h"
#include "../../../map_symbol.h"
#include "../../../symbol.h"
#include "branch-ops.h"
#include "listing.h"
#include "file.h"
#include "operands.h"
#include "spell.h"

static bool is_module_file(struct map_symbol *ms)
{
	return dso__rel(map__dso(ms->map)) && !dso__is_kcore(map__dso(ms->map));
}

static u64 pc_at(struct map_symbol *ms, u64 offset)
{
	return map__rip_2objdump(ms->map, ms->sym->start) + offset;
}

const u8 *arm64_listing__read(struct map_symbol *ms, const char *filename, u8 **to_free, u64 *len)
{
	const u8 *code;
	bool is_64bit;

	if (!is_module_file(ms)) {
		code = dso__read_symbol(map__dso(ms->map), filename, ms->map, ms->sym,
					to_free, len, &is_64bit);
		*len = round_down(*len, A64_INSN_SIZE);
		return code;
	}

	/* dso__read_symbol() goes by program headers, and a module has none. */
	*len = round_down(symbol__size(ms->sym), A64_INSN_SIZE);
	*to_free = malloc(*len);
	if (*to_free && !listing_file__read(ms, 0, *to_free, *len)) {
		zfree(to_free);
		errno = ENOENT;
	}
	return *to_free;
}

static bool is_pc_relative(const struct a64_insn *insn)
{
	switch (insn->op) {
	case A64_ADR:
	case A64_ADRP:
	case A64_B:
	case A64_B_COND:
	case A64_CBZ:
	case A64_CBNZ:
	case A64_TBZ:
	case A64_TBNZ:
	case A64_BL:
		return true;
	default:
		return insn->op == A64_MEMORY && insn->mem.addressing == A64_LITERAL;
	}
}

static void print_label(struct map_symbol *ms, const struct listing_label *label,
			char *text, size_t size)
{
	int len = scnprintf(text, size, "%" PRIx64, label->address);
	char *demangled;

	if (!label->name)
		return;

	demangled = dso__demangle_sym(map__dso(ms->map), 0, label->name);
	/* Cut a long name short rather than lose the end of the line. */
	len += scnprintf(text + len, size - len, " <%.*s", max((int)(size - len) - 24, 0),
			 demangled ?: label->name);
	if (label->offset)
		len += scnprintf(text + len, size - len, "%c%#" PRIx64,
				 label->is_before ? '-' : '+', label->offset);
	scnprintf(text + len, size - len, ">");
	free(demangled);

	for (char *p = text; *p; p++) {
		if (iscntrl(*p))
			*p = '?';
	}
}

/* perf's symbols have the PLT and kallsyms; those of the file have data and labels. */
static struct listing_label label_of(struct map_symbol *ms, u64 offset, const struct a64_insn *insn)
{
	struct listing_label label = { .address = insn->target };
	struct symbol *sym;

	if (listing_file__relocation(ms, offset, &label))
		return label;

	if (insn->op == A64_ADRP || insn->op == A64_ADR || insn->op == A64_MEMORY)
		listing_file__name(ms, &label);
	if (label.name)
		return label;

	sym = arm64_listing__symbol_at(ms, label.address, &label.offset);
	if (sym)
		label.name = sym->name;
	else
		listing_file__name(ms, &label);
	return label;
}

/* The address is the last word before any symbol or comment. */
static void replace_address(struct map_symbol *ms, u64 offset, const struct a64_insn *insn,
			    char *text, size_t size)
{
	struct a64_operands operands;
	struct listing_label label;
	struct a64_span last;
	size_t at;

	if (!is_pc_relative(insn) || !a64_parse_operands(text, &operands) || !operands.nr)
		return;

	last = operands.operand[operands.nr - 1];
	for (at = last.start + last.len - text; at && !isspace(text[at - 1]); at--)
		;
	label = label_of(ms, offset, insn);
	print_label(ms, &label, text + at, size - at);
}

bool arm64_listing__complete(struct map_symbol *ms, const u8 *code, u64 offset,
			     char *line, size_t size)
{
	u32 word = get_unaligned_le32(code + offset);
	char *text = skip_spaces(line);
	struct a64_insn insn;

	size -= text - line;
	if (listing_file__is_data(ms, offset)) {
		scnprintf(text, size, ".word   0x%08x", word);
		return true;
	}

	a64_decode(word, pc_at(ms, offset), &insn);
	if (strstarts(text, "hint"))
		a64_spell(word, &insn, text, size);
	if (!*text && !a64_spell(word, &insn, text, size)) {
		scnprintf(text, size, ".inst   0x%08x // %s", word, insn.name);
		return insn.op == A64_UNKNOWN;
	}

	replace_address(ms, offset, &insn, text, size);
	return true;
}

const char *arm64_listing__module_section(struct map_symbol *ms, u64 *adjustment)
{
	u64 offset_in_section = 0;
	const char *section = is_module_file(ms) ? listing_file__section(ms, &offset_in_section) :
						   NULL;

	*adjustment = pc_at(ms, 0) - offset_in_section;
	return section;
}

char *arm64_listing__relocate(struct map_symbol *ms, u64 offset, char *line,
			      char *text, size_t size)
{
	u8 code[A64_INSN_SIZE];
	struct a64_insn insn;

	if (!is_module_file(ms) || !listing_file__read(ms, offset, code, sizeof(code)) ||
	    listing_file__is_data(ms, offset))
		return line;

	a64_decode(get_unaligned_le32(code), pc_at(ms, offset), &insn);
	strlcpy(text, line, size);
	replace_address(ms, offset, &insn, text, size);
	return text;
}
