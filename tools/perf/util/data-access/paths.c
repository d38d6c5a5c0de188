// SPDX-License-Identifier: GPL-2.0
/* How likely two instructions of a function are to run together, with its loops cut. */
#include <linux/kernel.h>
#include "../disasm.h"
#include "../map_symbol.h"
#include "paths.h"
#include "solution.h"

#define MAX_NODES	16384
#define NO_NODE		UINT32_MAX
/* A loop is taken to go round so often. */
#define ROUNDS		16

/**
 * struct node - an instruction or, after those, a link in the list of the cases of switches
 * @chance: of coming here from the node that spread() started at
 * @parent: in the search
 * @later: the next node in an order in which each comes before those that it leads to
 * @rank: its place in that order, from 1
 * @header: of the loop that it closes, or NO_NODE
 * @nr_taken: how many of @next the search has followed
 */
struct node {
	u64	address, target;
	double	chance;
	u32	next[2], parent, later, rank, header;
	u8	control, nr_taken;
	bool	is_entered, is_seen, is_done;
};

struct graph {
	DECLARE_VECTOR(nodes, struct node);
};

static int compare_nodes(const void *a, const void *b)
{
	const struct node *x = a, *y = b;

	return compare_numbers(x->address, y->address);
}

static u32 node_at(const struct graph *graph, u64 address)
{
	size_t rank = vector__rank(&graph->nodes, address, address);

	return rank && graph->nodes.at[rank - 1].address == address ? rank - 1 : NO_NODE;
}

static int read_nodes(struct graph *graph, struct access_solver *solver,
		      const struct access_solution *solution)
{
	struct typeflow_insn insn;

	for (u32 i = 0; i < solution->nr_ranges; i++) {
		const struct typeinfo_range *range = &solution->ranges[i].range;

		for (u64 at = range->start;
		     at < range->end && access_solver__read_insn(solver, at, &insn);
		     at += insn.length ?: 1) {
			struct node *node = vector__push(&graph->nodes);

			if (!node || graph->nodes.nr > MAX_NODES)
				return node ? -E2BIG : -ENOMEM;
			node->address = at;
			node->target = insn.target;
			node->control = insn.control;
		}
	}
	vector__sort(&graph->nodes, compare_nodes);
	return 0;
}

/* An indirect jump is taken to lead to whatever nothing else leads to. */
static int link_nodes(struct graph *graph, u32 entry)
{
	u32 nr = graph->nodes.nr;

	for (u32 i = 0; i < nr; i++) {
		struct node *node = &graph->nodes.at[i];
		u8 control = node->control;
		bool goes_on = control != TYPEFLOW_JUMP && control != TYPEFLOW_JUMP_INDIRECT &&
			       control != TYPEFLOW_RETURN && control != TYPEFLOW_TRAP;

		node->next[0] = goes_on && i + 1 < nr ? i + 1 : NO_NODE;
		node->next[1] = control == TYPEFLOW_JUMP_INDIRECT ? nr : NO_NODE;
		if (control == TYPEFLOW_BRANCH || control == TYPEFLOW_JUMP)
			node->next[1] = node_at(graph, node->target);
		for (int j = 0; j < 2; j++) {
			if (node->next[j] < nr)
				graph->nodes.at[node->next[j]].is_entered = true;
		}
	}

	for (u32 i = 0; i < nr; i++) {
		struct node *link;

		if (i == entry || graph->nodes.at[i].is_entered)
			continue;
		link = vector__push(&graph->nodes);
		if (!link)
			return -ENOMEM;
		*link = (struct node){ .address = UINT64_MAX, .next = { i, graph->nodes.nr } };
	}
	return 0;
}

/* Depth first.  An edge to a node that is seen but not done closes a loop. */
static void cut_loops(struct graph *graph, u32 entry)
{
	struct node *nodes = graph->nodes.at;
	u32 first = NO_NODE, rank = graph->nodes.nr;

	vector__for_each(&graph->nodes, node)
		node->header = NO_NODE;
	nodes[entry].parent = NO_NODE;
	nodes[entry].is_seen = true;
	for (u32 at = entry; at != NO_NODE;) {
		struct node *node = &nodes[at];
		u32 next = node->nr_taken < 2 ? node->next[node->nr_taken] : NO_NODE;

		if (node->nr_taken == 2) {
			node->is_done = true;
			node->later = first;
			node->rank = rank--;
			first = at;
			at = node->parent;
		} else if (next < graph->nodes.nr && !nodes[next].is_seen) {
			nodes[next].is_seen = true;
			nodes[next].parent = at;
			at = next;
		} else {
			if (next < graph->nodes.nr && !nodes[next].is_done)
				node->header = next;
			if (next >= graph->nodes.nr || !nodes[next].is_done)
				node->next[node->nr_taken] = NO_NODE;
			node->nr_taken++;
		}
	}
}

