#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: the gate passes, fails or cannot tell

set -e
# shellcheck source=lib/data_type_fights.sh
. "$(dirname "$0")/lib/data_type_fights.sh"

# gate OPTION...: its status and last lines
gate() {
	local status=0

	perf diff --type-threshold 5 "$@" > out 2> errors || status=$?
	echo "$status" "$(grep '^FAIL\|^PASS\|^CANNOT' out)"
}

fights apart.data apart
fights together.data together
perf annotate -i apart.data --type-json apart.json
perf annotate -i together.data --type-json together.json

test_sharing() {
	assert_match "the same build" '^0 PASS' "$(gate together.json together.data)"
	assert_match "a new fight" \
		'^1 FAIL: new false sharing: struct S.w disturbs r0, [0-9.]+%\.$' \
		"$(gate apart.json together.data)"
	assert_match "parting the fields takes a line more" '^0 PASS' \
		"$(gate together.json apart.data)"
	assert_match "another type is named" '^0 PASS' \
		"$(gate --data-type=other apart.json together.json)"

	fights seven.data together fields=7
	assert_match "seven verdicts under the threshold, of one cause" '^1 FAIL: new false' \
		"$(gate apart.json seven.data)"
	assert_match "a cost that only passes to one field" '^0 PASS' \
		"$(gate seven.data together.json)"

	fights slight.data together others=26
	assert_match "a fight that has grown" '^1 FAIL: more false .* times the old cost\.$' \
		"$(gate slight.data together.json)"
	assert_match "one that has shrunk" '^0 PASS' "$(gate together.json slight.data)"

	for least in 0 30; do
		fights both.data together turns=2000 others=0 tiny=30 least=$least
		fights mended.data apart turns=2000 others=0 tiny=30 least=$least
		assert_match "mending one fight does not fail another, from $least cycles on" \
			'^0 PASS' "$(gate --data-type=tiny both.data mended.data)"
		assert_match "nor with no type named" '^0 PASS' "$(gate both.data mended.data)"
	done

	assert_equal "verdicts that went and stay" "\
went: false sharing: w disturbs r0
stays: false sharing: written disturbs read" \
		"$(perf diff --data-type both.data mended.data |
		   grep -o '[a-z]*: false[^,]*' | sort -r)"
}

# timer FILE PROGRAM STALLS [CPU]: of every 100 ticks, the two threads stall on struct S in STALLS.
# A stall's sample is of the next instruction.  The load has its address only in one before it.
timer() {
	local tick writer reader own=regs=x0:0x100000 other='get_other+4 regs=x0:0'

	{
		printf 'event cpu-clock\nprogram %s\n' "$2"
		for ((tick = 1; tick <= 1000; tick++)); do
			writer=$other reader=$other
			((tick * 37 % 100 >= $3)) || writer="set+4 $own" reader="get0+4 $own"
			((tick % 10)) || reader="get0 $own"
			echo "thread 1001 pid=1000"
			echo "sample $writer cpu=0 time=${tick}000000 period=1000000"
			echo "thread 1002 pid=1000"
			echo "sample $reader cpu=${4:-1} time=${tick}500000 period=1000000"
		done
	} | perf_recording "$1"
}

test_timer() {
	timer apart.timer apart 3
	timer together.timer together 10
	timer distant.timer together 33
	timer grown.timer together 64
	timer serial.timer together 3 0
	assert_match "a timer's new fight" '^1 FAIL: new false' "$(gate apart.timer together.timer)"
	assert_match "its mending" '^0 PASS' "$(gate distant.timer apart.timer)"
	assert_match "cores that lie further apart" '^0 PASS' "$(gate together.timer distant.timer)"
	assert_match "more than that" '^1 FAIL: more false' "$(gate together.timer grown.timer)"
	assert_match "threads that ran in turn" '^2 CANNOT TELL: the threads of serial.timer' \
		"$(gate apart.timer serial.timer)"
	assert_match "and did in the baseline" '^2 CANNOT TELL: false sharing.* of serial.timer' \
		"$(gate serial.timer distant.timer)"
	assert_match "another sampler" '^2 CANNOT TELL: .* is of Arm SPE, but .* is of cpu-clock' \
		"$(gate together.json together.timer)"
}

