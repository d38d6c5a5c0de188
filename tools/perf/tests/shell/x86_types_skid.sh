#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# x86 types: the access that a timer's sample waited for, and addresses from registers

set -e
# shellcheck source=lib/x86_answers.sh
. "$(dirname "$0")/lib/x86_answers.sh"
skid=${lib:?}/../data_type_skid

python3 "$lib/skid_answers.py" x86_64 expand "$skid/x86.cases" |
	x86_gcc -O2 -g -w -fcf-protection=none -nostdlib -Wl,-e,0 -o cases -x c -
python3 "$lib/skid_answers.py" x86_64 check "$skid/x86.cases" cases || fail "wrong answers"

need_tools qemu-x86_64 clang-19 ld.lld-19
for compiler in "x86_gcc -O1" "x86_gcc -O3 -fno-pie" "x86_clang -O2 -fuse-ld=lld"; do
	$compiler -g -static -nostdlib -fno-stack-protector -mstackrealign -o steps.elf \
		"$skid/steps.c"
	python3 "$lib/skid_steps.py" x86_64 ./steps.elf || fail "a real run, $compiler"
done
