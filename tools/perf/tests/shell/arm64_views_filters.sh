#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: filters, and the causes of an empty table

set -e
# shellcheck source=lib/arm64_views.sh
. "$(dirname "$0")/lib/arm64_views.sh"

cat > prog.c <<'END'
struct S { long a, c; struct { long prev, next; } node; };
struct T { long x; };
long get_a(struct S *p) { return p->a; }
long get_c(struct S *p) { return p->c; }
long get_x(struct T *p) { return p->x; }
long get_next(struct S *p) { return p->node.next; }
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
		"$(perf report --stdio -q -g graph,callee -s type | grep -o 'get_.\|top\|0x' | xargs)"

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
	assert_equal "a type of the second event" 2 "$(table --percent-limit 10 | grep -c ^Annotate)"
}

test_symbol_filter
test_call_chains
test_group_limit
