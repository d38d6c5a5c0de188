#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: temporaries, odd frames and code models

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"
need_tools "${cross}g++" clang-19 ld.lld

clang_19() {
	clang-19 --target=aarch64-linux-gnu -fuse-ld=lld "$@"
}

# check_frames NAME COMPILER [FLAG...]
check_frames() {
	"${@:2}" -g -O2 -march=armv8.2-a+sve -fno-pic -fno-stack-protector -static -nostdlib \
		-Wl,-e,use -o "$1" "$sources/frames.c"
	check_answers "$1" frames.c
}

for compiler in arm64_gxx clang_19; do
	$compiler -g -O2 -shared -fpic -nostdlib -o "$compiler.so" "$sources/temporaries.cpp"
	check_answers "$compiler.so" temporaries.cpp
done

check_frames gcc arm64_gcc
check_frames gcc-large arm64_gcc -mcmodel=large
check_frames clang clang_19
check_frames clang-large clang_19 -mcmodel=large -ftls-model=local-exec
check_frames clang-emulated clang_19 -femulated-tls -DEMULATED
