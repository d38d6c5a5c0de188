// SPDX-License-Identifier: GPL-2.0
/*
 * Put a function in SSA form, by running it to a fixed point.
 *
 * A pass takes the blocks in order, and assumes that a loop changes only the
 * cells that it is known to.  If the end of a loop disagrees, those cells are
 * marked as varying and the pass starts over.  Marks only grow, so this ends.
 */
#include <errno.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "../flow.h"

/* After this many passes all cells vary, but those that point into the frame. */
#define PRECISE_PASSES	10
#define MAX_PASSES	24
/* 512 MiB of chunks. */
#define MAX_CHUNKS	((32U << 20) / CHUNK_CELLS)

struct typeflow *typeflow__new(void)
{
	return zalloc(sizeof(struct typeflow));
}

static void free_idiom_states(struct typeflow *flow)
{
	for (int i = 0; i < DATA_NR_GUESSES; i++)
		zfree(&flow->idiom_states[i]);
}

void typeflow__start(struct typeflow *flow, struct typeflow_input *input)
{
	flow->input = input;
	memset(flow->saved_at, 0, sizeof(flow->saved_at));
	flow->task = NULL;
	flow->has_task = false;
	flow->slots.nr = 0;
	flow->facts.nr = 0;
	flow->live_ranges.nr = 0;
	flow->nr_indexed = 0;
	memset(flow->word_changed, 0, sizeof(flow->word_changed));
	free_idiom_states(flow);
	flow->nr_searches = 0;
	flow->clock = 0;
}

void typeflow__delete(struct typeflow *flow)
{
	if (!flow)
		return;

	free(flow->blocks);
	free(flow->links);
	free(flow->steps);
	free(flow->defs.at);
	free(flow->phi_inputs.at);
	free(flow->chunks.at);
	free(flow->states.at);
	free(flow->writes.at);
	free(flow->accesses.at);
	free(flow->calls.at);
	free(flow->arguments.at);
	free(flow->slots.at);
	free(flow->taken.at);
	free(flow->locals.at);
	free(flow->facts.at);
	free(flow->live_ranges.at);
	free_idiom_states(flow);
	free(flow);
}

static u32 nr_cells(const struct typeflow *flow)
{
	return TYPEFLOW_NR_REGS + flow->slots.nr;
}

static u32 chunk_of(const struct typeflow *flow, struct state state, u32 cell)
{
	return cell < state.nr_cells ? flow->states.at[state.first + cell / CHUNK_CELLS] :
				       TYPEFLOW_NONE;
}

static bool is_same(const struct chunk *chunk, const struct typeflow_value *cells)
{
	u64 a[sizeof(*chunk) / sizeof(u64)], b[ARRAY_SIZE(a)], difference = 0;

	/* This becomes a few vector instructions, where memcmp() is a call. */
	memcpy(a, chunk, sizeof(a));
	memcpy(b, cells, sizeof(b));
	for (size_t i = 0; i < ARRAY_SIZE(a); i++)
		difference |= a[i] ^ b[i];
	return !difference;
}

static void save_state(struct typeflow *flow, struct state *state)
{
	u32 nr = DIV_ROUND_UP(nr_cells(flow), CHUNK_CELLS);

	if (flow->chunks.nr + nr > MAX_CHUNKS)
		flow->err = -E2BIG;
	else if (vector__reserve(&flow->states, flow->states.nr + nr) ||
		 vector__reserve(&flow->chunks, flow->chunks.nr + nr))
		flow->err = -ENOMEM;
	if (flow->err)
		return;

	for (u32 cell = nr_cells(flow); cell % CHUNK_CELLS; cell++)
		flow->cells[cell] = LOST;

	*state = (struct state) { flow->states.nr, nr_cells(flow) };
	for (u32 cell = 0; cell < state->nr_cells; cell += CHUNK_CELLS) {
		u32 chunk = chunk_of(flow, flow->last_state, cell);

		if (chunk == TYPEFLOW_NONE ||
		    !is_same(&flow->chunks.at[chunk], &flow->cells[cell])) {
			chunk = flow->chunks.nr++;
			memcpy(&flow->chunks.at[chunk], &flow->cells[cell], sizeof(struct chunk));
		}
		flow->states.at[flow->states.nr++] = chunk;
	}
	flow->last_state = *state;
}

static void start_root(struct typeflow *flow, bool is_entry)
{
	const struct typeflow_arch *arch = flow->input->arch;

	for (u32 reg = 0; reg < TYPEFLOW_NR_REGS; reg++)
		flow->cells[reg] = is_entry ? typeflow__value(TYPEFLOW_ENTRY + reg, 0) :
					      typeflow__unknown(flow);
	for (u32 cell = TYPEFLOW_NR_REGS; cell < nr_cells(flow); cell++)
		flow->cells[cell] = LOST;

	/* Code that no edge leads to most likely runs with the frame of the body. */
	flow->cells[arch->sp] = is_entry ? flow__entry_sp(flow) : flow->body_sp;
	if (!is_entry && flow->body_fp.ssa == TYPEFLOW_FRAME)
		flow->cells[arch->fp] = flow->body_fp;
}

