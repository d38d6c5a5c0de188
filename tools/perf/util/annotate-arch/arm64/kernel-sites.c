// SPDX-License-Identifier: GPL-2.0
/* Control flow that is not in the kernel's code, but in its tables. */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/unaligned.h>
#include "function.h"

#define MAX_ENTRY_SIZE		16
#define BUG_BRK_IMM		0x800
#define BUGFLAG_WARNING		1
#define ALTERNATIVE_CALLBACK	0x8000
#define EX_TYPE_UACCESS		2
#define EX_TYPE_KACCESS		3

/* Each entry starts with the distance to its instruction. */
struct table {
	const char	*section, *start, *stop;
	u8		kind;
	u8		entry_size;
};

static const struct table tables[] = {
	{ "__jump_table", "__start___jump_table", "__stop___jump_table", A64_SITE_JUMP_LABEL, 16 },
	{ ".altinstructions", "__alt_instructions", "__alt_instructions_end",
	  A64_SITE_ALTERNATIVE, 12 },
	{ "__ex_table", "__start___ex_table", "__stop___ex_table", A64_SITE_FIXUP, 12 },
	{ "__bug_table", "__start___bug_table", "__stop___bug_table", A64_SITE_WARNING, 0 },
};

static bool find_table(struct objfile *binary, const struct table *table, u64 *start, u64 *size)
{
	const struct objfile_symbol *first, *last;

	if (objfile__section(binary, table->section, start, size))
		return true;

	first = objfile__symbol_named(binary, table->start);
	last = first ? objfile__symbol_named(binary, table->stop) : NULL;
	if (!last || last->start < first->start || first->is_undefined)
		return false;

	*start = first->start;
	*size = last->start - first->start;
	return true;
}

static u64 relative_target(struct objfile *binary, u64 address, const u8 *field)
{
	s32 distance = get_unaligned_le32(field);
	const struct objfile_reloc *reloc = distance ? NULL : a64_reloc_at(binary, address);

	return reloc ? reloc->target : address + distance;
}

static bool points_to_bug(struct objfile *binary, u64 address)
{
	struct a64_insn insn;
	u8 field[4];

	return objfile__read(binary, address, field, sizeof(field)) &&
	       a64_read_insn(binary, relative_target(binary, address, field), &insn) &&
	       insn.op == A64_BRK && insn.imm == BUG_BRK_IMM;
}

/* The configuration decides whether file, line and format come before the flags. */
static u8 bug_entry_size(struct objfile *binary, u64 start, u64 size)
{
	u8 entry_size = 8;

	while (entry_size < MAX_ENTRY_SIZE && entry_size < size &&
	       !points_to_bug(binary, start + entry_size))
		entry_size += 4;
	return entry_size;
}

static u32 fixup_regs(u16 type, u16 data)
{
	if (type != EX_TYPE_UACCESS && type != EX_TYPE_KACCESS)
		return 0;
	/* The error register and the one that is zeroed; 31 is none. */
	return (A64_REG(data & 31) | A64_REG(data >> 5 & 31)) & ~A64_REG(31);
}

static bool parse_entry(struct objfile *binary, u64 address, const u8 *entry, u8 entry_size,
			struct a64_site *site)
{
	site->address = relative_target(binary, address, entry);
	if (site->kind == A64_SITE_WARNING)
		return get_unaligned_le16(entry + (entry_size == 8 ? 4 : entry_size - 2)) &
		       BUGFLAG_WARNING;

	site->target = relative_target(binary, address + 4, entry + 4);
	if (site->kind == A64_SITE_FIXUP)
		site->regs = fixup_regs(get_unaligned_le16(entry + 8),
					get_unaligned_le16(entry + 10));
	if (site->kind == A64_SITE_ALTERNATIVE) {
		site->size = entry[10];
		if (get_unaligned_le16(entry + 8) & ALTERNATIVE_CALLBACK || !entry[11])
			site->target = 0;
	}
	return true;
}

static int read_table(struct a64_binary *owner, const struct table *table)
{
	struct objfile *binary = owner->binary;
	u8 entry[MAX_ENTRY_SIZE], entry_size;
	u64 start, size;

	if (!find_table(binary, table, &start, &size))
		return 0;

	entry_size = table->entry_size ?: bug_entry_size(binary, start, size);
	for (u64 at = 0; at + entry_size <= size; at += entry_size) {
		struct a64_site site = { .kind = table->kind }, *slot;

		if (!objfile__read(binary, start + at, entry, entry_size))
			break;
		if (!parse_entry(binary, start + at, entry, entry_size, &site))
			continue;

		slot = vector__push(&owner->sites);
		if (!slot)
			return -ENOMEM;
		*slot = site;
	}
	return 0;
}

