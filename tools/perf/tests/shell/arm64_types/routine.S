/* SPDX-License-Identifier: GPL-2.0 */
/* Assembly has no types, whatever it looks like. */
	.globl routine
	.type routine, %function
routine:
	mrs x1, sp_el0
	ldr x2, [x1]			// => unknown
	ldr x2, [x0, #8]		// => unknown
	ret
	.size routine, . - routine
