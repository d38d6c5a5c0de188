// SPDX-License-Identifier: GPL-2.0
/* The variables in a stack frame, and which of its slots a callee can reach. */
#include <errno.h>
#include <linux/kernel.h>
#include "../flow.h"

/* How far a pointer into the frame may lead, if it is to no known variable. */
#define TEMPORARY_SIZE	128

void flow__take_address(struct typeflow *flow, s64 offset)
{
	s64 *taken = flow__is_in_frame(offset) ? flow__push(flow, &flow->taken) : NULL;

	if (taken)
		*taken = offset;
}

struct typeflow_value flow__frame_base(struct typeflow *flow,
				       const struct typeinfo_location *location)
{
	const struct typeflow_arch *arch = flow->input->arch;
	u8 reg = location->reg;
	u32 insn;

	if (location->index_scale)
		return LOST;
	if (reg == TYPEINFO_REG_FRAME)
		reg = flow->input->function->frame_reg;
	if (reg == TYPEINFO_REG_CFA)
		return typeflow__value(TYPEFLOW_FRAME, 0);
	if (reg == arch->sp && location->at_entry)
		return flow__entry_sp(flow);
	if (location->at_entry)
		return LOST;
	if (reg != arch->sp && reg != arch->fp)
		return location->is_scoped && !location->is_parameter && reg < TYPEFLOW_NR_REGS &&
		       flow->written & TYPEFLOW_REG(reg) &&
		       typeflow__is_at(flow->bases[reg], TYPEFLOW_FRAME) ?
		       flow->bases[reg] : LOST;

	/* What holds for a whole scope is meant for after the prologue. */
	if (location->is_scoped || location->reg == TYPEINFO_REG_FRAME)
		return reg == arch->sp ? flow->body_sp : flow->body_fp;

	insn = typeflow_input__insn_at(flow->input, location->start);
	return insn == TYPEFLOW_NONE ? LOST : typeflow__value_before(flow, insn, reg);
}

/* Whether @location is in the frame, not relative to a register like any other. */
bool flow__is_frame_based(struct typeflow *flow, const struct typeinfo_location *location)
{
	return location->reg >= TYPEFLOW_NR_REGS ||
	       (location->in_memory && flow__frame_base(flow, location).ssa == TYPEFLOW_FRAME);
}

/*
 * The cell that a value is spilled to.  A variable that has one place for its
 * whole scope may not be there yet, so that is left to its loads and stores.
 */
bool flow__slot_of(struct typeflow *flow, const struct typeinfo_location *location, u32 *cell)
{
	struct typeflow_value at = typeflow__plus(flow__frame_base(flow, location),
						  location->offset);

	if (!location->in_memory || location->is_scoped || location->at_entry)
		return false;

	vector__for_each(&flow->slots, slot) {
		if (slot->size == sizeof(u64) && !slot->is_exposed &&
		    typeflow__equal(at, typeflow__value(TYPEFLOW_FRAME, slot->offset))) {
			*cell = TYPEFLOW_NR_REGS + (slot - flow->slots.at);
			return true;
		}
	}
	return false;
}

static int compare_locals(const void *a, const void *b)
{
	const struct local *left = a, *right = b;

	return compare_numbers(left->start, right->start) ?:
	       compare_numbers(left->location, right->location);
}

void flow__find_locals(struct typeflow *flow)
{
	const struct typeinfo_function *function = flow->input->function;
	s64 reach = INT64_MIN;

	flow->locals.nr = 0;
	for (u32 i = 0; i < function->nr_locations; i++) {
		const struct typeinfo_location *location = &function->locations[i];
		struct typeflow_value at;
		struct local *local;
		u64 size;

		if (!location->in_memory || location->addend)
			continue;

		at = typeflow__plus(flow__frame_base(flow, location), location->offset);
		size = location->piece_size ?: dtype__size(location->type);
		if (!typeflow__is_at(at, TYPEFLOW_FRAME) || !flow__is_in_frame(at.offset) ||
		    size >= MAX_FRAME_SIZE)
			continue;

		local = flow__push(flow, &flow->locals);
		if (local)
			*local = (struct local) { location, at.offset, at.offset + size, 0 };
	}

	vector__sort(&flow->locals, compare_locals);
	vector__for_each(&flow->locals, local) {
		reach = max(reach, local->end);
		local->reach = reach;
	}
}

/* The local before @local, or the last if that is NULL, that holds @offset. */
const struct local *flow__previous_local(struct typeflow *flow, const struct local *local,
					 s64 offset)
{
	size_t n = local ? (size_t)(local - flow->locals.at) :
			   vector__rank(&flow->locals, start, offset);

	while (n-- && flow->locals.at[n].reach > offset) {
		if (flow->locals.at[n].end > offset)
			return &flow->locals.at[n];
	}
	return NULL;
}

static void find_extent(struct typeflow *flow, s64 offset, s64 *start, s64 *end)
{
	const struct local *local = NULL;

	*start = offset;
	*end = offset;
	while ((local = flow__previous_local(flow, local, offset))) {
		*start = min(*start, local->start);
		*end = max(*end, local->end);
	}
	if (*end != offset)
		return;

	*end = flow->input->function->nr_locations ? offset + TEMPORARY_SIZE : INT64_MAX;
	/* A temporary does not reach into the caller's frame, where arguments may be spilled. */
	if (offset < 0)
		*end = min_t(s64, *end, 0);
}

/* True if the last pass trusted a slot that it should not have. */
bool flow__expose_slots(struct typeflow *flow)
{
	bool found = false;

	vector__for_each(&flow->taken, taken) {
		s64 start, end;

		find_extent(flow, *taken, &start, &end);
		vector__for_each(&flow->slots, slot) {
			if (!slot->is_exposed && slot->offset >= start && slot->offset < end) {
				slot->is_exposed = true;
				found = true;
			}
		}
	}
	return found;
}
