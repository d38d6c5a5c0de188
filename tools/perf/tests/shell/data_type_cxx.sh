#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: C++

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"
need_tools "${cross}g++" clang++

for compiler in gxx clangxx; do
	for level in -O0 -O2; do
		"arm64_$compiler" -g $level -shared -fpic -nostdlib -o "$compiler$level" \
			-I "$sources" "$languages/classes.cpp"
		check_answers "$compiler$level" "$languages/classes.cpp"
	done

	"arm64_$compiler" -g -O2 -c -DDEFINITIONS -o defined.o "$languages/static-members.cpp"
	"arm64_$compiler" -g -O2 -static -nostdlib -Wl,-e,0 -o "$compiler-members" defined.o \
		"$languages/static-members.cpp"
	check_answers "$compiler-members" "$languages/static-members.cpp"
done
