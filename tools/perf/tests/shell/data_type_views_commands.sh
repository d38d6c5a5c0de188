#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: sort keys, tables and listings

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
struct S { long a; long pad[15]; int c; };
struct T { long x; };
long get_a(struct S *p) { return p->a; }
int get_c(struct S *p) { return p->c; }
long get_x(struct T *p) { return p->x; }
END
build prog prog.c

test_sort_keys() {
	record prog get_x get_a get_c get_c+4
	assert_equal type $'1 struct T\n4 (no memory access)\n5 struct S' "$(rows type)"
	assert_equal "symoff and typeoff" "\
1 [.] get_x+0x0 struct T +0 (x)
2 [.] get_a+0x0 struct S +0 (a)
3 [.] get_c+0x0 struct S +0x80 (c)
4 [.] get_c+0x4 (no memory access)" "$(rows symoff,typeoff)"
	assert_match typecln '^3 struct S: cache-line 2$' "$(rows typecln)"
	assert_equal hierarchy "\
50.00% struct S
30.00% struct S +0x80 (c)
20.00% struct S +0 (a)
40.00% (no memory access)
40.00% (no memory access)
10.00% struct T
10.00% struct T +0 (x)" "$(perf report --stdio -H -s type,typeoff | squeeze)"
	assert_equal "a filter" "3 struct S" "$(rows type --symbols get_c | grep struct)"
	assert_equal "the column after a type is in line" 1 \
		"$(perf report --stdio -s typeoff,symoff |
		   awk '/get_/ { print index($0, "[.]") }' | sort -u | wc -l)"
}

test_same_address() {
	sed 's/struct S/struct U/g' prog.c > twin.c
	build twin twin.c
	perf_recording perf.data <<-END
		program prog
		sample prog:get_a
		thread 2000
		program twin
		sample twin:get_a count=2
	END
	assert_equal "two programs at one address" $'1 struct S\n2 struct U' "$(rows type)"
}

test_tables() {
	record prog get_x get_a get_c
	assert_equal "hottest first" "\
Annotate type: 'struct S' in $PWD/prog (5 samples):
Annotate type: 'struct T' in $PWD/prog (1 samples):" "$(table | grep ^Annotate)"
	assert_equal "one type" 1 "$(table --data-type=T | grep -c ^Annotate)"
	assert_match "one function" '^3 0 0x88 struct S \{' "$(table get_c)"
	assert_match percentages '^ +60\.00 +0x80 ' "$(perf annotate --stdio --data-type)"
	assert_same "no objdump is needed" "$(table)" \
		"$(env PATH=/nonexistent "$(command -v perf)" annotate --stdio --data-type -n 2>&1 |
			squeeze)"
}

test_events() {
	perf_recording perf.data <<-END
		event loads
		event stores
		program prog
		sample get_a event=loads count=2
		sample get_c event=stores count=3
		sample get_x event=stores
	END
	assert_equal "each table names its event" "\
event[0] = loads
2 0 0x88 struct S {
event[0] = stores
3 0 0x88 struct S {" "$(table --data-type=S | grep 'event\|{')"
	assert_equal "a group" "\
2 3 0 0x88 struct S {
2 0 0 0x8 long int a;
0 3 0x80 0x4 int c;
0 1 0 0x8 struct T {
0 1 0 0x8 long int x;" "$(table --group | grep '^[0-9]' | grep -v pad)"
}

test_listings() {
	local ui

	record prog get_c
	for ui in --stdio --stdio2; do
		assert_equal "$ui" "# data-type: struct S +0x80 (c)" \
			"$(perf annotate $ui --code-with-type | grep -o '# data-type.*')"
	done
}

test_tui() {
	perf check feature -q libslang || return 0

	record prog get_a get_c
	assert_match "the table" '66\.67.*0x80.*c;' \
		"$(on_terminal 'c;' q -- perf annotate --tui --data-type)"
	assert_match "the listing" 'struct S \+0x80 \(c\)' \
		"$(on_terminal '(c)' q -- perf annotate --tui --code-with-type get_c)"
	assert_match "the table from a report" '66\.67.*0x80.*c;' \
		"$(on_terminal 'struct S' m 'Annotate type' '\n' 'c;' q Overhead q -- \
		   perf report --tui -s type)"
}

# A recording that arrives slowly makes a slow run.
test_progress() {
	local slowly='(head -c 200000 pipe.data; sleep 1.2; tail -c +200001 pipe.data)' command

	# More than a pipe holds comes first, so that the pause is not over before perf starts.
	perf_recording --pipe pipe.data <<< $'program prog\nsample get_c count=6000'
	for command in 'report -s type' 'annotate --data-type'; do
		assert_match "$command on a terminal" $'events\\.\\.\\. +[0-9]+%\033' \
			"$(on_terminal -- sh -c "$slowly | perf $command --stdio -i - > out")"
		assert_match "the output" 'struct S' "$(cat out)"
		assert_no_match "has none of it" $'\r' "$(cat out)"
	done
	assert_no_match "in a pipe" $'\r' \
		"$(sh -c "$slowly | perf report -s type --stdio -i - 2>&1")"
}

test_sort_keys
test_same_address
test_tables
test_events
test_listings
test_tui
test_progress
