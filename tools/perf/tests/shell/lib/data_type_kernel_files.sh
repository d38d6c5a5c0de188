# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# A tiny kernel and a module for it, as files and as "perf record --kcore" would find them.
# Source it after data_type.sh.

link_address=0xffff800080000000
slide=0x200000
module_start=0xffff80007a000000

kernel_fields='struct task +0x8 (mm)
struct mm +0x8 (users)'
# From a parameter, from the module's own global and from the kernel's, and in cold code.
module_fields='struct task +0 (state)
struct driver +0x8 (errors)'
module_global_fields='struct stats +0x8 (writes)
struct clock +0x8 (ticks)'

write_kernel_sources() {
	cat > kernel.h <<-EOF
	struct mm { long pages; int users; };
	struct task { long state; struct mm *mm; };
	struct clock { long rate, ticks; };
	extern struct clock clock;
	EOF
	cat > kernel.c <<-EOF
	#include "kernel.h"
	struct clock clock;
	long rate_of(struct clock *c) { return c->rate; }
	int users_of(struct task *task) { return task->mm->users; }
	EOF
	cat > driver.c <<-EOF
	#include "kernel.h"
	struct driver { long id, errors; };
	struct stats { long reads, writes; } stats = { 1, 1 };
	long state_of(struct task *task) { return task->state; }
	long globals(void) { return stats.writes ^ clock.ticks; }
	__attribute__((section(".init.text"))) long id_of(struct driver *d) { return d->id; }
	__attribute__((section(".text.unlikely"))) long errors_of(struct driver *d)
	{
		return d->errors;
	}
	EOF
	cat > kernel.lds <<-EOF
	SECTIONS {
		. = base;
		.text : { _text = .; _stext = .; . += 64; *(.text .text.*) _etext = .; }
		.note.gnu.build-id : { *(.note.gnu.build-id) }
		.data : ALIGN(4096) { *(.data .bss) }
		.data..percpu : { __per_cpu_start = .; *(.data..percpu) __per_cpu_end = .; }
	}
	EOF
	# As in Debian's modules, .init.text is amid the rest and .data has an address.
	cat > module.lds <<-EOF
	SECTIONS {
		.text 0 : { *(.text) }
		.init.text 0 : { *(.init.text) }
		.text.unlikely 0 : { *(.text.unlikely) }
		.data 0x40 : { *(.data) }
	}
	EOF
}

kernel_cc() {
	arm64_gcc -O2 -g -fno-pie -ffreestanding -fno-asynchronous-unwind-tables \
		-mbranch-protection=none -c "$@"
}

# link_kernel OUTPUT ADDRESS OBJECT...
link_kernel() {
	"${cross:-}ld" --build-id --no-warn-rwx-segments --defsym base="$2" -T kernel.lds -e _text \
		-o "$1" "${@:3}"
}

# build_kernel OBJECT...: vmlinux, from kernel.o and whatever else is given, and driver.ko
build_kernel() {
	kernel_cc kernel.c driver.c
	link_kernel vmlinux $link_address "$@"
	"${cross:-}ld" -r --build-id -T module.lds driver.o -o driver.ko
	link_kernel running-kernel $((link_address + slide)) "$@"
	"${cross:-}ld" --just-symbols=running-kernel -e state_of driver.o -o running-driver -T <(
		echo "SECTIONS { . = $module_start; .text : { *(.text) *(.text.unlikely) }"
		echo ".data : ALIGN(4096) { *(.data) } /DISCARD/ : { *(.init.text) } }"
	) --noinhibit-exec 2> /dev/null
}

# running_address SYMBOL: of the module
running_address() {
	"${cross:-}nm" running-driver | awk -v name="$1" '$3 == name { print "0x" $1 }'
}

# kernel_script MODULE_PATH: the input of perf_recording, for all the fields above
kernel_script() {
	cat <<-EOF
	kernel vmlinux slide=$slide build_id=yes
	module driver.ko start=$module_start name=$1 build_id=yes
	sample_each state_of
	sample_each globals
	sample $(running_address errors_of)
	sample_each users_of
	EOF
}

# record_with_kcore DIRECTORY < SCRIPT
record_with_kcore() {
	mkdir -p "$1/kcore_dir"
	perf_recording "$1/data"
	echo "driver 8192 0 - Live $module_start" > "$1/kcore_dir/modules"
	{
		"${cross:-}nm" -n running-kernel | grep -v ' [aA] '
		"${cross:-}nm" -n running-driver | grep -v ' [aA] ' | sed 's/$/\t[driver]/'
	} > "$1/kcore_dir/kallsyms"

	python3 - > "$1/kcore_dir/kcore" <<-EOF
	import struct, sys
	from elf_file import ElfFile, SHF_EXECINSTR
	ET_CORE, EM_AARCH64, PT_LOAD, RWX, PAGE = 4, 183, 1, 7, 4096
	files = [ElfFile("running-driver"), ElfFile("running-kernel")]
	head = b"\x7fELF\2\1\1".ljust(16, b"\0") + struct.pack(
	    "<HHI3QI6H", ET_CORE, EM_AARCH64, 1, 0, 64, 0, 0, 64, 56, len(files), 0, 0, 0)
	pages = b""
	for file in files:
	    text = next(section for section in file.sections if section.flags & SHF_EXECINSTR)
	    head += struct.pack("<II6Q", PT_LOAD, RWX, PAGE + len(pages),
	                        text.address, 0, PAGE, PAGE, 1)
	    pages += file.data[text.offset:text.offset + text.size].ljust(PAGE, b"\0")
	sys.stdout.buffer.write(head.ljust(PAGE, b"\0") + pages)
	EOF
}
