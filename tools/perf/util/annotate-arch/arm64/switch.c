// SPDX-License-Identifier: GPL-2.0
/* Where an indirect branch may go: switch tables and computed gotos. */
#include <endian.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include "function.h"

#define MAX_CASES	65536
/* Of a table with no range check. */
#define MAX_UNCHECKED	1024
#define CHECK_WINDOW	24

enum { COND_HS = 2, COND_LO = 3, COND_HI = 8, COND_LS = 9 };

/* A case is at @base + (entry << @shift), or at the entry itself if @is_absolute. */
struct table {
	u64	address, base;
	u32	branch;
	u32	nr_cases;
	u8	size, shift;
	bool	is_signed, is_absolute;
};

static const struct a64_insn *insn_of(struct a64_function *function, u32 index)
{
	static const struct a64_insn none = { .op = A64_UNKNOWN };

	return index == TYPEFLOW_NONE ? &none : &function->code.at[index].insn;
}

static bool image_address(struct typeflow *flow, u32 index, u8 reg, u64 *address)
{
	struct typeflow_value value;

	if (reg >= A64_NR_REGS)
		return false;

	value = typeflow__value_before(flow, index, reg);
	*address = value.offset;
	return typeflow__is_at(value, TYPEFLOW_IMAGE);
}

static u32 writer(struct typeflow *flow, u32 index, u8 reg)
{
	return reg < A64_NR_REGS ? typeflow__writer(flow, index, reg) : TYPEFLOW_NONE;
}

/* The conditional branch that guards the block at @start, and whether its limit is included. */
static u32 find_guard(struct a64_function *function, u32 start, bool *inclusive)
{
	const struct a64_insn *before = insn_of(function, start - 1);

	if (before->op == A64_B_COND && (before->cond == COND_HI || before->cond == COND_HS)) {
		*inclusive = before->cond == COND_HI;
		return start - 1;
	}
	vector__for_each(&function->edges, edge) {
		const struct a64_insn *insn = insn_of(function, edge->from);

		if (edge->to == start && insn->op == A64_B_COND &&
		    (insn->cond == COND_LS || insn->cond == COND_LO)) {
			*inclusive = insn->cond == COND_LS;
			return edge->from;
		}
	}
	return TYPEFLOW_NONE;
}

/* 0 if no range check is found. */
static u32 count_cases(struct a64_function *function, struct typeflow *flow, u32 load)
{
	bool inclusive = false;
	u32 guard = find_guard(function, typeflow__block_start(flow, load), &inclusive);

	for (u32 back = 1; guard != TYPEFLOW_NONE && back <= min_t(u32, guard, CHECK_WINDOW);
	     back++) {
		const struct a64_insn *insn = insn_of(function, guard - back);

		if (!insn->sets_flags)
			continue;
		if (insn->op != A64_SUB || insn->rm != A64_NO_REG || insn->imm >= MAX_CASES)
			break;
		return insn->imm + inclusive;
	}
	return 0;
}

static bool match_load(struct a64_function *function, struct typeflow *flow, u32 index,
		       struct table *table)
{
	const struct a64_insn *load = insn_of(function, index);

	if (load->op != A64_MEMORY || load->mem.access != A64_LOAD || load->rm == A64_NO_REG ||
	    !load->mem.size || load->mem.size > sizeof(u64))
		return false;

	table->size = load->mem.size;
	table->is_signed |= load->mem.is_signed;
	table->nr_cases = count_cases(function, flow, index);
	return image_address(flow, index, load->rn, &table->address) ||
	       image_address(flow, index, load->rm, &table->address);
}

static bool match_table(struct a64_function *function, struct typeflow *flow, u32 branch,
			struct table *table)
{
	u32 index = writer(flow, branch, insn_of(function, branch)->rn);
	const struct a64_insn *add = insn_of(function, index);

	*table = (struct table) { .branch = branch };
	while (add->op == A64_MOV && add->is_64bit) {
		index = writer(flow, index, add->rm);
		add = insn_of(function, index);
	}
	if (add->op != A64_ADD) {
		table->is_absolute = true;
		return match_load(function, flow, index, table) && table->size == sizeof(u64);
	}

	table->shift = add->shift;
	table->is_signed = add->extend >= A64_SXTB && add->extend <= A64_SXTW;
	if (image_address(flow, index, add->rn, &table->base))
		return match_load(function, flow, writer(flow, index, add->rm), table);
	return image_address(flow, index, add->rm, &table->base) &&
	       match_load(function, flow, writer(flow, index, add->rn), table);
}

