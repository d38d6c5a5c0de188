// SPDX-License-Identifier: GPL-2.0
/* Read the kernel's lists of what it does to its own code at run time. */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/unaligned.h>
#include "solver.h"

#define BUGFLAG_WARNING		1
#define MIN_BUG_ENTRY		8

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

static bool points_to_trap(struct access_solver *solver, u64 address)
{
	struct typeflow_insn insn;
	u8 field[4];

	return objfile__read(solver->binary, address, field, sizeof(field)) &&
	       access_solver__read_insn(solver, relative_target(solver->binary, address, field),
					&insn) && insn.is_bug;
}

/* The configuration decides whether file, line and format come before the flags. */
static u8 bug_entry_size(struct access_solver *solver, u64 start, u64 size)
{
	u8 entry_size = MIN_BUG_ENTRY;

	while (entry_size < KERNEL_PATCH_MAX_ENTRY && entry_size < size &&
	       !points_to_trap(solver, start + entry_size))
		entry_size += sizeof(u32);
	return entry_size;
}

static bool is_warning(const u8 *entry, u8 size)
{
	return get_unaligned_le16(entry + (size == MIN_BUG_ENTRY ? 4 : size - 2)) & BUGFLAG_WARNING;
}

static int read_table(struct access_solver *solver, const struct kernel_patch_table *table)
{
	struct objfile *binary = solver->binary;
	u8 entry[KERNEL_PATCH_MAX_ENTRY], entry_size;
	u64 start, size;

	if (!find_table(binary, table, &start, &size))
		return 0;

	entry_size = table->entry_size ?: bug_entry_size(solver, start, size);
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
			table->parse(entry, patch);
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