/* Set @row to the chance of coming to each of @places from the node @start. */
static void spread(struct graph *graph, u32 start, const u32 *places, u32 nr, double *row)
{
	struct node *nodes = graph->nodes.at;

	vector__for_each(&graph->nodes, node)
		node->chance = node == &nodes[start];

	for (u32 at = start; at != NO_NODE; at = nodes[at].later) {
		const u32 *next = nodes[at].next;

		for (int i = 0; i < 2; i++) {
			if (next[i] != NO_NODE)
				nodes[next[i]].chance += nodes[at].chance /
							 (next[!i] == NO_NODE ? 1 : 2);
		}
	}
	for (u32 i = 0; i < nr; i++)
		row[i] = places[i] == NO_NODE ? 0 : nodes[places[i]].chance;
}

/* After spread() from @start: the rank of the header of the innermost loop around it, or 0. */
static u32 find_loop(const struct graph *graph, u32 start)
{
	const struct node *nodes = graph->nodes.at;
	u32 loop = 0;

	for (u32 at = start; at != NO_NODE; at = nodes[at].later) {
		if (nodes[at].chance && nodes[at].header != NO_NODE &&
		    nodes[nodes[at].header].rank <= nodes[start].rank)
			loop = max(loop, nodes[nodes[at].header].rank);
	}
	return loop;
}

static void compare_places(struct graph *graph, u32 entry, const u32 *places, u32 nr,
			   struct data_paths *paths)
{
	double *alone = paths->alone;
	u32 loops[DATA_PATHS_MAX_PLACES] = {};

	cut_loops(graph, entry);
	spread(graph, entry, places, nr, alone);
	for (u32 i = 0; i < nr; i++) {
		if (!alone[i])
			continue;
		spread(graph, places[i], places, nr, paths->with[i]);
		loops[i] = find_loop(graph, places[i]);
		paths->entry[i] = loops[i] ? 1.0 / ROUNDS : 1;
	}

	/* Bayes' rule gives the chance that a place has run before another. */
	for (u32 i = 0; i < nr; i++) {
		for (u32 j = 0; j < i && alone[i] && alone[j]; j++) {
			double both = max(alone[i] * paths->with[i][j],
					  alone[j] * paths->with[j][i]);

			paths->with[i][j] = both / alone[i] / (loops[j] < loops[i] ? ROUNDS : 1);
			paths->with[j][i] = both / alone[j] / (loops[i] < loops[j] ? ROUNDS : 1);
		}
	}
}

int data_access__find_paths(const struct arch *arch, const struct data_access_frame *frame,
			    const u64 *ips, u32 nr, struct data_paths *paths)
{
	struct objfile *binary = objfile__of(frame->ms, arch->typeflow->objfile);
	struct access_solver *solver = binary ? access_solver__of(arch->typeflow, binary) : NULL;
	u64 sampled = solver ? objfile__address(binary, frame->ms, frame->ip) : 0;
	const struct access_solution *solution;
	u32 places[DATA_PATHS_MAX_PLACES], entry;
	struct graph graph = {};
	int err;

	memset(paths, 0, sizeof(*paths));
	solution = solver ? access_solver__find_solution(solver, sampled) : NULL;
	if (!solution)
		return 0;

	err = read_nodes(&graph, solver, solution);
	entry = err ? NO_NODE : node_at(&graph, access_solution__entry(solution));
	if (entry != NO_NODE) {
		for (u32 i = 0; i < nr; i++)
			places[i] = node_at(&graph, sampled + ips[i] - frame->ip);
		err = link_nodes(&graph, entry);
		if (!err)
			compare_places(&graph, entry, places, nr, paths);
	}
	free(graph.nodes.at);
	return err == -E2BIG ? 0 : err;
}
