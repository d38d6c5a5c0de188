// SPDX-License-Identifier: GPL-2.0
/* Read the kernel's lists of what it does to its own code at run time. */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/unaligned.h>
#include "solver.h"

#define BUGFLAG_WARNING		1
/* Of one with only an address and flags. */
#define PADDED_BUG_ENTRY	8
#define NR_TRIED_ENTRIES	32

static bool find_table(struct objfile *binary, const struct kernel_patch_table *table, u64 *start,
		       u64 *size)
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
	const struct objfile_reloc *reloc = distance ? NULL : typeflow__reloc_at(binary, address);

	return reloc ? reloc->target : address + distance;
}

/* Whether an entry of @table may start at @address. */
static bool points_to_site(struct access_solver *solver, const struct kernel_patch_table *table,
			   u64 address)
{
	const struct objfile_symbol *symbol;
	struct typeflow_insn insn;
	u8 field[4];

	if (!objfile__read(solver->binary, address, field, sizeof(field)))
		return false;

	address = relative_target(solver->binary, address, field);
	if (table->kind == KERNEL_PATCH_WARNING)
		return access_solver__read_insn(solver, address, &insn) && insn.is_bug;

	symbol = objfile__symbol_at(solver->binary, address);
	return symbol && symbol->is_function;
}

/* The size with which the fewest of the first entries are amiss. */
static u8 find_entry_size(struct access_solver *solver, const struct kernel_patch_table *table,
			  u64 start, u64 size)
{
	u32 fewest = UINT32_MAX;
	u8 best = table->max_entry;

	if (table->min_entry == table->max_entry)
		return best;

	for (u8 entry_size = table->min_entry; entry_size <= table->max_entry; entry_size += 2) {
		u32 amiss = size % entry_size ? 1 : 0;

		for (u64 n = 0; n < NR_TRIED_ENTRIES && n < size / entry_size; n++)
			amiss += !points_to_site(solver, table, start + n * entry_size);
		if (amiss < fewest) {
			fewest = amiss;
			best = entry_size;
		}
	}
	return best;
}

/* The configuration decides whether format, file and line come before the flags. */
static bool is_warning(const u8 *entry, u8 size)
{
	return get_unaligned_le16(entry + (size <= PADDED_BUG_ENTRY ? 4 : size - 2)) &
	       BUGFLAG_WARNING;
}

static int read_table(struct access_solver *solver, const struct kernel_patch_table *table)
{
	struct objfile *binary = solver->binary;
	u8 entry[KERNEL_PATCH_MAX_ENTRY], entry_size;
	u64 start, size;

	if (!find_table(binary, table, &start, &size))
		return 0;

	entry_size = find_entry_size(solver, table, start, size);
	for (u64 at = start; at - start + entry_size <= size; at += entry_size) {
		struct kernel_patch *patch;

		if (!objfile__read(binary, at, entry, entry_size))
			break;
		if (table->kind == KERNEL_PATCH_WARNING && !is_warning(entry, entry_size))
			continue;

		patch = vector__push(&solver->patches);
		if (!patch)
			return -ENOMEM;

		patch->kind = table->kind;
		patch->address = relative_target(binary, at, entry);
		if (table->kind != KERNEL_PATCH_WARNING)
			patch->target = relative_target(binary, at + 4, entry + 4);
		if (table->parse)
			table->parse(entry, entry_size, patch);
	}
	return 0;
}

static int compare_patches(const void *a, const void *b)
{
	const struct kernel_patch *left = a, *right = b;

	return compare_numbers(left->address, right->address);
}

int access_solver__read_patches(struct access_solver *solver)
{
	int err = 0;

	for (const struct kernel_patch_table *table = solver->arch->patch_tables;
	     table->section && !err; table++)
		err = read_table(solver, table);
	vector__sort(&solver->patches, compare_patches);
	return err;
}
