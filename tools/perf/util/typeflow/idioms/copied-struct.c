// SPDX-License-Identifier: GPL-2.0
/*
 *	header := readHeader(conn)	// in registers, then spilled, and copied twice
 *	if header.Length > limit {
 *
 * A language that moves_values passes structs through stack slots that have no
 * variable.  Where straight code copies all of a struct to or from the frame, and
 * each member keeps its distance from the others, the frame holds such a struct.
 * Not for a few of its members, which are spilled side by side by chance.
 */
#include <linux/kernel.h>
#include "../../typeinfo/language.h"
#include "../idiom.h"

/* Instructions between the load and the store of one member. */
#define MAX_DISTANCE	48

/**
 * struct move - a register's worth of a copy, at @offset in the frame
 * @other: the address at the other end of the copy, less @offset
 * @whole: if the other end is a register, the struct that it has a piece of; @other is
 *	then relative to the start of that struct
 * @insn: touches the frame
 * @other_insn: touches the other end
 * @stretch: the first instruction of the straight code that @insn is in
 * @is_done: on the first move of a copy: the type at its other end has been found
 */
struct move {
	struct typeflow_value	other;
	struct dtype		*whole;
	s64			offset;
	u32			insn, other_insn, stretch;
	u8			size;
	bool			is_store, is_done;
};

struct moves {
	DECLARE_VECTOR(list, struct move);
	bool			is_listed;
};

/* One end of a move.  With a @whole, the address is a constant: an offset in that struct. */
struct end {
	struct typeflow_value	address;
	struct dtype		*whole;
	u32			insn;
};

static struct moves *moves_of(struct typeflow *flow)
{
	struct dtype *function = flow->input->function->prototype.type;

	if (!function || !dtype__language(function)->moves_values)
		return NULL;
	return flow__idiom_state(flow, DATA_GUESS_COPIED_STRUCT, sizeof(struct moves));
}

static void add_side(struct typeflow *flow, struct end frame, struct end other, u8 size,
		     bool is_store)
{
	struct move *move;

	if (!typeflow__is_at(frame.address, TYPEFLOW_FRAME) ||
	    !flow__is_in_frame(frame.address.offset) || flow__insn(flow, frame.insn)->is_frame_op)
		return;

	move = flow__push(flow, &moves_of(flow)->list);
	if (move)
		*move = (struct move) {
			.other = typeflow__plus(other.address, -frame.address.offset),
			.whole = other.whole, .offset = frame.address.offset, .size = size,
			.insn = frame.insn, .other_insn = other.insn, .is_store = is_store,
		};
}

static void add_move(struct typeflow *flow, struct end from, struct end to, u8 size)
{
	if (typeflow__equal(from.address, to.address))
		return;
	add_side(flow, from, to, size, false);
	add_side(flow, to, from, size, true);
}

/* A store of part of a register narrows its value, which is no change to a member. */
static struct typeflow_value widened(struct typeflow *flow, struct typeflow_value value)
{
	const struct ssa_def *def = flow__def(flow, value);

	if (def->kind == SSA_NARROW)
		value.ssa = def->a.ssa;
	return value;
}

static bool find_pieces(struct typeflow *flow, const struct call *call, bool results,
			struct typeflow_piece *pieces)
{
	struct typeflow_convention convention;

	if (!call->abi->runtime)
		return false;

	flow__convention(flow, call, &convention);
	if (convention.function)
		call->abi->runtime->find_pieces(call->abi, convention.function, results, pieces);
	return convention.function;
}

/* If @value is a parameter or a call's result, it may be a piece of a struct. */
static void add_from_register(struct typeflow *flow, struct typeflow_value value, struct end to,
			      u8 size)
{
	const struct call self = {
		.callee = &flow->input->function->prototype, .abi = flow->input->abi,
	};
	const struct ssa_def *def = flow__def(flow, value);
	struct typeflow_piece pieces[TYPEFLOW_NR_REGS] = {};
	bool is_result = def->kind == SSA_RESULT;
	u8 reg = is_result ? def->index : value.ssa - TYPEFLOW_ENTRY;

	if ((is_result || flow__is_parameter(flow, value.ssa)) &&
	    find_pieces(flow, is_result ? &flow->calls.at[flow->steps[def->insn].call] : &self,
			is_result, pieces) && pieces[reg].whole)
		add_side(flow, to, (struct end) { typeflow__constant(pieces[reg].offset),
						  pieces[reg].whole, def->insn }, size, true);
}

