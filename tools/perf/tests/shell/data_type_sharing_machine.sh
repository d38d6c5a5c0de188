#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: verdicts on sharing, on a simulated machine

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools qemu-aarch64 gcc "${cross}g++"

machine() {
	python3 "$lib/machine.py" --shorten 4 "$@"
}

# annotate WORKLOAD OPTION...
annotate() {
	perf annotate -i "machine/$1/perf.data" "${@:2}"
}

test_verdicts() {
	local lines

	lines=$(machine verdicts)
	assert_match "it ran" '^table ' "$lines"
	assert_equal "each workload's verdicts" "" "$(grep -v 'missed=0 invented=0$' <<< "$lines")"
}

test_view() {
	assert_equal "a verdict in full" "\
neighbour sharing
written struct subject +0x38 (done), on 2 CPUs
at straddle.c:27, in step
disturbed struct subject +0 (quota), on 2 CPUs
at straddle.c:27, in step
seen in 2 objects, 3 CPUs, 3 threads; the objects start 64 bytes apart
cause The object starts 16 bytes into a line; at the start of one, these would not meet.
remedy Part the two by a line. --type-advice says how, and whether that pays." \
		"$(annotate straddle --type-sharing | sed '1s/: .*//' | squeeze)"

	assert_match "the costliest first" '^false sharing: [4-6].\..% of all latency' \
		"$(annotate table --type-sharing | head -1)"
	assert_no_match "--percent-limit" '^true' \
		"$(annotate outline --type-sharing --percent-limit 30)"
	assert_match "--data-type" '^No such fields' \
		"$(annotate service --type-sharing --data-type=session)"
	assert_match "no verdict" '^No fields' "$(annotate private --type-sharing)"
	assert_match "a variable" 'written +long int requests,' "$(annotate globals --type-sharing)"
	assert_match "a guess" 'written .*\(users\).*a guess: by_address' \
		"$(annotate outline --type-sharing)"
}

test_layout() {
	assert_no_match "a candidate that is refuted" '!' "$(annotate private --type-layout)"
	assert_no_match "nor is it in the JSON" candidate "$(annotate private --type-json -)"
	assert_match "one that is confirmed" false_sharing_candidate \
		"$(annotate outline --type-json -)"
	assert_equal "a verdict across the lines that are drawn" "\
| ! false sharing, N%: served disturbs routes
| because the object starts 48 bytes into a line, not as drawn" \
		"$(annotate skewed --type-layout | grep -A1 '!' | sed 's/[0-9.]*%/N%/' | squeeze)"
}

# The prediction for longer lines must be what a machine with such lines shows.
test_line_size() {
	local verdict='^false sharing(, predicted)?: '

	machine record --best outline > /dev/null
	assert_no_match "parted by 64 bytes" "$verdict" "$(annotate outline --type-sharing)"
	assert_match "predicted for 128" '^false sharing, predicted: [3-6].\.' \
		"$(annotate outline --type-sharing --cache-line-size=128)"

	machine record --best --line-size 128 outline > /dev/null
	assert_match "seen with 128" '^false sharing: [3-6].\.' "$(annotate outline --type-sharing)"
	assert_no_match "predicted for 64" "$verdict" \
		"$(annotate outline --type-sharing --cache-line-size=64)"
	assert_match "a size that no line has" 'must be a power of two' \
		"$(annotate outline --type-sharing --cache-line-size=96 2>&1)"
}

test_c2c() {
	local c2c=(perf c2c report -i machine/outline/perf.data) with without

	with=$("${c2c[@]}" --stdio 2> /dev/null)
	without=$("${c2c[@]}" --stdio --no-type 2> /dev/null)
	assert_match "a heading" 'Source:Line +Data Type +Node' "$with"
	assert_match "a proven field" ' 0x0 .* struct subject \+0 \(quota\) +0 *$' "$with"
	assert_match "one by address" ' 0x8 .* struct subject \+0x8 \(users\) \? +0 *$' "$with"
	assert_equal "the other columns" "$(squeeze <<< "$without")" \
		"$(sed -E 's/struct subject [^)]*\)( \?)?|\(unknown\)|Data Type//
			s/(^#.*  \.{9,})  \.{9,}(  \.{4})$/\1\2/' <<< "$with" | squeeze)"

	perf check feature -q libslang || return 0
	assert_match "in the TUI" 'quota' \
		"$(on_terminal Cacheline d 0x8 qq -- "${c2c[@]}")"
}

test_verdicts
test_view
test_layout
test_c2c
test_line_size
