#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: calling conventions

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"
need_tools "${cross}g++" clang-19 ld.lld-19

arm64_clang19() { clang-19 --target=aarch64-linux-gnu -fuse-ld=lld "$@"; }

# check_random COMPILER c|c++ SEED FLAG...
check_random() {
	python3 "$lib/arm64_random_calls.py" source "$2" "$3" |
		"arm64_$1" -g -O1 -w -Wno-psabi -shared -fpic -nostdlib -o random "${@:4}" -x "$2" -
	python3 "$lib/arm64_random_calls.py" check "$2" "$3" random ||
		fail "the registers of random prototypes, $*"
}

# check_source COMPILER SOURCE FLAG...
check_source() {
	local name

	name=$(printf %s "$1-$2" "${@:3}")
	"arm64_$1" -g -O2 -shared -fpic -fvisibility=hidden -nostdlib -o "$name" "$sources/$2" \
		"${@:3}"
	# Each function with an answer must be there.
	"arm64_$1" -E -C -Wno-unused-command-line-argument -I "$sources" "$sources/$2" -o "$name.$2"
	check_answers "$name" "$tmp/$name.$2"
}

seed=${SEED:-1}
check_random gcc c "$seed"
check_random clang19 c "$seed"
check_random gcc c++ "$seed" -std=gnu++20 -fno-exceptions -femit-class-debug-always
check_random clang19 c++ "$seed" -std=gnu++20 -fno-exceptions -fstandalone-debug

check_source gcc conventions.c
check_source gcc conventions.c -flto
check_source clang19 conventions.c
check_source clang19 conventions.c -O3 -flto
check_source clang19 conventions.c -flto=thin
check_source gcc conventions.cpp
check_source clang19 conventions.cpp -fstandalone-debug
