/* SPDX-License-Identifier: GPL-2.0 */
/* The control flow graph of a solved function, in a few bytes for each instruction. */
#ifndef __PERF_DATA_ACCESS_GRAPH_H
#define __PERF_DATA_ACCESS_GRAPH_H

#include "solver.h"

struct access_function;
struct access_solution;

enum {
	GRAPH_FALLS_THROUGH	= 1 << 0,
	GRAPH_HAS_EDGE_IN	= 1 << 1,
	GRAPH_HAS_EDGE_OUT	= 1 << 2,
	GRAPH_HAS_UNSEEN_IN	= 1 << 3,	/* a handler, or code elsewhere, leads to it */
	GRAPH_RETURNS		= 1 << 4,
	GRAPH_LEAVES		= 1 << 5,	/* it may jump out of the function */
	GRAPH_CLOBBERS_ALL	= 1 << 6,	/* a call that may change more than is usual */
};

/* @distance is into the function's ranges, laid end to end. */
struct graph_insn {
	u32	distance:24;
	u32	flags:8;
};

struct graph_edges {
	struct typeflow_edge	*at;
	size_t			nr, room;
};

/**
 * struct access_graph - the instructions of a function, and the edges but those to the next
 * @edges: by @from once it has @nodes
 * @reversed: the same with @from and @to swapped, also sorted
 * @nodes: by instruction, each made when it is first asked for
 * @clobbered: the registers that a call need not keep
 */
struct access_graph {
	DECLARE_VECTOR(insns, struct graph_insn);
	struct graph_edges	edges, reversed;
	struct graph_node	**nodes;
	u32			clobbered;
};

/* An instruction, decoded.  It lasts as long as its binary. */
struct graph_node {
	struct typeflow_insn	insn;
	struct access_solution	*solution;
	u32			index;
	u8			flags;
};

/* Returns 0 or -ENOMEM. */
int access_graph__keep(struct access_graph *graph, struct access_function *function);
void access_graph__exit(struct access_graph *graph);

#endif /* __PERF_DATA_ACCESS_GRAPH_H */
