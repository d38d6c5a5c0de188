/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's insides; typeflow.h says what it computes. */
#ifndef __PERF_TYPEFLOW_FLOW_H
#define __PERF_TYPEFLOW_FLOW_H

#include <linux/bitmap.h>
#include "ops.h"

/* Registers, then stack slots.  Slots past these are not tracked. */
#define MAX_CELLS	512
/* A block changes few cells, so states share the chunks of this many that are equal. */
#define CHUNK_CELLS	8
/* The size of a struct that is made to be embedded: a lock, or the node of a list or tree. */
#define MAX_NODE_SIZE	32
#define MAX_FRAME_SIZE	(1LL << 40)
/* Where a realigned stack is taken to be: apart from the slots above it. */
#define REALIGNED_FRAME	(-(1LL << 30))
/* The lanes of vector registers are slots too, below any frame. */
#define VECTOR_FILE	(-(1LL << 50))
#define VECTOR_SIZE	16

struct chunk {
	struct typeflow_value	cells[CHUNK_CELLS];
};

/* The values of all cells.  The numbers of its chunks are in typeflow.states, from @first on. */
struct state {
	u32	first, nr_cells;
};

/* Blocks are in reverse post-order: an edge that does not go to a later block closes a loop. */
struct block {
	u32	first, last;
	u32	*preds, *succs;
	u32	nr_preds, nr_succs;
	u32	idom;
	/* The blocks that it dominates are numbered [dom_first, dom_first + dom_size). */
	u32	dom_first, dom_size;
	u32	live;
	u32	seen;
	/* The entry, or code that no edge leads to. */
	bool	is_root;
	bool	is_loop_head;
	/* Only an exception leads here: the first instruction is_unwinder. */
	bool	unwinds;
	/* If @has_equal, the block ends in a branch on whether the registers @equal are equal. */
	bool	has_equal, is_equal_if_taken;
	u8	equal[2];
	struct state in, out;
	/* The cells that its loop changes; and of those, the ones in step with no other. */
	DECLARE_BITMAP(varies, MAX_CELLS);
	DECLARE_BITMAP(drifts, MAX_CELLS);
};

static inline bool block__is_equal_into(const struct block *from, const struct block *to)
{
	return from->has_equal && from->is_equal_if_taken != (to->first == from->last + 1);
}

enum ssa_kind {
	SSA_UNKNOWN,
	SSA_INTEGER,
	SSA_NARROW,	/* the low half of a */
	SSA_LOW_BITS,	/* a in the bits of the mask b, and anything in the others */
	SSA_SUM,	/* a + b */
	SSA_UNTAG,	/* a, less a few bits that are no part of an address */
	SSA_SELECT,	/* a or b */
	SSA_PHI,	/* what the paths into @insn's block bring in cell @index; a for a root */
	SSA_LOAD,	/* @size bytes at a */
	SSA_RESULT,	/* number @index of the call at @insn */
};

enum meaning_kind {
	MEANS_NUMBER,	/* place.offset plus a multiple of place.stride */
	MEANS_CONSTANTS,/* the same, made of constants only: it may be NULL or an error code */
	MEANS_POINTER,	/* to place */
};

/**
 * struct ssa_def - a value that the trace could not compute
 * @next_derived: links the sums and narrowings of one definition, so that each is made once
 * @declared: the type of a variable that held it
 * @outer: what some inputs of a phi say that @place is a part of
 * @base: the operand of a sum that is the pointer, 1 or 2; else 0
 * @from_bits: a shift or mask went into it
 * @is_per_cpu: 0 was added to it, which in a kernel is TYPEFLOW_PER_CPU_OFFSET
 * @first_input: of a phi, in typeflow.phi_inputs, once @nr_inputs is set
 * @changed: when its meaning or its facts last changed
 */
struct ssa_def {
	struct typeflow_value	a, b;
	struct flow_place	place, outer;
	struct dtype		*declared;
	u32			insn;
	u32			first_derived, next_derived;
	u32			first_fact;
	u32			first_input, nr_inputs;
	u32			changed, evaluated;
	u16			index;
	u16			nr_facts;
	u8			kind, meaning;
	u8			size;
	u8			base;
	u8			nr_changes;
	bool			from_bits;
	bool			is_per_cpu;
};

