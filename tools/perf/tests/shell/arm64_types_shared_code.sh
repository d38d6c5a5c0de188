#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: outlined and folded code, thunks and veneers

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"

# addresses PROGRAM FUNCTION INSTRUCTION [DISTANCE]: a PLACE for each that the regexes match
addresses() {
	"${cross}objdump" -d --no-show-raw-insn "$1" |
		insn=$3 awk -v name="^<($2)>:" '
			/^[0-9a-f]+ </ { inside = $2 ~ name; next }
			inside && $0 ~ ENVIRON["insn"] { sub(":", "", $1); print $1 }' |
		while read -r address; do
			echo "$1:$((0x$address + ${4:-0}))"
		done
}

# answers PROGRAM [SAMPLE_OPTION...] < PLACES
answers() {
	sed "s/.*/sample & ${*:2}/; 1i program $1" | perf_recording perf.data
	perf report -i perf.data --stdio -g none -F typeoff -s typeoff | squeeze | sort
}

test_outlined() {
	arm64_clang -fuse-ld=lld -g -Oz -shared -fpic -nostdlib -o outlined "$@" \
		"$sources/outlined.c"
	assert_equal "all callers agree $*" 'struct meter +0x10 (last)' \
		"$(addresses outlined 'OUTLINED.*' 'str.*x1, .x[0-9]+, #16' | answers outlined)"

	addresses outlined 'OUTLINED.*' 'str.*, #24]' > shared
	assert_equal "they do not $*" '(unknown)' "$(answers outlined < shared)"
	assert_match "the reason" '1 : shared_code' \
		"$(perf annotate --stdio --data-type --type-stat)"
	assert_equal "one of them $*" 'struct apple +0x18 (price)' "$(answers outlined < shared \
		lr="$(addresses outlined rot 'bl.*OUTLINED' 4 | head -1)")"
	assert_equal "another $*" 'struct train +0x18 (seats)' "$(answers outlined < shared \
		lr="$(addresses outlined depart 'bl.*OUTLINED' 4 | head -1)")"
}

# test_folded gcc|clang FLAG...
test_folded() {
	"arm64_$1" -g -O2 -shared -fvisibility=hidden -nostdlib -ffunction-sections -o folded \
		-Wl,--icf=all "${@:2}" "$sources/folded.c"
	assert_equal "folded functions agree $*" 'struct apple +0x10 (price)' \
		"$(addresses folded 'price|cost' ldr | answers folded)"
	assert_equal "an alias $*" 'struct apple +0 (seeds)' \
		"$(addresses folded 'seeds|pips' ldr | answers folded)"
	assert_equal "an argument of a folded function $*" '(unknown)' \
		"$(addresses folded either 'ldr.*x[0-9]+, #16' | answers folded)"

	addresses folded 'weight|speed' ldr > shared
	assert_equal "they do not $*" '(unknown)' "$(answers folded < shared)"
	assert_match "the reason" '1 : shared_code' \
		"$(perf annotate --stdio --data-type --type-stat)"
	assert_equal "one caller $*" 'struct apple +0x8 (weight)' \
		"$(answers folded lr="$(addresses folded weigh '\tbl\t' 4)" < shared)"
	assert_equal "another $*" 'struct train +0x8 (speed)' \
		"$(answers folded lr="$(addresses folded race '\tbl\t' 4)" < shared)"
}

# The linker moves a load that comes soon after an adrp in the last words of a page.
test_erratum() {
	cat > erratum.c <<-'END'
		struct pair { long first, second; } pair;
		struct pair *current;

		void _start(long *any)
		{
			asm volatile(".balign 4096; .rept 1022; nop; .endr;"
				     "adrp x1, current; str xzr, [sp]; ldr x1, [x1, :lo12:current];"
				     "ldr x2, [x1, #8]" ::: "x1", "x2");
		}
	END
	arm64_gcc -g -O2 -static -nostdlib -o erratum erratum.c -Wl,-Tdata=0x10000000 \
		-Wl,--fix-cortex-a53-843419
	assert_match "in a veneer" '^struct pair\* \+0 ' \
		"$(addresses erratum 'e843419.*' ldr | answers erratum)"
	assert_equal "after a veneer" 'struct pair +0x8 (second)' \
		"$(addresses erratum _start 'ldr.*#8' | answers erratum)"
}

# check_hardened gcc|clang FLAG...
check_hardened() {
	"arm64_$1" -g -mharden-sls=all -shared -fpic -nostdlib -o "sls-$1$2" "${@:2}" \
		"$sources/indirect.c"
	check_answers "sls-$1$2" indirect.c
}

check_cases shared_code.cases
test_erratum
check_hardened gcc -O2
check_hardened gcc -Os -Wl,-z,pac-plt

need_tools clang ld.lld
check_hardened clang -O2 -fuse-ld=lld
test_outlined
test_outlined -flto=thin
test_folded clang -fuse-ld=lld
test_folded gcc -fuse-ld=gold
