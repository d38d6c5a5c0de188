#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: files that are written, and recordings that are cut short

set -e
# shellcheck source=lib/arm64_views.sh
. "$(dirname "$0")/lib/arm64_views.sh"

cat > prog.c <<'END'
struct S { long a, c; };
struct T { long x; };
long get_a(struct S *p) { return p->a; }
long get_c(struct S *p) { return p->c; }
long get_x(struct T *p) { return p->x; }
END
build prog prog.c
record prog get_a get_c

is_profile() {
	python3 -c 'import json, sys; assert json.load(open(sys.argv[1]))["version"] == 1' "$1" ||
		fail "$1 does not hold a profile"
}

test_nothing_is_lost() {
	local file

	printf '[section]\n' > settings.ini
	printf '{"a": 1} and more' > almost.json
	ln -s prog link
	for file in prog link prog.c perf.data settings.ini almost.json; do
		cp "$file" before
		assert_refused "over $file" "$file is .* will not write over it" \
			perf annotate --type-json "$file"
		cmp "$file" before || fail "$file has changed"
	done

	assert_refused "an option for a name" "needs a file name" perf annotate --type-json --stdio
	[ ! -e ./--stdio ] || fail "an option was taken for a file"
}

test_what_is_replaced() {
	touch empty
	printf ' [1, -2.5e3, "\\u00e9\\n", {"a": null}]\n' > other.json
	chmod 640 other.json
	ln -s other.json link.json
	perf annotate --type-json empty
	perf annotate --type-json link.json
	is_profile empty
	is_profile other.json
	[ -L link.json ] || fail "the link was replaced, not its target"
	assert_equal "the mode is kept" 640 "$(stat -c %a other.json)"

	echo first > log
	perf annotate --type-json /dev/stdout >> log
	assert_equal "standard output by its name" $'first\n{' "$(head -n 2 log)"
}

test_whole_or_not_at_all() {
	mkdir out
	echo '{}' > out/old.json
	! (ulimit -f 1; perf annotate --type-json out/old.json) 2> /dev/null ||
		fail "a file past the size limit is written"
	assert_equal "after a failed write" "old.json {}" "$(ls -A out) $(cat out/old.json)"
}

test_standard_input() {
	local compress

	for compress in "" --compress; do
		perf_recording --pipe $compress pipe.data <<< $'program prog\nsample get_c'
		assert_match "a recording $compress on standard input" "^1 0x8 0x8 long int c;" \
			"$(table < <(cat pipe.data))"
	done
}

need_tools zstd
test_nothing_is_lost
test_what_is_replaced
test_whole_or_not_at_all
test_standard_input
