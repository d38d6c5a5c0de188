// SPDX-License-Identifier: GPL-2.0
/* Where a function's variables are, and where its calls return. */
#include <errno.h>
#include "dwarf-provider.h"

#define MAX_UNLOCATED	64
#define MAX_SCALAR_DEPTH 3

struct location_reader {
	struct dwarf_provider			*dp;
	DECLARE_VECTOR(locations, struct typeinfo_location);
	DECLARE_VECTOR(unlocated, struct dtype *);
	DECLARE_VECTOR(returns, u64);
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

static void add_expression(struct location_reader *reader, Dwarf_Attribute *attr, Dwarf_Op *op,
			   size_t nr, const struct typeinfo_location *variable)
{
	Dwarf_Op *end = op + nr;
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
		if (dwarf_expr__location(attr, op, last, &location))
			add_location(reader, &location);

		piece_offset += location.piece_size;
		op = last + 1;
	}
}

/* One expression holds wherever the variable is in scope. */
static void add_scoped(struct location_reader *reader, Dwarf_Die *scope, Dwarf_Attribute *attr,
		       Dwarf_Op *ops, size_t nr, struct typeinfo_location *variable)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	variable->is_scoped = true;
	while ((next = dwarf_ranges(scope, next, &base, &start, &end)) > 0) {
		variable->start = start;
		variable->end = end;
		add_expression(reader, attr, ops, nr, variable);
	}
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
}

/*
 * Half of all location lists are for numbers and void pointers in inlined calls.
 * They could only name a spill slot, which the caller's variable mostly does too.
 */
static bool is_passing_scalar(Dwarf_Die *die, Dwarf_Attribute *location,
			      const struct typeinfo_location *variable)
{
	struct dtype *plain = dtype__plain(variable->type);

	return variable->depth && plain && plain->kind != DTYPE_ARRAY &&
	       !dtype__is_aggregate(plain) && !dtype__pointee(plain) &&
	       dwarf_whatform(location) != DW_FORM_exprloc &&
	       (variable->depth > MAX_SCALAR_DEPTH || dwarf_tag(die) == DW_TAG_formal_parameter);
}

static void add_variable(struct location_reader *reader, Dwarf_Die *scope, Dwarf_Die *die,
			 int depth)
{
	struct typeinfo_location variable = { .depth = depth };
	Dwarf_Addr base, start, end;
	Dwarf_Die origin = *die;
	Dwarf_Attribute attr;
	ptrdiff_t next = 0;
	Dwarf_Op *ops;
	size_t nr;

	if (!dwarf_hasattr(die, DW_AT_type))
		die_follow(die, DW_AT_abstract_origin, &origin);
	variable.type = typeinfo__type(&reader->dp->info, dwarf_type__ref(reader->dp, &origin));
	if (!variable.type)
		return;
	if (!dwarf_attr(die, DW_AT_location, &attr)) {
		add_unlocated(reader, dtype__plain(dtype__pointee(variable.type)));
		return;
	}

	if (is_passing_scalar(die, &attr, &variable))
		return;

	variable.name = dwarf_diename(&origin);
	variable.is_parameter = dwarf_tag(die) == DW_TAG_formal_parameter;
	while ((next = dwarf_getlocations(&attr, next, &base, &start, &end, &ops, &nr)) > 0) {
		variable.start = start;
		variable.end = end;
		if (!start && end == (Dwarf_Addr)-1)
			add_scoped(reader, scope, &attr, ops, nr, &variable);
		else if (start <= end)
			add_expression(reader, &attr, ops, nr, &variable);
	}
}

static void add_call(struct location_reader *reader, Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attr;
	Dwarf_Addr address;
	u64 *slot;

	if (!dwarf_attr(die, name, &attr) || dwarf_formaddr(&attr, &address))
		return;

	slot = vector__push(&reader->returns);
	if (slot)
		*slot = address;
}

static void add_scope(struct location_reader *reader, Dwarf_Die *parent, Dwarf_Die *scope,
		      int depth)
{
	Dwarf_Die die;

	/* A block with no code of its own shares its parent's. */
	if (dwarf_hasattr(parent, DW_AT_low_pc) || dwarf_hasattr(parent, DW_AT_ranges))
		scope = parent;

	die_for_each_child(reader->dp, parent, &die) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_variable:
		case DW_TAG_formal_parameter:
			add_variable(reader, scope, &die, depth);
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

int dwarf_location__read_all(struct dwarf_provider *dp, Dwarf_Die *subprogram,
			     struct typeinfo_function *function)
{
	struct location_reader reader = { .dp = dp };
	Dwarf_Attribute attr;
	Dwarf_Op *op;
	size_t nr;

	if (!dwarf_attr(subprogram, DW_AT_frame_base, &attr) ||
	    dwarf_getlocation(&attr, &op, &nr) || nr != 1 ||
	    !dwarf_expr__register(op, &function->frame_reg))
		function->frame_reg = TYPEINFO_REG_CFA;

	add_scope(&reader, subprogram, subprogram, 0);
	function->locations = reader.locations.at;
	function->nr_locations = reader.locations.nr;
	function->unlocated = reader.unlocated.at;
	function->nr_unlocated = reader.unlocated.nr;
	function->returns = reader.returns.at;
	function->nr_returns = reader.returns.nr;
	return reader.err;
}
