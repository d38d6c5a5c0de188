// SPDX-License-Identifier: GPL-2.0
/* Cut a function into basic blocks, order them, and find the live registers. */
#include <errno.h>
#include <string.h>
#include <linux/zalloc.h>
#include "../flow.h"

/* A block before it has its place in the order. */
struct node {
	u32	first, last;
	u32	first_edge, nr_edges, next_edge;
	u32	parent;
	u32	number;
	u32	root;
	bool	has_pred, is_seen;
};

struct graph {
	struct node			*nodes;
	u32				nr_nodes;
	DECLARE_VECTOR(edges, struct typeflow_edge);
};

static int compare_edges(const void *a, const void *b)
{
	const struct typeflow_edge *left = a, *right = b;

	return compare_numbers(left->from, right->from) ?: compare_numbers(right->to, left->to);
}

/* Leaves each instruction's node in its step. */
static int cut(struct typeflow *flow, struct graph *graph)
{
	const struct typeflow_input *input = flow->input;
	struct step *steps = flow->steps;

	for (u32 i = 0; i < input->insns.nr; i++)
		steps[i].block = !i || !input->insns.at[i - 1].falls_through;
	vector__for_each(&input->edges, edge) {
		steps[edge->to].block = 1;
		if (edge->from + 1 < input->insns.nr)
			steps[edge->from + 1].block = 1;
	}
	for (u32 i = 0; i < input->insns.nr; i++) {
		graph->nr_nodes += steps[i].block;
		steps[i].block = graph->nr_nodes - 1;
	}

	graph->nodes = calloc(graph->nr_nodes, sizeof(*graph->nodes));
	if (!graph->nodes)
		return -ENOMEM;
	for (u32 i = 0; i < input->insns.nr; i++) {
		if (i && steps[i].block != steps[i - 1].block)
			graph->nodes[steps[i].block].first = i;
		graph->nodes[steps[i].block].last = i;
	}
	return 0;
}

static void add_edge(struct typeflow *flow, struct graph *graph, u32 from, u32 to)
{
	struct typeflow_edge *edge = flow__push(flow, &graph->edges);

	if (edge)
		*edge = (struct typeflow_edge) { from, to };
}

static int connect_nodes(struct typeflow *flow, struct graph *graph)
{
	u32 nr = 0;

	for (u32 i = 0; i + 1 < graph->nr_nodes; i++) {
		if (flow__insn(flow, graph->nodes[i].last)->falls_through)
			add_edge(flow, graph, i, i + 1);
	}
	vector__for_each(&flow->input->edges, edge)
		add_edge(flow, graph, flow__block_of(flow, edge->from),
			 flow__block_of(flow, edge->to));

	vector__sort(&graph->edges, compare_edges);
	vector__for_each(&graph->edges, edge) {
		if (nr && !compare_edges(edge, &graph->edges.at[nr - 1]))
			continue;
		if (!graph->nodes[edge->from].nr_edges++)
			graph->nodes[edge->from].first_edge = nr;
		graph->nodes[edge->to].has_pred = true;
		graph->edges.at[nr++] = *edge;
	}
	graph->edges.nr = nr;
	return flow->err;
}

/* Number what @root newly reaches, from @first on.  Returns the next free number. */
static u32 number_tree(struct graph *graph, u32 root, u32 first, u32 *finished)
{
	struct node *nodes = graph->nodes;
	u32 at = root, nr = 0;

	nodes[root].is_seen = true;
	nodes[root].parent = TYPEFLOW_NONE;
	while (at != TYPEFLOW_NONE) {
		struct node *node = &nodes[at];
		u32 next;

		if (node->next_edge == node->nr_edges) {
			node->root = root;
			finished[nr++] = at;
			at = node->parent;
			continue;
		}
		next = graph->edges.at[node->first_edge + node->next_edge++].to;
		if (!nodes[next].is_seen) {
			nodes[next].is_seen = true;
			nodes[next].parent = at;
			at = next;
		}
	}
	for (u32 i = 0; i < nr; i++)
		nodes[finished[i]].number = first + nr - 1 - i;
	return first + nr;
}

