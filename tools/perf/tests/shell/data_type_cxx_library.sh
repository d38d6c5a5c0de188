#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: libstdc++ and libc++

set -e
# shellcheck source=lib/data_type_languages.sh
. "$(dirname "$0")/lib/data_type_languages.sh"
need_tools "${cross}g++" clang++-19

libcxx=${LIBCXX_HEADERS:-$(printf '%s\n' /usr/lib/llvm-*/include/c++/v1 | tail -1)}
[ -d "$libcxx" ] || skip "the headers of libc++ are missing"

gxx() { arm64_gxx "$@"; }
clangxx() { clang++-19 --target=aarch64-linux-gnu "$@"; }
libcxx() { clangxx -nostdinc++ -isystem "$libcxx" "$@"; }

test_containers() {
	local in

	"$1" -g -O2 -fpic -c "$sources/containers.cpp" -o walk.o
	"$1" -g -O0 -fpic -c "$sources/containers.cpp" -o fill.o -DFILL
	arm64_gcc -shared -nostdlib -o "containers-$1" walk.o fill.o
	sample_all "containers-$1" '<(in_[a-z]*|by_name|find|length)>'

	for in in in_list in_singly in_vector in_unique in_shared; do
		expect $in 'struct Item \+0x8 \(price\)'
	done
	for in in in_map in_hashed find; do
		expect $in 'std::pair<const int, Item> \+0x10 \(second\.price\)'
	done
	expect by_name 'std::pair<const std::string, Item> \+0x.* \(second\.price\)'
	expect find 'std::pair<const int, Item> \+0 \(first\)'
	expect in_list 'std::_+[Ll]ist_node<Item(, void\*)?> .*next_?\)'
	expect in_vector 'std::vector<Item> \+0 .*'
	expect length 'std::string \+.* \(.*(length|size).*\)|std::string \+0 .*'
	expect_none 'in_[a-z]*|by_name|find' 'unknown|_M_storage|^(int|long)|__1|__cxx11|allocator'
}

# What perf knows of the classes that only libstdc++ defines must be what its headers say.
test_known_layouts() {
	local program

	cat > streams.cpp <<-END
		#include <sstream>
		struct All {
			long first;
			std::ostringstream out; std::istringstream in; std::stringstream both;
			std::string text;
			struct : std::ctype<char> {} facet;
		};
		extern "C" long first(All *all) { return all->first; }
	END
	gxx -g -O2 -shared -nostdlib -femit-class-debug-always streams.cpp -o described
	clangxx -g -O2 -c streams.cpp
	arm64_gcc -shared -nostdlib streams.o -o known

	for program in described known; do
		sample_all $program
		perf annotate --type-json - --data-type=All | python3 -c '
import json, sys
for member in json.load(sys.stdin)["types"][0]["members"]:
    if (member["name"] or "").startswith("_M_"):
        print(member["path"], member["offset"], member["size"])' | sort > $program.members
	done
	assert_match "a stream" '^both\._M_stringbuf\._M_string\._M_string_length ' \
		"$(cat known.members)"
	assert_equal "members that the headers lack" "" \
		"$(comm -23 known.members described.members)"
}

test_containers gxx
test_containers clangxx
test_containers libcxx
test_known_layouts
