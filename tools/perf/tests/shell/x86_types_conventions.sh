#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# x86 types: calling conventions

set -e
# shellcheck source=lib/x86_answers.sh
. "$(dirname "$0")/lib/x86_answers.sh"
need_tools "${x86:?}g++" clang-19 ld.lld-19

# check_random COMPILER c|c++ FLAG...
check_random() {
	python3 "$lib/x86_random_calls.py" source "$2" "${SEED:-1}" |
		"x86_$1" -g -O1 -w -Wno-psabi -shared -fpic -nostdlib -o random "${@:3}" -x "$2" -
	python3 "$lib/x86_random_calls.py" check "$2" "${SEED:-1}" random ||
		fail "the registers of random prototypes, $*"
}

check_random gcc c
check_random clang c -fuse-ld=lld -mavx
check_random gcc c++ -std=gnu++20 -fno-exceptions -femit-class-debug-always -mavx
check_random clang c++ -fuse-ld=lld -std=gnu++20 -fno-exceptions -fstandalone-debug

for compiler in "gcc -O0" "gcc -O2 -fno-ipa-icf" "clang -O2 -fuse-ld=lld"; do
	# shellcheck disable=SC2086
	x86_$compiler -g -static -nostdlib -Wl,-e,0 -o ms-abi "${sources:?}/ms-abi.c"
	check_answers ms-abi ms-abi.c
done