static int number_nodes(struct graph *graph)
{
	u32 *finished = calloc(graph->nr_nodes, sizeof(*finished));
	u32 next;

	if (!finished)
		return -ENOMEM;

	next = number_tree(graph, 0, 0, finished);
	for (int in_cycle = 0; in_cycle < 2; in_cycle++) {
		for (u32 i = 0; i < graph->nr_nodes; i++) {
			if (!graph->nodes[i].is_seen && (in_cycle || !graph->nodes[i].has_pred))
				next = number_tree(graph, i, next, finished);
		}
	}
	free(finished);
	return 0;
}

/*
 * Padding and landing pads have an unknown state.  It must not spoil that of
 * the code they run into, so no edge joins what two roots reach.
 */
static bool edge_counts(const struct graph *graph, const struct typeflow_edge *edge)
{
	return graph->nodes[edge->from].root == graph->nodes[edge->to].root;
}

static int make_blocks(struct typeflow *flow, const struct graph *graph)
{
	u32 *link;

	flow->nr_blocks = graph->nr_nodes;
	flow->blocks = calloc(flow->nr_blocks, sizeof(*flow->blocks));
	flow->links = calloc(2 * graph->edges.nr + 1, sizeof(*flow->links));
	if (!flow->blocks || !flow->links)
		return -ENOMEM;

	vector__for_each(&graph->edges, edge)
		flow->blocks[graph->nodes[edge->to].number].nr_preds++;

	link = flow->links;
	for (u32 i = 0; i < graph->nr_nodes; i++) {
		const struct node *node = &graph->nodes[i];
		struct block *block = &flow->blocks[node->number];

		block->first = node->first;
		block->last = node->last;
		block->is_root = node->root == i;
		block->succs = link;
		block->preds = link + node->nr_edges;
		link = block->preds + block->nr_preds;
		block->nr_preds = 0;
		for (u32 insn = node->first; insn <= node->last; insn++)
			flow->steps[insn].block = node->number;
	}

	vector__for_each(&graph->edges, edge) {
		struct block *from = &flow->blocks[graph->nodes[edge->from].number];

		if (edge_counts(graph, edge))
			from->succs[from->nr_succs++] = graph->nodes[edge->to].number;
	}
	/* This leaves the edges that close a loop last. */
	for (u32 i = 0; i < flow->nr_blocks; i++) {
		for (u32 n = 0; n < flow->blocks[i].nr_succs; n++) {
			struct block *to = &flow->blocks[flow->blocks[i].succs[n]];

			to->preds[to->nr_preds++] = i;
			to->is_loop_head |= to <= &flow->blocks[i];
		}
	}
	return 0;
}

static bool update_live(struct typeflow *flow, struct block *block)
{
	const struct typeflow_arch *arch = flow->input->arch;
	u32 live = 0, before = block->live;

	for (u32 i = 0; i < block->nr_succs; i++)
		live |= flow->blocks[block->succs[i]].live;
	for (u32 i = block->last + 1; i-- > block->first;)
		live = (live & ~flow__insn(flow, i)->writes) | flow__insn(flow, i)->reads;

	block->live = live | 1U << arch->sp | 1U << arch->fp;
	return block->is_loop_head && block->live != before;
}

/* Only a live register is worth a phi. */
static void find_live(struct typeflow *flow)
{
	const int max_rounds = 8;
	bool again = true;

	for (int round = 0; again && round < max_rounds; round++) {
		again = false;
		for (u32 i = flow->nr_blocks; i--;)
			again |= update_live(flow, &flow->blocks[i]);
	}
	for (u32 i = 0; again && i < flow->nr_blocks; i++)
		flow->blocks[i].live = ~0U;
}

int flow__find_blocks(struct typeflow *flow)
{
	struct graph graph = {};
	int err;

	zfree(&flow->blocks);
	zfree(&flow->links);
	err = cut(flow, &graph) ?: connect_nodes(flow, &graph);
	if (!err)
		err = number_nodes(&graph) ?: make_blocks(flow, &graph);
	if (!err)
		find_live(flow);

	free(graph.nodes);
	free(graph.edges.at);
	return err;
}
