// SPDX-License-Identifier: GPL-2.0
/* Backwards: a value has the type that it is passed, returned or stored as. */
#include "../idiom.h"

/* @value is used as a @type.  True if that is news. */
static bool learn(struct typeflow *flow, struct typeflow_value value, struct dtype *type,
		  enum flow_source source, enum data_guess guess, u32 insn)
{
	struct flow_place place = flow_place__behind(type, source);
	const struct ssa_def *def = flow__def(flow, value);

	if (!place.type || typeflow__is_constant(value))
		return false;

	/* A static variable has its own type, which says more than a pointer to a scalar. */
	if (source == SOURCE_USE && value.ssa == TYPEFLOW_IMAGE &&
	    !flow_place__is_aggregate(&place))
		return false;
	if (def->meaning == MEANS_POINTER && value.scale == 1) {
		struct flow_place known = def->place;

		known.offset = (u64)known.offset + value.offset;
		if (flow_place__contains(&known, &place) &&
		    !dtype__plain(known.type)->is_declaration &&
		    dtype__plain(known.type)->kind != DTYPE_UNION)
			return false;
	}
	place.guess = guess;
	return flow__add_fact(flow, value, place, insn);
}

static bool learn_from_access(struct typeflow *flow, const struct access *access, u32 since)
{
	bool added = false;

	for (u32 i = 0; !access->result && i < access->nr_transfers; i++) {
		const struct transfer *transfer = &access->transfers[i];
		struct typeflow_value address = typeflow__plus(access->address, transfer->offset);
		struct dtype *pointer;
		struct flow_place holder;

		if (transfer->size != sizeof(u64) || typeflow__is_constant(transfer->value) ||
		    (since && flow__changed_at(flow, address) <= since))
			continue;

		pointer = flow__pointer_at(flow, address, access->insn, &holder);
		if (pointer && !holder.is_doubtful)
			added |= learn(flow, transfer->value, pointer,
				       access->address.ssa == TYPEFLOW_FRAME ? SOURCE_VARIABLE :
										  SOURCE_USE,
				       holder.guess, access->insn);
	}
	return added;
}

static bool learn_from_call(struct typeflow *flow, const struct call *call, u32 since)
{
	struct typeflow_convention convention;
	enum data_guess guess;
	bool added = false;

	if (since && flow__def(flow, call->target)->changed <= since)
		return false;

	guess = flow__convention(flow, call, &convention);
	if (call->is_return && !call->callee->follows_abi)
		return false;

	for_each_reg(reg, call->regs) {
		added |= learn(flow, flow__argument(flow, call, reg),
			       (call->is_return ? convention.results : convention.arguments)[reg],
			       SOURCE_USE, guess, call->insn);
	}
	return added;
}

/* Only what changed after @since can teach anything new.  True if something did. */
bool flow__learn_from_uses(struct typeflow *flow, u32 since)
{
	bool added = false;

	vector__for_each(&flow->accesses, access) {
		added |= learn_from_access(flow, access, since);
		added |= idioms__any(learn_from_access, flow, access);
	}
	vector__for_each(&flow->calls, call)
		added |= learn_from_call(flow, call, since);

	for (u32 i = flow->defs.nr; i--;) {
		if (flow->defs.at[i].nr_facts)
			added |= idioms__any(learn_from_def, flow, i, since);
	}
	added |= idioms__any(add_live_ranges, flow);
	return flow__index_live_ranges(flow) || added;
}
