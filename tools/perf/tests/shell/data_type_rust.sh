#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: Rust

set -e
# rustup finds its toolchains through the home directory, which the library replaces.
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"
need_tools rustc

target=aarch64-unknown-linux-gnu
[ -d "$(rustc --target $target --print target-libdir)" ] || skip "rustc has no library for $target"

for level in 0 3; do
	rustc --target $target --crate-type lib --emit obj -g -C opt-level=$level -C panic=abort \
		-C debug-assertions=off -o structs.o "$languages/structs.rs"
	arm64_gcc -shared -nostdlib -o "structs-O$level" structs.o
	check_answers "structs-O$level" "$languages/structs.rs"
done
