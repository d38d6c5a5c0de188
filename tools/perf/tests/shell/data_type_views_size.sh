#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: huge, wide, deep and endless structs

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

limit_memory 2

# check WHAT REPORT_ROW TABLE_ROW, of one sample on the load in get()
check() {
	local load

	load=$("${cross}objdump" -d prog |
	       awk '/<get>:/ { inside = 1 } inside && $3 == "ldr" { print $1; exit }')
	record prog "prog:0x${load%:}"
	assert_equal "$1: report" "1 $2" "$(rows typeoff 2> report.err)"
	table > table.out 2> table.err
	grep -Fqx -- "1 $3" table.out || fail "$1: table" "$3" "$(head table.out)"

	perf annotate --type-layout --type-json out.json > layout.out 2> /dev/null
	assert_match "$1: layout" '^\|.*#{10} 100\.0% +1 ' "$(cat layout.out)"
	assert_no_match "$1: width" '.{101}' "$(cat layout.out)"
	assert_equal "$1: JSON" '"samples": 1,' "$(grep -m 1 -o '"samples".*' out.json)"
}

test_large_array() {
	local gib hex

	for gib in 1 5; do
		cat > prog.c <<-END
			struct big { char bytes[${gib}L << 30]; long after; };
			long get(struct big *p) { return p->after; }
		END
		build prog prog.c
		hex=$(printf %#x $((gib << 30)))
		check "$gib GiB" "struct big +$hex (after)" "$hex 0x8 long int after;"
	done
}

test_many_members() {
	{
		echo "struct wide { $(seq -f 'long m%g;' 0 19999) };"
		echo 'long get(struct wide *p) { return p->m19999; }'
	} > prog.c
	build prog prog.c
	check "20,000 members" "struct wide +0x270f8 (m19999)" "0x270f8 0x8 long int m19999;"
	assert_equal "all are shown" 20000 "$(grep -c ' m[0-9]*;' table.out)"
}

# nest KEYWORD MEMBERS LEVELS: n0 holds a long, and each further level the one before
nest() {
	local level

	echo "$1 n0 { long leaf; };"
	for ((level = 1; level <= $3; level++)); do
		echo "$1 n$level { $1 n$((level - 1)) $2; };"
	done
	echo "long get($1 n$3 *p) { return *(long *)p; }"
}

test_deep() {
	nest struct a 200 > prog.c
	build prog prog.c
	check "200 levels" "struct n200 +0 ($(printf 'a.%.0s' {1..200})leaf)" "0 0x8 long int leaf;"
	assert_equal "no limit is hit" "" "$(cat report.err table.err)"
}

test_explosion() {
	nest struct 'a, b' 40 > prog.c
	build prog prog.c
	check "2^40 members" "struct n40 +0 ($(printf 'a.%.0s' {1..40})leaf)" "0 0x8 long int leaf;"
	assert_match "the limit" "'struct n40' is past the limit of 250000 members" \
		"$(cat table.err)"

	# Here every member has the sample.
	nest union 'a, b' 20 > prog.c
	build prog prog.c
	record prog get
	table > table.out 2> table.err
	assert_match "unions" '^1 0 0x8 union n20 \{' "$(head table.out)"
	assert_match "the limit" "'union n20' is past the limit" "$(cat table.err)"
}

test_contains_itself() {
	local inner outer

	cat > prog.c <<-END
		struct inner { long x; };
		struct outer { struct inner self; long after; };
		long get(struct outer *p) { return p->self.x; }
	END
	build prog.s prog.c -S -dA
	read -r inner outer \
		<<< "$(sed -n 's/.*DIE (\(0x.*\)) DW_TAG_structure_type.*/\1/p' prog.s | xargs)"
	sed -i "s|^\t.4byte\t$inner\t// DW_AT_type|\t.4byte\t$outer|" prog.s
	build prog prog.s
	# The record's types have no cycles, so a table counts the sample in the struct alone.
	check "a struct in itself" "struct outer +0 (self)" "0 0x10 struct outer {"
	assert_match "report says so" 'prog: .*itself' "$(cat report.err)"
	assert_match "annotate says so" 'prog: .*itself' "$(cat table.err)"
}

test_large_array
test_many_members
test_deep
test_explosion
test_contains_itself
