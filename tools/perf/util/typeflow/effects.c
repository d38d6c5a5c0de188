// SPDX-License-Identifier: GPL-2.0
/* What an instruction can do to registers and stack slots, and the record of it. */
#include <errno.h>
#include <string.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include "flow.h"

struct typeflow_value typeflow__get(struct typeflow *flow, u8 reg)
{
	if (flow->cells[reg].ssa == TYPEFLOW_LOST)
		typeflow__set(flow, reg, typeflow__unknown(flow));
	return flow->cells[reg];
}

static void note_frame_address(struct typeflow *flow, u8 reg, struct typeflow_value value)
{
	const struct typeflow_arch *arch = flow->input->arch;

	if (reg == arch->sp) {
		if (value.offset < flow->body_sp.offset)
			flow->body_sp = value;
	} else if (reg == arch->fp && flow->body_fp.ssa != TYPEFLOW_FRAME) {
		flow->body_fp = value;
	} else if (!typeflow__equal(value, flow->body_fp) &&
		   !typeflow__equal(value, flow->cells[arch->sp])) {
		/* Copies of these two are mostly dummy operands; see note_escape(). */
		flow__take_address(flow, value.offset);
	}
}

static void note_escape(struct typeflow *flow, struct typeflow_value value)
{
	if (typeflow__equal(value, flow->cells[flow->input->arch->sp]) &&
	    value.ssa == TYPEFLOW_FRAME)
		flow__take_address(flow, value.offset);
}

void typeflow__set(struct typeflow *flow, u8 reg, struct typeflow_value value)
{
	struct write *write = flow__push(flow, &flow->writes);

	if (write) {
		*write = (struct write) { .value = value, .reg = reg };
		flow->steps[flow->insn].nr_writes++;
	}
	if (typeflow__is_at(value, TYPEFLOW_FRAME))
		note_frame_address(flow, reg, value);
	flow->cells[reg] = value;
}

void typeflow__lose(struct typeflow *flow, u32 regs)
{
	for (; regs; regs &= regs - 1)
		flow->cells[__ffs(regs)] = LOST;
}

static struct access *current_access(struct typeflow *flow)
{
	u32 index = flow->steps[flow->insn].access;

	return index == TYPEFLOW_NONE ? NULL : &flow->accesses.at[index];
}

void typeflow__access(struct typeflow *flow, struct typeflow_value address, u32 width)
{
	struct access *access = flow__push(flow, &flow->accesses);

	if (!access)
		return;
	*access = (struct access) { .address = address, .insn = flow->insn, .width = width };
	flow->steps[flow->insn].access = flow->accesses.nr - 1;
}

void typeflow__classify(struct typeflow *flow, enum data_access_result result)
{
	struct access *access = current_access(flow);

	if (access)
		access->result = result;
}

static struct typeflow_value *slot_cell(struct typeflow *flow, const struct slot *slot)
{
	return &flow->cells[TYPEFLOW_NR_REGS + (slot - flow->slots.at)];
}

static struct typeflow_value *find_cell(struct typeflow *flow, struct typeflow_value address,
					u8 size)
{
	struct slot *added;

	if (!typeflow__is_at(address, TYPEFLOW_FRAME) || size < sizeof(u32))
		return NULL;

	vector__for_each(&flow->slots, slot) {
		if (slot->offset == address.offset && slot->size == size)
			return slot_cell(flow, slot);
	}
	if (TYPEFLOW_NR_REGS + flow->slots.nr == MAX_CELLS)
		return NULL;

	added = flow__push(flow, &flow->slots);
	if (!added)
		return NULL;
	*added = (struct slot) { .offset = address.offset, .size = size };
	*slot_cell(flow, added) = LOST;
	return slot_cell(flow, added);
}

/* A saved register or the canary is never part of a variable. */
static bool is_beyond_reach(struct typeflow_value value)
{
	return value.ssa == TYPEFLOW_CANARY ||
	       (value.ssa >= TYPEFLOW_ENTRY + TYPEFLOW_NR_ARGUMENTS &&
		value.ssa < TYPEFLOW_ENTRY + TYPEFLOW_NR_REGS);
}

