#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: advice makes workloads faster on the simulated machine

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools gcc qemu-aarch64

own=$lib/../data_type_advice

# score MOST_OVER_BEST ARGUMENT...: advice does no harm, keeps its promise, and nears the best order
score() {
	local most=$1 scores

	shift
	scores=$(python3 "$lib/machine.py" score --shorten 4 "$@")
	assert_equal "the workloads past $most of their best" "" "$(awk -v most="$most" '
		{ for (i = 2; i <= NF; i++) if (split($i, kv, "=") == 2) figure[kv[1]] = kv[2] }
		figure["advised"] > 1.02 || figure["over_best"] > most ||
		figure["overpromised"] > 0.1' <<< "$scores")"
}

advice() { perf annotate -i "machine/$1/perf.data" --type-advice | tr -s ' \t\n' ' '; }

# layout RECORDING: the advised members, with their gaps
layout() {
	perf annotate -i "$1" --type-json - | python3 -c 'import json, sys
t = next(t for t in json.load(sys.stdin)["types"] if t["name"] == "struct subject")
print([(m["name"], m["offset"]) for m in t["advice"]["members"]])'
}

score 1.1 burst chains phases counters outline pipes private skewed table \
	"$own"/{arms,guarded,heap,helpers,parted,relay,roles,scatter,sets,snug,stream}.c \
	"$own"/{counted_values,histogram,inner_array,one_of_many,shared_payload}.c
# Its best order needs an alignment, and nothing shows that its allocator would honour one.
score 1.7 "$own"/orders.c

assert_match "used together" ': read with .[a-z]+. in .find\(\).' "$(advice chains)"
assert_match "the lines" 'lines touched by find (2\.[89]|3\.[0-4]) 1\.[0-4]' "$(advice chains)"
assert_match "a split" 'Only [0-9]+ of its 248 bytes are hot' "$(advice chains)"
assert_match "contention" 'by 4 CPUs; disturbs .(mask|seed|slots).|by writes to .lookups.' \
	"$(advice table)"
assert_match "a shared counter" 'use .lookups. itself .* a copy for each thread' "$(advice table)"
assert_match "neighbours" 'Keep the declared order, and pad.* grows by 48' "$(advice counters)"
assert_match "private objects" 'Leave it as it is' "$(advice private)"

for workload in phases pipes skewed table; do
	again=$(python3 "$lib/machine.py" record --shorten 3 --folder again $workload)
	assert_equal "another recording of $workload" "$(layout machine/$workload/perf.data)" \
		"$(layout "$again")"
done

score 1.1 --min-latency 30 chains phases skewed "$own"/{callee,one_of_many,set_up}.c

score 1.25 --bare chains phases "$own"/{guarded,sets}.c
assert_match "no latencies" 'That is a guess' "$(advice chains)"