void typeflow__branch_on_equal(struct typeflow *flow, u8 a, u8 b, bool is_taken)
{
	struct block *block = &flow->blocks[flow__block_of(flow, flow->insn)];

	block->has_equal = block->last == flow->insn && block->nr_succs == 2;
	block->is_equal_if_taken = is_taken;
	block->equal[0] = a;
	block->equal[1] = b;
}

/* A pointer that has walked to the end of an array is there, and may go on into the next. */
struct typeflow_value flow__value_in(struct typeflow *flow, const struct block *block, u32 pred,
				     u32 cell)
{
	const struct block *from = &flow->blocks[block->preds[pred]];
	struct typeflow_value value = flow__value_out(flow, block->preds[pred], cell), start, end;

	if (!block__is_equal_into(from, block) || from >= block ||
	    (cell != from->equal[0] && cell != from->equal[1]))
		return value;

	start = typeflow__first_turn(flow, value);
	end = flow__value_out(flow, block->preds[pred], from->equal[cell == from->equal[0]]);
	return start.ssa != value.ssa && start.ssa == end.ssa && start.scale == end.scale &&
	       !typeflow__is_constant(end) && end.ssa != TYPEFLOW_LOST ? end : value;
}

/* Whether all paths so far bring @cell at one distance from @other. */
static bool moves_with(struct typeflow *flow, const struct block *block, u32 cell, u32 other,
		       s64 *distance)
{
	for (u32 i = 0; i < block->nr_preds && &flow->blocks[block->preds[i]] < block; i++) {
		struct typeflow_value a = flow__value_in(flow, block, i, cell);
		struct typeflow_value b = flow__value_in(flow, block, i, other);

		/* Two counters that start at constants seldom keep their distance. */
		if (block->is_loop_head && typeflow__is_constant(a))
			return false;
		if (!i)
			*distance = (u64)a.offset - b.offset;
		if (a.ssa == TYPEFLOW_LOST || !typeflow__equal(a, typeflow__plus(b, *distance)))
			return false;
	}
	return true;
}

static struct typeflow_value merge_cell(struct typeflow *flow, const struct block *block, u32 cell,
					const unsigned long *differs)
{
	struct typeflow_value value;
	unsigned int other, nr_leaders = min_t(u32, cell, TYPEFLOW_NR_REGS);
	s64 distance = 0;

	if (cell < TYPEFLOW_NR_REGS ? !(block->live & 1U << cell) :
				      flow->cells[cell].ssa == TYPEFLOW_LOST)
		return LOST;

	if (block->is_root || test_bit(cell, block->drifts))
		nr_leaders = 0;
	for_each_set_bit(other, differs, nr_leaders) {
		if (flow->cells[other].ssa != TYPEFLOW_LOST &&
		    test_bit(other, block->varies) == test_bit(cell, block->varies) &&
		    moves_with(flow, block, cell, other, &distance))
			return typeflow__plus(flow->cells[other], distance);
	}

	value = flow__new_def(flow, SSA_PHI);
	flow__def(flow, value)->a = flow->cells[cell];
	flow__def(flow, value)->index = cell;
	return value;
}

/* Load the state that the first edge into @block brings, copying only the chunks that differ. */
static void restore_state(struct typeflow *flow, const struct block *block)
{
	const struct block *from = &flow->blocks[block->preds[0]];

	for (u32 cell = 0; cell < nr_cells(flow); cell += CHUNK_CELLS) {
		u32 chunk = chunk_of(flow, from->out, cell);

		if (chunk == TYPEFLOW_NONE) {
			for (u32 n = 0; n < CHUNK_CELLS; n++)
				flow->cells[cell + n] = LOST;
		} else if (chunk != chunk_of(flow, flow->last_state, cell)) {
			memcpy(&flow->cells[cell], &flow->chunks.at[chunk], sizeof(struct chunk));
		}
	}
	flow->last_state = from->out;
	for (int i = 0; from->has_equal && i < 2; i++) {
		if (from->equal[i] < TYPEFLOW_NR_REGS)
			flow->cells[from->equal[i]] =
				flow__value_in(flow, block, 0, from->equal[i]);
	}
}

/* Mark the cells in which edge @pred into @block brings something else. */
static void compare_edge(struct typeflow *flow, const struct block *block, u32 pred,
			 unsigned long *differs)
{
	const struct block *first = &flow->blocks[block->preds[0]];
	const struct block *from = &flow->blocks[block->preds[pred]];
	u32 nr_unsure = block->is_root ? MAX_CELLS :
			first->has_equal || from->has_equal ? TYPEFLOW_NR_REGS : 0;

	for (u32 cell = 0; cell < nr_cells(flow); cell++) {
		struct typeflow_value other;

		if (cell % CHUNK_CELLS == 0 && cell >= nr_unsure &&
		    chunk_of(flow, from->out, cell) == chunk_of(flow, first->out, cell)) {
			cell += CHUNK_CELLS - 1;
			continue;
		}

		other = cell < nr_unsure ? flow__value_in(flow, block, pred, cell) :
					   flow__cell(flow, from->out, cell);
		if (typeflow__equal(other, flow->cells[cell]))
			continue;
		__set_bit(cell, differs);
		if (other.ssa == TYPEFLOW_LOST)
			flow->cells[cell] = LOST;
	}
}

