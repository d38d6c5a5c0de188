// SPDX-License-Identifier: GPL-2.0
/* Where an indirect branch may go: switch tables and computed gotos. */
#include <endian.h>
#include <linux/bitops.h>
#include "function.h"

/* Of a table with no range check. */
#define MAX_UNCHECKED	1024

struct found_table {
	struct typeflow_jump_table	table;
	u32				jump;
};

static bool read_case(const struct typeflow_input *input, const struct typeflow_jump_table *table,
		      u32 number, u64 *target)
{
	u64 address = table->address + (u64)number * table->size, entry = 0;
	const struct objfile_reloc *reloc;

	if (table->is_absolute)
		return typeflow_arch__read_pointer(input->arch, input->binary, address, target);
	if (!objfile__read(input->binary, address, &entry, table->size))
		return false;

	/* In a module, a distance to another section is left to the loader. */
	reloc = typeflow__reloc_at(input->binary, address);
	entry = reloc ? reloc->target - address : le64toh(entry);
	if (table->is_signed)
		entry = sign_extend64(entry, 8 * table->size - 1);
	*target = table->base + (entry << table->shift);
	return true;
}

static bool add_cases(struct access_function *function, u32 jump,
		      const struct typeflow_jump_table *table)
{
	const struct typeflow_input *input = &function->input;
	size_t before = input->edges.nr;

	for (u32 i = 0; i < (table->nr_cases ?: MAX_UNCHECKED); i++) {
		u32 to = TYPEFLOW_NONE;
		u64 target;

		if (read_case(input, table, i, &target))
			to = typeflow_input__insn_at(input, target);
		if (to == TYPEFLOW_NONE && !table->nr_cases)
			break;
		if (to == TYPEFLOW_NONE)
			continue;

		/* Past its unknown end lie other numbers, which lead into the midst of blocks. */
		if (table->nr_cases || table->is_absolute || !to ||
		    !input->insns.at[to - 1].falls_through)
			access_function__add_edge(function, jump, to);
	}
	return input->edges.nr > before;
}

/*
 * An interpreter repeats its computed goto in each case.  They all go by way of
 * one made-up instruction, or the edges would be the square of the cases.
 */
static bool add_computed_goto(struct access_function *function, u32 jump,
			      const struct typeflow_jump_table *table)
{
	const struct typeflow_input *input = &function->input;
	u32 hub = function->nr_real;

	while (hub < input->insns.nr &&
	       (input->insns.at[hub].length || input->insns.at[hub].target != table->address))
		hub++;
	if (hub == input->insns.nr) {
		if (access_function__add_insn(function) == TYPEFLOW_NONE)
			return false;
		input->insns.at[hub].target = table->address;
		input->insns.at[hub].has_targets = add_cases(function, hub, table);
	}
	if (input->insns.at[hub].has_targets)
		access_function__add_edge(function, jump, hub);
	return input->insns.at[hub].has_targets;
}

/* Behind the new edges there may be more tables. */
bool access_function__follow_switches(struct access_function *function, struct typeflow *flow)
{
	DECLARE_VECTOR(tables, struct found_table) = {};

	/* The trace no longer fits the function once it grows, so match first. */
	for (u32 i = 0; i < function->nr_real; i++) {
		const struct typeflow_insn *insn = access_function__insn(function, i);
		struct typeflow_jump_table table = {};
		struct found_table *found;

		if (insn->control != TYPEFLOW_JUMP_INDIRECT || insn->has_table ||
		    !function->input.arch->find_jump_table(flow, i, &table))
			continue;
		found = vector__push(&tables);
		if (found)
			*found = (struct found_table) { table, i };
		else
			function->err = -ENOMEM;
	}

	vector__for_each(&tables, found) {
		bool has_targets = found->table.is_absolute ?
				   add_computed_goto(function, found->jump, &found->table) :
				   add_cases(function, found->jump, &found->table);

		access_function__insn(function, found->jump)->has_table = true;
		access_function__insn(function, found->jump)->has_targets = has_targets;
	}
	free(tables.at);
	return tables.nr;
}

/* A tail call takes the frame down first. */
static bool may_stay_inside(struct access_function *function, struct typeflow *flow, u32 index)
{
	const struct typeflow_insn *insn = access_function__insn(function, index);
	const struct typeflow_arch *arch = function->input.arch;

	if (insn->control != TYPEFLOW_JUMP_INDIRECT || insn->has_targets)
		return false;
	if (!typeflow__equal(typeflow__value_before(flow, index, arch->sp),
			     typeflow__value(TYPEFLOW_FRAME, arch->entry_sp)))
		return true;
	return !insn->is_tail_call && !(typeflow__saved_regs(flow) & arch->link_regs);
}

static bool is_real_orphan(struct access_function *function, struct typeflow *flow, u32 first)
{
	if (!typeflow__is_orphan(flow, first))
		return false;

	for (u32 i = first; i < function->nr_real && typeflow__block_start(flow, i) == first; i++) {
		const struct typeflow_insn *insn = access_function__insn(function, i);

		if (!insn->is_data && !insn->is_padding)
			return true;
	}
	return false;
}

/* With no table to read, a jump may lead to any code that nothing else does. */
bool access_function__adopt_orphans(struct access_function *function, struct typeflow *flow)
{
	struct typeflow_input *input = &function->input;
	size_t before = input->edges.nr, nr_jumps;
	u32 hub = input->insns.nr;

	for (u32 i = 0; i < function->nr_real; i++) {
		if (may_stay_inside(function, flow, i))
			access_function__add_edge(function, i, hub);
	}
	nr_jumps = input->edges.nr - before;
	for (u32 i = 0; nr_jumps && i < function->nr_real; i++) {
		if (is_real_orphan(function, flow, i))
			access_function__add_edge(function, hub, i);
	}

	if (input->edges.nr > before + nr_jumps && access_function__add_insn(function) == hub)
		return true;
	input->edges.nr = before;
	return false;
}
