#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: the summary says on one screen what to do

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

LOAD_FROM_PEER=0x800842
STORE=0x800844

{
	for n in {1..8}; do
		# Structs that start alike are taken to be cast to each other.
		echo "struct s$n { long mask$n; long hits; };"
		echo "void count$n(struct s$n *p, long v) { p->hits = v; }"
		echo "long find$n(struct s$n *p) { return p->mask$n; }"
		echo "long peek$n(struct s$n *p) { return p->hits; }"
	done
	echo "struct entry { long key; char name[200]; long value; long id; };"
	echo "long get(struct entry *p) { return p->key + p->value; }"
	echo "struct tail { long next, end; }; struct waker { long state; };"
	echo "struct channel { long id; struct tail tail; struct waker waker; } *channel;"
	echo "void count9(struct tail *p, long v) { p->end = v; }"
	echo "long find9(struct waker *p) { return p->state; }"
	echo "long twice(long n) { return 2 * n; }"
} > prog.c
build prog prog.c
echo "long first(long *p) { return *p; }" > plain.c
build plain plain.c -g0

# fight N READER OFFSET SAMPLES: one thread writes "hits" of a struct sN, while another reads
fight() {
	local base=$((0x7f0000000000 + 4096 * $1)) how

	for ((i = 0; i < $4; i++)); do
		how="cpu=$((i % 2)) time=$((1000000 * $1 + i * 300)) weight=100"
		echo "thread $((1001 + i % 2)) pid=1000"
		if ((i % 2)); then
			echo "sample count$1 addr=$((base + 8)) data_src=$STORE $how"
		else
			echo "sample $2$1 addr=$((base + $3)) data_src=$LOAD_FROM_PEER $how"
		fi
	done
}

# It must fit a screen.  Prints it as one line.
summary() {
	perf annotate --type-summary "$@" > screen 2> /dev/null
	[ "$(wc -l < screen)" -le 40 ] || fail "more than 40 lines" "$(cat screen)" >&2
	tr -s ' \n' ' ' < screen
}

test_one_change() {
	local text

	{ echo "program prog"; fight 1 find 0 600; } | perf_recording "it's.data"
	text=$(summary -i "it's.data")
	assert_match "the struct, and the gain for the run" \
		'1\. struct s1, prog.c:1: saves [0-9]+% of the run \([0-9]+ to [0-9]+%\)' "$text"
	assert_match "why, with the user's lines" \
		'Writes to .hits. \(prog.c:2\) take the cache line .* .mask1. \(prog.c:3\)' "$text"
	assert_match "the change" 'Pad before .hits.: 16 bytes become 72' "$text"
	assert_no_match "a fight that the change ends" 'Fights' "$text"

	eval "$(grep -e --type-patch screen)" 2> /dev/null
	assert_match "the next command makes the patch" '^\+.*\[56\]' "$(cat advice.patch)"
}

test_many_changes() {
	local text

	{
		echo "program prog"
		for n in {1..5}; do fight "$n" find 0 $((200 * n)); done
		for n in {6..8}; do fight "$n" peek 8 400; done
	} | perf_recording perf.data
	text=$(summary)
	assert_match "best first" '1\. struct s5,.* 2\. struct s4,.* 3\. struct s3,.* 2 more' \
		"$text"
	assert_match "a patch for each" "--data-type='struct s4' --type-patch" "$text"
	assert_match "true sharing" 'struct s[6-8]: true sharing costs .* No layout helps' "$text"
	assert_match "one struct" "first: 1\. struct s1,.* --data-type='struct s1'" \
		"$(summary --data-type=s1)"

	perf annotate --type-json saved.json
	assert_equal "all in the JSON" "change change change change change fight fight fight" \
		"$(python3 -c 'import json
print(*(f["kind"] for f in json.load(open("saved.json"))["summary"] if "title" in f))')"
}

# No access names the struct that holds the two.
test_members_only() {
	{ echo "program prog"; fight 9 find 16 600; } | perf_recording perf.data
	assert_match "their owner" '1\. struct channel,.* .tail.end. .* .waker.state. ' "$(summary)"

	{ echo "program prog"; fight 9 find 24 600; } | perf_recording perf.data
	assert_no_match "at another distance" 'struct channel' "$(summary)"
	assert_no_match "either of two neighbours will do" ' 2\. ' "$(summary)"
}

test_misses() {
	printf 'program prog\nsample_each get count=500 weight=200\n' | perf_recording perf.data
	assert_match "the function and its fields" \
		'.get. \(prog.c:34\) uses .key., .value., and waits for 2.0 cache lines .* Move' \
		"$(summary)"
	assert_match "what hid the hits" 'A latency filter hid' "$(summary)"
}

test_no_change() {
	local text

	perf_recording perf.data <<-'END'
		program prog
		sample find1 count=300
		sample twice count=500
		thread 2000
		program plain
		sample first count=200
	END
	text=$(summary)
	assert_match "the answer" 'No layout is worth changing.* struct s1, with 30.0%' "$text"
	assert_match "where the time goes" '50% of the run is in instructions that touch no' "$text"
	assert_match "the functions" 'costliest functions are twice \(50.0%\)' "$text"
	assert_match "no addresses" 'no data addresses.*perf record --data-type' "$text"
	assert_match "no debug package" '20% of the run has no type for want of .* plain' "$text"
}

test_one_change
test_many_changes
test_members_only
test_misses
test_no_change