static void enter_block(struct typeflow *flow, u32 number)
{
	struct block *block = &flow->blocks[number];
	DECLARE_BITMAP(differs, MAX_CELLS);
	unsigned int cell;

	flow->insn = block->first;
	if (block->is_root)
		start_root(flow, !number);
	else
		restore_state(flow, block);

	memcpy(differs, block->varies, sizeof(differs));
	for (u32 i = 1; i < block->nr_preds && block->preds[i] < number; i++)
		compare_edge(flow, block, i, differs);
	for_each_set_bit(cell, differs, nr_cells(flow))
		flow->cells[cell] = merge_cell(flow, block, cell, differs);

	if (!block->is_root && !flow->blocks[block->preds[0]].has_equal &&
	    bitmap_empty(differs, nr_cells(flow)) && flow->last_state.nr_cells == nr_cells(flow))
		block->in = flow->last_state;
	else
		save_state(flow, &block->in);
}

/* True if the loop that starts at @head changes more than was assumed. */
static bool close_loop(struct typeflow *flow, struct block *head, bool give_up)
{
	bool grew = false;

	for (u32 cell = 0; cell < head->in.nr_cells; cell++) {
		struct typeflow_value assumed = flow__cell(flow, head->in, cell);
		bool varies = test_bit(cell, head->varies);

		if (assumed.ssa == TYPEFLOW_LOST || test_bit(cell, head->drifts))
			continue;
		if (varies)
			assumed = typeflow__plus(flow->cells[flow__def(flow, assumed)->index],
						 assumed.offset);
		if (typeflow__equal(assumed, flow->cells[cell]) &&
		    (!give_up || assumed.ssa == TYPEFLOW_FRAME))
			continue;

		__set_bit(cell, head->varies);
		if (varies || give_up)
			__set_bit(cell, head->drifts);
		grew = true;
	}
	return grew;
}

static void run_insn(struct typeflow *flow, const struct typeflow_insn *insn)
{
	if (insn->length && !insn->is_data) {
		flow->input->arch->update_insn_state(flow, insn);
		return;
	}
	/* A fault handler writes 0 or an error code, which contradict no pointer. */
	for_each_reg(reg, insn->writes)
		typeflow__set(flow, reg, typeflow__constant(0));
}

static void run_block(struct typeflow *flow, struct block *block)
{
	for (u32 insn = block->first; insn <= block->last && !flow->err; insn++) {
		struct step *step = &flow->steps[insn];

		step->first_write = flow->writes.nr;
		step->nr_writes = 0;
		step->access = TYPEFLOW_NONE;
		step->call = TYPEFLOW_NONE;
		flow->insn = insn;
		run_insn(flow, flow__insn(flow, insn));
	}
	save_state(flow, &block->out);
}

/* True if another pass is needed. */
static bool run_pass(struct typeflow *flow, bool give_up)
{
	bool again = false;

	flow->defs.nr = 0;
	flow->phi_inputs.nr = 0;
	flow->chunks.nr = 0;
	flow->states.nr = 0;
	flow->last_state.nr_cells = 0;
	flow->writes.nr = 0;
	flow->accesses.nr = 0;
	flow->calls.nr = 0;
	flow->arguments.nr = 0;
	flow->taken.nr = 0;
	flow->body_sp = flow__entry_sp(flow);
	flow->body_fp = LOST;
	flow->written = 0;
	flow->insn = 0;
	while (flow->defs.nr < TYPEFLOW_ENTRY + TYPEFLOW_NR_REGS && !flow->err)
		typeflow__unknown(flow);

	for (u32 i = 0; i < flow->nr_blocks && !flow->err; i++) {
		struct block *block = &flow->blocks[i];

		enter_block(flow, i);
		run_block(flow, block);
		for (u32 n = 0; n < block->nr_succs && !flow->err; n++) {
			if (block->succs[n] <= i)
				again |= close_loop(flow, &flow->blocks[block->succs[n]], give_up);
		}
	}
	return again;
}

int typeflow__trace(struct typeflow *flow)
{
	free(flow->steps);
	flow->steps = calloc(flow->input->insns.nr, sizeof(*flow->steps));
	flow->err = flow->steps ? flow__find_blocks(flow) : -ENOMEM;

	for (int pass = 0; pass < MAX_PASSES && !flow->err; pass++) {
		bool again = run_pass(flow, pass >= PRECISE_PASSES);

		if (!flow->err && !pass)
			flow__find_locals(flow);
		if (!flow__expose_slots(flow) && !again)
			return flow->err;
	}
	return flow->err ?: -ELOOP;
}