static int compare_sites(const void *a, const void *b)
{
	const struct a64_site *left = a, *right = b;

	return compare_numbers(left->address, right->address);
}

int a64_sites__read(struct a64_binary *owner)
{
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(tables) && !err; i++)
		err = read_table(owner, &tables[i]);
	vector__sort(&owner->sites, compare_sites);
	return err;
}

static void let_pass(struct a64_function *function, u32 index)
{
	if (index + 1 < function->nr_real &&
	    function->insns.at[index + 1].address ==
	    function->insns.at[index].address + A64_INSN_SIZE)
		function->insns.at[index].falls_through = true;
}

/* The original's edges stay; those of the replacement are added. */
static void add_alternative(struct a64_function *function, const struct a64_site *site, u32 first)
{
	for (u32 at = 0; at < site->size && first + at / A64_INSN_SIZE < function->nr_real;
	     at += A64_INSN_SIZE) {
		u32 index = first + at / A64_INSN_SIZE;
		struct a64_insn insn = { .op = A64_OTHER };

		if (site->target) {
			u32 inside = typeflow__insn_at(&function->input, site->target + at);

			a64_read_insn(function->owner->binary, site->target + at, &insn);
			/* Where it lies, the replacement never runs. */
			if (inside != TYPEFLOW_NONE) {
				function->insns.at[inside].falls_through = false;
				if (inside && !at)
					function->insns.at[inside - 1].falls_through = false;
			}
		}
		if (insn.op >= A64_B && insn.op <= A64_TBNZ &&
		    insn.target - site->target > site->size)
			a64_add_jump(function, index, insn.target);
		if (insn.op != A64_B && function->code.at[index].insn.op == A64_B)
			let_pass(function, index);
	}
}

/* The fault handler becomes an instruction of its own, between the access and its fixup. */
static void add_fixup(struct a64_function *function, const struct a64_site *site, u32 index)
{
	u32 handler = a64_add_insn(function, 0);

	if (handler == TYPEFLOW_NONE)
		return;

	function->insns.at[handler].writes = site->regs;
	a64_add_edge(function, index, handler);
	a64_add_jump(function, handler, site->target);
}

static void add_site(struct a64_function *function, const struct a64_site *site)
{
	u32 index = typeflow__insn_at(&function->input, site->address);

	switch (site->kind) {
	case A64_SITE_JUMP_LABEL:
		a64_add_jump(function, index, site->target);
		let_pass(function, index);
		break;
	case A64_SITE_ALTERNATIVE:
		add_alternative(function, site, index);
		break;
	case A64_SITE_FIXUP:
		add_fixup(function, site, index);
		break;
	default:
		let_pass(function, index);
	}
}

void a64_sites__add_edges(struct a64_function *function)
{
	const struct a64_binary *owner = function->owner;

	for (u32 i = 0; i < function->described.nr_ranges; i++) {
		const struct typeinfo_range *range = &function->described.ranges[i];
		size_t n = range->start ?
			   vector__rank(&owner->sites, address, range->start - 1) : 0;

		for (; n < owner->sites.nr && owner->sites.at[n].address < range->end; n++)
			add_site(function, &owner->sites.at[n]);
	}
}

static u64 first_access(struct objfile *binary, u64 start, u8 size)
{
	struct a64_insn insn;

	for (u64 at = start; at < start + size; at += A64_INSN_SIZE) {
		if (a64_read_insn(binary, at, &insn) && insn.op == A64_MEMORY &&
		    insn.mem.access != A64_PREFETCH)
			return at;
	}
	return 0;
}

/*
 * An exclusive loop in the file may be one atomic and some nops at run time, in
 * any order.  Returns the access that stands for the site at @address, or 0.
 */
u64 a64_sites__patched_access(struct a64_binary *owner, u64 address)
{
	for (size_t n = vector__rank(&owner->sites, address, address); n--;) {
		const struct a64_site *site = &owner->sites.at[n];

		if (address - site->address > UINT8_MAX)
			break;
		if (site->kind == A64_SITE_ALTERNATIVE && address - site->address < site->size &&
		    site->target && first_access(owner->binary, site->target, site->size))
			return first_access(owner->binary, site->address, site->size);
	}
	return 0;
}
