// SPDX-License-Identifier: GPL-2.0
/*
 * Decode a DWARF expression, by section 7.7.1 of DWARF 5.  libdw would keep each
 * one until the file is closed, and refuses all of one with an unknown operation.
 */
#include "file.h"

/*
 * The operands of an operation: a digit for so many bytes, or a letter from A on
 * if they are signed; u and s for LEB128, a for an address, o for an offset, x for
 * an index in .debug_addr, b for a block with a LEB128 length and c for one with a
 * byte's.  NULL if the operation is unknown.
 */
static const char *operands_of(u8 atom)
{
	switch (atom) {
	case DW_OP_deref:
	case DW_OP_dup ... DW_OP_over:
	case DW_OP_swap ... DW_OP_plus:
	case DW_OP_shl ... DW_OP_xor:
	case DW_OP_eq ... DW_OP_ne:
	case DW_OP_lit0 ... DW_OP_reg31:
	case DW_OP_nop:
	case DW_OP_push_object_address:
	case DW_OP_form_tls_address:
	case DW_OP_call_frame_cfa:
	case DW_OP_stack_value:
	case DW_OP_GNU_push_tls_address:
	case DW_OP_GNU_uninit:
		return "";
	case DW_OP_const1u:
	case DW_OP_pick:
	case DW_OP_deref_size:
	case DW_OP_xderef_size:
		return "1";
	case DW_OP_const2u:
	case DW_OP_call2:
		return "2";
	case DW_OP_const4u:
	case DW_OP_call4:
	case DW_OP_GNU_parameter_ref:
		return "4";
	case DW_OP_const8u:
	case DW_OP_const8s:
		return "8";
	case DW_OP_const1s:
		return "A";
	case DW_OP_const2s:
	case DW_OP_bra:
	case DW_OP_skip:
		return "B";
	case DW_OP_const4s:
		return "D";
	case DW_OP_constu:
	case DW_OP_plus_uconst:
	case DW_OP_regx:
	case DW_OP_piece:
	case DW_OP_convert:
	case DW_OP_reinterpret:
	case DW_OP_GNU_convert:
	case DW_OP_GNU_reinterpret:
		return "u";
	case DW_OP_consts:
	case DW_OP_breg0 ... DW_OP_breg31:
	case DW_OP_fbreg:
		return "s";
	case DW_OP_bregx:
		return "us";
	case DW_OP_bit_piece:
	case DW_OP_regval_type:
	case DW_OP_GNU_regval_type:
		return "uu";
	case DW_OP_deref_type:
	case DW_OP_xderef_type:
	case DW_OP_GNU_deref_type:
		return "1u";
	case DW_OP_addr:
		return "a";
	case DW_OP_call_ref:
	case DW_OP_GNU_variable_value:
		return "o";
	case DW_OP_implicit_pointer:
	case DW_OP_GNU_implicit_pointer:
		return "os";
	case DW_OP_addrx:
	case DW_OP_constx:
	case DW_OP_GNU_addr_index:
	case DW_OP_GNU_const_index:
		return "x";
	case DW_OP_implicit_value:
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return "b";
	case DW_OP_const_type:
	case DW_OP_GNU_const_type:
		return "uc";
	default:
		return NULL;
	}
}

/* The register that a block names, if that is all that it does; else -1. */
static u64 read_block(struct cursor *cursor, u64 size)
{
	const u8 *first = cursor__skip(cursor, size);
	struct cursor block = { first, first ? cursor->at : NULL, false };
	u64 atom = cursor__number(&block, 1), reg = -1;

	if (atom >= DW_OP_reg0 && atom <= DW_OP_reg31)
		reg = atom - DW_OP_reg0;
	else if (atom == DW_OP_regx)
		reg = cursor__uleb128(&block);
	return block.failed || block.at != block.end ? -1ULL : reg;
}

static u64 read_operand(const struct raw_unit *unit, struct cursor *cursor, char kind)
{
	int unused_bits = 64 - 8 * (kind - 'A' + 1);
	u64 address;

	switch (kind) {
	case 'u':
		return cursor__uleb128(cursor);
	case 's':
		return cursor__sleb128(cursor);
	case 'a':
		return cursor__number(cursor, unit->address_size);
	case 'o':
		return cursor__number(cursor, raw_form__size(unit, DW_FORM_ref_addr));
	case 'x':
		if (!raw_unit__address(unit, cursor__uleb128(cursor), &address))
			cursor__fail(cursor);
		return address;
	case 'b':
		return read_block(cursor, cursor__uleb128(cursor));
	case 'c':
		return read_block(cursor, cursor__number(cursor, 1));
	case 'A' ... 'D':
		return (s64)(cursor__number(cursor, kind - 'A' + 1) << unused_bits) >> unused_bits;
	default:
		return cursor__number(cursor, kind - '0');
	}
}

size_t dwarf_expr__decode(const struct raw_unit *unit, const struct byte_range *expression,
			  Dwarf_Op *ops)
{
	struct cursor cursor = cursor__at(expression, 0);
	size_t nr = 0;

	while (cursor.at < cursor.end) {
		Dwarf_Op *op = &ops[nr++];
		const char *operands;

		*op = (Dwarf_Op) { .atom = *cursor.at++ };
		operands = operands_of(op->atom);
		if (!operands || nr == DWARF_MAX_OPS)
			cursor__fail(&cursor);
		else if (operands[0])
			op->number = read_operand(unit, &cursor, operands[0]);
		if (!cursor.failed && operands[0] && operands[1])
			op->number2 = read_operand(unit, &cursor, operands[1]);
		if (cursor.failed)
			op->atom = 0;
	}
	return nr;
}
