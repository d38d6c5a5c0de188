// SPDX-License-Identifier: GPL-2.0
/* Keep where each instruction of a function leads, once the rest of it is dropped. */
#include "function.h"
#include "graph.h"

static bool leaves(struct access_function *function, const struct typeflow_insn *insn)
{
	if (insn->control == TYPEFLOW_JUMP_INDIRECT)
		return !insn->has_targets;
	return (insn->control == TYPEFLOW_JUMP || insn->control == TYPEFLOW_BRANCH) &&
	       typeflow_input__insn_at(&function->input, insn->target) == TYPEFLOW_NONE;
}

static u8 flags_of(struct access_function *function, const struct typeflow_insn *insn,
		   u32 clobbered)
{
	/* Code that was moved out of line comes back, and follows no convention. */
	if (insn->links_fragment)
		return GRAPH_FALLS_THROUGH | GRAPH_CLOBBERS_ALL;

	return (insn->falls_through ? GRAPH_FALLS_THROUGH : 0) |
	       (insn->control == TYPEFLOW_RETURN ? GRAPH_RETURNS : 0) |
	       (leaves(function, insn) ? GRAPH_LEAVES : 0) |
	       (insn->callee && insn->writes & ~clobbered ? GRAPH_CLOBBERS_ALL : 0);
}

/* The instructions that the driver made up are left out. */
static void keep_edges(struct access_graph *graph, struct access_function *function)
{
	vector__for_each(&function->input.edges, edge) {
		if (edge->to >= function->nr_real)
			continue;

		if (edge->from < function->nr_real) {
			graph->insns.at[edge->from].flags |= GRAPH_HAS_EDGE_OUT;
			graph->insns.at[edge->to].flags |= GRAPH_HAS_EDGE_IN;
			graph->edges.at[graph->edges.nr++] = *edge;
		} else if (!edge->to ||
			   !access_function__insn(function, edge->to - 1)->links_fragment) {
			graph->insns.at[edge->to].flags |= GRAPH_HAS_UNSEEN_IN;
		}
	}
}

int access_graph__keep(struct access_graph *graph, struct access_function *function)
{
	const struct typeflow_input *input = &function->input;
	bool is_reached = true;
	u32 distance = 0;

	graph->insns.at = calloc(function->nr_real, sizeof(*graph->insns.at));
	graph->edges.at = calloc(input->edges.nr + 1, sizeof(*graph->edges.at));
	if (!graph->insns.at || !graph->edges.at)
		return -ENOMEM;

	graph->clobbered = typeflow_arch__usual_abi(input->arch, input->function)->clobbered;
	graph->insns.nr = function->nr_real;
	keep_edges(graph, function);

	for (u32 i = 0; i < function->nr_real; i++) {
		const struct typeflow_insn *insn = access_function__insn(function, i);
		struct graph_insn *kept = &graph->insns.at[i];

		/* Padding that nothing leads to must not count as a way into the next label. */
		is_reached |= !insn->is_padding || kept->flags & GRAPH_HAS_EDGE_IN;
		kept->flags |= is_reached ? flags_of(function, insn, graph->clobbered) : 0;
		if (!access_function__has_next(function, i))
			kept->flags &= ~GRAPH_FALLS_THROUGH;
		kept->distance = distance;
		distance += insn->length;
		is_reached = kept->flags & GRAPH_FALLS_THROUGH;
	}
	return 0;
}

void access_graph__exit(struct access_graph *graph)
{
	for (size_t i = 0; graph->nodes && i < graph->insns.nr; i++)
		free(graph->nodes[i]);
	free(graph->nodes);
	free(graph->insns.at);
	free(graph->edges.at);
	free(graph->reversed.at);
}
