/* SPDX-License-Identifier: GPL-2.0 */
/* As in the kernel, the jump table has symbols and no section of its own. */
SECTIONS {
	. = 0xffff800080000000;
	.text : { _text = .; _stext = .; . += 64; *(.text .text.*) _etext = .; }
	.rodata : ALIGN(4096) {
		*(.rodata .rodata.*)
		. = ALIGN(8);
		__start___jump_table = .; *(__jump_table) __stop___jump_table = .;
	}
	__ex_table : { __start___ex_table = .; *(__ex_table) __stop___ex_table = .; }
	.note.gnu.build-id : { *(.note.gnu.build-id) }
	.altinstructions : {
		__alt_instructions = .; *(.altinstructions) __alt_instructions_end = .;
	}
	.data..percpu : ALIGN(4096) { __per_cpu_start = .; *(.data..percpu) __per_cpu_end = .; }
	.data : ALIGN(4096) { *(.data .data.*) }
	__bug_table : { __start___bug_table = .; *(__bug_table) __stop___bug_table = .; }
	.bss : { *(.bss) }
}
