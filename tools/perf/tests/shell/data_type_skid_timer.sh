#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: a real timer's samples go to the field that stalled

set -e
# shellcheck source=lib/data_type_record.sh
. "$(dirname "$0")/lib/data_type_record.sh"
need_feature dwarf
need_feature libLLVM
need_tools gcc
[ "$(uname -m)" = x86_64 ] || skip "where a timer's interrupt lands is known only of x86-64"

# Both the loops and the timer go by CPU time, so a busy machine gives as many samples.
gcc -O2 -g -o stalls "${lib:?}/../data_type_skid/stalls.c"
perf record -q -N --no-bpf-event -e cpu-clock:u -c 250000 -o plain.data ./stalls 0.15
perf record -q -N --no-bpf-event -e cpu-clock:u -c 250000 -g --user-regs -o regs.data ./stalls 0.15

# hottest FILE LOOP
hottest() {
	perf report -i "$1" --stdio --no-children -g none --comms "$2" -s typeoff 2> /dev/null |
		squeeze | grep -m1 struct
}

# assert_blamed FILE LOOP:FIELD...
assert_blamed() {
	local loop

	for loop in "${@:2}"; do
		assert_match "$1: $loop" "struct node .*\\(${loop#*:}\\)" "$(hottest "$1" "$loop")"
	done
}

# Where the time of a plain store lands differs too much between CPUs to be checked.
loops=({bystander,getter,join,call}:next {search,descend}:key {atomic,bump}:count
       choose:kind gather:weight)
assert_blamed plain.data "${loops[@]}"
assert_blamed regs.data "${loops[@]}"

perf config annotate.type_skid=false
assert_match "the sampled instruction itself" 'struct settings .*\(scale\)' \
	"$(hottest plain.data bystander:next)"
