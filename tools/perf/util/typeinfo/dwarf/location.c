// SPDX-License-Identifier: GPL-2.0
/* Where a function's variables are, and where its calls return. */
#include <errno.h>
#include "provider.h"

#define MAX_UNLOCATED	64
#define MAX_SCALAR_DEPTH 3

struct location_reader {
	struct dwarf_provider			*dp;
	struct typeinfo_unit			*unit;
	DECLARE_VECTOR(locations, struct typeinfo_location);
	DECLARE_VECTOR(unlocated, struct dtype *);
	DECLARE_VECTOR(returns, u64);
	u32					nr_scopes;
	int					err;
};

static void add_location(struct location_reader *reader, const struct typeinfo_location *location)
{
	struct typeinfo_location *slot = vector__push(&reader->locations);

	if (slot)
		*slot = *location;
	else
		reader->err = -ENOMEM;
}

static void add_expression(struct location_reader *reader, const struct byte_range *expression,
			   const struct typeinfo_location *variable)
{
	Dwarf_Op ops[DWARF_MAX_OPS], *op = ops;
	Dwarf_Op *end = ops + dwarf_expr__decode(reader->unit->raw, expression, ops);
	u32 piece_offset = 0;

	while (op < end) {
		struct typeinfo_location location = *variable;
		Dwarf_Op *last = op;

		while (last < end && last->atom != DW_OP_piece && last->atom != DW_OP_bit_piece)
			last++;
		if (last < end && last->atom == DW_OP_bit_piece)
			return;

		location.piece_offset = piece_offset;
		location.piece_size = last < end ? last->number : 0;
		if (dwarf_expr__location(op, last, &location))
			add_location(reader, &location);

		piece_offset += location.piece_size;
		op = last + 1;
	}
}

/* One expression holds wherever the variable is in scope. */
static void add_scoped(struct location_reader *reader, const struct raw_die *scope,
		       const struct raw_value *block, struct typeinfo_location *variable)
{
	struct raw_list list = raw_list__of_code(reader->unit->raw, scope);
	struct byte_range expression = { block->bytes, block->number };

	variable->is_scoped = true;
	while (raw_list__next(&list)) {
		variable->start = list.start;
		variable->end = list.end;
		add_expression(reader, &expression, variable);
	}
	reader->unit->reader.failed |= list.cursor.failed;
}

static void add_list(struct location_reader *reader, const struct raw_value *value,
		     struct typeinfo_location *variable)
{
	struct raw_list list = raw_list__of_locations(reader->unit->raw, value);

	while (raw_list__next(&list)) {
		variable->start = list.start;
		variable->end = list.end;
		if (list.start <= list.end)
			add_expression(reader, &list.expression, variable);
	}
	reader->unit->reader.failed |= list.cursor.failed;
}

static void add_unlocated(struct location_reader *reader, struct dtype *pointee)
{
	struct dtype **slot;

	if (!dtype__is_aggregate(pointee) || reader->unlocated.nr == MAX_UNLOCATED)
		return;
	vector__for_each(&reader->unlocated, type) {
		if (*type == pointee)
			return;
	}
	slot = vector__push(&reader->unlocated);
	if (slot)
		*slot = pointee;
	else
		reader->err = -ENOMEM;
}

/*
 * Half of all location lists are for numbers and void pointers in inlined calls.
 * They could only name a spill slot, which the caller's variable mostly does too.
 */
static bool is_passing_scalar(const struct typeinfo_location *variable)
{
	struct dtype *plain = dtype__plain(variable->type);

	return variable->depth && plain && plain->kind != DTYPE_ARRAY &&
	       !dtype__is_aggregate(plain) && !dtype__pointee(plain) &&
	       (variable->depth > MAX_SCALAR_DEPTH || variable->is_parameter);
}

/* The same few functions are inlined all over a unit, so their variables are remembered. */
static const struct dwarf_origin *origin_of(struct location_reader *reader,
					    const struct raw_die *die)
{
	struct dwarf_provider *dp = reader->dp;
	struct dwarf_origin *origin;
	void *handle = NULL;
	Dwarf_Die full;

	if (!(die->flags & RAW_TYPE))
		handle = raw_die__reference(reader->unit->raw, die, DW_AT_abstract_origin);
	handle = handle ?: (void *)die->at;

	origin = &dp->origins[hash_bits((uintptr_t)handle, DWARF_ORIGIN_BITS)];
	if (origin->die != handle) {
		if (!dwarf_provider__die(dp, handle, &full))
			return NULL;
		*origin = (struct dwarf_origin) {
			handle, typeinfo__type(&dp->info, dwarf_type__ref(dp, &full)),
			dwarf_diename(&full)
		};
	}
	return origin;
}

