/* SPDX-License-Identifier: GPL-2.0 */
/* A DWARF 4 unit with the types of types.h, and macros that add functions and variables to it. */

#define DW_OP_reg(n)		(0x50 + (n))
#define DW_OP_breg(n)		(0x70 + (n))
#define DW_OP_fbreg		0x91
#define DW_OP_piece		0x93
#define DW_OP_call_frame_cfa	0x9c
#define DW_OP_stack_value	0x9f
#define DW_OP_entry_value	0xf3, 1
/* A signed LEB128 number of two bytes. */
#define SLEB(n)			((n) & 0x7f | 0x80), ((n) >> 7 & 0x7f)

#define NAME			0x03, 0x08
#define SIZE			0x0b, 0x0b
#define TYPE			0x49, 0x13
#define LOW_AND_HIGH_PC		0x11, 0x01, 0x12, 0x01

	.macro abbreviation name, tag, children, attributes:vararg
	.set .Lcode, .Lcode + 1
	.set .L\name, .Lcode
	.byte .Lcode, \tag, \children, \attributes, 0, 0
	.endm

	.section .debug_abbrev
	.set .Lcode, 0
	abbreviation unit, 0x11, 1, NAME, /* language */ 0x13, 0x0b, LOW_AND_HIGH_PC
	abbreviation base, 0x24, 0, NAME, SIZE, /* encoding */ 0x3e, 0x0b
	abbreviation pointer, 0x0f, 0, SIZE, TYPE
	abbreviation struct, 0x13, 1, NAME, SIZE
	abbreviation member, 0x0d, 0, NAME, TYPE, /* offset */ 0x38, 0x0b
	abbreviation function, 0x2e, 1, NAME, LOW_AND_HIGH_PC, /* frame base */ 0x40, 0x18
	abbreviation block, 0x0b, 1, LOW_AND_HIGH_PC
	abbreviation variable, 0x34, 0, NAME, TYPE, /* location */ 0x02, 0x18
	abbreviation listed, 0x34, 0, NAME, TYPE, /* location list */ 0x02, 0x17
	abbreviation unlocated, 0x34, 0, NAME, TYPE
	.byte 0

	.macro entry kind, name, type
	.byte .L\kind
	.asciz "\name"
	.ifnb \type
	.long .Ltype_\type - .Lheader
	.endif
	.endm

	.macro integer name, size
.Ltype_\name:
	entry base, \name
	.byte \size, /* signed */ 5
	.endm

	.macro structure name, size
.Ltype_\name\()_pointer:
	.byte .Lpointer, 8
	.long .Ltype_\name - .Lheader
.Ltype_\name:
	entry struct, \name
	.byte \size
	.endm

	.macro member type, name, offset
	entry member, \name, \type
	.byte \offset
	.endm

	.macro expression length, bytes:vararg
	\length 802f - 801f
801:	.byte \bytes
802:
	.endm

	.macro function name, frame_base=DW_OP_call_frame_cfa
	.type \name, %function
\name:	.cfi_startproc
	.pushsection .debug_info
	entry function, \name
	.quad \name, 810f
	expression .byte, \frame_base
	.popsection
	.endm

	.macro end_function name
	ret
810:	.cfi_endproc
	.size \name, . - \name
	.pushsection .debug_info; .byte 0; .popsection
	.endm

	.macro block
820:	.pushsection .debug_info; .byte .Lblock; .quad 820b, 821f; .popsection
	.endm

	.macro end_block
821:	.pushsection .debug_info; .byte 0; .popsection
	.endm

/* It has this location in all of its scope, or none. */
	.macro variable type, name, location:vararg
	.pushsection .debug_info
	.ifb \location
	entry unlocated, \name, \type
	.else
	entry variable, \name, \type
	expression .byte, \location
	.endif
	.popsection
	.endm

/* It has this location at the next instruction only. */
	.macro here type, name, location:vararg
830:	.pushsection .debug_loc
831:	.quad 830b - .Ltext, 830b + 4 - .Ltext
	expression .short, \location
	.quad 0, 0
	.section .debug_info
	entry listed, \name, \type
	.long 831b
	.popsection
	.endm

	.macro end_unit
.Ltext_end:
	.section .debug_info
	.byte 0
.Lunit_end:
	.endm

	.section .debug_info
.Lheader:
	.long .Lunit_end - .Lheader - 4
	.short 4
	.long .debug_abbrev
	.byte 8
	entry unit, locations.c
	.byte /* C99 */ 0x0c
	.quad .Ltext, .Ltext_end

	integer int, 4
	integer long, 8
	structure list_head, 16
	member list_head_pointer, next, 0
	member list_head_pointer, prev, 8
	.byte 0
	structure T, 24
	member long, x, 0
	member long, y, 8
	member long, z, 16
	.byte 0
	structure S, 48
	member long, a, 0
	member S_pointer, next, 8
	member int, c, 16
	member int, d, 20
	member list_head, node, 24
	member T_pointer, t, 40
	.byte 0
	structure pair, 16
	member long, n, 0
	member S_pointer, p, 8
	.byte 0
	structure code, 8
	member int, symbol, 0
	member int, nr_bits, 4
	.byte 0
	structure rival, 40
	member long, key, 0
	member long, value, 8
	member list_head, link, 16
	member long, more, 32
	.byte 0
	structure derived, 48
	member T, base, 0
	member list_head, link, 24
	member long, last, 40
	.byte 0

	.text
.Ltext:
