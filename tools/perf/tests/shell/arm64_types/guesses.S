/* SPDX-License-Identifier: GPL-2.0 */
/* Each heuristic that needs DWARF of a certain shape, and the nearest case that it leaves alone. */
#include "dwarf.inc"

function some_paths
	ldr w2, [x0, #16]		// => S.c by some_paths
	cbz w2, 1f
	here S_pointer, s, DW_OP_reg(0)
	nop
	ret
1:	ldr w2, [x0, #20]		// => unknown
end_function some_paths

function every_path
	ldr w2, [x0, #16]		// => S.c proven
	cbz w2, 1f
	nop
1:	nop
	here S_pointer, s, DW_OP_reg(0)
	nop
end_function every_path

function merged_use
	here T_pointer, t, DW_OP_reg(2)
	cbz x3, 1f
	ldr w4, [x0, #16]		// => S.c by merged_use
	b 2f
1:	ldr x4, [x2, #16]		// => T.z proven
	mov x0, x2
2:	here S_pointer, s, DW_OP_reg(0)
	nop
end_function merged_use

function indexed_base
	ldr x4, [x0, #8]		// => T.y by indexed_base
	ldr x4, [x5, #8]		// => unknown
	mov w2, #24
	umaddl x3, w1, w2, x0
	here T_pointer, element, DW_OP_reg(3)
	add x6, x5, w1, uxtw #4
	here T_pointer, somewhere, DW_OP_reg(6)
	nop
end_function indexed_base

function scope_register
	nop
	block
	variable S_pointer, reused, DW_OP_reg(9)
	here S_pointer, ranged, DW_OP_reg(10)
	ldr w2, [x9, #16]		// => S.c by scope_register
	ldr w2, [x10, #16]		// => S.c proven
	end_block
end_function scope_register

function shared_slot
	sub sp, sp, #80
	.cfi_def_cfa_offset 80
	str xzr, [sp, #24]		// => T.y by shared_slot
	block
	variable T, local, DW_OP_fbreg, SLEB(-64)
	str xzr, [sp, #32]		// => T.z proven
	end_block
end_function shared_slot

function cast
	here T_pointer, t, DW_OP_reg(0)
	here S_pointer, s, DW_OP_reg(0)
	ldr w2, [x0, #16]		// => S.c by cast
	here T_pointer, base, DW_OP_reg(1)
	here derived_pointer, derived, DW_OP_reg(1)
	ldr x2, [x1, #16]		// => derived.base.z proven
end_function cast

function container
	variable S_pointer, s
	here list_head_pointer, node, DW_OP_reg(1)
	ldur w2, [x1, #-8]		// => S.c by container
	ldr x2, [x1, #8]		// => list_head.prev proven
end_function container

function table_entry
	here code, code, DW_OP_breg(0), 0, DW_OP_piece, 4
	ldr w2, [x0, #4]		// => code.nr_bits by table_entry
	here T, large, DW_OP_breg(1), 0, DW_OP_piece, 4
	ldr x2, [x1, #8]		// => unknown
end_function table_entry

function doubt_survives
	variable S_pointer, s
	here list_head_pointer, node, DW_OP_reg(1)
	ldr x2, [x1, #16]		// => S.t by container
	ldr x3, [x2, #8]		// => T.y by container
	here T_pointer, known, DW_OP_reg(4)
	cbz x3, 1f
	mov x2, x4
1:	ldr x3, [x2, #16]		// => T.z by container
	ldr x3, [x4, #16]		// => T.z proven
end_function doubt_survives

function proof_ends_doubt
	variable S_pointer, s
	here list_head_pointer, node, DW_OP_reg(1)
	ldr x2, [x1, #16]
	here T_pointer, t, DW_OP_reg(2)
	ldr x3, [x2, #8]		// => T.y proven
end_function proof_ends_doubt

/* With no room for the last, any of the others might have lost to it. */
function too_many_rivals
	.irp offset, 0, 8, 16, 24, 32, 40
	here S_pointer, s, DW_OP_breg(0), SLEB(-\offset), DW_OP_stack_value
	here derived_pointer, derived, DW_OP_breg(0), SLEB(-\offset), DW_OP_stack_value
	here rival_pointer, rival, DW_OP_breg(0), SLEB(-(\offset % 40)), DW_OP_stack_value
	.endr
	ldr x2, [x0]			// => unknown
end_function too_many_rivals

	end_unit