static void add_variable(struct location_reader *reader, const struct raw_die *scope,
			 const struct raw_die *die, int depth, u32 scope_number)
{
	const struct dwarf_origin *origin = origin_of(reader, die);
	struct typeinfo_location variable = {
		.depth = depth, .is_parameter = die->tag == DW_TAG_formal_parameter,
		.scope = 1 + scope_number % UINT8_MAX,
	};
	struct raw_value value;

	if (!origin || !origin->type)
		return;

	variable.type = origin->type;
	variable.name = origin->name;
	if (!(die->flags & RAW_LOCATION) ||
	    !raw_die__value(reader->unit->raw, die, DW_AT_location, &value)) {
		add_unlocated(reader, dtype__plain(dtype__pointee(variable.type)));
		return;
	}
	if (value.bytes)
		add_scoped(reader, scope, &value, &variable);
	else if (!is_passing_scalar(&variable))
		add_list(reader, &value, &variable);
}

static void add_call(struct location_reader *reader, const struct raw_die *die, unsigned int name)
{
	u64 address, *slot;

	if (!raw_die__address(reader->unit->raw, die, name, &address))
		return;

	slot = vector__push(&reader->returns);
	if (slot)
		*slot = address;
	else
		reader->err = -ENOMEM;
}

static void add_scope(struct location_reader *reader, struct raw_die *parent,
		      const struct raw_die *scope, int depth)
{
	u32 number = reader->nr_scopes++;
	struct raw_die die;

	/* A block with no code of its own shares its parent's. */
	if (parent->flags & RAW_CODE)
		scope = parent;

	raw_for_each_child(&reader->unit->reader, parent, &die) {
		switch (die.tag) {
		case DW_TAG_variable:
		case DW_TAG_formal_parameter:
			add_variable(reader, scope, &die, depth, number);
			break;
		case DW_TAG_call_site:
			add_call(reader, &die, DW_AT_call_return_pc);
			break;
		case DW_TAG_GNU_call_site:
			add_call(reader, &die, DW_AT_low_pc);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_inlined_subroutine:
		case DW_TAG_GNU_formal_parameter_pack:
			if (depth < DWARF_MAX_NESTING)
				add_scope(reader, &die, scope, depth + 1);
			break;
		default:
			break;
		}
	}
}

static u8 frame_register(const struct raw_unit *unit, const struct raw_die *subprogram)
{
	Dwarf_Op ops[DWARF_MAX_OPS];
	struct raw_value value;
	u8 reg;

	if (raw_die__value(unit, subprogram, DW_AT_frame_base, &value) && value.bytes &&
	    dwarf_expr__decode(unit, &(struct byte_range){ value.bytes, value.number }, ops) == 1 &&
	    dwarf_expr__register(ops, &reg))
		return reg;
	return TYPEINFO_REG_CFA;
}

int dwarf_location__read_parameters(struct dwarf_provider *dp, struct raw_die *subprogram,
				    struct typeinfo_function *function)
{
	struct location_reader reader = { .dp = dp, .unit = function->unit };
	struct raw_die die;

	raw_for_each_child(&reader.unit->reader, subprogram, &die) {
		if (die.tag == DW_TAG_formal_parameter)
			add_variable(&reader, subprogram, &die, 0, 0);
	}
	function->locations = reader.locations.at;
	function->nr_locations = reader.locations.nr;
	function->unlocated = reader.unlocated.at;
	return reader.err;
}

int dwarf_location__read_all(struct dwarf_provider *dp, struct raw_die *subprogram,
			     struct typeinfo_function *function)
{
	struct location_reader reader = { .dp = dp, .unit = function->unit };

	function->frame_reg = frame_register(reader.unit->raw, subprogram);
	add_scope(&reader, subprogram, subprogram, 0);
	dwarf_file__check(dp->file, reader.unit->reader.failed ? -EINVAL : 0);

	function->locations = reader.locations.at;
	function->nr_locations = reader.locations.nr;
	function->unlocated = reader.unlocated.at;
	function->nr_unlocated = reader.unlocated.nr;
	function->returns = reader.returns.at;
	function->nr_returns = reader.returns.nr;
	return reader.err;
}
