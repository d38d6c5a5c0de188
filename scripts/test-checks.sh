# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Part of test-scripts: each check can fail.

say "Testing the checks"
cd "$scratch/project" || exit
util=tools/perf/util
mkdir -p $util/{typeinfo,typeflow,data-access,annotate-arch/new} fake/source
touch $util/typeflow/up.h $util/annotate-arch/new/table.h

# Usage: checked CHECKER FILE TEXT
checked() {
	echo "$3" >"$2"
	"scripts/$1" "$2"
}

refuses "an include that points up" "above it" \
	checked check-layers $util/typeinfo/t.c '#include "../typeflow/up.h"'
refuses "an include of an architecture" "architecture's table" \
	checked check-layers $util/data-access/t.c '#include "util/annotate-arch/new/table.h"'
refuses "an architecture's name" "names AArch64" \
	checked check-layers $util/typeflow/t.c '/* AArch64 */'
checked check-layers $util/annotate-arch/new/a64_t.c '#include "util/typeflow/up.h" /* arm64 */'
echo $'void up(void)\n{\n\tdown();\n}' >$util/typeflow/up.c
refuses "a call that points up" "calls up() of typeflow/" \
	checked check-layers $util/typeinfo/t.c $'void other(void)\n{\n\tup();\n}'
refuses "a circle of calls" "a circle of calls" \
	checked check-layers $util/typeflow/t.c $'void down(void)\n{\n\tup();\n}'
rm $util/typeflow/up.c
refuses "a wide line" "101 columns" checked check-width t.c $'\t'"$(printf %093d 0)"
checked check-width t.c "say(\"$(printf %0101d 0)\");"

# Usage: with_perf SCRIPT COMMAND...
with_perf() {
	printf '#!/bin/sh\n%s\n' "$1" >fake/perf
	chmod +x fake/perf
	PATH=$PWD/fake:$PATH "${@:2}"
}

# Usage: suite_with_perf SCRIPT SUITE
suite_with_perf() {
	with_perf "$1" bash -c ". tools/perf/tests/shell/lib/data_type.sh; $2"
}

suite_with_perf 'echo text' 'assert_no_match check absent "$(perf)"'
refuses "a crash that a pipeline hides" "perf crashed" \
	suite_with_perf 'echo text; kill -SEGV $$' 'assert_no_match check absent "$(perf | cat)"'
refuses "a crash in place of an error" "perf crashed" \
	suite_with_perf 'kill -ABRT $$' '! perf || fail check'
refuses "a search of no output" "no output" suite_with_perf : 'assert_no_match check x "$(perf)"'
refuses "a comparison of no output" "no output" \
	suite_with_perf : 'assert_same check "$(perf)" "$(perf)"'
refuses "silence from a perf that failed" "perf failed" \
	suite_with_perf 'exit 1' 'assert_equal check "" "$(perf)"'

skips='printf "%s\n" " 9: arm64 types: one   : Skip (why)" "Passed main tests : 2" \
	"Skipped tests     : 1"'
with_perf "$skips" scripts/run-suites fake/perf >/dev/null
echo 'arm64 types: one |' >may-skip
MAY_SKIP=may-skip refuses "a skip with no reason" "2 passed, 1 failed" \
	with_perf "$skips" scripts/run-suites fake/perf
echo 'arm64 types: one | a reason' >may-skip
MAY_SKIP=may-skip with_perf "$skips" scripts/run-suites fake/perf >/dev/null

for suite in tools/perf/tests/shell/*.sh; do
	grep -qF "${our_suites[@]/#/-e# }" <(head -n3 "$suite") ||
		die "make test would not run $suite: see our_suites in scripts/lib.sh."
done
