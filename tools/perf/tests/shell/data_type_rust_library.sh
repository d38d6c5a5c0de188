#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: Rust's enums and library

set -e
# rustup finds its toolchains through the home directory, which the library replaces.
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
# shellcheck source=lib/data_type_languages.sh
. "$(dirname "$0")/lib/data_type_languages.sh"

target=aarch64-unknown-linux-gnu

test_rustc() {
	local in

	"$1" --edition 2021 --target $target --crate-type lib --emit obj -g -O -C codegen-units=1 \
		-o library.o "$sources/library.rs"
	program=library-$("$1" --version | cut -d ' ' -f 2)
	arm64_gcc -shared -nostdlib -o "$program" library.o
	sample_all "$program"

	for in in in_vec in_deque in_arc in_rc; do
		expect $in 'library::Point \+0x8 \(y\)'
	done
	expect in_vec 'Vec<library::Point> \+.* \(buf\.(inner\.)?ptr\)'
	expect in_words 'u64 \+0 \(no field\)'
	expect in_map '\(u64, library::Point\) \+0x10 \(__1\.y\)'
	expect_none 'in_(vec|words|deque|arc|rc)' '^u8|unknown|struct'

	expect either 'library::Shape \+0x8 \(\{Circle\.radius or Rect\.high\}\)'
	expect wide 'library::Shape \+0 \(tag\)' 'library::Shape \+0x10 \(Rect\.wide\)'
	expect filled 'library::Layer \+0x18 \(place\.Fill\.__0\.h\)'
	expect limit 'library::Layer \+0x28 \(limit\.Some\.__0\)'
	expect_no_gap library::Shape library::Layer
	assert_match "$program: layout" 'place\.Fill\.__0\.h .*%' "$(layout library::Layer)"
	assert_match "$program: the other variant has no sample" '^0 0x18 0x8 u64 y;' \
		"$(table --data-type=library::Layer)"

	expect tail 'library::Packet<u16> \+0x32 \(body\)'
	expect dynamic 'vtable for dyn library::Job \+0x18 \(methods\)'
	expect 'library::closure::[^|]*' 'library::closure::\{closure#0\} .* \(point\)'
	expect '.*(future|poll)[^|]*' '.*\{async_block#0\}.* \((.*\.)?__state\)'

	expect moved 'library::Message \+0x(10|20) \(\{Post\.__0 or padding\}\)'
	expect triple 'library::Triple \+0 \(__0\)'
	expect transmuted 'library::Wide .*'
	expect_none transmuted Twin
	expect reuse 'library::Wide .*'
	sample_all "$program" '<reuse>' '<show'
	expect_none reuse Wide
}

# The library changes from one version to the next.
for rustc in rustc "${RUSTC:-rustc-current}"; do
	command -v "$rustc" > /dev/null || continue
	[ -d "$("$rustc" --target $target --print target-libdir)" ] || continue
	test_rustc "$rustc"
done
[ -n "${program-}" ] || skip "no rustc has a library for $target"
