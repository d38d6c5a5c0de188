// SPDX-License-Identifier: GPL-2.0
/* DWARF expressions, reduced to an address or to registers and an offset. */
#include <linux/log2.h>
#include "provider.h"

#define NR_REGS	32

static bool read_constant(Dwarf_Op *op, u64 *value)
{
	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		*value = op->atom - DW_OP_lit0;
		return true;
	case DW_OP_addr:
	case DW_OP_const1u ... DW_OP_consts:
	case DW_OP_addrx:
	case DW_OP_constx:
	case DW_OP_GNU_addr_index:
	case DW_OP_GNU_const_index:
		*value = op->number;
		return true;
	case DW_OP_bregx:
		/* The only other register in an address is the length of a vector, in words. */
		*value = TYPEINFO_VECTOR_SIZE / sizeof(u64);
		return op->number >= NR_REGS;
	default:
		return false;
	}
}

/* Evaluate the constant that starts at @op, and return what follows it. */
static Dwarf_Op *read_folded(Dwarf_Op *op, Dwarf_Op *end, u64 *value)
{
	u64 operand;

	if (!read_constant(op, value))
		return NULL;

	for (op++; op + 1 < end && read_constant(op, &operand); op += 2) {
		if (op[1].atom == DW_OP_mul)
			*value *= operand;
		else if (op[1].atom == DW_OP_minus)
			*value -= operand;
		else
			break;
	}
	return op;
}

/* Add up the constants that follow; returns the first operation that is not one. */
static Dwarf_Op *read_addends(Dwarf_Op *op, Dwarf_Op *end, u64 *sum)
{
	Dwarf_Op *next;
	u64 value;

	while (op < end) {
		if (op->atom == DW_OP_plus_uconst) {
			*sum += op++->number;
			continue;
		}
		next = read_folded(op, end, &value);
		if (!next || next == end || (next->atom != DW_OP_plus && next->atom != DW_OP_minus))
			break;

		*sum += next->atom == DW_OP_plus ? value : -value;
		op = next + 1;
	}
	return op;
}

static bool read_static(Dwarf_Op *op, Dwarf_Op *end, u64 *address)
{
	bool is_discarded;

	if (op == end || !read_constant(op, address))
		return false;

	/* The linker leaves what it discards at 0. */
	is_discarded = !*address;
	op = read_addends(op + 1, end, address);
	if (op + 1 == end && (op->atom == DW_OP_form_tls_address ||
			      op->atom == DW_OP_GNU_push_tls_address)) {
		*address += OBJFILE_TLS_BASE;
		return true;
	}
	return op == end && !is_discarded;
}

/* Clang splits a static struct whose address is not taken, and may drop some of the pieces. */
int dwarf_spans__add_variable(struct dwarf_spans *spans, const struct raw_unit *unit,
			      const struct raw_die *die)
{
	struct dwarf_span span = { .die = (void *)die->at };
	Dwarf_Op ops[DWARF_MAX_OPS], *last, *end;
	struct raw_value value;

	if (!(die->flags & RAW_LOCATION) || !raw_die__value(unit, die, DW_AT_location, &value) ||
	    !value.bytes)
		return 0;

	end = ops +
	      dwarf_expr__decode(unit, &(struct byte_range){ value.bytes, value.number }, ops);
	for (Dwarf_Op *op = ops; op < end; op = last + 1) {
		for (last = op; last < end && last->atom != DW_OP_piece; last++) {
			if (last->atom == DW_OP_bit_piece)
				return 0;
		}
		if (read_static(op, last, &span.start)) {
			/* Its type will say where a whole variable ends. */
			span.end = last < end ? span.start + last->number : UINT64_MAX;
			if (dwarf_spans__add(spans, &span))
				return -ENOMEM;
		}
		span.offset += last < end ? last->number : 0;
	}
	return 0;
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

static bool read_base(Dwarf_Op *op, struct term *term)
{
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
		term->reg = op->number;
		return op->number < NR_REGS;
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
static Dwarf_Op *read_term(Dwarf_Op *op, Dwarf_Op *end, struct term *term)
{
	u64 operand;

	if (op == end || !read_base(op++, term))
		return NULL;

	for (;; op += 2) {
		op = read_addends(op, end, &term->offset);
		if (op + 1 >= end || !read_constant(op, &operand) ||
		    !scale_term(term, op[1].atom, operand))
			return op;
	}
}

static bool is_plain(const struct term *term)
{
	return term->scale == 1 && term->mask == ~0ULL;
}

/* A base, and perhaps an index before or after it. */
static Dwarf_Op *read_address(Dwarf_Op *op, Dwarf_Op *end, struct typeinfo_location *location)
{
	struct term terms[2], *base = &terms[0], *index = &terms[1];
	Dwarf_Op *next;
	u64 offset;

	op = read_term(op, end, base);
	if (!op)
		return NULL;

	offset = base->offset;
	next = read_term(op, end, index);
	if (next && next < end && next->atom == DW_OP_plus) {
		offset += index->offset;
		op = read_addends(next + 1, end, &offset);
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

bool dwarf_expr__location(Dwarf_Op *op, Dwarf_Op *end, struct typeinfo_location *location)
{
	u64 offset = 0;

	if (op == end)
		return false;
	if (op + 1 == end && dwarf_expr__register(op, &location->reg))
		return true;

	op = read_address(op, end, location);
	if (!op)
		return false;
	if (op + 1 == end && op->atom == DW_OP_stack_value)
		return true;

	location->in_memory = true;
	if (op == end)
		return true;
	if (op->atom != DW_OP_deref)
		return false;

	op = read_addends(op + 1, end, &offset);
	location->addend = offset;
	if (op + 1 == end && op->atom == DW_OP_stack_value)
		return true;

	/* The slot holds the address of the variable. */
	if (op != end || location->piece_size)
		return false;
	location->type = dtype__pointer_to(location->type);
	return location->type;
}
