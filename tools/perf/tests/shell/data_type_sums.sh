#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: the sum of many hosts, and pprof

set -e
# shellcheck source=lib/data_type_fights.sh
. "$(dirname "$0")/lib/data_type_fights.sh"
need_tools parallel go

fights 1.data together turns=100
fights 2.data together turns=200 fields=2 tiny=5
fights 3.data apart turns=300
perf_recording 4.data <<< $'event cpu-clock\nprogram apart\nsample get0+4 count=7 period=1000'
for host in 1 2 3 4; do
	perf annotate -i $host.data --type-json $host.json
done

# sum FILE...
sum() {
	perf annotate "${@/#/--input=}" --type-json -
}

# query EXPRESSION < JSON: of the document d
query() {
	python3 -c "import json; d = json.load(open(0)); print($1)"
}

test_order() {
	sum {1,2,3,4}.data > all.json
	sum 4.json 2.data > 42.json
	sum 3.data 1.json > 31.json
	assert_equal "saved files, in another order" "" "$(sum {3,1,4,2}.json | diff - all.json)"
	assert_equal "a tree" "" "$(sum 31.json 42.json | diff - all.json)"

	cp 31.json running.json
	perf annotate -i running.json -i 42.json --type-json running.json
	assert_equal "a running sum" "" "$(diff running.json all.json)"
	assert_refused "a recording among the inputs" "will not write over it" \
		perf annotate -i 1.json -i 2.data --type-json 2.data
}

test_figures() {
	assert_equal "unlike events" "[('cpu-clock', 7), ('memory', 3680)]" \
		"$(query 'sorted((e["name"], e["samples"]) for e in d["events"])' < all.json)"
	assert_equal "two layouts of one name, and their builds" \
		"[(64, ['1111111111111111']), (120, ['2222222222222222'])]" \
		"$(query 'sorted((t["size"], [f["build_id"][:16] for f in t["files"]])
				 for t in d["types"] if t["name"] == "struct S")' < all.json)"
	for view in --type-layout --type-advice --data-type; do
		assert_match "$view names the builds" \
			'struct S .*64 bytes.* together \(build 11111111' \
			"$(perf annotate -i all.json --stdio $view)"
	done

	assert_match "the summary says what it does not add" 'leave out 7 samples of cpu-clock' \
		"$(perf annotate -i all.json --type-summary | tr -s ' \n' ' ')"

	assert_match "its next command has all inputs" "annotate -i '1.json' -i '2.data' --" \
		"$(perf annotate -i 1.json -i 2.data --type-summary)"

	# Each host has only one side of a fight, at the same address and time.
	for side in "store set addr=0x100000 cpu=0" "load get0 addr=0x100008 cpu=1 source=peer"; do
		python3 "$lib/spe_recording.py" "${side%% *}.data" \
			<<< $'program together\n'"$side count=300 weight=90 events=l1d-miss"
	done
	assert_equal "two hosts never share a line" "[]" \
		"$(sum store.data load.data | query 'd["sharing"]')"
	assert_equal "a verdict keeps its evidence" \
		"$(query '2 * d["sharing"][0]["samples"]' < 1.json)" \
		"$(sum 1.json 1.data | query 'd["sharing"][0]["samples"]')"
}

test_damage() {
	head -c 999 2.json > cut.json
	head -c "$(($(wc -c < 4.data) - 300))" 4.data > cut.data
	: > empty.json
	for file in cut.json cut.data empty.json missing.json; do
		assert_refused "$file among many" "$file" \
			perf annotate -i 1.json -i $file -i 3.json --type-json partial.json
	done
	[ ! -e partial.json ] || fail "a part of a sum is written"
	assert_equal "each damaged file is named" 2 \
		"$(perf annotate -i cut.json -i 1.json -i missing.json --type-layout 2>&1 |
		   grep -c '^Cannot read')"
}

# The manual's recipe.  Each host is a folder, and a script stands in for ssh.
test_parallel() {
	mkdir -p fleet/bin && cd fleet
	# shellcheck disable=SC2016
	printf '#!/bin/sh\ncd "$1" && shift && exec "$@"\n' > bin/ssh
	chmod +x bin/ssh
	PATH=$PWD/bin:$PATH
	for host in 1 2 3 4; do
		mkdir host$host && cp ../$host.data host$host/perf.data && echo host$host
	done > hosts

	mkdir round
	parallel --halt now,fail=1 \
		'ssh {} perf annotate -i perf.data --type-json - > round/{#}.json' :::: hosts
	while [ "$(find round -type f | wc -l)" -gt 1 ]; do
		mkdir next
		find round -type f | parallel --halt now,fail=1 -N 3 \
			perf annotate --input={} --type-json 'next/{#}.json'
		rm -r round && mv next round
	done
	cd ..
	assert_equal "a tree of GNU parallel's" "" "$(sum fleet/round/1.json | diff - all.json)"
}

pprof() {
	GOCACHE=$PWD/go go tool pprof -symbolize=none "$@" | squeeze
}

test_pprof() {
	perf annotate -i all.json --type-pprof out.pb.gz
	perf annotate -i all.json --type-pprof out.pb.gz
	assert_match "the field is the leaf" '^600 .* struct S\.w$' \
		"$(pprof -sample_index=arm_spe_samples -top out.pb.gz)"
	assert_match "its function is below it" '^0 0% [0-9.]+% 600 .* set$' \
		"$(pprof -sample_index=arm_spe_samples -top out.pb.gz)"
	assert_match "time is a value of its own" '^7us .* struct S\.r0$' \
		"$(pprof -sample_index=cpu_clock -unit=us -top out.pb.gz)"
	assert_match "by label" '^40 .* struct tiny\.written$' \
		"$(pprof -sample_index=arm_spe_samples -tagfocus=kind=store -tagignore=field=^w$ \
			 -tagshow=type -top out.pb.gz)"
	assert_match "the source line" 'set .*prog\.c:6' "$(pprof -lines -top out.pb.gz)"

	gzip -c prog.c > source.gz
	assert_refused "another gzipped file" "will not write over it" \
		perf annotate -i all.json --type-pprof source.gz
}

test_order
test_figures
test_damage
test_parallel
test_pprof
