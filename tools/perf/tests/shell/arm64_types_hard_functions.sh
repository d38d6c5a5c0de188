#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: huge and random functions

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"

limit_memory 2

# build NAME: from NAME.cases here
build() {
	assemble "$tmp/$1.cases"
	arm64_gcc -static -nostdlib -Wl,-e,0 -o "$1" "$1.o"
}

# rows KEYS
rows() {
	perf report -i perf.data --stdio -F "sample,$1" -s "$1" | squeeze | sort -n
}

# nested_loops DEPTH NESTS: five instructions to a loop, each of which moves the pointers
nested_loops() {
	awk -v depth="$1" -v nests="$2" 'BEGIN {
		print "#include \"types.h\""
		print "void loops(struct S *s, struct T *t, long n)"
		for (nest = 0; nest < nests; nest++) {
			for (i = 1; i <= depth; i++)
				printf "%d:\tldr x0, [x0, #8]\n\tldr x1, [x0, #40]\n", i
			for (i = depth; i; i--)
				printf "\tldr x3, [x1, #8]\n\tsubs x2, x2, x3\n\tb.ne %db\n", i
		}
	}'
}

test_nested_loops() {
	local depth table

	for depth in 10 500 10000; do
		nested_loops $depth $((10000 / depth)) > loops.cases
		build loops
		perf_recording perf.data <<< $'program loops\nsample_each loops'
		assert_equal "loops $depth deep: report" "\
10000 struct S +0x28 (t)
10000 struct S +0x8 (next)
10000 struct T +0x8 (y)
20001 (no memory access)" "$(rows typeoff)"

		table=$(perf annotate --stdio --data-type -n | squeeze)
		assert_match "loops $depth deep: S" '^10000 0x8 0x8 struct S\* next;' "$table"
		assert_match "loops $depth deep: T" '^10000 0x8 0x8 long int y;' "$table"
	done
}

test_past_the_limit() {
	local command

	cat > limit.cases <<-END
		#include "types.h"
		void endless(struct S *s)
		1:	ldr w1, [x0, #16]; .rept 1 << 20; nop; .endr
		void small(struct T *t)
		1:	ldr x1, [x0, #8]
	END
	build limit
	perf_recording perf.data <<< $'program limit\nsample endless\nsample small count=2'
	assert_equal "past the limit" $'1 (unknown)\n2 struct T +0x8 (y)' \
		"$(rows typeoff 2> /dev/null)"
	for command in 'report -s type' 'annotate --data-type'; do
		# shellcheck disable=SC2086
		assert_match "$command: the rest" 'struct T' "$(perf $command --stdio 2> err)"
		assert_match "$command: the refusal" 'endless.*limit' "$(cat err)"
	done
}

# answers < SAMPLES
answers() {
	{ echo "program random" && cat; } | perf_recording perf.data
	rows symoff,typeoff | sort
}

test_random_code() {
	local functions=200 length=40 all

	python3 "$lib/arm64_random_code.py" "$1" $functions $length > random.cases
	build random
	eval "printf 'sample %s\n' f{0..$((functions - 1))}+{0..$((4 * length - 4))..4}" > samples

	all=$(answers < samples)
	assert_equal "seed $1: the analysis ends" $((functions * length)) "$(wc -l <<< "$all")"
	assert_match "seed $1: some have a type" 'struct S \+' "$all"
	assert_equal "seed $1: in reverse" "" \
		"$(diff <(echo "$all") <(tac samples | answers) | head)"
	shuf --random-source=random.cases samples > shuffled
	assert_equal "seed $1: shuffled" "" "$(diff <(echo "$all") <(answers < shuffled) | head)"
	assert_equal "seed $1: a few alone" 100 \
		"$(head -100 shuffled | answers | comm -12 - <(echo "$all") | wc -l)"
}

test_nested_loops
test_past_the_limit
test_random_code 1
test_random_code 2
