// SPDX-License-Identifier: GPL-2.0
/*
 * Grow the paths around a sample, all by one step at a time, so that the nearest
 * forks are the ones that get room.  Each path before it names the access, if
 * any, that the sample came after.
 */
#include <stddef.h>
#include <linux/sizes.h>
#include "path.h"

/* How far back the access that stalled may lie: a compare, two branches, padding and a return. */
#define MAX_BLAME_STEPS		6

/* How far paths grow.  They go into callees of up to @callee bytes. */
struct reach {
	u32	paths, steps, callee;
};

/* A function that has just returned has the access that stalled. */
static const struct reach to_blame = { MAX_PATHS, MAX_STEPS, SZ_4K };
/* A larger callee would use up the steps that its caller's own accesses need. */
static const struct reach wide = { MAX_PATHS, MAX_STEPS, 256 };
static const struct reach narrow = { 4, 16, 0 };

static bool is_compare(const struct typeflow_insn *insn)
{
	return insn->control == TYPEFLOW_NEXT && insn->sets_flags && !insn->writes;
}

/* Whether the compares and branches between the sample and the last step, if any, need that. */
static bool is_waited_for(const struct path *path, const struct typeflow_insn *last)
{
	bool steers = false, needs_flags = false;
	u32 needs = 0;

	for (u32 i = 1; i < path->nr_steps - 1; i++) {
		const struct typeflow_insn *insn = &path->steps[i].node->insn;

		if (insn->control != TYPEFLOW_BRANCH && !is_compare(insn))
			continue;
		steers = true;
		needs |= insn->reads;
		needs_flags = insn->control == TYPEFLOW_BRANCH && !insn->reads;
	}
	return !steers || last->writes & needs || (needs_flags && last->sets_flags);
}

/*
 * A sample lands on the instruction that follows the one that stalled:
 *
 *	ldr  x0, [x0, #8]	stalls
 *	add  x1, x1, #1		gets the sample
 *
 * That may be the target of a branch that is fused with the access.  A few more
 * samples come after a jump or a return, or after a compare and a branch that
 * wait for the access.  Any other instruction in between took the time itself.
 */
static void decide(struct path *path)
{
	u32 last = path->nr_steps - 1;
	const struct path_step *step = &path->steps[last];
	const struct typeflow_insn *insn = &step->node->insn;
	bool is_fused = last == 2 && insn->sets_flags &&
			step[-1].node->insn.control == TYPEFLOW_BRANCH;

	if (path_step__skips_callee(step, step - 1)) {
		path->is_decided = true;
	} else if (path_step__touches_data(step)) {
		path->is_decided = true;
		if (is_waited_for(path, insn)) {
			path->blamed = last;
			path->blame = last == 1 || is_fused ? WINDOW_LAST : WINDOW_STEERED;
		}
	} else {
		path->is_decided = last == MAX_BLAME_STEPS ||
				   (insn->control == TYPEFLOW_NEXT && !insn->is_padding &&
				    !is_compare(insn));
	}
}

static bool has_step(const struct path *path, const struct path_step *step)
{
	/* A path can first meet itself only where it started, or at an end of an edge. */
	u32 nr = step->node->flags & (GRAPH_HAS_EDGE_IN | GRAPH_HAS_EDGE_OUT) ? path->nr_steps : 1;

	for (u32 i = 0; i < nr; i++) {
		if (path->steps[i].node == step->node &&
		    !memcmp(path->steps[i].calls, step->calls, sizeof(step->calls)))
			return true;
	}
	return false;
}

/* The step that closes a loop is kept, as it shows which way a branch went. */
static void append(struct path *path, const struct path_step *step)
{
	path->is_loop = has_step(path, step);
	path->steps[path->nr_steps++] = *step;
	path->is_open = !path->is_loop;
	if (!path->is_decided)
		decide(path);
}

static void copy_path(struct path *to, const struct path *from)
{
	memcpy(to, from, offsetof(struct path, steps) + from->nr_steps * sizeof(*from->steps));
}

static void grow(struct window_builder *builder, enum direction direction, struct path *path,
		 const struct reach *reach)
{
	struct path *paths = builder->paths[direction];
	u32 *nr_paths = &builder->nr_paths[direction];
	struct neighbours next;
	u32 nr_ways;

	window_builder__neighbours(builder, &path->steps[path->nr_steps - 1], direction,
				   reach->callee, &next);

	/* A way to a trap, or to a call that never returns, is taken not to be run. */
	if (!next.nr && !next.has_unseen && *nr_paths > 1) {
		if (path != &paths[--*nr_paths])
			copy_path(path, &paths[*nr_paths]);
		return;
	}

	path->is_open = false;
	nr_ways = next.nr + next.has_unseen;
	if (next.has_more || (nr_ways > 1 && *nr_paths + nr_ways - 1 > reach->paths)) {
		path->is_cut = true;
		return;
	}

	/* For code that is not followed, the path stays as it is. */
	for (u32 i = !next.has_unseen; i < next.nr; i++) {
		copy_path(&paths[*nr_paths], path);
		append(&paths[(*nr_paths)++], &next.steps[i]);
	}
	if (next.nr && !next.has_unseen)
		append(path, &next.steps[0]);
}

static void grow_all(struct window_builder *builder, enum direction direction,
		     const struct reach *reach)
{
	for (bool has_grown = true; has_grown && !builder->err;) {
		has_grown = false;
		for (u32 i = builder->nr_paths[direction]; i--;) {
			struct path *path = &builder->paths[direction][i];

			if (path->is_open && path->nr_steps < reach->steps &&
			    (reach != &to_blame || !path->is_decided)) {
				grow(builder, direction, path, reach);
				has_grown = true;
			}
		}
	}
}

static void start(struct window_builder *builder, enum direction direction,
		  const struct path_step *sample)
{
	struct path *path = builder->paths[direction];

	memset(path, 0, offsetof(struct path, steps));
	path->steps[path->nr_steps++] = *sample;
	path->is_open = true;
	path->is_decided = direction == AFTER;
	builder->nr_paths[direction] = 1;
}

/* Start at the instruction after @sample, on the one path that has come by way of that. */
static bool start_past(struct window_builder *builder, const struct path_step *sample)
{
	struct path *before = builder->paths[BEFORE];
	struct neighbours next;

	if (sample->node->insn.control != TYPEFLOW_NEXT)
		return false;

	window_builder__neighbours(builder, sample, AFTER, 0, &next);
	if (next.nr != 1 || next.has_unseen)
		return false;

	start(builder, BEFORE, next.steps);
	start(builder, AFTER, next.steps);
	append(before, sample);
	before->is_decided = true;
	return true;
}

bool window_builder__walk(struct window_builder *builder, const struct path_step *sample)
{
	const struct window_request *request = builder->request;
	const struct reach *further = request->is_wide ? &wide : &narrow;

	if (!request->is_past) {
		start(builder, BEFORE, sample);
		start(builder, AFTER, sample);
	} else if (!start_past(builder, sample)) {
		return false;
	}

	/* The blame comes first, so that it does not depend on what else is wanted. */
	grow_all(builder, BEFORE, &to_blame);
	if (request->regs || request->wants_nearby)
		grow_all(builder, BEFORE, further);
	if (request->regs && request->wants_nearby)
		grow_all(builder, AFTER, further);
	return true;
}
