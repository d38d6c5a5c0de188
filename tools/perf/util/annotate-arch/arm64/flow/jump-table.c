// SPDX-License-Identifier: GPL-2.0
/* The instructions with which GCC and Clang jump through a table. */
#include <linux/kernel.h>
#include "flow.h"

#define MAX_CASES	65536
#define CHECK_WINDOW	24

enum { COND_HS = 2, COND_LO = 3, COND_HI = 8, COND_LS = 9 };

static const struct a64_insn *insn_of(struct typeflow *flow, u32 index)
{
	static const struct a64_insn none = { .op = A64_UNKNOWN };

	if (index == TYPEFLOW_NONE)
		return &none;
	return &a64_code(&typeflow__input(flow)->insns.at[index])->insn;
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
static u32 find_guard(struct typeflow *flow, u32 start, bool *inclusive)
{
	const struct a64_insn *before = insn_of(flow, start - 1);

	if (before->op == A64_B_COND && (before->cond == COND_HI || before->cond == COND_HS)) {
		*inclusive = before->cond == COND_HI;
		return start - 1;
	}
	vector__for_each(&typeflow__input(flow)->edges, edge) {
		const struct a64_insn *insn = insn_of(flow, edge->from);

		if (edge->to == start && insn->op == A64_B_COND &&
		    (insn->cond == COND_LS || insn->cond == COND_LO)) {
			*inclusive = insn->cond == COND_LS;
			return edge->from;
		}
	}
	return TYPEFLOW_NONE;
}

/* 0 if no range check is found. */
static u32 count_cases(struct typeflow *flow, u32 load)
{
	bool inclusive = false;
	u32 guard = find_guard(flow, typeflow__block_start(flow, load), &inclusive);

	for (u32 back = 1; guard != TYPEFLOW_NONE && back <= min_t(u32, guard, CHECK_WINDOW);
	     back++) {
		const struct a64_insn *insn = insn_of(flow, guard - back);

		if (!insn->sets_flags)
			continue;
		if (insn->op != A64_SUB || insn->rm != A64_NO_REG || insn->imm >= MAX_CASES)
			break;
		return insn->imm + inclusive;
	}
	return 0;
}

static bool match_load(struct typeflow *flow, u32 index, struct typeflow_jump_table *table)
{
	const struct a64_insn *load = insn_of(flow, index);

	if (load->op != A64_MEMORY || load->mem.access != A64_LOAD || load->rm == A64_NO_REG ||
	    !load->mem.size || load->mem.size > sizeof(u64))
		return false;

	table->size = load->mem.size;
	table->is_signed |= load->mem.is_signed;
	table->nr_cases = count_cases(flow, index);
	return image_address(flow, index, load->rn, &table->address) ||
	       image_address(flow, index, load->rm, &table->address);
}

bool a64_find_jump_table(struct typeflow *flow, u32 jump, struct typeflow_jump_table *table)
{
	u32 index = writer(flow, jump, insn_of(flow, jump)->rn);
	const struct a64_insn *add = insn_of(flow, index);

	while (add->op == A64_MOV && add->is_64bit) {
		index = writer(flow, index, add->rm);
		add = insn_of(flow, index);
	}
	if (add->op != A64_ADD) {
		table->is_absolute = true;
		return match_load(flow, index, table) && table->size == sizeof(u64);
	}

	table->shift = add->shift;
	table->is_signed = add->extend >= A64_SXTB && add->extend <= A64_SXTW;
	if (image_address(flow, index, add->rn, &table->base))
		return match_load(flow, writer(flow, index, add->rm), table);
	return image_address(flow, index, add->rm, &table->base) &&
	       match_load(flow, writer(flow, index, add->rn), table);
}
