/* SPDX-License-Identifier: GPL-2.0 */
/* Each macro describes the instruction that follows it.  IS_NEW chooses Linux 7.3 over 6.1. */

	.macro jump_label target
800:	.pushsection __jump_table, "aw"
	.long 800b - ., \target - .
	.quad 0
	.popsection
	.endm

	.macro alternative replacement, size, new_size
800:	.pushsection .altinstructions, "a"
	.long 800b - ., \replacement - .
	.fill 1 + IS_NEW, 2, 0
	.byte \size, \new_size
	.popsection
	.endm

	.macro user_access fixup, error_register
800:	.pushsection __ex_table, "a"
	.long 800b - ., \fixup - ., 17 | \error_register << 8 | -14 << 16
	.popsection
	.endm

	.macro bug_entry is_warning
800:	.pushsection __bug_table, "aw"
	.long 800b - .
	.fill 1 + IS_NEW, 4, 0x1234
	.short 77, \is_warning
	.popsection
	.endm
