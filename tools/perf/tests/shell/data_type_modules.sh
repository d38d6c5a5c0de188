#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: modules, KASLR and kcore

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
# shellcheck source=lib/data_type_files.sh
. "$lib/data_type_files.sh"
# shellcheck source=lib/data_type_kernel_files.sh
. "$lib/data_type_kernel_files.sh"
need_tools gzip xz zstd

all_fields=$kernel_fields$'\n'$module_fields$'\n'$module_global_fields

test_compression() {
	local feature suffix tool

	kernel_script "$tmp/driver.ko" | perf_recording perf.data
	expect_clean "plain module" "$all_fields" perf.data -k vmlinux

	while read -r feature suffix tool; do
		perf check feature -q "$feature" || continue
		$tool -c driver.ko > "driver.ko.$suffix"
		kernel_script "$tmp/driver.ko.$suffix" | perf_recording perf.data
		expect_clean ".ko.$suffix" "$all_fields" perf.data -k vmlinux

		truncate -s 300 "driver.ko.$suffix"
		expect_told ".ko.$suffix cut short" "driver.ko.$suffix cannot be decompressed" \
			"$kernel_fields" perf.data -k vmlinux
	done <<-EOF
	zlib gz gzip
	lzma xz xz
	zstd zst zstd
	EOF
}

test_debian_layout() {
	local name=lib/modules/6.12/kernel/driver.ko

	perf check feature -q lzma || return 0
	kernel_script /usr/$name.xz | perf_recording perf.data
	"${cross}objcopy" --strip-debug driver.ko stripped.ko
	xz stripped.ko
	install_as stripped.ko.xz root/usr/$name.xz
	expect_told "no debug package" "driver.ko.xz has no debug info" "$kernel_fields" \
		perf.data -k "$tmp/vmlinux" --symfs root

	install_as driver.ko root/usr/lib/debug/$name
	expect_clean "debug package" "$all_fields" perf.data -k "$tmp/vmlinux" --symfs root
	assert_listed "debug package" "struct stats +0x8" -k "$tmp/vmlinux" --symfs root globals
	"${cross}objcopy" --only-keep-debug --compress-debug-sections \
		driver.ko root/usr/lib/debug/$name
	expect_clean "debug info alone" "$all_fields" perf.data -k "$tmp/vmlinux" --symfs root
}

# Two veneers for the calls, a spare one and one for ftrace make 48 bytes.
test_plt_first() {
	cat > plt.s <<-EOF
	.section .plt, "ax"; .byte 0
	.section .text.ftrace_trampoline, "ax"; .byte 0
	.text; bl users_of; bl users_of; b users_of
	EOF
	kernel_cc plt.s
	"${cross}ld" -r --build-id driver.o plt.o -o plt.ko -T <(
		echo "SECTIONS { .plt 0 : { *(.plt) }"
		echo ".text.ftrace_trampoline 0 : { *(.text.ftrace_trampoline) }"
		echo ".text 0 : { *(.text) } }"
	)
	perf_recording perf.data <<-EOF
	version 7.3
	kernel vmlinux
	module plt.ko
	sample state_of+48
	EOF
	expect_clean "PLT first" "struct task +0 (state)" perf.data -k vmlinux
	assert_listed "PLT first" "struct task +0 (state)" -k vmlinux state_of
	assert_match "PLT first: symbol" "state_of\+0x0" \
		"$(perf report -k vmlinux --stdio -s symoff)"
}

# On a Cortex-A53 the calls take 2 veneers and the 16 far adrp one each, with a spare for each
# section and one more.  The one for ftrace, which lld does not mark as code, makes that 264
# bytes, and the adrp in .text has it aligned to 256.
test_plt_with_erratum() {
	cat > erratum.s <<-EOF
	.section .plt, "a"; .byte 0
	.section .text.ftrace_trampoline, "a"; .byte 0
	.text; bl users_of; b users_of; .org 0x78; adrp x0, users_of
	.section .far, "ax"; .rept 16; .skip 0xff8; adrp x0, users_of; nop; .endr
	EOF
	kernel_cc erratum.s
	"${cross}ld" -r --build-id erratum.o driver.o -o erratum.ko -T <(
		echo "SECTIONS { .plt 0 : { *(.plt) }"
		echo ".text.ftrace_trampoline 0 : { *(.text.ftrace_trampoline) }"
		echo ".text 0 : { *(.text) } }"
	)
	perf_recording perf.data <<-EOF
	version 7.3
	cpuid 0x00000000410fd034
	kernel vmlinux
	module erratum.ko
	sample state_of+512
	EOF
	expect_clean "erratum 843419" "struct task +0 (state)" perf.data -k vmlinux
}

test_wrong_vmlinux() {
	kernel_script "$tmp/driver.ko" | perf_recording perf.data
	analyse "another kernel" perf.data -k running-kernel
	assert_told "another kernel" "running-kernel is not the build that was recorded"
	assert_no_match "another kernel" "struct mm" "$fields"
	assert_match "another kernel" "struct driver" "$fields"
}

# Where the host is not arm64, its shell is the first file of the second process,
# and perf has read it by then.
test_host_program_in_the_way() {
	arm64_gcc -nostdlib -static -e users_of kernel.o -o shell
	perf_recording perf.data <<-EOF
	cpuid 0x00000000414fd0c1
	kernel vmlinux
	program shell name=$BASH
	sample shell:users_of
	thread 2000
	program shell name=$BASH
	sample vmlinux:users_of
	EOF
	assert_listed "host's program" "struct mm +0x8" -k vmlinux users_of
}

test_kcore() {
	kernel_script "$tmp/driver.ko" | record_with_kcore kcore.data
	expect_clean "kcore and vmlinux" "$all_fields" kcore.data
	kernel_script "$tmp/driver.ko" | sed '2a sample users_of' | record_with_kcore later.data
	expect_clean "kcore and vmlinux, the kernel sampled first" "$all_fields" later.data

	mv vmlinux kept
	cp running-kernel vmlinux
	analyse "kcore and another vmlinux" kcore.data
	assert_told "kcore and another vmlinux" "BTF in kcore.data/kcore_dir/btf.vmlinux is missing"
	assert_no_match "kcore and another vmlinux" "struct mm" "$fields"
	assert_match "kcore and another vmlinux" "struct driver" "$fields"
	mv kept vmlinux
}

write_kernel_sources
build_kernel kernel.o
test_compression
test_debian_layout
test_plt_first
test_plt_with_erratum
test_wrong_vmlinux
test_host_program_in_the_way
test_kcore
