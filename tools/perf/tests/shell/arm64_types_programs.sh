#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: C programs, however they are compiled and linked

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"

# check_program gcc|clang static|pie|shared FLAG...
check_program() {
	local name link=("-$2") files=(program.c)

	name=$(printf %s "$1-$2" "${@:3}")
	case $2 in
	static) link+=(-fno-pie) files+=(executable.c library.c) ;;
	pie) link+=(-fpie library.so) files+=(executable.c) ;;
	shared) link+=(-fpic) files+=(library.c) ;;
	esac
	# Clang does not describe what a unit only declares.
	[ "$1-$2" = clang-pie ] || files+=(external.c)
	[ "$1" != clang ] || link+=(-fuse-ld=lld)
	"arm64_$1" -g -moutline-atomics -nostdlib -Wl,-e,0 -o "$name" "${files[@]/#/$sources/}" \
		"${link[@]}" "${@:3}" -lgcc
	check_answers "$name" "${files[@]}"
}

# Each level, kind of file and option comes at least once.
check_compiler() {
	check_program "$1" pie -O0
	check_program "$1" shared -O0 -fomit-frame-pointer
	check_program "$1" static -Og -mbranch-protection=standard
	check_program "$1" pie -O2 -mbranch-protection=standard
	check_program "$1" shared -O2 -fomit-frame-pointer
	check_program "$1" static -O2 -flto
	check_program "$1" pie -O3 -fomit-frame-pointer -gdwarf-4
	check_program "$1" shared -Os -fno-omit-frame-pointer
}

# With glibc's own start-up code, TLS and atomics.
check_with_libc() {
	echo 'int main(void) { return 0; }' > main.c
	arm64_gcc -g -O2 -c -D__getauxval=unused -D__tls_get_addr=unused_too "$sources/library.c"
	arm64_gcc -g -O2 -static -o with-libc main.c library.o "$sources"/{program,executable}.c
	check_answers with-libc program.c executable.c
}

check_units() {
	local unit

	for unit in 1 2 3; do
		"arm64_$1" -g -O2 -DUNIT=$unit -c -o "unit$unit.o" "$sources/units.c"
	done
	arm64_gcc -static -nostdlib -Wl,-e,0 -o "$1-units" unit?.o
	check_answers "$1-units" units.c
}

test_interprocedural() {
	arm64_gcc -g -O2 -mbranch-protection=none -static -nostdlib -Wl,-e,0 -o ipa \
		"$sources/interprocedural.c"
	check_answers ipa interprocedural.c

	perf_recording perf.data <<< $'program ipa\nsample original\nsample folded count=2'
	assert_equal "functions that were folded" \
		$'2 struct right +0x8 (other)\n1 struct left +0x8 (one)' \
		"$(perf report --stdio -F sample,typeoff -s typeoff | squeeze | sort -rn)"
}

arm64_gcc -O2 -shared -fpic -nostdlib -o library.so "$sources/library.c"

check_compiler gcc
check_program gcc shared -O2 -mtls-dialect=trad
check_program gcc pie -O2 -mtls-dialect=trad -fno-plt
check_with_libc
check_units gcc
test_interprocedural

need_tools clang ld.lld
check_compiler clang
check_units clang
