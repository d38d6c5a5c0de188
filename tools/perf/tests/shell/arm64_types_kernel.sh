#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: the kernel's idioms, in vmlinux and in a module

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"

kernel_flags=(-g -O2 -fno-pie -ffreestanding -fno-strict-aliasing -fno-strict-overflow
	      -fno-asynchronous-unwind-tables -mgeneral-regs-only -ffixed-x18 -c)
hardening=(-mbranch-protection=pac-ret+bti -fsanitize=shadow-call-stack -fstack-protector-strong
	   -mstack-protector-guard=sysreg -mstack-protector-guard-reg=sp_el0
	   -mstack-protector-guard-offset=24)

link_kernel() {
	"${cross}ld" --build-id --no-warn-rwx-segments -T "$sources/vmlinux.lds" -e _text \
		--defsym __stack_chk_fail=schedule --defsym complain=schedule -o "$@" core.o
}

# check_kernel NAME SOURCE: NAME.o, built in and as a module
check_kernel() {
	link_kernel "$1-vmlinux" "$1.o"
	check_answers --kernel "$1-vmlinux" "$1-vmlinux" "$2"
	"${cross}ld" -r --build-id -o "$1.ko" "$1.o"
	check_answers --kernel vmlinux "$1.ko" "$2"
}

# check_idioms NAME COMPILER [FLAG...]
check_idioms() {
	"${@:2}" "${kernel_flags[@]}" -o "$1.o" "$sources/idioms.c"
	check_kernel "$1" idioms.c
}

test_instructions() {
	local words

	for words in 0 1 2; do
		assemble kernel.cases -fno-pie -Wa,-I,"$sources" -Wa,--defsym,BUG_WORDS=$words
		mv kernel.o "bug$words.o"
		check_kernel "bug$words" kernel.cases
	done
	assemble canary.cases -fno-pie
	check_kernel canary canary.cases
	assemble routine.S -g
	check_kernel routine routine.S
}

test_clones() {
	local kind

	arm64_gcc "${kernel_flags[@]}" -freorder-blocks-and-partition "$sources/clones.c"
	for kind in isra constprop part cold; do
		assert_match "the compiler made a clone" "\.$kind" "$("${cross}nm" clones.o)"
	done
	link_kernel clones-vmlinux clones.o
	check_answers --kernel clones-vmlinux clones-vmlinux clones.c
}

arm64_gcc "${kernel_flags[@]}" "$sources/core.c"
link_kernel vmlinux

test_instructions
test_clones
check_idioms gcc arm64_gcc
check_idioms gcc-hardened arm64_gcc "${hardening[@]}"

need_tools clang clang-19
check_idioms clang arm64_clang
check_idioms clang-hardened clang-19 --target=aarch64-linux-gnu "${hardening[@]}" -fsanitize=kcfi