/* One of the values that a phi or a select may be. */
struct phi_input {
	struct typeflow_value	value;
	u32			insn;
	bool			closes_loop;
};

/* The definition, times @scale, points to @place, as seen at @insn, in @block. */
struct fact {
	struct flow_place place;
	s32		scale;
	u32		insn, block;
	u32		next;
};

struct write {
	struct typeflow_value	value;
	u8			reg;
};

/* A register's worth of an access. */
struct transfer {
	struct typeflow_value	value;
	u8			offset, size;
};

struct access {
	struct typeflow_value	address;
	struct transfer		transfers[4];
	u32			insn;
	u16			width;
	u8			nr_transfers;
	u8			result;
};

/* A call or a return.  The values of @regs are in typeflow.arguments, from @first_argument on. */
struct call {
	struct typeflow_value		target;
	const struct typeinfo_prototype	*callee;
	const struct typeflow_abi	*abi;
	u32				regs, first_argument;
	u32				insn;
	bool				is_return;
};

/* What an instruction did in the last pass. */
struct step {
	u32	block;
	u32	first_write, nr_writes;
	u32	access, call;
};

/* Offsets are from the frame address. */
struct slot {
	s64	offset;
	u8	size;
	/* Its address is taken, so that a call may change it. */
	bool	is_exposed;
};

struct local {
	const struct typeinfo_location	*location;
	s64				start, end;
	/* The highest end among the locals up to this one. */
	s64				reach;
};

/* An object in the frame, seen through a pointer from instruction @first to before @end. */
struct live_range {
	struct flow_place	place;
	s64			start, reach;
	/* The position of @first in the order of the blocks. */
	u64			time;
	u32			size;
	u32			first, end;
};

#define MAX_FACTS	256
#define NR_KNOWN_PATHS	1024
#define NR_FRAME_WORDS	512

/* An answer of flow__leads_to(). */
struct known_path {
	u32	from, to;
	u8	path;
	bool	is_set;
};

struct typeflow {
	struct typeflow_input		*input;
	int				err;

	struct block			*blocks;
	u32				nr_blocks;
	u32				*links;
	u32				nr_searches;
	struct known_path		paths[NR_KNOWN_PATHS];

	struct step			*steps;
	DECLARE_VECTOR(defs, struct ssa_def);
	DECLARE_VECTOR(phi_inputs, struct phi_input);
	DECLARE_VECTOR(chunks, struct chunk);
	DECLARE_VECTOR(states, u32);
	DECLARE_VECTOR(writes, struct write);
	DECLARE_VECTOR(accesses, struct access);
	DECLARE_VECTOR(calls, struct call);
	DECLARE_VECTOR(arguments, struct typeflow_value);
	DECLARE_VECTOR(slots, struct slot);
	DECLARE_VECTOR(taken, s64);
	DECLARE_VECTOR(locals, struct local);
	DECLARE_VECTOR(live_ranges, struct live_range);
	/* How many of @live_ranges are sorted by their start. */
	size_t				nr_indexed;
	/* When each word of the frame last got a live range.  Distant words share an entry. */
	u32				word_changed[NR_FRAME_WORDS];
	DECLARE_VECTOR(facts, struct fact);
	/* See flow__idiom_state(). */
	void				*idiom_states[DATA_NR_GUESSES];

	/* The instruction being traced, and the state before it. */
	u32				insn;
	struct typeflow_value		cells[MAX_CELLS];
	/* What @cells were when they were last saved or restored. */
	struct state			last_state;
	/* The stack and frame pointers once the prologue is over. */
	struct typeflow_value		body_sp, body_fp;
	/* The lowest byte of the frame that is touched, pointed to or in a variable. */
	s64				lowest_used;
	/* For each register in @written, its value if variables are located relative to it. */
	struct typeflow_value		bases[TYPEFLOW_NR_REGS];
	u32				written;
	/* Where the prologue put each general register, then each other one; 0 if nowhere. */
	s64				saved_at[2 * TYPEFLOW_NR_REGS];

	/* The kernel's task_struct, which is looked up when the code first shows a need. */
	struct dtype			*task;
	bool				has_task;
	s64				canary_offset;

	u32				clock;
};

