// SPDX-License-Identifier: GPL-2.0
/* Questions about a function's instructions, and about what the trace made of them. */
#include "../flow.h"

static u32 find_in_range(const struct typeflow_input *input, u32 number, u64 address)
{
	const struct typeinfo_range *range = &input->function->ranges[number];
	u32 first = input->range_starts[number], nr = input->range_starts[number + 1] - first;
	DECLARE_VECTOR(insns, struct typeflow_insn) = { &input->insns.at[first], nr, 0 };
	u32 guess = (address - range->start) * nr / (range->end - range->start);

	/* If all instructions have one length, a division finds it. */
	if (insns.at[guess].address == address)
		return first + guess;
	return first + vector__rank(&insns, address, address) - 1;
}

u32 typeflow_input__insn_at(const struct typeflow_input *input, u64 address)
{
	for (u32 i = 0; i < input->function->nr_ranges; i++) {
		const struct typeinfo_range *range = &input->function->ranges[i];

		if (address >= range->start && address < range->end)
			return find_in_range(input, i, address);
	}
	return TYPEFLOW_NONE;
}

bool typeflow_input__is_in_got(const struct typeflow_input *input, u64 address)
{
	for (int i = 0; i < TYPEFLOW_NR_GOTS; i++) {
		if (address >= input->got[i].start && address < input->got[i].end)
			return true;
	}
	return false;
}

const struct typeflow_input *typeflow__input(const struct typeflow *flow)
{
	return flow->input;
}

u32 typeflow__block_start(struct typeflow *flow, u32 insn)
{
	return flow->blocks[flow__block_of(flow, insn)].first;
}

bool typeflow__is_orphan(struct typeflow *flow, u32 insn)
{
	const struct block *block = &flow->blocks[flow__block_of(flow, insn)];

	return insn && block->is_root && block->first == insn;
}

bool typeflow__is_classified(struct typeflow *flow, u32 insn)
{
	u32 access = flow->steps[insn].access;

	return access != TYPEFLOW_NONE && flow->accesses.at[access].result;
}

u32 typeflow__writer(struct typeflow *flow, u32 insn, u8 reg)
{
	for (u32 first = typeflow__block_start(flow, insn); insn-- > first;) {
		if (flow__insn(flow, insn)->writes & 1U << reg)
			return insn;
	}
	return TYPEFLOW_NONE;
}

struct typeflow_value typeflow__value_before(struct typeflow *flow, u32 insn, u8 reg)
{
	u32 writer = typeflow__writer(flow, insn, reg);

	if (writer == TYPEFLOW_NONE)
		return flow__cell(flow, flow->blocks[flow__block_of(flow, insn)].in, reg);

	for (u32 i = flow->steps[writer].nr_writes; i--;) {
		const struct write *write = &flow->writes.at[flow->steps[writer].first_write + i];

		if (write->reg == reg)
			return write->value;
	}
	return LOST;
}

u32 typeflow__saved_regs(struct typeflow *flow)
{
	u32 regs = 0;

	for (u32 reg = 0; reg < TYPEFLOW_NR_REGS; reg++)
		regs |= flow->saved_at[reg] ? TYPEFLOW_REG(reg) : 0;
	return regs;
}