# loads FILE PROGRAM SAMPLES_OF_S SAMPLES_OF_OTHER
loads() {
	perf_recording "$1" <<-END
		program $2
		sample set count=$3
		sample get0 count=$3
		sample get_other count=$4
	END
}

test_spread() {
	loads near.data together 500 1000
	loads far.data apart 500 1000
	loads cheaper.data apart 100 1800
	assert_equal "fields that spread, where a guess of false sharing has gone" \
		"1 FAIL: the hot fields of struct S have spread from 1 to 2 lines." \
		"$(gate near.data far.data)"
	assert_match "what could not be checked" '^Not checked: false sharing' "$(cat out)"
	assert_match "unless they cost less" '^0 PASS' "$(gate near.data cheaper.data)"
	assert_match "fields that come together" '^0 PASS' "$(gate far.data near.data)"
	assert_match "a type below the threshold" '^0 PASS' \
		"$(gate --type-threshold 90% near.data far.data)"

	cat > outer.c <<-END
		struct S { long w; GAP long r0; };
		struct outer { long x; struct S in; };
		void set(struct outer *p) { p->in.w = 0; }
		long get0(struct outer *p) { return p->in.r0; }
		long get_other(struct outer *p) { return p->x; }
	END
	build inner outer.c -DGAP=
	build inner-apart outer.c '-DGAP=char gap[56];'
	loads inner.data inner 500 1
	loads inner-apart.data inner-apart 500 1
	assert_match "a type that is hit as a member" '^0 PASS' \
		"$(gate --data-type=S inner.data inner.data)"
	assert_match "and has spread" '^1 FAIL: the hot fields of struct S' \
		"$(gate --data-type=S inner.data inner-apart.data)"
}

test_cannot_tell() {
	fights died.data together turns=2 others=1
	assert_match "a run that died" '^2 CANNOT TELL: died.data has too few samples: 6,' \
		"$(gate apart.json died.data)"
	assert_match "a baseline that did" '^2 CANNOT TELL: died.data has too few' \
		"$(gate died.data apart.json)"
	assert_equal "a type is missing" \
		"2 CANNOT TELL: No type named 'tiny' has samples in apart.json." \
		"$(gate --data-type=tiny mended.data apart.json)"
	assert_match "a typo" "^2 CANNOT TELL: No type named 'Typo' .* either" \
		"$(gate --data-type=S --data-type=Typo apart.json apart.json)"
	assert_match "a failure is sure all the same" '^1 FAIL' \
		"$(gate --data-type=S,Typo apart.json together.json)"

	loads cold.data together 10 1000
	loads cold-apart.data apart 10 1000
	assert_match "a cold type has changed" '^2 CANNOT TELL: struct S has changed' \
		"$(gate --data-type=S cold.data cold-apart.data)"

	build bare prog.c -DGAP= -g0
	loads bare.data bare 500 1000
	assert_match "no debug info" '^2 CANNOT TELL: bare.data has no samples of the types' \
		"$(gate near.data bare.data)"
	assert_match "none in the baseline" '^2 CANNOT TELL: bare.data has no samples of any type' \
		"$(gate bare.data near.data)"

	mkdir with without
	echo 'struct L { long a; }; long in_library(struct L *p) { return p->a; }' > library.c
	for side in with:-g without:-g0; do
		arm64_gcc "${side#*:}" -O2 -shared -nostdlib library.c -o "${side%:*}/lib.so"
		perf_recording "${side%:*}.data" <<-END
			program together
			program ${side%:*}/lib.so
			sample get0 count=900
			sample lib.so:in_library count=100
		END
	done
	assert_match "none in one library" '^2 CANNOT TELL: lib.so has no types in without.data' \
		"$(gate with.data without.data)"

	edit_json apart.json filtered.json \
		'rows("samplers")[0][column("samplers", "min_latency")] = 30'
	assert_match "another filter of the sampler" '^2 CANNOT TELL: .* from 30 cycles on' \
		"$(gate filtered.json apart.json)"
	edit_json apart.json blind.json \
		'rows("samplers")[0][column("samplers", "with_address")] = 0'
	assert_match "addresses are lost" '^2 CANNOT TELL: blind.json lacks data addresses' \
		"$(gate apart.json blind.json)"
	assert_match "a fight that the baseline could not show" '^2 CANNOT TELL: false sharing' \
		"$(gate blind.json together.json)"
	for stalls in unexplained unplaced; do
		edit_json apart.json stalls.json "row = rows('samplers')[0]
row[column('samplers', '$stalls')] = row[column('samplers', 'cost')] // 4"
		assert_match "new $stalls stalls" '^2 CANNOT TELL: stalls that may be sharing' \
			"$(gate apart.json stalls.json)"
		assert_match "the same ones" '^0 PASS' "$(gate stalls.json stalls.json)"
	done

	head -c 300 apart.json > cut.json
	assert_match "a damaged baseline" '^2 CANNOT TELL' "$(gate cut.json apart.json)"
	assert_match "no file" '^2 CANNOT TELL' "$(gate apart.json nothing.data)"
	head -c "$(($(wc -c < near.data) * 3 / 4))" near.data > cut.data
	assert_match "a recording that is cut short" '^2 CANNOT TELL' "$(gate near.data cut.data)"
}

