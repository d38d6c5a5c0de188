// SPDX-License-Identifier: GPL-2.0
/* Whether what holds in one block must hold in another. */
#include <string.h>
#include "../flow.h"

/* Blocks that one question about paths may visit. */
#define MAX_SEARCH	128

static u32 common_dominator(const struct block *blocks, u32 a, u32 b)
{
	while (a != b) {
		if (a > b)
			a = blocks[a].idom;
		else
			b = blocks[b].idom;
	}
	return a;
}

/* Edges that close loops are left out: they matter only in irreducible ones. */
void flow__find_dominators(struct typeflow *flow)
{
	struct block *blocks = flow->blocks;

	memset(flow->paths, 0, sizeof(flow->paths));
	for (u32 i = 0; i < flow->nr_blocks; i++) {
		struct block *block = &blocks[i];

		block->idom = block->is_root ? 0 : block->preds[0];
		for (u32 n = 1; n < block->nr_preds && block->preds[n] < i; n++)
			block->idom = common_dominator(blocks, block->idom, block->preds[n]);
		block->dom_size = 1;
		block->unwinds = flow__insn(flow, block->first)->is_unwinder;
	}

	/* First as a distance from the dominator's number. */
	for (u32 i = flow->nr_blocks - 1; i; i--) {
		blocks[i].dom_first = blocks[blocks[i].idom].dom_size;
		blocks[blocks[i].idom].dom_size += blocks[i].dom_size;
	}
	for (u32 i = 1; i < flow->nr_blocks; i++)
		blocks[i].dom_first += blocks[blocks[i].idom].dom_first;
}

/*
 * Any way from @from to @to leads through the highest dominator of @to that comes after
 * @from.  That rules out most pairs, such as two cases of a switch, with no search.
 */
static bool may_reach(struct typeflow *flow, u32 from, u32 to)
{
	const struct block *block = &flow->blocks[to];

	if (flow__dominates(flow, from, to))
		return true;

	/* That does not hold of a loop with two ways in. */
	while (block->idom > from && !block->is_loop_head)
		block = &flow->blocks[block->idom];
	return block->is_root || block->is_loop_head ||
	       (block->nr_preds > 1 && flow__dominates(flow, block->idom, from));
}

/* Within one turn of any loop around @from, as the next turn has new values. */
static enum flow_path search_paths(struct typeflow *flow, u32 from, u32 to)
{
	bool reaches = false, avoids = false;
	u32 queue[MAX_SEARCH], nr = 0;

	if (!may_reach(flow, from, to))
		return PATH_NEVER;

	flow->nr_searches++;
	queue[nr++] = from;
	for (u32 i = 0; i < nr && !(reaches && avoids); i++) {
		const struct block *block = &flow->blocks[queue[i]];

		avoids |= !block->nr_succs ||
			  (block->nr_succs == 1 && flow->blocks[block->succs[0]].unwinds);
		for (u32 n = 0; n < block->nr_succs; n++) {
			u32 next = block->succs[n];

			if (next == to) {
				reaches = true;
			} else if (flow->blocks[next].unwinds) {
				/* Facts about later code do not hold after an exception. */
				reaches |= flow__dominates(flow, next, to);
			} else if (next <= from || next > to || nr == MAX_SEARCH) {
				avoids = true;
			} else if (flow->blocks[next].seen != flow->nr_searches) {
				flow->blocks[next].seen = flow->nr_searches;
				queue[nr++] = next;
			}
		}
	}
	if (!reaches)
		return flow__dominates(flow, from, to) ? PATH_SOMETIMES : PATH_NEVER;
	return avoids ? PATH_SOMETIMES : PATH_ALWAYS;
}

/* Each access in a block asks of the same facts. */
enum flow_path flow__leads_to(struct typeflow *flow, u32 from, u32 to)
{
	struct known_path *known = &flow->paths[(from * 37 + to) % NR_KNOWN_PATHS];

	if (from > to)
		return PATH_NEVER;
	if (!known->is_set || known->from != from || known->to != to)
		*known = (struct known_path) { from, to, search_paths(flow, from, to), true };
	return known->path;
}
