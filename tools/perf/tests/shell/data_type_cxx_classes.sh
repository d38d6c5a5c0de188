#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: the hidden parts of C++ classes

set -e
# shellcheck source=lib/data_type_languages.sh
. "$(dirname "$0")/lib/data_type_languages.sh"
need_tools "${cross}g++" clang++-19

gxx() { arm64_gxx -g -O2 -fpic -fvisibility=hidden "$@"; }
clangxx() { clang++-19 --target=aarch64-linux-gnu -g -O2 -fpic -fvisibility=hidden "$@"; }

# test_parts COMPILER [FLAG...]
test_parts() {
	"$@" -c "$sources/hidden-parts.cpp" -o main.o
	"$@" -c "$sources/hidden-parts.cpp" -o other.o -DOTHER_UNIT
	arm64_gcc -shared -nostdlib -Wl,--unresolved-symbols=ignore-all \
		-o "parts-$1$2" main.o other.o
	sample_all "parts-$1$2"

	expect base_turns 'struct Turbo \+0x8 \(turns\)'
	expect member_turns 'struct Car \+0x10 \(engine\.turns\)'
	expect spare_turns 'struct Car \+0x40 \(spares\.turns\)'
	expect band 'struct Car \+0x20 \(radio(\.band)?\)'
	expect lift 'struct Engine::Valve \+0x8 \(lift\)'
	expect refs 'struct Stream \+0x28 \(refs\)'
	expect name 'struct Stream \+0x38 \(name\)'
	expect solved 'vtable for Circle \+0x28 \(solve\)' 'struct Result \+0x8 \(value\)'
	expect one 'struct Counter<1> \+0 \(count\)'
	expect two 'struct Counter<2> \+0 \(count\)'
	expect depth 'struct Outer<const Result\*>::Inner \+0 \(depth\)'
	expect '(long )?run' '.*\{lambda (at hidden-parts.cpp:[0-9]+|in capture)\} \+0 \(result\)'
	expect_no_gap Turbo Car Binding Stream
	assert_match "$program: a member pointer" '^\| +0 +24 .*action, field' "$(layout Binding)"
}

# test_coroutine COMPILER PROMISE
test_coroutine() {
	"$1" -std=c++20 -c "$sources/coroutine.cpp"
	arm64_gcc -shared -nostdlib -o "coroutine-$1" coroutine.o
	sample_all "coroutine-$1" 'squares.*(resume|actor)'

	expect squares "coroutine frame for squares.* \(($2)\.latest\)"
	expect_none squares '^long|promise_type|unknown'
}

test_parts gxx
test_parts gxx -fdebug-types-section
test_parts clangxx
test_parts clangxx -gsimple-template-names
test_parts clangxx -fdebug-types-section
test_coroutine gxx _Coro_promise
test_coroutine clangxx __promise