/* A load from a stack slot gives the value that was stored there, and has no definition. */
static void add_from_slots(struct typeflow *flow, struct typeflow_value value, struct end to)
{
	for (u32 insn = to.insn; insn-- && to.insn - insn <= MAX_DISTANCE;) {
		const struct access *access;

		if (flow__insn(flow, insn)->control != TYPEFLOW_NEXT)
			break;
		if (flow->steps[insn].access == TYPEFLOW_NONE ||
		    flow__insn(flow, insn)->access != DATA_ACCESS_LOAD)
			continue;

		access = &flow->accesses.at[flow->steps[insn].access];
		for (u32 i = 0; i < access->nr_transfers; i++) {
			const struct transfer *transfer = &access->transfers[i];
			struct end from = {
				.address = typeflow__plus(access->address, transfer->offset),
				.insn = insn,
			};

			if (typeflow__equal(widened(flow, transfer->value), value))
				add_move(flow, from, to, transfer->size);
		}
	}
}

/* Add a move for each place that @value may have been read from.  The false ones stay alone. */
static void add_moves_to(struct typeflow *flow, struct typeflow_value value, struct end to, u8 size)
{
	const struct ssa_def *def;

	value = widened(flow, value);
	add_from_slots(flow, value, to);
	if (value.scale != 1 || value.offset)
		return;

	def = flow__def(flow, value);
	if (def->kind == SSA_LOAD)
		add_move(flow, (struct end) { def->a, NULL, def->insn }, to, def->size);
	else if (typeflow__is_at(to.address, TYPEFLOW_FRAME))
		add_from_register(flow, value, to, size);
}

static int compare_copies(const struct move *a, const struct move *b)
{
	return compare_numbers(a->stretch, b->stretch) ?:
	       compare_numbers(a->is_store, b->is_store) ?:
	       compare_numbers(a->other.ssa, b->other.ssa) ?:
	       compare_numbers(a->other.offset, b->other.offset);
}

static int compare_moves(const void *a, const void *b)
{
	const struct move *left = a, *right = b;

	return compare_copies(left, right) ?: compare_numbers(left->offset, right->offset) ?:
	       compare_numbers(left->insn, right->insn) ?:
	       compare_numbers(left->other_insn, right->other_insn);
}

static int compare_insns(const void *a, const void *b)
{
	return compare_numbers(((const struct move *)a)->insn, ((const struct move *)b)->insn);
}

/* Sort the moves so that those of one copy lie together, by rising offset. */
static void group_moves(struct typeflow *flow, struct moves *moves)
{
	u32 insn = 0, stretch = 0;

	vector__sort(&moves->list, compare_insns);
	vector__for_each(&moves->list, move) {
		for (; insn < move->insn; insn++) {
			if (flow__insn(flow, insn)->control != TYPEFLOW_NEXT)
				stretch = insn + 1;
		}
		move->stretch = stretch;
	}
	vector__sort(&moves->list, compare_moves);
}

static void list_moves(struct typeflow *flow, struct moves *moves)
{
	vector__for_each(&flow->accesses, access) {
		if (access->result || flow__insn(flow, access->insn)->access != DATA_ACCESS_STORE)
			continue;

		for (u32 i = 0; i < access->nr_transfers; i++) {
			const struct transfer *transfer = &access->transfers[i];
			struct end to = {
				.address = typeflow__plus(access->address, transfer->offset),
				.insn = access->insn,
			};

			add_moves_to(flow, transfer->value, to, transfer->size);
		}
	}
	vector__for_each(&flow->calls, call) {
		struct typeflow_piece pieces[TYPEFLOW_NR_REGS] = {};

		if (!find_pieces(flow, call, call->is_return, pieces))
			continue;

		for_each_reg(reg, call->regs) {
			struct end to = {
				.address = typeflow__constant(pieces[reg].offset),
				.whole = pieces[reg].whole, .insn = call->insn,
			};

			if (to.whole)
				add_moves_to(flow, flow__argument(flow, call, reg), to, 0);
		}
	}
	group_moves(flow, moves);
	moves->is_listed = true;
}