#define LOST	typeflow__value(TYPEFLOW_LOST, 0)

/* Like vector__push(), but notes a failure in @flow. */
#define flow__push(flow, vector) ({				\
	typeof((vector)->at) __new = vector__push(vector);	\
								\
	if (!__new)						\
		(flow)->err = -ENOMEM;				\
	__new;							\
})

static inline struct ssa_def *flow__def(struct typeflow *flow, struct typeflow_value value)
{
	return &flow->defs.at[value.ssa];
}

static inline const struct typeflow_insn *flow__insn(struct typeflow *flow, u32 insn)
{
	return &flow->input->insns.at[insn];
}

/* Zeroed memory that a heuristic keeps until the function is done; NULL if memory is short. */
static inline void *flow__idiom_state(struct typeflow *flow, enum data_guess guess, size_t size)
{
	if (!flow->idiom_states[guess])
		flow->idiom_states[guess] = calloc(1, size);
	if (!flow->idiom_states[guess])
		flow->err = -ENOMEM;
	return flow->idiom_states[guess];
}

static inline bool flow__is_in_frame(s64 offset)
{
	return offset > -MAX_FRAME_SIZE && offset < MAX_FRAME_SIZE;
}

static inline bool flow__is_realigned(struct typeflow_value value)
{
	return typeflow__is_at(value, TYPEFLOW_FRAME) && value.offset < REALIGNED_FRAME / 2;
}

static inline struct typeflow_value flow__entry_sp(struct typeflow *flow)
{
	return typeflow__value(TYPEFLOW_FRAME, flow->input->arch->entry_sp);
}

static inline bool flow__is_parameter(struct typeflow *flow, u32 ssa)
{
	return ssa - TYPEFLOW_ENTRY < TYPEFLOW_NR_REGS &&
	       flow->input->abi->arguments & TYPEFLOW_REG(ssa - TYPEFLOW_ENTRY);
}

static inline u32 flow__block_of(struct typeflow *flow, u32 insn)
{
	return flow->steps[insn].block;
}

static inline struct typeflow_value flow__cell(struct typeflow *flow, struct state state, u32 cell)
{
	if (cell >= state.nr_cells)
		return LOST;
	return flow->chunks.at[flow->states.at[state.first + cell / CHUNK_CELLS]]
		.cells[cell % CHUNK_CELLS];
}

static inline struct typeflow_value flow__value_out(struct typeflow *flow, u32 block, u32 cell)
{
	return flow__cell(flow, flow->blocks[block].out, cell);
}

/* blocks.c */
enum flow_path { PATH_NEVER, PATH_SOMETIMES, PATH_ALWAYS };

int flow__find_blocks(struct typeflow *flow);

/* trace.c */

/* What the @pred'th edge into @block brings. */
struct typeflow_value flow__value_in(struct typeflow *flow, const struct block *block, u32 pred,
				     u32 cell);

/* dominance.c */
void flow__find_dominators(struct typeflow *flow);

static inline bool flow__dominates(struct typeflow *flow, u32 a, u32 b)
{
	return flow->blocks[b].dom_first - flow->blocks[a].dom_first < flow->blocks[a].dom_size;
}

enum flow_path flow__leads_to(struct typeflow *flow, u32 from, u32 to);

/* value.c */
struct typeflow_value flow__new_def(struct typeflow *flow, enum ssa_kind kind);
struct typeflow_value flow__combine(struct typeflow *flow, enum ssa_kind kind,
				    struct typeflow_value a, struct typeflow_value b);
struct typeflow_value flow__derive(struct typeflow *flow, enum ssa_kind kind,
				   struct typeflow_value a, struct typeflow_value b);
struct flow_place flow__number(struct typeflow *flow, struct typeflow_value value);
bool flow__is_pointer(struct typeflow *flow, struct typeflow_value value);

/* effects.c */
void flow__note_escape(struct typeflow *flow, struct typeflow_value value);
void flow__lose_exposed_slots(struct typeflow *flow);

/* calls.c */
struct typeflow_value flow__argument(struct typeflow *flow, const struct call *call, u8 reg);

/* runtime.c */
bool flow__load_runtime(struct typeflow *flow, struct typeflow_value address,
			struct typeflow_value *value);
