#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: advice makes workloads faster on the simulated machine

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools gcc qemu-aarch64

own=$lib/../data_type_advice

# score MOST_OVER_BEST ARGUMENT...: advice does no harm, and comes that near to the best order
score() {
	local most=$1 scores

	shift
	scores=$(python3 "$lib/machine.py" score --shorten 4 "$@")
	assert_equal "the workloads past $most of their best" "" "$(awk -v most="$most" '
		{ for (i = 2; i <= NF; i++) if (split($i, kv, "=") == 2) figure[kv[1]] = kv[2] }
		figure["advised"] > 1.01 || figure["over_best"] > most' <<< "$scores")"
}

advice() { perf annotate -i "machine/$1/perf.data" --type-advice | tr -s ' \t\n' ' '; }

score 1.1 burst chains phases counters outline pipes private skewed table \
	"$own"/{arms,guarded,heap,helpers,orders,parted,relay,roles,scatter,sets,snug,stream}.c

assert_match "used together" ': read with .[a-z]+. in .find\(\).' "$(advice chains)"
assert_match "the lines" 'lines touched by find (2\.[89]|3\.[0-2]) 1\.0' "$(advice chains)"
assert_match "a split" 'Only [0-9]+ of its 248 bytes are hot' "$(advice chains)"
assert_match "contention" 'written by 4 CPUs; disturbs .mask.|disturbed by writes to .lookups.' \
	"$(advice table)"
assert_match "a shared counter" 'use .lookups. itself .* a copy for each thread' "$(advice table)"
assert_match "neighbours" 'Keep the order, and align.*size class of 16 to that of 64' \
	"$(advice counters)"
assert_match "private objects" 'Leave it as it is' "$(advice private)"

score 1.25 --bare chains phases buckets "$own"/{guarded,sets}.c
assert_match "no latencies" 'That is a guess' "$(advice chains)"
