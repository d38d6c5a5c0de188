// SPDX-License-Identifier: GPL-2.0
/* The transfer function's loads, stores and atomics. */
#include <linux/bitops.h>
#include "function.h"

#define SHADOW_STACK_REG	18
#define FIRST_CALLEE_SAVED	19
#define IS_VECTOR_ACCESS	(1U << 26)

/* The second register of a pair, or A64_NO_REG. */
static u8 data_reg(const struct a64_memory *mem, int n)
{
	return n ? mem->rt2 : mem->rt;
}

static bool is_callee_saved(u8 reg)
{
	return reg >= FIRST_CALLEE_SAVED && reg <= A64_LR;
}

/* Vector registers are not tracked, but d8-d15 are saved before they are used. */
static bool moves_saved_vector(struct a64_function *function, const struct a64_code *code,
			       s64 offset)
{
	const struct a64_memory *mem = &code->insn.mem;
	u32 reg = code->word & 31;
	s64 *saved_at = &function->saved_at[A64_NR_REGS + reg];

	if (!(code->word & IS_VECTOR_ACCESS) || reg < 8 || reg > 15 || mem->size != sizeof(u64))
		return false;

	if (mem->access == A64_STORE && !*saved_at)
		*saved_at = offset;
	return *saved_at == offset;
}

/* Whether this saves or restores @reg, which the caller expects back. */
static bool moves_saved_reg(struct a64_function *function, struct typeflow *flow,
			    const struct a64_insn *insn, u8 reg, struct typeflow_value address)
{
	if (!is_callee_saved(reg) || insn->mem.size != sizeof(u64))
		return false;
	if (insn->rn == SHADOW_STACK_REG && reg == A64_LR && insn->mem.addressing != A64_OFFSET)
		return true;
	if (!typeflow__is_at(address, TYPEFLOW_FRAME) || address.offset >= 0)
		return false;
	if (insn->mem.access == A64_LOAD)
		return function->saved_at[reg] == address.offset;
	if (!typeflow__equal(typeflow__get(flow, reg), typeflow__value(TYPEFLOW_ENTRY + reg, 0)))
		return false;

	function->saved_at[reg] = address.offset;
	return true;
}

static struct typeflow_value load(struct a64_function *function, struct typeflow *flow,
				  const struct a64_insn *insn, struct typeflow_value address, int n)
{
	const struct a64_memory *mem = &insn->mem;
	struct a64_binary *owner = function->owner;
	struct typeflow_value value;

	address = typeflow__plus(address, n * mem->size);
	if (moves_saved_reg(function, flow, insn, data_reg(mem, n), address)) {
		if (!n)
			typeflow__classify(flow, DATA_ACCESS_STACK_OP);
		return typeflow__value(TYPEFLOW_ENTRY + data_reg(mem, n), 0);
	}

	if (mem->size != sizeof(u64)) {
		value = typeflow__load(flow, n * mem->size, mem->size);
		if (typeflow__is_constant(value) && mem->is_signed)
			value.offset = (s32)value.offset;
		return value;
	}

	if (a64_is_in_symbol(function, flow, address, "__stack_chk_guard"))
		value = typeflow__value(TYPEFLOW_CANARY, 0);
	else if (!(objfile__is_kernel(owner->binary) &&
		   a64_kernel__load(function, flow, address, &value)) &&
		 !a64_user__load(owner, address, mem->addressing == A64_LITERAL, &value))
		value = typeflow__load(flow, n * mem->size, mem->size);

	if (value.ssa == TYPEFLOW_CANARY && !n)
		typeflow__classify(flow, DATA_ACCESS_CANARY);
	return value;
}

static void store(struct a64_function *function, struct typeflow *flow,
		  const struct a64_insn *insn, u8 reg, struct typeflow_value address, int n)
{
	struct typeflow_value value = a64_get(flow, reg);
	u8 size = insn->mem.size;

	if (moves_saved_reg(function, flow, insn, reg, typeflow__plus(address, n * size))) {
		if (!n)
			typeflow__classify(flow, DATA_ACCESS_STACK_OP);
	} else if (value.ssa == TYPEFLOW_CANARY && typeflow__is_at(address, TYPEFLOW_FRAME)) {
		if (!n)
			typeflow__classify(flow, DATA_ACCESS_CANARY);
	}
	typeflow__store(flow, n * size, size,
			size < sizeof(u64) ? typeflow__narrow(flow, value) : value);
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

static void transfer(struct a64_function *function, struct typeflow *flow,
		     const struct a64_insn *insn, struct typeflow_value address,
		     struct results *results)
{
	const struct a64_memory *mem = &insn->mem;
	int nr = (mem->rt != A64_NO_REG) + (mem->rt2 != A64_NO_REG);

	for (int n = 0; n < nr && mem->access != A64_STORE; n++)
		add_result(results, mem->access == A64_CAS ? mem->rs + n : data_reg(mem, n),
			   load(function, flow, insn, address, n));

	if (mem->access == A64_LOAD)
		return;
	if (mem->access == A64_SWAP && mem->rs != A64_NO_REG)
		store(function, flow, insn, mem->rs, address, 0);
	for (int n = 0; n < nr && (mem->access == A64_STORE || mem->access == A64_CAS); n++)
		store(function, flow, insn, data_reg(mem, n), address, n);

	/* A vector's store, or one that may fail or depends on what was there. */
	if (mem->access != A64_STORE || mem->is_exclusive || nr * mem->size != mem->width || !nr)
		typeflow__overwrite(flow);
}

void a64_update_memory(struct a64_function *function, struct typeflow *flow,
		       const struct a64_code *code)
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
	if (mem->access != A64_PREFETCH)
		transfer(function, flow, insn, address, &results);
	if (typeflow__is_at(address, TYPEFLOW_FRAME) && address.offset < 0 &&
	    moves_saved_vector(function, code, address.offset))
		typeflow__classify(flow, DATA_ACCESS_STACK_OP);

	for (int i = 0; i < results.nr; i++) {
		typeflow__set(flow, results.regs[i], results.values[i]);
		unexplained &= ~A64_REG(results.regs[i]);
	}
	for (; unexplained; unexplained &= unexplained - 1)
		typeflow__set(flow, __ffs(unexplained), typeflow__unknown(flow));
}
