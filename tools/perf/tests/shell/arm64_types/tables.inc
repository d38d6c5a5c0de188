/* SPDX-License-Identifier: GPL-2.0 */
/* Each macro describes the instruction that follows it. */

	.macro jump_label target
800:	.pushsection __jump_table, "aw"
	.balign 8
	.long 800b - ., \target - .
	.quad 0
	.popsection
	.endm

	.macro alternative replacement, size, feature=1
800:	.pushsection .altinstructions, "a"
	.long 800b - ., \replacement - .
	.short \feature
	.byte \size, \size
	.popsection
	.endm

	.macro alternative_callback function, size
800:	.pushsection .altinstructions, "a"
	.long 800b - ., \function - .
	.short 0x8001
	.byte \size, 0
	.popsection
	.endm

	.macro user_access fixup, error, zero
800:	.pushsection __ex_table, "a"
	.balign 4
	.long 800b - ., \fixup - .
	.short 2, \error | \zero << 5
	.popsection
	.endm

/* BUG_WORDS is for the file and the format, which depend on the configuration. */
	.macro bug_entry is_warning
800:	.pushsection __bug_table, "aw"
	.balign 4
	.long 800b - .
	.if BUG_WORDS
	.fill BUG_WORDS, 4, 0x1234
	.short 77
	.endif
	.short \is_warning
	.balign 4
	.popsection
	.endm
