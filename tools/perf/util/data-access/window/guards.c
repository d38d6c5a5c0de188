// SPDX-License-Identifier: GPL-2.0
/* Replay one path, for its addresses and for the tests that rule it out. */
#include "path.h"

#define MAX_GUARDS	128
#define HASH_FACTOR	0x9e3779b97f4a7c15ULL

/**
 * struct run - the replay of one path
 * @steps: what each of the path's did
 * @saved: the registers at each call that has not returned yet
 * @written: the registers that the path writes
 */
struct run {
	struct window_builder	*builder;
	struct path		*path;
	enum direction		direction;
	u32			path_bit;
	struct replay_step	steps[MAX_STEPS];
	struct formula		saved[WINDOW_MAX_DEPTH][TYPEFLOW_NR_REGS];
	u8			nr_saved;
	u32			written;
};

/* The step that runs after number @i, or NULL. */
static const struct path_step *next_of(const struct run *run, u32 i)
{
	if (run->direction == BEFORE)
		return &run->path->steps[i - 1];
	return i + 1 < run->path->nr_steps ? &run->path->steps[i + 1] : NULL;
}

static void run_step(struct run *run, u32 i)
{
	const struct path_step *step = &run->path->steps[i], *next = next_of(run, i);
	struct replay *replay = &run->builder->replay;
	struct formula sp = replay->regs[replay->arch->sp];
	const struct graph_node *node = step->node;
	u32 first_new = replay->set.terms.nr;

	if (next && next->depth > step->depth)
		memcpy(run->saved[run->nr_saved++], replay->regs, sizeof(replay->regs));

	replay__insn(replay, &node->insn, &run->steps[i]);
	run->written |= node->insn.writes;
	if (path_step__skips_callee(step, next)) {
		replay->regs[replay->arch->sp] = sp;
		replay__clobber(replay, graph_node__clobbers(node));
		run->written |= graph_node__clobbers(node);
	}

	/* Memory is not followed, but a callee gives back the registers that it has saved. */
	if (next && next->depth < step->depth && run->nr_saved) {
		run->nr_saved--;
		for_each_reg(reg, ~graph_node__clobbers(step->calls[next->depth]))
			replay->regs[reg] = run->saved[run->nr_saved][reg];
	}
	for (u32 term = first_new; term < replay->set.terms.nr; term++)
		run->builder->births[term] = node->insn.address;
}

/* @formula of the replay in the builder's terms, or lost if the samples cannot give it. */
static struct formula gather(const struct run *run, struct formula formula)
{
	struct window_builder *builder = run->builder;
	struct replay *replay = &builder->replay;

	if (run->direction == BEFORE)
		formula = replay__known(replay, formula);
	if (formulas__needs(&replay->set, formula) & ~builder->inputs)
		return FORMULA_LOST;
	return formulas__copy(&builder->formulas, &replay->set, formula);
}

static void add_guard(const struct run *run, struct formula value, bool is_zero)
{
	struct data_window *window = run->builder->window;
	struct window_guard *added;

	if (value.term == FORMULA_LOST.term || (!value.term && (value.offset == 0) == is_zero))
		return;

	vector__for_each(&window->guards, guard) {
		if (formula__equal(guard->test.value, value) && guard->test.is_zero == is_zero &&
		    guard->direction == run->direction) {
			guard->paths |= run->path_bit;
			return;
		}
	}
	if (window->guards.nr == MAX_GUARDS)
		return;

	added = vector__push(&window->guards);
	if (added)
		*added = (struct window_guard) { { value, is_zero }, run->path_bit,
						 run->direction };
	else
		run->builder->err = -ENOMEM;
}

/* Each branch goes the way of the path.  The sample's flags hold from one writer to the next. */
static void guard_branches(const struct run *run)
{
	bool has_sampled_flags = run->builder->request->has_flags;

	for (u32 i = run->direction == BEFORE; i < run->path->nr_steps; i++) {
		const struct path_step *step = &run->path->steps[i], *next = next_of(run, i);
		const struct typeflow_insn *insn = &step->node->insn;
		struct replay_test test = run->steps[i].taken_by_flags;
		u64 following = insn->address + insn->length;

		has_sampled_flags &= !insn->sets_flags && !path_step__skips_callee(step, next);
		if (!next || insn->control != TYPEFLOW_BRANCH || insn->target == following)
			continue;

		if (!has_sampled_flags || test.value.term == FORMULA_LOST.term)
			test = run->steps[i].taken;
		add_guard(run, gather(run, test.value),
			  test.is_zero ^ (next->node->insn.address == following));
	}
}

/* A register that the path has set to a constant, or copied, still holds that. */
static void guard_registers(const struct run *run)
{
	struct formulas *set = &run->builder->formulas;
	const struct replay *replay = &run->builder->replay;

	for_each_reg(reg, run->builder->request->regs) {
		struct formula held = replay__known(replay, replay->regs[reg]);
		const struct formula_term *term = &replay->set.terms.at[held.term];

		if (held.term && (term->op != FORMULA_INPUT || term->a.offset == reg))
			continue;
		add_guard(run, formulas__apply(set, FORMULA_XOR, gather(run, replay->regs[reg]),
					       formulas__input(set, reg)), true);
	}
}

static void note_origins(const struct run *run)
{
	for_each_reg(reg, run->builder->request->regs) {
		struct formula value = run->builder->replay.regs[reg];
		u64 birth = run->builder->births[value.term];
		bool is_copy = birth <= TYPEFLOW_NR_REGS && (!value.offset || !value.term);

		/* What a loop computes has been through it any number of times. */
		run->path->origins[reg] = birth * HASH_FACTOR + value.offset;
		if (run->path->is_loop && run->written & TYPEFLOW_REG(reg) && !is_copy)
			run->path->origins[reg] ^= HASH_FACTOR;
	}
}

void window_builder__replay(struct window_builder *builder, enum direction direction, u32 number)
{
	struct path *path = &builder->paths[direction][number];
	struct replay *replay = &builder->replay;
	struct run run;

	builder->err = builder->err ?: replay__start(replay, builder->arch, direction == AFTER);
	if (builder->err)
		return;

	run.builder = builder;
	run.path = path;
	run.direction = direction;
	run.path_bit = 1U << number;
	run.written = run.nr_saved = 0;
	for (u32 reg = 0; reg < TYPEFLOW_NR_REGS; reg++)
		builder->births[replay->regs[reg].term] = reg + 1;

	for (u32 n = direction == BEFORE; n < path->nr_steps; n++)
		run_step(&run, direction == BEFORE ? path->nr_steps - n : n);
	if (direction == BEFORE) {
		note_origins(&run);
		replay__solve(replay, builder->request->regs);
	}

	for (u32 i = direction == BEFORE; i < path->nr_steps; i++)
		path->steps[i].address = gather(&run, run.steps[i].address);
	if (builder->nr_paths[direction] > 1)
		guard_branches(&run);
	if (builder->nr_paths[direction] > 1 && direction == BEFORE)
		guard_registers(&run);
}