bool flow__call_runtime(struct typeflow *flow, const struct typeflow_callee *callee,
			struct typeflow_value *result);

/* frame.c */
void flow__take_address(struct typeflow *flow, s64 offset);
struct typeflow_value flow__frame_base(struct typeflow *flow,
				       const struct typeinfo_location *location);
bool flow__is_frame_based(struct typeflow *flow, const struct typeinfo_location *location);
bool flow__slot_of(struct typeflow *flow, const struct typeinfo_location *location, u32 *cell);
void flow__find_locals(struct typeflow *flow);
bool flow__expose_slots(struct typeflow *flow);
const struct local *flow__previous_local(struct typeflow *flow, const struct local *local,
					 s64 offset);

/* variables.c */
bool flow__has_local(struct typeflow *flow, s64 offset, u32 insn);
void flow__add_variables(struct typeflow *flow, struct typeflow_value address, s64 ahead,
			 const struct flow_place *model, u32 insn, struct flow_places *set);

/* live-ranges.c */

/* The objects that are live at a frame address around an instruction.  A type may be NULL. */
struct live_objects {
	struct flow_place	before, during, after;
	/* @after is seen before any other code could read the slot. */
	bool			is_imminent;
};

void flow__add_live_range(struct typeflow *flow, s64 offset, const struct flow_place *place,
			u32 first, u32 end);
bool flow__index_live_ranges(struct typeflow *flow);
/* When that word of the frame last got a live range. */
u32 flow__slot_changed_at(struct typeflow *flow, s64 offset);
bool flow__has_live_object(struct typeflow *flow, s64 offset, u32 insn);
void flow__find_live_objects(struct typeflow *flow, s64 offset, u32 stride, u32 insn,
			struct live_objects *live);

/* When what is known of the word at @address last changed. */
static inline u32 flow__changed_at(struct typeflow *flow, struct typeflow_value address)
{
	const struct ssa_def *def = flow__def(flow, address);

	if (typeflow__is_at(address, TYPEFLOW_FRAME) && !def->nr_facts)
		return flow__slot_changed_at(flow, address.offset);
	return def->changed;
}

/* facts.c */
bool flow__add_fact(struct typeflow *flow, struct typeflow_value value, struct flow_place place,
		    u32 insn);
void flow__read_locations(struct typeflow *flow);

/* gather.c */
void flow__gather(struct typeflow *flow, struct typeflow_value value, u32 insn,
		  struct flow_places *set);

/* locate.c */
enum data_access_result flow__locate(struct typeflow *flow, struct typeflow_value address,
				     u32 width, u32 insn, struct flow_place *place);
struct dtype *flow__pointer_at(struct typeflow *flow, struct typeflow_value address, u32 insn,
			       struct flow_place *holder);

/* phi-inputs.c */

void flow__list_inputs(struct typeflow *flow, struct ssa_def *def);

/* Input number @n of a phi, or false past the last.  Inputs that close a loop come last. */
static inline bool flow__phi_input(struct typeflow *flow, const struct ssa_def *def, u32 n,
				   struct phi_input *input)
{
	if (!def->nr_inputs)
		flow__list_inputs(flow, (struct ssa_def *)def);
	if (n >= def->nr_inputs)
		return false;

	*input = flow->phi_inputs.at[def->first_input + n];
	return true;
}

#define for_each_phi_input(flow, def, with_loops, input)		\
	for (u32 __n = 0; flow__phi_input(flow, def, __n, input) &&	\
			  ((with_loops) || !(input)->closes_loop); __n++)

bool flow__is_constant(struct typeflow *flow, struct typeflow_value value);
void flow__input_places(struct typeflow *flow, const struct phi_input *input,
			struct flow_places *set);

/* phi.c */
void flow__evaluate_phi(struct typeflow *flow, struct ssa_def *def, bool with_loops,
			struct ssa_def *result);
bool flow__phi_is_stale(struct typeflow *flow, const struct ssa_def *def);

/* convention.c */
enum data_guess flow__convention(struct typeflow *flow, const struct call *call,
				 struct typeflow_convention *convention);

/* uses.c */
bool flow__learn_from_uses(struct typeflow *flow, u32 since);

#endif /* __PERF_TYPEFLOW_FLOW_H */
