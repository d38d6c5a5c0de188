// SPDX-License-Identifier: GPL-2.0
/* What an instruction can do to registers and stack slots, and the record of it. */
#include <errno.h>
#include <linux/kernel.h>
#include "../flow.h"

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
		if (value.offset < flow->body_sp.offset &&
		    !flow__insn(flow, flow->insn)->makes_room_for_call)
			flow->body_sp = value;
	} else if (reg == arch->fp && flow->body_fp.ssa != TYPEFLOW_FRAME &&
		   (!flow->saved_at[reg] || flow->saved_at[reg] == value.offset)) {
		/* A frame pointer leads to the caller's.  Else it is a register like any other. */
		flow->body_fp = value;
	} else if (!typeflow__equal(value, flow->body_fp) &&
		   !typeflow__equal(value, flow->cells[arch->sp])) {
		/* Copies of these two are mostly dummy operands; see flow__note_escape(). */
		flow__take_address(flow, value.offset);
	}
}

void flow__note_escape(struct typeflow *flow, struct typeflow_value value)
{
	if (typeflow__equal(value, flow->cells[flow->input->arch->sp]) &&
	    value.ssa == TYPEFLOW_FRAME)
		flow__take_address(flow, value.offset);
}

/* A frame that is realigned, or has two parts of unknown size, needs a third base register. */
static void note_base(struct typeflow *flow, u8 reg, struct typeflow_value value)
{
	bool is_first = !(flow->written & TYPEFLOW_REG(reg));

	flow->written |= TYPEFLOW_REG(reg);
	if (is_first)
		flow->bases[reg] = flow->input->abi->saved & TYPEFLOW_REG(reg) ? value : LOST;
	if (flow__is_realigned(value) && !flow__is_realigned(flow->bases[reg]))
		flow->bases[reg] = value;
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
	note_base(flow, reg, value);
	flow->cells[reg] = value;
}

void typeflow__clobber(struct typeflow *flow, u32 regs)
{
	for_each_reg(reg, regs)
		typeflow__set(flow, reg, typeflow__unknown(flow));
}

static struct access *current_access(struct typeflow *flow)
{
	return flow->steps[flow->insn].access == TYPEFLOW_NONE ?
	       NULL : &flow->accesses.at[flow->accesses.nr - 1];
}