static void lose_exposed_slots(struct typeflow *flow)
{
	vector__for_each(&flow->slots, slot) {
		if (slot->is_exposed && !is_beyond_reach(*slot_cell(flow, slot)))
			*slot_cell(flow, slot) = LOST;
	}
}

static void lose_slots(struct typeflow *flow, struct typeflow_value address, u32 width)
{
	if (!typeflow__is_based_on(flow, address, TYPEFLOW_FRAME))
		return;

	if (address.ssa != TYPEFLOW_FRAME || !width) {
		flow__take_address(flow, address.offset);
		lose_exposed_slots(flow);
		return;
	}
	vector__for_each(&flow->slots, slot) {
		if ((u64)slot->offset - address.offset < width ||
		    (u64)address.offset - slot->offset < slot->size)
			*slot_cell(flow, slot) = LOST;
	}
}

static void add_transfer(struct access *access, u32 offset, u8 size, struct typeflow_value value)
{
	if (access->nr_transfers < ARRAY_SIZE(access->transfers))
		access->transfers[access->nr_transfers++] = (struct transfer) {
			value, offset, size
		};
}

struct typeflow_value typeflow__load(struct typeflow *flow, u32 offset, u8 size)
{
	struct access *access = current_access(flow);
	struct typeflow_value address, value, *cell;

	if (!access)
		return LOST;

	address = typeflow__plus(access->address, offset);
	cell = find_cell(flow, address, size);
	if (cell && cell->ssa != TYPEFLOW_LOST) {
		value = *cell;
	} else {
		value = flow__new_def(flow, SSA_LOAD);
		flow__def(flow, value)->a = address;
		flow__def(flow, value)->size = size;
		if (cell)
			*cell = value;
	}
	if (cell)
		add_transfer(access, offset, size, value);
	return value;
}

void typeflow__store(struct typeflow *flow, u32 offset, u8 size, struct typeflow_value value)
{
	struct access *access = current_access(flow);
	struct typeflow_value address, *cell;

	if (!access)
		return;

	address = typeflow__plus(access->address, offset);
	lose_slots(flow, address, size);
	if (address.ssa != TYPEFLOW_FRAME)
		note_escape(flow, value);
	cell = find_cell(flow, address, size);
	if (cell)
		*cell = value;
	add_transfer(access, offset, size, value);
}

void typeflow__overwrite(struct typeflow *flow)
{
	struct access *access = current_access(flow);

	if (access)
		lose_slots(flow, access->address, access->width);
}

static struct call *add_call(struct typeflow *flow, const struct typeinfo_prototype *callee)
{
	struct call *call = flow__push(flow, &flow->calls);

	if (call) {
		*call = (struct call) { .callee = callee, .insn = flow->insn };
		memcpy(call->arguments, flow->cells, sizeof(call->arguments));
		flow->steps[flow->insn].call = flow->calls.nr - 1;
	}
	return call;
}

void typeflow__call(struct typeflow *flow, const struct typeinfo_prototype *callee,
		    struct typeflow_value target)
{
	struct call *call = add_call(flow, callee);

	if (call)
		call->target = target;
	for (int i = 0; i < TYPEFLOW_NR_ARGUMENTS; i++) {
		if (flow->input->insns[flow->insn].reads & 1U << i)
			note_escape(flow, flow->cells[i]);
	}
	/* A jump may stay in this function, and a tail call ends it. */
	if (flow->input->insns[flow->insn].falls_through)
		lose_exposed_slots(flow);
}

struct typeflow_value typeflow__result(struct typeflow *flow, u8 index)
{
	struct typeflow_value value = flow__new_def(flow, SSA_RESULT);

	flow__def(flow, value)->index = index;
	return value;
}

void typeflow__return(struct typeflow *flow)
{
	struct call *call = add_call(flow, &flow->input->function->prototype);

	if (call)
		call->is_return = true;
}
