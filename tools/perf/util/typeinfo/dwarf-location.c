// SPDX-License-Identifier: GPL-2.0
/* Where a function's variables are: DWARF expressions reduced to register plus offset. */
#include <errno.h>
#include "binary.h"
#include "dwarf-provider.h"

#define NR_REGS	32

struct location_reader {
	struct dwarf_provider			*dp;
	VECTOR(struct typeinfo_location)	locations;
	VECTOR(u64)				returns;
	int					err;
};

static bool read_constant(Dwarf_Attribute *attr, Dwarf_Op *op, u64 *value)
{
	Dwarf_Attribute indexed;
	Dwarf_Addr address;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		*value = op->atom - DW_OP_lit0;
		return true;
	case DW_OP_addr:
	case DW_OP_const1u ... DW_OP_consts:
		*value = op->number;
		return true;
	case DW_OP_addrx:
	case DW_OP_constx:
	case DW_OP_GNU_addr_index:
	case DW_OP_GNU_const_index:
		if (dwarf_getlocation_attr(attr, op, &indexed) ||
		    (dwarf_formaddr(&indexed, &address) && dwarf_formudata(&indexed, &address)))
			return false;
		*value = address;
		return true;
	default:
		return false;
	}
}

/* Add up the constants that follow; returns the first operation that is not one. */
static Dwarf_Op *read_addends(Dwarf_Attribute *attr, Dwarf_Op *op, Dwarf_Op *end, u64 *sum)
{
	u64 value;

	while (op < end) {
		if (op->atom == DW_OP_plus_uconst) {
			*sum += op++->number;
		} else if (op + 1 < end && (op[1].atom == DW_OP_plus || op[1].atom == DW_OP_minus) &&
			   read_constant(attr, op, &value)) {
			*sum += op[1].atom == DW_OP_plus ? value : -value;
			op += 2;
		} else {
			break;
		}
	}
	return op;
}

bool dwarf_location__static(Dwarf_Die *variable, u64 *address)
{
	Dwarf_Attribute attr;
	Dwarf_Op *op, *end;
	Dwarf_Block block;
	size_t nr;

	if (!dwarf_hasattr(variable, DW_AT_location) ||
	    !dwarf_attr(variable, DW_AT_location, &attr) || dwarf_formblock(&attr, &block) ||
	    dwarf_getlocation(&attr, &op, &nr) || !nr || !read_constant(&attr, op, address))
		return false;

	end = op + nr;
	op = read_addends(&attr, op + 1, end, address);
	if (op < end && (op->atom == DW_OP_form_tls_address ||
			 op->atom == DW_OP_GNU_push_tls_address)) {
		*address += BINARY_TLS_BASE;
		op++;
	}
	return op == end;
}

static bool read_register(Dwarf_Op *op, u8 *reg)
{
	u64 number = op->atom == DW_OP_regx ? op->number : (u64)op->atom - DW_OP_reg0;

	*reg = number;
	return number < NR_REGS;
}

static bool read_base(Dwarf_Attribute *attr, Dwarf_Op *op, struct typeinfo_location *location)
{
	Dwarf_Attribute inner;
	size_t nr;

	switch (op->atom) {
	case DW_OP_breg0 ... DW_OP_breg31:
		location->reg = op->atom - DW_OP_breg0;
		location->offset = op->number;
		return true;
	case DW_OP_fbreg:
		location->reg = TYPEINFO_REG_FRAME;
		location->offset = op->number;
		return true;
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		location->at_entry = true;
		return !dwarf_getlocation_attr(attr, op, &inner) &&
		       !dwarf_getlocation(&inner, &op, &nr) && nr == 1 &&
		       read_register(op, &location->reg);
	default:
		return false;
	}
}

static bool read_piece(Dwarf_Attribute *attr, Dwarf_Op *op, Dwarf_Op *end,
		       struct typeinfo_location *location)
{
	u64 offset;

	if (op == end)
		return false;
	if (op + 1 == end && read_register(op, &location->reg))
		return true;
	if (!read_base(attr, op, location))
		return false;

	offset = location->offset;
	op = read_addends(attr, op + 1, end, &offset);
	location->offset = offset;
	if (op + 1 == end && op->atom == DW_OP_stack_value)
		return true;

	location->in_memory = true;
	if (op == end)
		return true;
	if (op->atom != DW_OP_deref)
		return false;

	offset = 0;
	op = read_addends(attr, op + 1, end, &offset);
	location->addend = offset;
	if (op + 1 == end && op->atom == DW_OP_stack_value)
		return true;

	/* The slot holds the address of the variable. */
	if (op != end || location->piece_size)
		return false;
	location->type = type__pointer_to(location->type);
	return location->type;
}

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
		if (read_piece(attr, op, last, &location))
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

	if (!dwarf_attr(die, DW_AT_location, &attr))
		return;

	if (!dwarf_hasattr(die, DW_AT_type))
		die_follow(die, DW_AT_abstract_origin, &origin);
	variable.type = typeinfo__type(&reader->dp->info, dwarf_type__ref(reader->dp, &origin));
	variable.name = dwarf_diename(&origin);
	if (!variable.type)
		return;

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
	    !read_register(op, &function->frame_reg))
		function->frame_reg = TYPEINFO_REG_CFA;

	add_scope(&reader, subprogram, subprogram, 0);
	function->locations = reader.locations.at;
	function->nr_locations = reader.locations.nr;
	function->returns = reader.returns.at;
	function->nr_returns = reader.returns.nr;
	return reader.err;
}