void typeflow__access(struct typeflow *flow, struct typeflow_value address, u32 width)
{
	struct access *access = flow__push(flow, &flow->accesses);

	if (!access)
		return;
	access->address = address;
	access->insn = flow->insn;
	access->width = width;
	if (flow->steps[flow->insn].access == TYPEFLOW_NONE)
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

static struct typeflow_value *known_cell(struct typeflow *flow, s64 offset, u8 size)
{
	vector__for_each(&flow->slots, slot) {
		if (slot->offset == offset && slot->size == size)
			return slot_cell(flow, slot);
	}
	return NULL;
}

static struct typeflow_value *find_cell(struct typeflow *flow, struct typeflow_value address,
					u8 size)
{
	struct typeflow_value *cell;
	struct slot *added;

	if (!typeflow__is_at(address, TYPEFLOW_FRAME) || size < sizeof(u32))
		return NULL;

	cell = known_cell(flow, address.offset, size);
	if (cell || TYPEFLOW_NR_REGS + flow->slots.nr == MAX_CELLS)
		return cell;

	added = flow__push(flow, &flow->slots);
	if (!added)
		return NULL;
	*added = (struct slot) { .offset = address.offset, .size = size };
	*slot_cell(flow, added) = LOST;
	return slot_cell(flow, added);
}

static s64 lane_offset(u8 vector, u8 lane)
{
	return VECTOR_FILE + vector * VECTOR_SIZE + lane * (s64)sizeof(u64);
}

struct typeflow_value typeflow__get_lane(struct typeflow *flow, u8 vector, u8 lane)
{
	struct typeflow_value *cell = known_cell(flow, lane_offset(vector, lane), sizeof(u64));

	return cell ? *cell : LOST;
}

void typeflow__set_lane(struct typeflow *flow, u8 vector, u8 lane, struct typeflow_value value)
{
	struct typeflow_value at = typeflow__value(TYPEFLOW_FRAME, lane_offset(vector, lane));
	struct typeflow_value *cell = find_cell(flow, at, sizeof(u64));

	flow__note_escape(flow, value);
	if (cell)
		*cell = value;
}

void typeflow__clobber_vectors(struct typeflow *flow, u32 vectors)
{
	vector__for_each(&flow->slots, slot) {
		u64 vector = (u64)(slot->offset - VECTOR_FILE) / VECTOR_SIZE;

		if (vector < BITS_PER_TYPE(vectors) && vectors & BIT(vector))
			*slot_cell(flow, slot) = LOST;
	}
}

/* A saved register or the canary is never part of a variable. */
static bool is_beyond_reach(struct typeflow *flow, struct typeflow_value value)
{
	return value.ssa == TYPEFLOW_CANARY ||
	       (value.ssa - TYPEFLOW_ENTRY < TYPEFLOW_NR_REGS &&
		!flow__is_parameter(flow, value.ssa));
}

void flow__lose_exposed_slots(struct typeflow *flow)
{
	vector__for_each(&flow->slots, slot) {
		if (slot->is_exposed && !is_beyond_reach(flow, *slot_cell(flow, slot)))
			*slot_cell(flow, slot) = LOST;
	}
}

static void lose_slots(struct typeflow *flow, struct typeflow_value address, u32 width)
{
	if (!typeflow__is_based_on(flow, address, TYPEFLOW_FRAME))
		return;

	if (address.ssa != TYPEFLOW_FRAME || !width) {
		flow__take_address(flow, address.offset);
		flow__lose_exposed_slots(flow);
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

static bool is_in_own_frame(struct typeflow_value address)
{
	return typeflow__is_at(address, TYPEFLOW_FRAME) && address.offset < 0;
}

/* Whether this may save or restore @reg, which the caller expects back. */
static bool may_move_saved(struct typeflow *flow, struct typeflow_value address, u8 size, u8 reg)
{
	return reg < TYPEFLOW_NR_REGS && flow->input->abi->saved & TYPEFLOW_REG(reg) &&
	       size == sizeof(u64) && is_in_own_frame(address);
}

static struct typeflow_value load(struct typeflow *flow, struct access *access, u32 offset, u8 size)
{
	struct typeflow_value address = typeflow__plus(access->address, offset), value, *cell;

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

struct typeflow_value typeflow__load(struct typeflow *flow, u32 offset, u8 size, u8 reg)
{
	struct access *access = current_access(flow);
	struct typeflow_value address, value;

	if (!access)
		return LOST;

	address = typeflow__plus(access->address, offset);
	if (may_move_saved(flow, address, size, reg) && flow->saved_at[reg] == address.offset) {
		if (!offset)
			access->result = DATA_ACCESS_STACK_OP;
		return typeflow__value(TYPEFLOW_ENTRY + reg, 0);
	}

	if (size != sizeof(u64) || !flow__load_runtime(flow, address, &value))
		value = load(flow, access, offset, size);
	if (value.ssa == TYPEFLOW_CANARY && !offset)
		access->result = DATA_ACCESS_CANARY;
	return value;
}

void typeflow__store(struct typeflow *flow, u32 offset, u8 size, struct typeflow_value value,
		     u8 reg)
{
	struct access *access = current_access(flow);
	struct typeflow_value address, *cell;

	if (!access)
		return;

	address = typeflow__plus(access->address, offset);
	if (may_move_saved(flow, address, size, reg) &&
	    typeflow__equal(value, typeflow__value(TYPEFLOW_ENTRY + reg, 0))) {
		flow->saved_at[reg] = address.offset;
		if (!offset)
			access->result = DATA_ACCESS_STACK_OP;
	} else if (value.ssa == TYPEFLOW_CANARY && typeflow__is_at(address, TYPEFLOW_FRAME) &&
		   !offset) {
		access->result = DATA_ACCESS_CANARY;
	}
	if (size < sizeof(u64))
		value = typeflow__narrow(flow, value);

	lose_slots(flow, address, size);
	if (address.ssa != TYPEFLOW_FRAME)
		flow__note_escape(flow, value);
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

/* Their values are not tracked, but they are saved before they are used. */
void typeflow__move_saved(struct typeflow *flow, u8 number, bool is_store)
{
	s64 *saved_at = &flow->saved_at[TYPEFLOW_NR_REGS + number];
	struct access *access = current_access(flow);

	if (!access || !is_in_own_frame(access->address))
		return;

	if (is_store && !*saved_at)
		*saved_at = access->address.offset;
	if (*saved_at == access->address.offset)
		access->result = DATA_ACCESS_STACK_OP;
}
