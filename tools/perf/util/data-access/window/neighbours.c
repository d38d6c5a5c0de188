// SPDX-License-Identifier: GPL-2.0
/* Which instructions may run right before one, and right after: also across calls and returns. */
#include "../solution.h"
#include "path.h"

static int compare_edges(const void *a, const void *b)
{
	const struct typeflow_edge *left = a, *right = b;

	return compare_numbers(left->from, right->from) ?: compare_numbers(left->to, right->to);
}

/* Most graphs are never walked, so this waits until one is. */
static int index_graph(struct access_graph *graph)
{
	size_t nr = 0;

	if (vector__reserve(&graph->reversed, graph->edges.nr))
		return -ENOMEM;

	/* Many cases of a switch have one target. */
	vector__sort(&graph->edges, compare_edges);
	vector__for_each(&graph->edges, edge) {
		if (nr && !compare_edges(edge, &graph->edges.at[nr - 1]))
			continue;
		graph->reversed.at[nr] = (struct typeflow_edge) { edge->to, edge->from };
		graph->edges.at[nr++] = *edge;
	}
	graph->edges.nr = graph->reversed.nr = nr;
	vector__sort(&graph->reversed, compare_edges);

	graph->nodes = calloc(graph->insns.nr, sizeof(*graph->nodes));
	return graph->nodes ? 0 : -ENOMEM;
}

static const struct graph_node *node_of(struct window_builder *builder,
					struct access_solution *solution, u32 index)
{
	struct access_graph *graph = &solution->graph;
	struct graph_node *node;
	u64 address;

	if (graph->nodes && graph->nodes[index])
		return graph->nodes[index];

	node = graph->nodes || !index_graph(graph) ? malloc(sizeof(*node)) : NULL;
	if (!node) {
		builder->err = -ENOMEM;
		return NULL;
	}

	node->solution = solution;
	node->index = index;
	node->flags = graph->insns.at[index].flags;
	address = access_solution__address(solution, graph->insns.at[index].distance);
	if (access_solver__read_insn(builder->solver, address, &node->insn))
		graph->nodes[index] = node;
	else
		free(node);
	return graph->nodes[index];
}

const struct graph_node *window_builder__node_at(struct window_builder *builder, u64 address,
						 u8 *result)
{
	struct access_solution *solution = access_solver__find_solution(builder->solver, address);
	u64 distance;
	size_t rank;

	*result = (solution ?: access_solver__solve(builder->solver, address))->result ?:
		  DATA_ACCESS_NO_INSN;
	solution = solution ?: access_solver__find_solution(builder->solver, address);
	if (!solution)
		return NULL;

	distance = access_solution__distance(solution, address);
	rank = vector__rank(&solution->graph.insns, distance, distance);
	return rank && solution->graph.insns.at[rank - 1].distance == distance ?
	       node_of(builder, solution, rank - 1) : NULL;
}

u32 graph_node__clobbers(const struct graph_node *node)
{
	return node->flags & GRAPH_CLOBBERS_ALL ? ~0U : node->solution->graph.clobbered;
}

/* The entry of the function that @node calls or jumps to, unless that is too large. */
static const struct graph_node *callee_of(struct window_builder *builder,
					  const struct graph_node *node, u64 max_size)
{
	struct objfile *binary = builder->solver->binary;
	const struct objfile_symbol *symbol;
	const struct graph_node *entry;
	u8 control = node->insn.control, result;
	u64 target;

	if (control != TYPEFLOW_CALL && control != TYPEFLOW_JUMP && control != TYPEFLOW_BRANCH)
		return NULL;

	target = builder->arch->follow_stubs(binary, node->insn.target);
	symbol = objfile__symbol_at(binary, target);
	if (!symbol || symbol->start != target || symbol->size > max_size ||
	    !symbol->is_function || symbol->is_undefined || access_symbol__is_ifunc(symbol))
		return NULL;

	entry = window_builder__node_at(builder, target, &result);
	return entry && !entry->index ? entry : NULL;
}

/* Add @node, in the same calls as @like. */
static void add(struct neighbours *found, const struct path_step *like,
		const struct graph_node *node)
{
	if (!node) {
		found->has_unseen = true;
	} else if (found->nr == MAX_PATHS) {
		found->has_more = true;
	} else {
		found->steps[found->nr] = *like;
		found->steps[found->nr++].node = node;
	}
}

