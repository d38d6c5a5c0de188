#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: what the views say of imprecise samples, and what they keep to themselves

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
struct S { long read, written; };
long get(long unused, struct S *s) { return s->read; }
void set(struct S *s, long value) { __atomic_fetch_add(&s->written, value, __ATOMIC_RELAXED); }
END
build prog prog.c

heap=0x7a5c3e9d1000 secret=0x5ec2e7c0de1234
record_timer perf.data prog "get+4=$secret,$heap" "set+8=$((heap + 8)),$secret"

test_said_once() {
	local command

	for command in "report --stdio -s typeoff" "annotate --stdio --data-type" \
		       "annotate --stdio --data-type --type-stat" "annotate --type-layout" \
		       "annotate --type-layout --type-sharing --type-advice" \
		       "annotate --type-summary --type-layout"; do
		# shellcheck disable=SC2086
		assert_equal "perf $command" 1 "$(perf $command 2>&1 | grep -ci 'inferred')"
	done
	assert_no_match "-q" nferred "$(perf report --stdio -q -s typeoff)"
	assert_equal "the JSON" "2000 2000 1000 1000" \
		"$(perf annotate --type-json - | python3 -c 'import json, sys
j = json.load(sys.stdin)
t = j["types"][0]
print(j["events"][0]["inferred"], *(x["accesses"][0]["inferred"] for x in [t] + t["members"]))')"
}

# Any address in the object's page would match, in hexadecimal or in decimal.
test_no_registers() {
	local view out private="${heap:2:9}|$((heap / 10000))|${secret:2}|$((secret))"

	assert_match "the registers are used" '^false sharing' "$(perf annotate --type-sharing)"
	for view in json=- html=- layout sharing advice summary; do
		out=$(perf annotate "--type-$view" 2>&1)
		assert_no_match "--type-$view" "$private" "${out,,}"
	done
}

test_exact() {
	record prog get
	assert_no_match "exact samples" nferred \
		"$(perf annotate --type-layout; perf report --stdio -s type
		   perf annotate --type-json -)"
}

test_said_once
test_no_registers
test_exact
