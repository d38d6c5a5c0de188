#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 trace: samples from Arm SPE records

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"

arm64_gcc -nostdlib -static -Wl,-e,reader -xassembler -o program - <<'END'
	.globl reader
reader:	ldr x0, [x0]
writer:	str x0, [x0]
adder:	add x0, x0, x0
jumper:	b reader
END

# samples OPTION...: each distinct line of perf script, after its count
samples() {
	perf script -i perf.data "$@" | sort | uniq -c | squeeze
}

for mode in --core=n1 "--core=v2 --per-thread"; do
	# shellcheck disable=SC2086
	python3 "$lib/spe_recording.py" $mode perf.data <<-END
		program program
		load reader count=3 weight=4
		junk ff
		load reader count=2 weight=200 events=l1d-access,l1d-miss,llc-access,llc-miss cpu=1
		store writer count=2 weight=7
		store writer events= cpu=1 weight=7
		other adder
		branch jumper addr=reader
	END

	assert_equal "one sample for each record, none at 0 $mode" \
		"$(printf '%s\n' "5 reader" "3 writer" "1 adder" "1 jumper")" \
		"$(samples --itrace=i1i -F ip,sym | cut -d' ' -f1,3)"

	assert_equal "the default events, each with period 1 $mode" \
		"$(printf '%s\n' "1 1 branch:" "10 1 instructions:" "7 1 l1d-access:" \
			"2 1 l1d-miss:" "2 1 llc-access:" "2 1 llc-miss:" "8 1 memory:" \
			"5 1 tlb-access:" | sort)" \
		"$(samples -F event,period | sort)"

	assert_equal "percentages with --itrace=M $mode" \
		"$(printf '%s\n' "62.50% [.] reader" "37.50% [.] writer")" \
		"$(perf report -i perf.data --stdio --itrace=M -s sym | squeeze)"

	assert_equal "a period from --itrace $mode" "3 3 instructions:" \
		"$(samples --itrace=i3i -F event,period)"

	assert_equal "level and latency $mode" \
		"$(printf '%s\n' "2 RAM hit 200 [.] reader" "2 L1 hit 7 [.] writer" \
			"3 L1 hit 4 [.] reader" "1 N/A 7 [.] writer")" \
		"$(perf mem report -i perf.data --stdio --itrace=M -s mem,local_weight,sym |
			squeeze | cut -d' ' -f2-)"
done

for core in n1 v2 n3; do
	python3 "$lib/spe_recording.py" --core $core perf.data <<-END
		program program
		store writer events=l1d-access,l1d-miss
		store writer count=2
		simd adder count=4
		sve adder count=8
	END
	assert_equal "$core: stores that miss, and no arithmetic" \
		$'66.67% 2 L1 hit\n33.33% 1 L1 miss' \
		"$(perf mem report --stdio --itrace=M -s mem | squeeze)"
	assert_match "$core: the columns of levels" '^100.00% 100.0% ' \
		"$(perf mem report --stdio --itrace=M -F overhead,cache,sym | squeeze)"
	assert_equal "$core: the arithmetic is among the instructions" "12 adder" \
		"$(samples --itrace=i1i -F ip,sym | cut -d' ' -f1,3 | grep adder)"
done

assert_equal "a hierarchy of synthesized samples" $'100.00% program\n100.00% [.] writer' \
	"$(perf report --stdio --itrace=M -H -s dso,sym | squeeze)"
