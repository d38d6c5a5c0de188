// SPDX-License-Identifier: GPL-2.0
/*
 *	node = cached ? &cached->node : root->rb_node;
 *	container_of(node, struct area, node)->start
 *
 * Paths may agree on a list or tree node while only some know what it is in.  An
 * access that leaves the node is then in that struct.  Not if two paths know
 * different ones, nor for the head of a list, which is in another struct than its
 * entries.
 */
#include "../idiom.h"

/* Sets @result's outer place. */
static void find_owner(struct typeflow *flow, const struct ssa_def *def, bool with_loops,
		       struct ssa_def *result)
{
	struct flow_places set;
	struct phi_input input;

	if (dtype__size(result->place.type) > MAX_NODE_SIZE ||
	    !flow_place__is_aggregate(&result->place))
		return;

	for_each_phi_input(flow, def, with_loops, &input) {
		const struct flow_place *inherited = &flow__def(flow, input.value)->outer;

		flow__gather(flow, input.value, input.insn, &set);
		if (inherited->type && set.nr < MAX_PLACES) {
			set.at[set.nr] = *inherited;
			set.at[set.nr++].offset += input.value.offset;
		}
		for (u32 i = 0; i < set.nr; i++) {
			const struct flow_place *outer = &set.at[i];

			/* The head of a list is in another struct than its entries. */
			if ((input.value.ssa < TYPEFLOW_ENTRY + TYPEFLOW_NR_REGS &&
			     outer->offset <= input.value.offset) ||
			    outer->source == SOURCE_OBJECT ||
			    dtype__same(outer->type, result->place.type) ||
			    !flow_place__contains(outer, &result->place))
				continue;
			if (result->outer.type && !flow_place__same(outer, &result->outer)) {
				result->outer.type = NULL;
				return;
			}
			result->outer = *outer;
			result->outer.source = SOURCE_HINT;
			result->outer.is_doubtful = true;
			flow_place__rest_on(&result->outer, DATA_GUESS_NODE_OWNER);
		}
	}
}

/* Once an access has left a node for its owner, the node itself is in that owner too. */
static bool learn_owner(struct typeflow *flow, const struct access *access)
{
	const struct ssa_def *node = flow__def(flow, access->address);
	struct flow_place owner = node->outer;
	s64 offset = access->address.offset;

	if (!owner.type || access->address.scale != 1 ||
	    dtype__holds(node->place.type, (u64)node->place.offset + offset) ||
	    !dtype__holds(owner.type, (u64)owner.offset + offset))
		return false;

	owner.is_doubtful = false;
	return flow__add_fact(flow, typeflow__value(access->address.ssa, 0), owner,
			      access->insn);
}

const struct idiom node_owner_idiom = {
	.name			= "node_owner",
	.meaning		= "some paths know what the list or tree node is in",
	.learn_from_access	= learn_owner,
	.merged			= find_owner,
};
