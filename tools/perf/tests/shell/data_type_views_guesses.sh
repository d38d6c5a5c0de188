#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: guesses in the views

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
struct S { long sure, doubtful; char text[]; };
typedef char *handle;
long use(struct S *s) { return s->sure; }
long guessed(handle h) { return ((struct S *)(h - sizeof(struct S)))->doubtful; }
END
build prog prog.c
record prog use guessed

assert_equal "a row does not show it" \
	$'1 struct S +0 (sure)\n2 struct S +0x8 (doubtful)' "$(rows typeoff)"
assert_match "the sum in --type-stat" '^Guessed: 2 \(66\.7%\)' "$(table --type-stat)"
assert_match "the heuristic" '^2 : [a-z_]+ 66\.7% [a-z]' "$(table --type-stat)"
assert_equal "the mark in the layout" "doubtful most" \
	"$(perf annotate --type-layout | awk '$NF == "?" { print $4 } $1 == "?:" { print $2 }' |
		xargs)"
assert_equal "the JSON" "2 0 2" "$(perf annotate --type-json - | python3 -c 'import json, sys
t = json.load(sys.stdin)["types"][0]
print(*(each["accesses"][0]["guessed"]["samples"] for each in [t] + t["members"][:2]))')"

printf '[annotate]\ntype_guesses = false\n' > .perfconfig
assert_equal "without guesses" $'1 struct S +0 (sure)\n2 (unknown)' "$(rows typeoff)"
assert_no_match "none is counted" Guessed "$(table --type-stat)"
assert_no_match "nor in a listing" doubtful "$(perf annotate --stdio --code-with-type)"
