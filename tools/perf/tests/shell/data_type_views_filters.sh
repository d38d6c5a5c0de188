#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: filters, and the causes of an empty table

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
struct S { long a, c; struct { long prev, next; } node; };
struct T { long x; };
long get_a(struct S *p) { return p->a; }
long get_c(struct S *p) { return p->c; }
long get_x(struct T *p) { return p->x; }
long get_next(struct S *p) { return p->node.next; }
long get_both(struct S *p) { return p->a + p->c; }
struct U { long pad; struct { long key; union { long all; int low; }; } e[4]; };
long get_element(struct U *p) { return p->e[2].all; }
long top(struct S *(*f)(void)) { return f()->a + 1; }
END
build prog prog.c

test_symbol_filter() {
	record prog get_a get_c
	assert_equal "the first function of a row" "1 struct S" "$(rows type get_a)"
	assert_equal "another" "2 struct S" "$(rows type get_c)"
}

test_call_chains() {
	local want keys

	perf_recording perf.data <<-END
		program prog
		sample get_a callers=top+12
		sample get_c callers=top+12 count=2
	END
	assert_equal "merged chains keep their symbols" "get_c top get_a top" \
		"$(perf report --stdio -q -g graph,callee -s type |
			grep -o 'get_.\|top\|0x' | xargs)"

	want="100.00% struct S"
	for keys in type TYPE ty; do
		assert_equal "-s $keys has no children" "$want" \
			"$(perf report --stdio -g none -s $keys | squeeze)"
	done
	printf '[report]\nsort_order = type\n' > config
	assert_equal "nor has report.sort_order" "$want" \
		"$(PERF_CONFIG=config perf report --stdio -g none | squeeze)"
}

test_group_limit() {
	perf_recording perf.data <<-END
		event loads
		event stores leader=loads
		program prog
		sample get_a event=loads count=10
		sample get_x event=stores count=100
	END
	assert_equal "a type of the second event" 2 \
		"$(table --percent-limit 10 | grep -c ^Annotate)"
}

# who FILTER [OPTION...]: the functions that touch it, with their samples
who() {
	rows sym --data-type "$@" | sed 's/\[.\] //; s/ - -$//' | xargs
}

test_type_filter() {
	local name

	record prog get_a get_c get_x get_next get_both get_element
	for name in S 'struct S'; do
		assert_equal "the type $name" "1 get_a 2 get_c 4 get_next 5 get_both" \
			"$(who "$name")"
	done
	assert_equal "a field, and a pair that covers it" "2 get_c 5 get_both" "$(who S.c)"
	assert_equal "a struct in it" "4 get_next" "$(who S.node)"
	assert_equal "a field of that" "4 get_next" "$(who S.node.next)"
	assert_equal "a union's second member, in an array" "6 get_element" "$(who U.e.low)"
	assert_equal "rows of other keys are not mixed" "3 workload" "$(rows comm --data-type T)"
	assert_equal "a hierarchy" $'14.29% prog\n14.29% [.] get_x' \
		"$(perf report --stdio -H -s dso,sym --data-type T | squeeze)"

	assert_refused "no such type" "No type named 'Typo'" perf report --data-type Typo > out
	assert_refused "no such field" "has no field 'b'" perf report --data-type S.b > out
	assert_refused "a cold field" "No sample touches 'node.prev'" \
		perf report --data-type S.node.prev > out
}

test_threads_and_time() {
	python3 "$lib/spe_recording.py" perf.data <<-END
		program prog
		load get_a time=1000000000
		thread 2000
		program prog
		load get_c count=2 time=2000000000
	END
	assert_equal --tid "1 a;" "$(table --tid 1000 | awk '$1 + 0 && /;/ { print $1, $NF }')"
	assert_equal --pid "2 c;" "$(table --pid 2000 | awk '$1 + 0 && /;/ { print $1, $NF }')"
	assert_match --time '^  2 samples' "$(perf annotate --type-layout --time 1.5,)"
	assert_equal "who, by thread" "2 2000:workload" "$(rows pid --data-type S.c)"
	assert_match "no thread is left" "Of 3 samples, none passes" "$(table --tid 7 2>&1)"
}

test_causes() {
	local view

	record prog get_c get_c+4
	for view in --stdio --type-layout --type-json=none.json; do
		assert_refused "a typo, with $view" "No type named 'Typo'" \
			perf annotate --data-type=Typo $view
	done
	[ ! -e none.json ] || fail "there is JSON for a typo"
	assert_refused "what was meant" "^  struct S" perf annotate --stdio --data-type=s

	assert_match "a type for a function" "write --data-type=S" "$(table S 2>&1)"
	assert_match "a limit" "percent-limit" "$(table --percent-limit 50 2>&1)"
	assert_match "a report's limit" "percent-limit" "$(rows type --percent-limit 90 2>&1)"
	assert_match "a report's filter" "none passes" "$(rows type --comms nobody 2>&1)"
	for view in --code-with-type --source; do
		assert_match "--type-stat with $view" "^total 3, ok 1 " \
			"$(perf annotate --stdio $view --type-stat)"
	done

	record prog get_c+4
	assert_match "no access" "1 of 1: no memory access" "$(table 2>&1)"
}

test_type_filter
test_threads_and_time
test_causes
test_symbol_filter
test_call_chains
test_group_limit
