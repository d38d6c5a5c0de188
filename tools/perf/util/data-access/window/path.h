/* SPDX-License-Identifier: GPL-2.0 */
/* The paths around an instruction, on their way to a window. */
#ifndef __PERF_DATA_ACCESS_WINDOW_PATH_H
#define __PERF_DATA_ACCESS_WINDOW_PATH_H

#include "../../typeflow/exact/replay.h"
#include "../graph.h"
#include "../window.h"

/* Each way, so that a set of them fits in a word. */
#define MAX_PATHS	32
#define MAX_STEPS	64
/* Of a window.  Each is computed for each sample. */
#define MAX_TERMS	256

enum direction { BEFORE, AFTER };

/**
 * struct path_step - an instruction that runs
 * @calls: the @depth calls that it is in, outermost first
 * @address: of its access, in the builder's formulas
 */
struct path_step {
	const struct graph_node	*node;
	const struct graph_node	*calls[WINDOW_MAX_DEPTH];
	u8			depth;
	struct formula		address;
};

/**
 * struct path - a way from the sample, which is its first step
 * @blamed: the step whose access the sample came after, or 0
 * @blame: enum window_blame of that
 * @is_decided: it has come far enough to show what ran last before the sample
 * @is_open: it may still grow
 * @is_loop: its last step is one of the others again
 * @is_cut: it stands for several ways on, for which there was no room
 * @origins: of a path before the sample, a hash of where each register's value is from
 */
struct path {
	u32			nr_steps;
	u8			blamed, blame;
	bool			is_decided, is_open, is_loop, is_cut;
	u64			origins[TYPEFLOW_NR_REGS];
	struct path_step	steps[MAX_STEPS];
};

/**
 * struct window_recipe - an access with one address, on some paths of one direction
 * @trusted: the paths on which the registers in @address mean what they do on @paths
 */
struct window_recipe {
	struct formula	address;
	u32		paths, trusted;
	u8		access, direction, blame;
};

/* None of @paths runs unless @test holds. */
struct window_guard {
	struct replay_test	test;
	u32			paths;
	u8			direction;
};

/**
 * struct window_builder - one window in the making
 * @inputs: a bit for each input of formulas that its samples have
 * @formulas: those of all its paths, of which the window gets the ones that matter
 * @births: the instruction that made each term of @replay
 */
struct window_builder {
	const struct typeflow_arch	*arch;
	struct access_solver		*solver;
	struct data_window		*window;
	const struct window_request	*request;
	u64				inputs;
	u32				nr_paths[2];
	struct path			paths[2][MAX_PATHS];
	struct formulas			formulas;
	struct replay			replay;
	u64				births[REPLAY_MAX_TERMS];
	int				err;
};

/* A jump to code out of line counts as a call too. */
static inline bool path_step__skips_callee(const struct path_step *step,
					   const struct path_step *next)
{
	u8 control = step->node->insn.control;

	return (control == TYPEFLOW_CALL || control == TYPEFLOW_CALL_INDIRECT ||
		step->node->flags & GRAPH_CLOBBERS_ALL) && (!next || next->depth <= step->depth);
}

/* Whether it has an access other than the push or pop of a return address. */
static inline bool path_step__touches_data(const struct path_step *step)
{
	const struct typeflow_insn *insn = &step->node->insn;

	if (insn->control == TYPEFLOW_CALL_INDIRECT || insn->control == TYPEFLOW_JUMP_INDIRECT)
		return insn->has_access && insn->access == DATA_ACCESS_LOAD;
	return insn->has_access && insn->control == TYPEFLOW_NEXT;
}

/* neighbours.c */

/**
 * struct neighbours - the steps that may come next to one
 * @has_unseen: so may code that is not followed
 * @has_more: so may others, for which there is no room
 */
struct neighbours {
	u32			nr;
	bool			has_unseen, has_more;
	struct path_step	steps[MAX_PATHS];
};

/* NULL if no instruction of a function starts there; *@result then says why. */
const struct graph_node *window_builder__node_at(struct window_builder *builder, u64 address,
						 u8 *result);
/* It goes into callees of up to @max_callee bytes. */
void window_builder__neighbours(struct window_builder *builder, const struct path_step *step,
				enum direction direction, u64 max_callee, struct neighbours *found);
/* The registers that the call at @node may change. */
u32 graph_node__clobbers(const struct graph_node *node);

/* walk.c: false if there are no paths. */
bool window_builder__walk(struct window_builder *builder, const struct path_step *sample);

/* guards.c: also fills in the addresses and origins of the path. */
void window_builder__replay(struct window_builder *builder, enum direction direction, u32 number);

/* recipes.c */
void window_builder__write_recipes(struct window_builder *builder);

#endif /* __PERF_DATA_ACCESS_WINDOW_PATH_H */