static bool read_case(struct objfile *binary, const struct table *table, u32 number, u64 *target)
{
	u64 address = table->address + (u64)number * table->size, entry = 0;
	const struct objfile_reloc *reloc;

	if (table->is_absolute)
		return a64_read_pointer(binary, address, target);
	if (!objfile__read(binary, address, &entry, table->size))
		return false;

	/* In a module, a distance to another section is left to the loader. */
	reloc = a64_reloc_at(binary, address);
	entry = reloc ? reloc->target - address : le64toh(entry);
	if (table->is_signed)
		entry = sign_extend64(entry, 8 * table->size - 1);
	*target = table->base + (entry << table->shift);
	return true;
}

static bool add_cases(struct a64_function *function, u32 branch, const struct table *table)
{
	size_t before = function->edges.nr;

	for (u32 i = 0; i < (table->nr_cases ?: MAX_UNCHECKED); i++) {
		u32 to = TYPEFLOW_NONE;
		u64 target;

		if (read_case(function->owner->binary, table, i, &target))
			to = typeflow__insn_at(&function->input, target);
		if (to == TYPEFLOW_NONE && !table->nr_cases)
			break;
		if (to == TYPEFLOW_NONE)
			continue;

		/* Past its unknown end lie other numbers, which lead into the midst of blocks. */
		if (table->nr_cases || table->is_absolute || !to ||
		    !function->insns.at[to - 1].falls_through)
			a64_add_edge(function, branch, to);
	}
	return function->edges.nr > before;
}

/*
 * An interpreter repeats its computed goto in each case.  They all go by way of
 * one made-up instruction, or the edges would be the square of the cases.
 */
static bool add_computed_goto(struct a64_function *function, const struct table *table)
{
	u32 hub = function->nr_real;

	while (hub < function->code.nr && function->code.at[hub].table != table->address)
		hub++;
	if (hub == function->code.nr) {
		if (a64_add_insn(function, 0) == TYPEFLOW_NONE)
			return false;
		function->code.at[hub].table = table->address;
		function->code.at[hub].has_targets = add_cases(function, hub, table);
	}
	if (function->code.at[hub].has_targets)
		a64_add_edge(function, table->branch, hub);
	return function->code.at[hub].has_targets;
}

/* True if there are new edges, behind which more tables may be. */
bool a64_follow_switches(struct a64_function *function, struct typeflow *flow)
{
	DECLARE_VECTOR(tables, struct table) = {};
	struct table table, *found;

	/* The trace no longer fits the function once it grows, so match first. */
	for (u32 i = 0; i < function->nr_real; i++) {
		const struct a64_code *code = &function->code.at[i];

		if (code->insn.op != A64_BR || code->has_table ||
		    !match_table(function, flow, i, &table))
			continue;
		found = vector__push(&tables);
		if (found)
			*found = table;
	}

	vector__for_each(&tables, each) {
		bool has_targets = each->is_absolute ? add_computed_goto(function, each) :
						       add_cases(function, each->branch, each);

		function->code.at[each->branch].has_table = true;
		function->code.at[each->branch].has_targets = has_targets;
	}
	free(tables.at);
	return tables.nr;
}

/* A tail call takes the frame down first, and goes through x16 or x17 if it must. */
static bool may_stay_inside(struct a64_function *function, struct typeflow *flow, u32 index)
{
	const struct a64_code *code = &function->code.at[index];

	if (code->insn.op != A64_BR || code->has_targets)
		return false;
	if (!typeflow__equal(typeflow__value_before(flow, index, A64_SP),
			     typeflow__value(TYPEFLOW_FRAME, 0)))
		return true;
	return code->insn.rn != 16 && code->insn.rn != 17 && !function->saved_at[A64_LR];
}

static bool is_padding(const struct a64_function *function, u32 index)
{
	const u32 nop = 0xd503201f;

	return function->code.at[index].is_data || function->code.at[index].word == nop;
}

static bool is_real_orphan(struct a64_function *function, struct typeflow *flow, u32 first)
{
	if (!typeflow__is_orphan(flow, first))
		return false;

	for (u32 i = first; i < function->nr_real && typeflow__block_start(flow, i) == first; i++) {
		if (!is_padding(function, i))
			return true;
	}
	return false;
}

/* With no table to read, a branch may lead to any code that nothing else does. */
bool a64_adopt_orphans(struct a64_function *function, struct typeflow *flow)
{
	size_t before = function->edges.nr, nr_branches;
	u32 hub = function->code.nr;

	for (u32 i = 0; i < function->nr_real; i++) {
		if (may_stay_inside(function, flow, i))
			a64_add_edge(function, i, hub);
	}
	nr_branches = function->edges.nr - before;
	for (u32 i = 0; nr_branches && i < function->nr_real; i++) {
		if (is_real_orphan(function, flow, i))
			a64_add_edge(function, hub, i);
	}

	if (function->edges.nr > before + nr_branches && a64_add_insn(function, 0) == hub)
		return true;
	function->edges.nr = before;
	return false;
}