test_filters() {
	assert_match "on two recordings" '^0 PASS' \
		"$(gate --tid 1001,1002 together.data together.data)"
	assert_match "on a saved file" '^2 CANNOT' \
		"$(gate --tid 1001,1002 together.json together.data)"
	assert_match "the cause" 'filter --tid cannot be applied to together.json' "$(cat errors)"

	perf annotate -i together.data --dsos together --type-json own.json
	assert_match "one that was saved with the filter" '^0 PASS' \
		"$(gate --dsos together own.json together.data)"
	assert_match "and is compared without" \
		'^2 CANNOT TELL: own.json was made with --dsos=together, but' \
		"$(gate own.json together.data)"
}

test_old_baseline() {
	edit_json apart.json old-apart.json 'del d["evidence"]'
	edit_json together.json old-together.json 'del d["evidence"]'
	assert_match "an old baseline, and a new fight" '^1 FAIL: new false sharing: struct S.w' \
		"$(gate old-apart.json together.data)"
	assert_match "and the same fight" '^0 PASS' "$(gate old-together.json together.data)"
}

test_debug_files() {
	echo 'struct K { long a, c; }; long _text(struct K *p) { return p->c; }' > kernel.c
	build image kernel.c -Wl,-Ttext=0xffff800080000000
	perf_recording kernel.data <<< $'kernel image\nsample _text count=500'
	assert_match "-k" '^0 PASS' "$(gate --data-type=K -k image kernel.data kernel.data)"

	[ "$(perf version --build-options | grep -c 'debuginfod: . on')" != 0 ] || return 0
	mkdir -p cache/3333333333333333
	build stripped prog.c -DGAP= -Wl,--build-id=0x3333333333333333
	cp stripped cache/3333333333333333/debuginfo
	"$(arm64_gcc -print-prog-name=strip)" -g stripped
	perf_recording stripped.data <<< $'program stripped build_id=yes\nsample get0 count=500'
	assert_match "debuginfod" '^0 PASS' "$(DEBUGINFOD_URLS=file://$PWD/none \
		DEBUGINFOD_CACHE_PATH=$PWD/cache gate --data-type=S stripped.data stripped.data)"
}

test_sharing
test_timer
test_spread
test_cannot_tell
test_filters
test_old_baseline
test_debug_files
