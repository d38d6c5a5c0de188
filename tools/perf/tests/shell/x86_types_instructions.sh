#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# x86 types: what each instruction does to a pointer

set -e
# shellcheck source=lib/x86_answers.sh
. "$(dirname "$0")/lib/x86_answers.sh"

# check_cases NAME FLAG...
check_cases() {
	assemble "$1.cases" "${@:2}"
	x86_gcc -nostdlib -Wl,-e,0 -o "$1" "$1.o" "${@:2}"
	check_answers "$1" "$1.cases"
}

check_cases values -pie -fpie
check_cases calls -pie -fpie -Wl,--no-relax
check_cases fixed -static -fno-pie
