// SPDX-License-Identifier: GPL-2.0
/* The instructions with which GCC, Clang and Go jump through a table. */
#include <linux/kernel.h>
#include "flow.h"

#define MAX_CASES	65536
#define CHECK_WINDOW	8

static const struct x86_insn *insn_of(struct typeflow *flow, u32 index)
{
	static const struct x86_insn none = { .op = X86_UNKNOWN };

	if (index == TYPEFLOW_NONE)
		return &none;
	return x86_insn(&typeflow__input(flow)->insns.at[index]);
}

static bool image_address(struct typeflow *flow, u32 index, u8 reg, u64 *address)
{
	struct typeflow_value value;

	if (reg >= X86_NR_REGS)
		return false;

	value = typeflow__value_before(flow, index, reg);
	*address = value.offset;
	return typeflow__is_at(value, TYPEFLOW_IMAGE);
}

/* The instruction that made what instruction @index has in @operand, past any copies. */
static u32 origin(struct typeflow *flow, u32 index, const struct x86_operand *operand)
{
	while (x86_is_reg(operand)) {
		const struct x86_insn *insn;

		index = typeflow__writer(flow, index, operand->reg);
		insn = insn_of(flow, index);
		if (insn->op != X86_MOV && insn->op != X86_MOVSX)
			break;
		operand = &insn->src[0];
	}
	return index;
}

/* The conditional branch that guards the block at @start, and whether its limit is included. */
static u32 find_guard(struct typeflow *flow, u32 start, bool *inclusive)
{
	const struct x86_insn *insn = insn_of(flow, start - 1);

	if (insn->op == X86_JCC && (insn->cond == X86_ABOVE || insn->cond == X86_ABOVE_OR_EQUAL)) {
		*inclusive = insn->cond == X86_ABOVE;
		return start - 1;
	}
	vector__for_each(&typeflow__input(flow)->edges, edge) {
		insn = insn_of(flow, edge->from);
		if (edge->to == start && insn->op == X86_JCC &&
		    (insn->cond == X86_BELOW_OR_EQUAL || insn->cond == X86_BELOW)) {
			*inclusive = insn->cond == X86_BELOW_OR_EQUAL;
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
		const struct x86_insn *insn = insn_of(flow, guard - back);
		u64 limit = insn->src[0].size == 1 ? (u8)insn->imm : (u64)insn->imm;

		/* These leave the flags alone. */
		if (insn->op == X86_MOV || insn->op == X86_MOVZX || insn->op == X86_MOVSX ||
		    insn->op == X86_LEA || insn->op == X86_PUSH)
			continue;
		if ((insn->op == X86_CMP || insn->op == X86_SUB) &&
		    insn->src[1].kind == X86_IMMEDIATE && limit < MAX_CASES)
			return limit + inclusive;
		break;
	}
	return 0;
}

static bool match_load(struct typeflow *flow, u32 index, u8 size, struct typeflow_jump_table *table)
{
	const struct x86_insn *load = insn_of(flow, index);

	if (!load->loads || load->width != size || load->index == X86_NO_REG ||
	    (load->op != X86_MOV && load->op != X86_MOVSX && load->op != X86_JMP))
		return false;
	if (!load->disp_in_image && !image_address(flow, index, load->base, &table->address) &&
	    !(load->scale == 1 && image_address(flow, index, load->index, &table->address)))
		return false;

	table->address = load->disp + (load->disp_in_image ? 0 : table->address);
	table->size = size;
	table->nr_cases = count_cases(flow, index);
	return true;
}

bool x86_find_jump_table(struct typeflow *flow, u32 jump, struct typeflow_jump_table *table)
{
	u32 index = origin(flow, jump, &insn_of(flow, jump)->src[0]);
	const struct x86_insn *sum = insn_of(flow, index);
	struct x86_operand terms[2] = { sum->src[0], sum->src[1] };

	if (sum->op == X86_LEA && sum->scale == 1 && !sum->disp) {
		terms[0] = (struct x86_operand) { X86_REGISTER, sum->base, sizeof(u64), false };
		terms[1] = (struct x86_operand) { X86_REGISTER, sum->index, sizeof(u64), false };
	} else if (sum->op != X86_ADD) {
		table->is_absolute = true;
		return match_load(flow, index, sizeof(u64), table);
	}

	table->is_signed = true;
	for (int i = 0; i < 2; i++) {
		if (x86_is_reg(&terms[i]) && image_address(flow, index, terms[i].reg, &table->base))
			return match_load(flow, origin(flow, index, &terms[!i]), sizeof(s32),
					  table);
	}
	return false;
}
