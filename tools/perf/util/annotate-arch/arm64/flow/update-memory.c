// SPDX-License-Identifier: GPL-2.0
/* Lower loads, stores and atomics. */
#include "flow.h"

#define SHADOW_STACK_REG	18
#define IS_VECTOR_ACCESS	(1U << 26)

/* The second register of a pair, or A64_NO_REG. */
static u8 data_reg(const struct a64_memory *mem, int n)
{
	return n ? mem->rt2 : mem->rt;
}

static struct typeflow_value load(struct typeflow *flow, const struct a64_insn *insn, int n)
{
	const struct a64_memory *mem = &insn->mem;
	struct typeflow_value value = typeflow__load(flow, n * mem->size, mem->size,
						     data_reg(mem, n));

	if (typeflow__is_constant(value) && mem->is_signed)
		value.offset = (s32)value.offset;
	return value;
}

static void store(struct typeflow *flow, const struct a64_insn *insn, u8 reg, int n)
{
	typeflow__store(flow, n * insn->mem.size, insn->mem.size, a64_get(flow, reg), reg);
}

/* The return address may go to a shadow call stack, and a callee keeps d8-d15 too. */
static void note_other_saves(struct typeflow *flow, const struct a64_code *code)
{
	const struct a64_memory *mem = &code->insn.mem;
	u32 reg = code->word & 31;

	if (mem->size != sizeof(u64))
		return;
	if (code->insn.rn == SHADOW_STACK_REG && mem->rt == A64_LR && mem->addressing != A64_OFFSET)
		typeflow__classify(flow, DATA_ACCESS_STACK_OP);
	if (code->word & IS_VECTOR_ACCESS && reg >= 8 && reg <= 15)
		typeflow__move_saved(flow, reg, mem->access == A64_STORE);
}

/* The registers that the instruction has set so far, and their values. */
struct results {
	u8			regs[3];
	struct typeflow_value	values[3];
	int			nr;
};

static void add_result(struct results *results, u8 reg, struct typeflow_value value)
{
	if (reg < A64_NR_REGS) {
		results->regs[results->nr] = reg;
		results->values[results->nr++] = value;
	}
}

static void transfer(struct typeflow *flow, const struct a64_insn *insn, struct results *results)
{
	const struct a64_memory *mem = &insn->mem;
	int nr = (mem->rt != A64_NO_REG) + (mem->rt2 != A64_NO_REG);

	for (int n = 0; n < nr && mem->access != A64_STORE; n++)
		add_result(results, mem->access == A64_CAS ? mem->rs + n : data_reg(mem, n),
			   load(flow, insn, n));

	if (mem->access == A64_LOAD)
		return;
	if (mem->access == A64_SWAP && mem->rs != A64_NO_REG)
		store(flow, insn, mem->rs, 0);
	for (int n = 0; n < nr && (mem->access == A64_STORE || mem->access == A64_CAS); n++)
		store(flow, insn, data_reg(mem, n), n);

	/* A vector's store, or one that may fail or depends on what was there. */
	if (mem->access != A64_STORE || mem->is_exclusive || nr * mem->size != mem->width || !nr)
		typeflow__overwrite(flow);
}

void a64_update_memory(struct typeflow *flow, const struct a64_code *code)
{
	const struct a64_insn *insn = &code->insn;
	const struct a64_memory *mem = &insn->mem;
	struct typeflow_value address, base;
	struct results results = {};
	u32 unexplained = insn->writes;

	if (mem->addressing == A64_LITERAL) {
		address = typeflow__value(TYPEFLOW_IMAGE, insn->target);
	} else if (mem->addressing == A64_OPAQUE) {
		address = typeflow__unknown(flow);
	} else {
		base = a64_get(flow, insn->rn);
		address = typeflow__add(flow, base, a64_operand(flow, insn));
		if (mem->addressing != A64_OFFSET)
			add_result(&results, insn->rn, address);
		if (mem->addressing == A64_POST_INDEX)
			address = base;
	}

	typeflow__access(flow, address, mem->width);
	if (a64_moves_lanes(code))
		a64_transfer_lanes(flow, code);
	else if (mem->access != A64_PREFETCH)
		transfer(flow, insn, &results);
	note_other_saves(flow, code);

	for (int i = 0; i < results.nr; i++) {
		typeflow__set(flow, results.regs[i], results.values[i]);
		unexplained &= ~TYPEFLOW_REG(results.regs[i]);
	}
	typeflow__clobber(flow, unexplained);
}
