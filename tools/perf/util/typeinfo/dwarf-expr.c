// SPDX-License-Identifier: GPL-2.0
/* DWARF expressions, reduced to an address or to registers and an offset. */
#include <linux/log2.h>
#include "../binary/objfile.h"
#include "dwarf-provider.h"

#define NR_REGS	32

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
		} else if (op + 1 < end &&
			   (op[1].atom == DW_OP_plus || op[1].atom == DW_OP_minus) &&
			   read_constant(attr, op, &value)) {
			*sum += op[1].atom == DW_OP_plus ? value : -value;
			op += 2;
		} else {
			break;
		}
	}
	return op;
}

bool dwarf_expr__static(Dwarf_Die *variable, u64 *address)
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
		*address += OBJFILE_TLS_BASE;
		op++;
	}
	return op == end;
}

bool dwarf_expr__register(Dwarf_Op *op, u8 *reg)
{
	u64 number = op->atom == DW_OP_regx ? op->number : (u64)op->atom - DW_OP_reg0;

	*reg = number;
	return number < NR_REGS;
}

/* (@reg & @mask) * @scale + @offset */
struct term {
	u64	mask, scale, offset;
	u8	reg;
	bool	at_entry;
};

static bool read_base(Dwarf_Attribute *attr, Dwarf_Op *op, struct term *term)
{
	Dwarf_Attribute inner;
	size_t nr;

	*term = (struct term) { .mask = ~0ULL, .scale = 1, .offset = op->number };
	switch (op->atom) {
	case DW_OP_breg0 ... DW_OP_breg31:
		term->reg = op->atom - DW_OP_breg0;
		return true;
	case DW_OP_fbreg:
		term->reg = TYPEINFO_REG_FRAME;
		return true;
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		term->at_entry = true;
		term->offset = 0;
		return !dwarf_getlocation_attr(attr, op, &inner) &&
		       !dwarf_getlocation(&inner, &op, &nr) && nr == 1 &&
		       dwarf_expr__register(op, &term->reg);
	default:
		return false;
	}
}

static bool scale_term(struct term *term, u8 atom, u64 operand)
{
	if (atom == DW_OP_and && !term->offset && is_power_of_2(term->scale)) {
		term->mask &= operand / term->scale;
		return true;
	}
	if (atom == DW_OP_shl && operand < 32)
		operand = 1ULL << operand;
	else if (atom != DW_OP_mul)
		return false;

	term->scale *= operand;
	term->offset *= operand;
	return true;
}

/* Returns the first operation after the term, or NULL if @op starts none. */
static Dwarf_Op *read_term(Dwarf_Attribute *attr, Dwarf_Op *op, Dwarf_Op *end, struct term *term)
{
	u64 operand;

	if (op == end || !read_base(attr, op++, term))
		return NULL;

	for (;; op += 2) {
		op = read_addends(attr, op, end, &term->offset);
		if (op + 1 >= end || !read_constant(attr, op, &operand) ||
		    !scale_term(term, op[1].atom, operand))
			return op;
	}
}

static bool is_plain(const struct term *term)
{
	return term->scale == 1 && term->mask == ~0ULL;
}

/* A base, and perhaps an index before or after it. */
static Dwarf_Op *read_address(Dwarf_Attribute *attr, Dwarf_Op *op, Dwarf_Op *end,
			      struct typeinfo_location *location)
{
	struct term terms[2], *base = &terms[0], *index = &terms[1];
	Dwarf_Op *next;
	u64 offset;

	op = read_term(attr, op, end, base);
	if (!op)
		return NULL;

	offset = base->offset;
	next = read_term(attr, op, end, index);
	if (next && next < end && next->atom == DW_OP_plus) {
		offset += index->offset;
		op = read_addends(attr, next + 1, end, &offset);
		if (!is_plain(base)) {
			base = &terms[1];
			index = &terms[0];
		}
		if (base->at_entry || index->at_entry || max(base->reg, index->reg) >= NR_REGS ||
		    !index->scale || index->scale > INT32_MAX)
			return NULL;
		location->index_reg = index->reg;
		location->index_mask = index->mask;
		location->index_scale = index->scale;
	}
	location->reg = base->reg;
	location->at_entry = base->at_entry;
	location->offset = offset;
	return is_plain(base) ? op : NULL;
}

bool dwarf_expr__location(Dwarf_Attribute *attr, Dwarf_Op *op, Dwarf_Op *end,
			  struct typeinfo_location *location)
{
	u64 offset = 0;

	if (op == end)
		return false;
	if (op + 1 == end && dwarf_expr__register(op, &location->reg))
		return true;

	op = read_address(attr, op, end, location);
	if (!op)
		return false;
	if (op + 1 == end && op->atom == DW_OP_stack_value)
		return true;

	location->in_memory = true;
	if (op == end)
		return true;
	if (op->atom != DW_OP_deref)
		return false;

	op = read_addends(attr, op + 1, end, &offset);
	location->addend = offset;
	if (op + 1 == end && op->atom == DW_OP_stack_value)
		return true;

	/* The slot holds the address of the variable. */
	if (op != end || location->piece_size)
		return false;
	location->type = dtype__pointer_to(location->type);
	return location->type;
}