static struct path_step inside(const struct path_step *step, const struct graph_node *call)
{
	struct path_step inner = *step;

	inner.calls[inner.depth++] = call;
	return inner;
}

/* From a function's entry back to its call, or from a return on to what follows that. */
static void add_caller(struct window_builder *builder, const struct path_step *step,
		       enum direction direction, struct neighbours *found)
{
	struct path_step outer = *step;
	const struct graph_node *call;

	if (!step->depth) {
		builder->window->wants_caller = !builder->request->caller;
		found->has_unseen = true;
		return;
	}

	call = outer.calls[--outer.depth];
	outer.calls[outer.depth] = NULL;
	if (direction == BEFORE)
		add(found, &outer, call);
	else if (call->flags & GRAPH_FALLS_THROUGH)
		add(found, &outer, node_of(builder, call->solution, call->index + 1));
}

static void add_edges(struct window_builder *builder, const struct path_step *step,
		      const struct graph_edges *edges, struct neighbours *found)
{
	const struct graph_node *node = step->node;

	for (size_t n = vector__rank(edges, from, node->index);
	     n-- && edges->at[n].from == node->index && !found->has_more;)
		add(found, step, node_of(builder, node->solution, edges->at[n].to));
}

/* @before runs on into @step.  If it is a call, so do the returns of its callee. */
static void add_previous(struct window_builder *builder, const struct path_step *step,
			 const struct graph_node *before, u64 max_callee, struct neighbours *found)
{
	const struct graph_node *entry = NULL;
	u8 exits = 0;

	if (before && before->insn.control == TYPEFLOW_CALL && step->depth < WINDOW_MAX_DEPTH)
		entry = callee_of(builder, before, max_callee);
	if (entry) {
		const struct access_graph *graph = &entry->solution->graph;
		struct path_step inner = inside(step, before);

		for (u32 i = 0; i < graph->insns.nr && !found->has_more; i++) {
			exits |= graph->insns.at[i].flags & (GRAPH_RETURNS | GRAPH_LEAVES);
			if (graph->insns.at[i].flags & GRAPH_RETURNS)
				add(found, &inner, node_of(builder, entry->solution, i));
		}
	}
	if (exits != GRAPH_RETURNS)
		add(found, step, before);
}

static void find_before(struct window_builder *builder, const struct path_step *step,
			u64 max_callee, struct neighbours *found)
{
	const struct graph_node *node = step->node;
	const struct access_graph *graph = &node->solution->graph;

	if (!node->index)
		add_caller(builder, step, BEFORE, found);
	else if (graph->insns.at[node->index - 1].flags & GRAPH_FALLS_THROUGH)
		add_previous(builder, step, node_of(builder, node->solution, node->index - 1),
			     max_callee, found);
	if (node->flags & GRAPH_HAS_EDGE_IN)
		add_edges(builder, step, &graph->reversed, found);

	/* Nothing that is known leads to a case of a switch whose table was not found. */
	found->has_unseen |= node->flags & GRAPH_HAS_UNSEEN_IN || !found->nr;
}

static void find_after(struct window_builder *builder, const struct path_step *step, u64 max_callee,
		       struct neighbours *found)
{
	const struct graph_node *node = step->node, *entry = NULL;

	if (node->insn.control == TYPEFLOW_CALL && node->flags & GRAPH_FALLS_THROUGH &&
	    step->depth < WINDOW_MAX_DEPTH)
		entry = callee_of(builder, node, max_callee);

	if (entry) {
		struct path_step inner = inside(step, node);

		add(found, &inner, entry);
	} else if (node->flags & GRAPH_FALLS_THROUGH) {
		add(found, step, node_of(builder, node->solution, node->index + 1));
	}
	if (node->flags & GRAPH_RETURNS)
		add_caller(builder, step, AFTER, found);
	if (node->flags & GRAPH_LEAVES)
		add(found, step, callee_of(builder, node, max_callee));
	if (node->flags & GRAPH_HAS_EDGE_OUT)
		add_edges(builder, step, &node->solution->graph.edges, found);
}

void window_builder__neighbours(struct window_builder *builder, const struct path_step *step,
				enum direction direction, u64 max_callee, struct neighbours *found)
{
	found->nr = 0;
	found->has_unseen = found->has_more = false;
	if (direction == BEFORE)
		find_before(builder, step, max_callee, found);
	else
		find_after(builder, step, max_callee, found);
}
