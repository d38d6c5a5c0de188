/* SPDX-License-Identifier: GPL-2.0 */
/* Per-CPU variables are linked at 0, unless IS_NEW asks for the layout since Linux 6.15. */
SECTIONS {
	. = 0xffffffff81000000;
	.text : { _text = .; _stext = .; . += 64; *(.text .text.*) _etext = .; }
	.altinstr_replacement : { *(.altinstr_replacement) }
	.rodata : ALIGN(4096) {
		*(.rodata .rodata.*)
		__start___jump_table = .; *(__jump_table) __stop___jump_table = .;
	}
	__ex_table : { *(__ex_table) }
	.note.gnu.build-id : { *(.note.gnu.build-id) }
	.altinstructions : { *(.altinstructions) }
	.data : ALIGN(4096) { *(.data .data.rel*) }
	__bug_table : { *(__bug_table) }
	.bss : { *(.bss) . = ALIGN(4096); _end = .; }
	.data..percpu (IS_NEW ? _end : 0) : AT(_end) {
		__per_cpu_start = .; *(.data..percpu..first)
		. = ALIGN(4096); *(.data..percpu) __per_cpu_end = .;
	}
}