/* The outermost struct that starts at @place, and has no more than @size bytes. */
static struct dtype *struct_at(const struct flow_place *place, u64 size)
{
	struct dtype *type = place->type;
	u64 offset = place->offset;

	for (int depth = 0; type && depth < DTYPE_MAX_DEPTH; depth++) {
		if (!offset && dtype__size(type) <= size)
			return dtype__is_aggregate(dtype__plain(type)) ? type : NULL;
		type = dtype__descend(type, &offset);
	}
	return NULL;
}

static bool has_several_members(struct dtype *type)
{
	struct dtype_leaf leaf;

	dtype__leaf_at(type, 0, dtype__size(type), &leaf);
	return dtype__size(type) > dtype__size(leaf.type);
}

/* The moves from @first to before @end are one copy, of @size bytes. */
static void type_copy(struct typeflow *flow, struct move *first, const struct move *end, u64 size)
{
	struct typeflow_value slot = typeflow__value(TYPEFLOW_FRAME, first->offset);
	struct typeflow_value other = typeflow__plus(first->other, first->offset);
	struct flow_place place = { .type = first->whole, .offset = other.offset }, known;
	u32 from = first->insn, to = first->insn;
	struct dtype *type;

	if (!place.type && (flow__locate(flow, other, 0, first->other_insn, &place) ||
			    place.is_doubtful))
		return;

	first->is_done = flow_place__is_aggregate(&place);
	/* The padding at the end of a struct need not be copied. */
	type = struct_at(&place, round_up(size, sizeof(u64)));
	if (!type || !has_several_members(type) || first->offset % dtype__alignment(type) ||
	    round_up(size, dtype__alignment(type)) < dtype__size(type))
		return;

	place = (struct flow_place) {
		.type = type, .source = SOURCE_USE, .guess = DATA_GUESS_COPIED_STRUCT,
	};
	/* A part of that size is only converted.  A store may also start a new object, though. */
	if (!flow__locate(flow, slot, 0, first->insn, &known) &&
	    (!known.guess || (!first->is_store && known.guess == DATA_GUESS_COPIED_STRUCT)) &&
	    (flow_place__contains(&known, &place) ||
	     dtype__size(struct_at(&known, dtype__size(type))) == dtype__size(type)))
		return;

	for (const struct move *move = first; move < end; move++) {
		from = min(from, move->insn);
		to = max(to, move->insn);
	}
	flow__add_live_range(flow, first->offset, &place, from, to + 1);
}

/* True if a stack slot has got a new live range. */
static bool type_copies(struct typeflow *flow, struct moves *moves, bool of_stores)
{
	struct move *first = moves->list.at, *end, *last = first ? first + moves->list.nr : NULL;

	for (; first != last; first = end) {
		s64 reach = first->offset + first->size;

		/* A gap of less than a word is padding. */
		for (end = first + 1; end < last && !compare_copies(first, end) &&
		     end->offset < reach + (s64)sizeof(u64); end++)
			reach = max_t(s64, reach, end->offset + end->size);

		if (!first->is_done && first->is_store == of_stores)
			type_copy(flow, first, end, reach - first->offset);
	}
	return flow__index_live_ranges(flow);
}

/* What was put in a slot says more than what a part of it is read as, so stores go first. */
static bool add_live_ranges(struct typeflow *flow)
{
	struct moves *moves = moves_of(flow);
	bool added;

	if (!moves)
		return false;
	if (!moves->is_listed)
		list_moves(flow, moves);

	added = type_copies(flow, moves, true);
	return type_copies(flow, moves, false) || added;
}

static void free_moves(struct typeflow *flow)
{
	struct moves *moves = moves_of(flow);

	if (moves)
		free(moves->list.at);
}

const struct idiom copied_struct_idiom = {
	.name			= "copied_struct",
	.meaning		= "all of such a struct is copied to or from that stack slot",
	.add_live_ranges	= add_live_ranges,
	.finish			= free_moves,
};
