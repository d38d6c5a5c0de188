/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The heuristics, one to a file and to an enum data_guess.  Each file starts with
 * the C that causes it, its rule, and the nearest case that it must leave alone.
 */
#ifndef __PERF_TYPEFLOW_IDIOMS_H
#define __PERF_TYPEFLOW_IDIOMS_H

#include "../flow.h"

/* Where a variable is */
void idiom__scope_register(const struct typeinfo_location *location, struct flow_place *place);
bool idiom__table_entry(const struct typeinfo_location *location, struct flow_place *place);
bool idiom__out_of_scope(const struct typeinfo_location *location, struct flow_place *place);
u32 idiom__slot_witness(struct typeflow *flow, struct typeflow_value address, u32 insn,
			enum data_guess *guess);
void idiom__shared_slot(const struct flow_places *variables, const struct flow_tenants *tenants,
			bool is_load, struct flow_places *set);

/* What a value points to */
bool idiom__some_paths(struct typeflow *flow, u32 said, u32 block, struct flow_place *place);
bool idiom__merged_use(struct typeflow *flow, u32 number);
bool idiom__indexed_base(struct typeflow *flow, const struct ssa_def *sum);
void idiom__rust_calls(struct typeflow *flow);
void idiom__masked(struct flow_place *place);
void idiom__tagged_link(struct typeflow *flow, const struct phi_input *input,
			struct flow_places *set);
bool idiom__page_array(struct typeflow *flow, struct typeflow_value value,
		       struct flow_place *place);

/* Which of two */
bool idiom__is_in_scratch_area(const struct flow_place *outer, const struct flow_place *inner);
void idiom__drop_casts(struct flow_places *set);
void idiom__cast(const struct flow_places *set, struct flow_place *best);

/* An index that starts outside its array */
enum which_array { THIS_ARRAY, NEXT_ARRAY, EITHER_ARRAY };

enum which_array idiom__biased_index(struct flow_place *place);
bool idiom__index_before_array(struct flow_place *place);
bool idiom__next_variable(struct typeflow *flow, struct typeflow_value address,
			  const struct flow_place *model, u32 insn, struct flow_places *set);
void idiom__end_of_variable(struct flow_places *set, s64 step);

/* An access that leaves its object */
void idiom__node_owner(struct typeflow *flow, const struct ssa_def *def, bool with_loops,
		       struct ssa_def *result);
bool idiom__learn_node_owner(struct typeflow *flow, const struct access *access);
bool idiom__container(struct typeflow *flow, const struct flow_place *part, u32 width,
		      const struct flow_place *inner, struct flow_place *place);
bool idiom__header(struct typeflow *flow, const struct flow_place *handle, u32 width,
		   struct flow_place *place);
void idiom__find_arrays(struct typeflow *flow);
void idiom__other_element(struct typeflow *flow, struct flow_place *place);

#endif /* __PERF_TYPEFLOW_IDIOMS_H */
