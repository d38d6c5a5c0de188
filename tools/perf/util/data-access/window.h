/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A window is the code that runs just before and after one instruction: some
 * paths that end there, and some that start there.  It is worked out once.  A
 * sample's registers then rule paths out, and give the addresses on the others.
 */
#ifndef __PERF_DATA_ACCESS_WINDOW_H
#define __PERF_DATA_ACCESS_WINDOW_H

#include "../data-access.h"
#include "../typeflow/exact/formula.h"

/* How many calls deep a path may be, counted from the sample's caller. */
#define WINDOW_MAX_DEPTH	3
#define WINDOW_MAX_ACCESSES	64

/* How well an access fits as the one that the sample waited for. */
enum window_blame {
	WINDOW_INNOCENT,
	WINDOW_STEERED,		/* only jumps, a return, or a branch on its value lie between */
	WINDOW_LAST,		/* nothing lies between, or only the branch that it is fused with */
};

/**
 * struct window_request - what a window is made for
 * @caller: the distance from the sample to its function's return address, or 0
 * @regs: the general registers that the samples have
 * @has_flags: they have the flags too
 * @is_past: the sampled instruction has run and is the one to blame, so the registers are
 *	those at the next.  A branch then has no window, as nothing says where it went.
 * @wants_nearby: else only the accesses that may have stalled are kept
 * @is_wide: follow all the paths that fit, and calls too, which takes ten times as long
 */
struct window_request {
	s64	caller;
	u32	regs;
	bool	has_flags;
	bool	is_past;
	bool	wants_nearby;
	bool	is_wide;
};

/**
 * struct window_access - an instruction that touches memory
 * @places: its distance from the sample, then those of the return addresses of the
 *	calls that it is in, innermost first.  The outermost is in the window's
 *	caller if it has one, else in the sampled function.
 * @kind: enum data_access_kind
 */
struct window_access {
	s64	places[1 + WINDOW_MAX_DEPTH];
	u8	nr_places;
	u8	kind;
};

/* A way in which an access runs, and a test that holds on some paths; see window/recipes.c. */
struct window_recipe;
struct window_guard;

/**
 * struct data_window - all that is kept of the code around an instruction
 * @accesses: nearest first
 * @paths: a bit for each path before the sample, and after it
 * @undecided: the paths before it that end too soon to show what ran last
 * @address: of the sampled instruction, in its binary
 * @result: if there are no paths, enum data_access_result says why
 * @wants_caller: some path leaves the function, so request.caller would add to it
 * @would_widen: request.is_wide may add to it
 */
struct data_window {
	DECLARE_VECTOR(accesses, struct window_access);
	DECLARE_VECTOR(recipes, struct window_recipe);
	DECLARE_VECTOR(guards, struct window_guard);
	struct formulas	formulas;
	u32		paths[2], undecided;
	u64		address;
	u8		result;
	bool		wants_caller, would_widen;
};

/**
 * struct window_hit - an access that may have run along with one sample
 * @access: its index in the window
 * @blame: enum window_blame
 * @is_sure: it is on all the paths before the sample that are left, or all after
 * @ran_before: it is on some path before
 */
struct window_hit {
	u64	address;
	u8	access;
	u8	blame;
	bool	has_address;
	bool	is_sure;
	bool	ran_before;
};

/* @is_undecided: what ran last may be an access that is not among the hits. */
struct window_reading {
	u32			nr_hits;
	bool			is_undecided;
	struct window_hit	hits[WINDOW_MAX_ACCESSES];
};

/* Scratch memory for making windows.  NULL if memory is short. */
struct window_builder *window_builder__new(const struct arch *arch);
void window_builder__delete(struct window_builder *builder);

/* Whether a call of the function that holds @frame returns at @distance from that. */
bool window_builder__is_caller(struct window_builder *builder,
			       const struct data_access_frame *frame, s64 distance);

/* Fill in a zeroed @window, which needs data_window__exit() even if this returns -ENOMEM. */
int data_window__build(struct data_window *window, struct window_builder *builder,
		       const struct data_access_frame *frame, const struct window_request *request);
void data_window__exit(struct data_window *window);

/* @inputs are those of the request, and FORMULA_IMAGE. */
void data_window__read(const struct data_window *window, const u64 *inputs,
		       struct window_reading *reading);

#endif /* __PERF_DATA_ACCESS_WINDOW_H */
