// SPDX-License-Identifier: GPL-2.0
/* Add up the accesses of all paths, nearest first, and keep only what a sample needs. */
#include <linux/zalloc.h>
#include "path.h"

#define MAX_RECIPES	256

/*
 *	cbz  x1, 1f
 *	ldr  x2, [x0]		on one path
 *	b    2f
 * 1:	mov  x0, x19		on the other
 * 2:				the sample
 *
 * Unless the second path is ruled out, the sample's x0 may never have been the load's base.
 */
static u32 trusted_paths(struct window_builder *builder, const struct path *path,
			 struct formula address)
{
	u32 regs = formulas__needs(&builder->formulas, address), trusted = 0;

	for (u32 i = 0; i < builder->nr_paths[BEFORE]; i++) {
		bool agrees = true;

		for_each_reg(reg, regs)
			agrees &= builder->paths[BEFORE][i].origins[reg] == path->origins[reg];
		trusted |= (u32)agrees << i;
	}
	return trusted;
}

/* Its index, or -1 if there is no room. */
static int findnew_access(struct window_builder *builder, const struct path_step *step)
{
	struct data_window *window = builder->window;
	struct window_access access = { .kind = step->node->insn.access };

	access.places[access.nr_places++] = step->node->insn.address - window->address;
	for (u8 depth = step->depth; depth--;) {
		const struct typeflow_insn *call = &step->calls[depth]->insn;

		access.places[access.nr_places++] = call->address + call->length - window->address;
	}

	vector__for_each(&window->accesses, known) {
		if (known->places[0] == access.places[0] && known->nr_places == access.nr_places &&
		    !memcmp(known->places, access.places, sizeof(access.places)))
			return known - window->accesses.at;
	}
	if (window->accesses.nr == WINDOW_MAX_ACCESSES)
		return -1;

	window->accesses.at[window->accesses.nr] = access;
	return window->accesses.nr++;
}

static void add_recipe(struct window_builder *builder, enum direction direction, u32 number,
		       u32 step, u8 blame)
{
	const struct path *path = &builder->paths[direction][number];
	struct formula address = path->steps[step].address;
	int access = findnew_access(builder, &path->steps[step]);
	struct data_window *window = builder->window;

	vector__for_each(&window->recipes, recipe) {
		if (recipe->access == access && recipe->direction == direction &&
		    recipe->blame == blame && formula__equal(recipe->address, address)) {
			recipe->paths |= 1U << number;
			return;
		}
	}
	if (access < 0 || window->recipes.nr == MAX_RECIPES)
		return;

	window->recipes.at[window->recipes.nr++] = (struct window_recipe) {
		.address	= address,
		.paths		= 1U << number,
		.trusted	= direction == BEFORE ? trusted_paths(builder, path, address) : ~0U,
		.access		= access,
		.direction	= direction,
		.blame		= blame,
	};
}

static bool is_nearby(struct window_builder *builder, enum direction direction,
		      const struct path *path, u32 i)
{
	const struct path_step *step = &path->steps[i];

	if (i >= path->nr_steps - path->is_loop || !path_step__touches_data(step) ||
	    step->node->insn.writes & TYPEFLOW_REG(builder->arch->sp))
		return false;
	if (direction == BEFORE && (!i || i == path->blamed))
		return false;

	/* With no address, only a store that may have held the sample up is of use. */
	return step->address.term != FORMULA_LOST.term ||
	       (direction == BEFORE && step->node->insn.access == DATA_ACCESS_STORE);
}

static void add_blamed(struct window_builder *builder)
{
	for (u32 n = 0; n < builder->nr_paths[BEFORE]; n++) {
		const struct path *path = &builder->paths[BEFORE][n];

		if (path->blamed)
			add_recipe(builder, BEFORE, n, path->blamed, path->blame);
		else if (path->is_cut && !path->is_decided)
			builder->window->undecided |= 1U << n;
	}

	/* An instruction that repeats gets its own samples. */
	for (u32 n = 0; n < builder->nr_paths[AFTER] && !builder->request->is_past; n++) {
		if (builder->paths[AFTER][n].steps[0].node->insn.is_repeated)
			add_recipe(builder, AFTER, n, 0, WINDOW_LAST);
	}
}

