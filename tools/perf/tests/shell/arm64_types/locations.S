/* SPDX-License-Identifier: GPL-2.0 */
#include "dwarf.inc"

#ifdef DEBUG_FRAME
	.cfi_sections .debug_frame
#endif

	.macro make_frame
	stp x29, x30, [sp, #-80]!
	.cfi_def_cfa_offset 80
	mov x29, sp
	.endm

function callee
	br x9
end_function callee

function container_in_a_variable
	here list_head_pointer, node, DW_OP_reg(1)
	here S_pointer, s, DW_OP_breg(1), SLEB(-24), DW_OP_stack_value
	ldur w2, [x1, #-8]		// => S.c
	sub x3, x1, #24
	ldr w2, [x3, #16]		// => S.c
	ldr x2, [x1]			// => S.node.next
end_function container_in_a_variable

function container_optimized_out
	variable S_pointer, s
	here list_head_pointer, node, DW_OP_reg(1)
	ldur w2, [x1, #-8]		// => S.c
	ldur w2, [x1, #-32]		// => unknown
end_function container_optimized_out

function owner_optimized_out
	variable derived_pointer, derived
	here pair_pointer, first, DW_OP_reg(1)
	add x2, x1, #24
	here list_head_pointer, node, DW_OP_reg(2)
	ldr x3, [x2, #8]		// => list_head.prev
	here T_pointer, base, DW_OP_reg(4)
	add x5, x4, #24
	here list_head_pointer, link, DW_OP_reg(5)
	ldr x3, [x5, #8]		// => derived.link.prev
	here T_pointer, second, DW_OP_reg(7)
	add x6, x7, #24
	here pair_pointer, other, DW_OP_reg(6)
	ldr x3, [x6, #8]		// => pair.p
end_function owner_optimized_out

function two_containers_optimized_out
	variable S_pointer, s
	variable rival_pointer, rival
	here list_head_pointer, node, DW_OP_reg(1)
	ldur x2, [x1, #-16]		// => unknown
end_function two_containers_optimized_out

function no_container_optimized_out
	variable T_pointer, t
	here list_head_pointer, node, DW_OP_reg(1)
	ldur x2, [x1, #-8]		// => unknown
end_function no_container_optimized_out

function owner_is_kept
	here S_pointer, s, DW_OP_reg(0)
	add x1, x0, #24
	block
	here list_head_pointer, node, DW_OP_reg(1)
	ldr x2, [x1, #8]		// => S.node.prev
	end_block
end_function owner_is_kept

function pointer_in_memory
	here S_pointer, p, DW_OP_breg(1), SLEB(-24)
	ldur x2, [x1, #-24]
	ldr w3, [x2, #16]		// => S.c
	ldr x3, [x1]			// => unknown
end_function pointer_in_memory

function entry_value
	mov x19, x0
	mov x0, x9
	here S_pointer, p, DW_OP_entry_value, DW_OP_reg(0), DW_OP_stack_value
	ldr w1, [x0, #16]		// => unknown
	ldr w1, [x19, #16]		// => S.c
end_function entry_value

function pieces
	here pair, pair, DW_OP_reg(0), DW_OP_piece, 8, DW_OP_reg(1), DW_OP_piece, 8
	ldr w2, [x1, #16]		// => S.c
	ldr w2, [x0, #16]		// => unknown
end_function pieces

function kept_across_a_call
	here S_pointer, s, DW_OP_reg(1)
	mov x2, x1
	bl callee
	here S_pointer, s, DW_OP_reg(1)
	ldr w3, [x1, #16]		// => S.c
	ldr w3, [x1, #20]		// => S.d
	ldr w3, [x2, #16]		// => unknown
end_function kept_across_a_call

function union_member_is_named
	ldr x1, [x0]
	here T_pointer, t, DW_OP_reg(1)
	ldr x2, [x1, #8]		// => T.y
end_function union_member_is_named

function frame_base_is_cfa
	variable S, local, DW_OP_fbreg, SLEB(-64)
	make_frame
	ldr x1, [sp, #16]		// => S.a
	ldr w1, [x29, #32]		// => S.c
	add x19, sp, #16
	ldr w2, [x19, #16]		// => S.c
	mov x0, x19
	bl callee
	ldr w2, [x19, #20]		// => S.d
	ldr x1, [sp, #24]		// => S.next
	ldr w2, [x1, #16]		// => S.c
	ldr x1, [sp, #64]		// => unknown
end_function frame_base_is_cfa

function frame_base_is_x29, DW_OP_reg(29)
	variable S, local, DW_OP_fbreg, SLEB(16)
	make_frame
	sub sp, sp, #32
	ldr w1, [x29, #32]		// => S.c
	ldr w1, [sp, #68]		// => S.d
end_function frame_base_is_x29

function frame_base_is_sp, DW_OP_reg(31)
	variable S, local, DW_OP_fbreg, SLEB(16)
	sub sp, sp, #80
	.cfi_def_cfa_offset 80
	ldr w1, [sp, #32]		// => S.c
	add x1, sp, #16
	ldr w1, [x1, #20]		// => S.d
	add sp, sp, #80
end_function frame_base_is_sp

function shared_slot
	make_frame
	block
	variable S, first, DW_OP_fbreg, SLEB(-64)
	add x1, sp, #16
	ldr w2, [x1, #16]		// => S.c
	end_block
	block
	variable T, second, DW_OP_fbreg, SLEB(-64)
	add x1, sp, #16
	ldr x2, [x1, #16]		// => T.z
	ldr x2, [sp, #24]		// => T.y
	end_block
end_function shared_slot

	end_unit
