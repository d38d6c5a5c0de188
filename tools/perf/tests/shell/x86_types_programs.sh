#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# x86 types: C programs, however they are compiled and linked

set -e
# shellcheck source=lib/x86_answers.sh
. "$(dirname "$0")/lib/x86_answers.sh"

# arm64's program, less its assembly, and with atomics that are no calls. Clang gives an array of
# variable length no location here.
sed -e '/^\/\* One location covers/,$d' -e '/many\[n . 2\]/s/T.y/T.y | unknown/' \
    -e '/__atomic_exchange_n/s,$, /* => S.t */,' -e '/__atomic_fetch_add/s,$, /* => S.c */,' \
    "${shared_sources:?}/program.c" > program.c

# check_program gcc|clang static|pie|shared FLAG...
check_program() {
	local name link=("-$2") files=("$PWD/program.c")

	name=$(printf %s "$1-$2" "${@:3}")
	case $2 in
	static) link+=(-fno-pie) files+=("$shared_sources"/{executable,library}.c) ;;
	pie) link+=(-fpie library.so) files+=("$shared_sources/executable.c") ;;
	shared) link+=(-fpic) files+=("$shared_sources"/{library,external}.c) ;;
	esac
	[ "$1" != clang ] || link+=(-fuse-ld=lld)
	"x86_$1" -g -nostdlib -Wl,-e,0 -o "$name" "${files[@]}" "${link[@]}" "${@:3}"
	check_answers "$name" "${files[@]}"
}

x86_gcc -O2 -shared -fpic -nostdlib -o library.so "$shared_sources/library.c"

check_program gcc pie -O0
check_program gcc shared -O2 -fcf-protection
check_program gcc shared -O2 -mtls-dialect=gnu2
check_program gcc static -O2 -mindirect-branch=thunk -mfunction-return=thunk
check_program gcc shared -Os -fno-plt
check_program gcc pie -O3 -march=x86-64-v4 -gdwarf-4

need_tools clang-19 ld.lld-19
check_program clang shared -O0
check_program clang static -O2
check_program clang shared -O2 -fno-plt -mretpoline
check_program clang pie -O2 -march=x86-64-v3
check_program clang shared -O2 -mapx-features=ndd,push2pop2,ppx,nf,ccmp
check_program clang shared -O2 -Wl,-z,retpolineplt

need_tools mold
check_program gcc shared -O2 -fuse-ld=mold