static void add_nearby(struct window_builder *builder)
{
	for (u32 i = 0; i < MAX_STEPS; i++) {
		for (enum direction way = BEFORE; way <= AFTER; way++) {
			for (u32 n = 0; n < builder->nr_paths[way]; n++) {
				if (is_nearby(builder, way, &builder->paths[way][n], i))
					add_recipe(builder, way, n, i, WINDOW_INNOCENT);
			}
		}
	}
}

static int compare_recipes(const void *a, const void *b)
{
	const struct window_recipe *left = a, *right = b;

	return compare_numbers(left->access, right->access);
}

/* Whether longer paths may show more of what was asked for. */
static bool may_gain(const struct window_builder *builder, bool has_choice)
{
	vector__for_each(&builder->window->recipes, recipe)
		has_choice |= recipe->address.term == FORMULA_LOST.term;
	return builder->request->wants_nearby || (has_choice && builder->request->regs);
}

static bool is_decided(const struct window_builder *builder)
{
	for (u32 n = 0; n < builder->nr_paths[BEFORE]; n++) {
		if (!builder->paths[BEFORE][n].is_decided)
			return false;
	}
	return true;
}

/* Keep the guards that can change the reading of some recipe, and only the terms in use. */
static void prune(struct window_builder *builder)
{
	struct data_window *window = builder->window;
	bool has_choice[2] = { window->undecided, false };
	size_t nr = 0;

	vector__sort(&window->recipes, compare_recipes);
	vector__for_each(&window->recipes, recipe) {
		recipe->address = formulas__copy(&window->formulas, &builder->formulas,
						 recipe->address);
		has_choice[recipe->direction] |= recipe->paths != window->paths[recipe->direction];
	}

	vector__for_each(&window->guards, guard) {
		if (!has_choice[guard->direction] ||
		    guard->paths == window->paths[guard->direction])
			continue;
		guard->test.value = formulas__copy(&window->formulas, &builder->formulas,
						   guard->test.value);
		if (guard->test.value.term != FORMULA_LOST.term)
			window->guards.at[nr++] = *guard;
	}
	window->guards.nr = nr;
	window->would_widen = may_gain(builder, has_choice[BEFORE]);
	window->wants_caller &= window->would_widen || !is_decided(builder);
}

/* Unlike vector__trim(), this leaves no hole in the heap, and frees an empty one. */
#define shrink(v)								\
	do {									\
		void *__at = (v)->nr ? calloc((v)->nr, sizeof(*(v)->at)) : NULL; \
										\
		if ((v)->nr && !__at)						\
			break;							\
		if (__at)							\
			memcpy(__at, (v)->at, (v)->nr * sizeof(*(v)->at));	\
		free((v)->at);							\
		(v)->at = __at;							\
		(v)->room = (v)->nr;						\
	} while (0)

void window_builder__write_recipes(struct window_builder *builder)
{
	struct data_window *window = builder->window;

	builder->err = builder->err ?: formulas__reset(&builder->formulas, REPLAY_MAX_TERMS) ?:
		       formulas__reset(&window->formulas, MAX_TERMS) ?:
		       vector__reserve(&window->accesses, WINDOW_MAX_ACCESSES) ?:
		       vector__reserve(&window->recipes, MAX_RECIPES);

	for (enum direction way = BEFORE; way <= AFTER; way++) {
		window->paths[way] = ~0U >> (32 - builder->nr_paths[way]);
		for (u32 n = 0; n < builder->nr_paths[way] && builder->request->regs; n++)
			window_builder__replay(builder, way, n);
	}
	if (builder->err)
		return;

	add_blamed(builder);
	if (builder->request->wants_nearby)
		add_nearby(builder);
	prune(builder);

	shrink(&window->accesses);
	shrink(&window->recipes);
	shrink(&window->guards);
	shrink(&window->formulas.terms);
}
