#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: the access that a timer's sample waited for, and addresses from registers

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"
skid=${lib:?}/../data_type_skid

python3 "$lib/skid_answers.py" aarch64 expand "$skid/arm64.cases" |
	arm64_gcc -O2 -g -w -march=armv8.1-a -mbranch-protection=none -I "${sources:?}" \
		-nostdlib -Wl,-e,0 -o cases -x c -
python3 "$lib/skid_answers.py" aarch64 check "$skid/arm64.cases" cases || fail "wrong answers"

# blamed EVENT...: the row of a sample on the second load of next_instruction()
blamed() {
	printf 'event %s\nprogram cases\nsample next_instruction+4\n' "$*" |
		perf_recording perf.data
	perf report --stdio -s typeoff | squeeze
}

assert_match "a timer" 'struct S \+0x8' "$(blamed cpu-clock)"
assert_match "a counter" 'struct S \+0x8' "$(blamed cycles exact=0)"
assert_match "a precise event" 'struct T \+0 ' "$(blamed cycles)"
perf config annotate.type_skid=false
assert_match "annotate.type_skid=false" 'struct T \+0 ' "$(blamed cpu-clock)"
perf config annotate.type_skid=true

need_tools qemu-aarch64 aarch64-linux-gnu-objdump clang
for compiler in "arm64_gcc -O1" "arm64_gcc -O3" "arm64_clang -O2 -fuse-ld=lld"; do
	$compiler -g -static -nostdlib -fno-stack-protector -o steps.elf "$skid/steps.c"
	python3 "$lib/skid_steps.py" aarch64 ./steps.elf || fail "a real run, $compiler"
done
