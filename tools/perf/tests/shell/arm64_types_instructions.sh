#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: what each instruction does to a pointer

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"

check_cases arithmetic.cases -static
check_cases memory.cases -static
check_cases stack.cases -static
check_cases arrays.cases -static
check_cases arrays.cases -static -gdwarf-4

# The routines for outline atomics ask libc for the CPU's features.
check_cases control.cases -static -lgcc -Wl,--defsym,__getauxval=0
perf_recording perf.data <<< $'program control\nsample_each __aarch64_ldadd4_acq_rel'
answers=$(perf report -i perf.data --stdio -F type -s type 2> /dev/null | squeeze)
assert_match "an outline atomic without its caller" '^\(unknown\)$' "$answers"
assert_no_match "an outline atomic without its caller" '^struct|^int' "$answers"

# The variables lie in the order of the source, and the linker relaxes the TLS calls or not.
assemble globals.cases -fno-toplevel-reorder
for kind in static pie shared; do
	flags=()
	[ $kind != shared ] || flags=("-Wl,--version-script=exports")
	echo '{ global: other; __stack_chk_guard; local: *; };' > exports
	arm64_gcc -nostdlib -Wl,-e,0 "-$kind" "${flags[@]}" -o "globals-$kind" globals.o
	check_answers "globals-$kind" globals.cases
done
