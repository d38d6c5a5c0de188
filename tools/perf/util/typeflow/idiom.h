/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A heuristic is a rule that can be wrong.  It is a file in idioms/ and a row in
 * idiom-table.h, and marks each place that rests on it with its enum data_guess.
 * The file starts with the C that causes it, its rule, and the nearest case that
 * it must leave alone.
 */
#ifndef __PERF_TYPEFLOW_IDIOM_H
#define __PERF_TYPEFLOW_IDIOM_H

#include "flow.h"

/* Which array an index walks.  With NEXT_ARRAY, the place has been moved into that array. */
enum which_array { THIS_ARRAY, NEXT_ARRAY, EITHER_ARRAY };

/* The points at which inference asks the heuristics.  All are optional. */
struct idiom {
	/* For messages, JSON and --type-stat. */
	const char *name, *meaning;
	/* Its places are firm enough to say which variant of an enum is meant. */
	bool may_pick_variant;

	/* Before and after the fixed point. */
	void (*start)(struct typeflow *flow);
	void (*finish)(struct typeflow *flow);

	/* A variable's location says that a value points to @place.  Weaken that. */
	void (*location)(const struct typeinfo_location *location, struct flow_place *place);
	/* A piece of a variable is in memory.  True to take that memory for all of @place. */
	bool (*piece)(const struct typeinfo_location *location, struct flow_place *place);
	/* A variable has the stack slot, but not at this instruction.  True to use it anyway. */
	bool (*out_of_scope)(const struct typeinfo_location *location, struct flow_place *place);

	/* Add facts, from an access or a definition that changed after @since.  True for news. */
	bool (*learn_from_access)(struct typeflow *flow, const struct access *access);
	bool (*learn_from_def)(struct typeflow *flow, u32 ssa, u32 since);
	/* Say what else is in the frame, with flow__add_live_range().  True for news. */
	bool (*add_live_ranges)(struct typeflow *flow);

	/* Fill @set for an input of the phi @def.  True if that replaces what is known of it. */
	bool (*replace_input)(struct typeflow *flow, const struct ssa_def *def,
			      const struct phi_input *input, struct flow_places *set);
	/* Add to @set, which is what is known of a phi's @input. */
	void (*extend_input)(struct typeflow *flow, const struct phi_input *input,
			     struct flow_places *set);
	/* The inputs of the phi @def agree on result->place.  Add to @result. */
	void (*merged)(struct typeflow *flow, const struct ssa_def *def, bool with_loops,
		       struct ssa_def *result);

	/* @place holds on only some paths through the access.  True to use it. */
	bool (*partial_fact)(struct flow_place *place);
	/* @place held before bits of the pointer were changed.  True to use it. */
	bool (*changed_bits)(struct flow_place *place);
	/* Say what the address @value points to, which as a number is @place.  True if known. */
	bool (*number)(struct typeflow *flow, struct typeflow_value value,
		       struct flow_place *place);
	/* Add places like @model to @set.  True if the variable at @address is not meant. */
	bool (*other_variable)(struct typeflow *flow, struct typeflow_value address,
			       const struct flow_place *model, u32 insn, struct flow_places *set);
	/* The same for a stack slot.  True if its variables have been dealt with. */
	bool (*stack_slot)(struct typeflow *flow, struct typeflow_value address,
			   const struct flow_place *model, u32 insn, struct flow_places *set);
	/*
	 * No large struct is known to hold the access; @inner is the largest small one, or
	 * NULL.  Move @place, which is in @set, or add the object that it leads to.
	 */
	void (*outside)(struct typeflow *flow, struct flow_place *place, u32 width,
			const struct flow_place *inner, struct flow_places *set);

	/* @place has an index.  Say which array it walks. */
	enum which_array (*index)(struct flow_place *place);
	/* The index walks no array at @place.  True if @place was moved to where it does. */
	bool (*stray_index)(struct flow_place *place);
	/* An index steps over whole objects, and starts several away.  True to believe that. */
	bool (*far_element)(struct flow_place *place);
	/* Whether an access of @width refutes @place, which rests on this heuristic. */
	bool (*is_refuted)(const struct flow_place *place, u32 width);

	/* Drop places that the access fits, but that are not meant. */
	void (*prune)(struct flow_places *set);
	/* Whether the object of @inner lies in that of @outer, though no member says so. */
	bool (*is_within)(const struct flow_place *outer, const struct flow_place *inner);
	/* Mark @best, which was picked from @set, if the choice was a guess. */
	void (*weigh)(const struct flow_places *set, struct flow_place *best);
};

#define IDIOM(ID, name) extern const struct idiom name##_idiom;
#include "idiom-table.h"
#undef IDIOM

/* By enum data_guess. */
extern const struct idiom * const idioms[DATA_NR_GUESSES];

/* Call @hook of each heuristic that has it. */
#define idioms__run(hook, ...) ({				\
	for (int __i = 0; __i < DATA_NR_GUESSES; __i++) {	\
		if (idioms[__i]->hook)				\
			idioms[__i]->hook(__VA_ARGS__);		\
	}							\
})

/* The same, until one returns other than 0.  That is the result. */
#define idioms__any(hook, ...) ({					\
	int __result = 0;						\
									\
	for (int __i = 0; __i < DATA_NR_GUESSES && !__result; __i++) {	\
		if (idioms[__i]->hook)					\
			__result = idioms[__i]->hook(__VA_ARGS__);	\
	}								\
	__result;							\
})

#endif /* __PERF_TYPEFLOW_IDIOM_H */
