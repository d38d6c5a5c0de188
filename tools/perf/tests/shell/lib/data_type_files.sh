# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of how files are found: each asks both commands about one recording.
# Source it after data_type.sh.

need_feature dwarf

# Leave the struct fields that "perf report" names in $fields, the structs that
# "perf annotate" shows in $structs, and what each said in report.err and annotate.err.
# Both must end, and not by a signal.
# analyse WHAT RECORDING [OPTION...]
analyse() {
	local what=$1 recording=$2 input=$2 status

	shift 2
	[[ $recording != *.pipe ]] || input=-
	[ -f "$recording" ] || recording=/dev/null

	status=0
	timeout 120 perf report -i "$input" --stdio -s typeoff -F typeoff "$@" \
		< <(cat "$recording") > report.out 2> report.err || status=$?
	[[ $status -lt 124 || $status -eq 255 ]] || fail "$what: report ended with status $status"
	report_status=$status

	status=0
	timeout 120 perf annotate -i "$input" --stdio --data-type "$@" \
		< <(cat "$recording") > annotate.out 2> annotate.err || status=$?
	[[ $status -lt 124 || $status -eq 255 ]] || fail "$what: annotate ended with status $status"
	annotate_status=$status

	[ -s report.out ] || [ -s report.err ] || fail "$what: report printed nothing"
	fields=$(squeeze < report.out | sed -n '/^struct /p' | sort)
	structs=$(sed -n "s/^Annotate type: '\(struct [^']*\)'.*/\1/p" annotate.out | sort -u)
}

# assert_fields WHAT FIELDS, one "struct NAME +OFFSET (FIELD)" to a line
assert_fields() {
	assert_equal "$1: report" "[$(sort <<< "$2")]" "[$fields]"
	assert_equal "$1: annotate" "[$(cut -d' ' -f1,2 <<< "$2" | sort -u)]" "[$structs]"
}

# assert_status WHAT STATUS
assert_status() {
	assert_equal "$1: exit statuses" "$2 $2" "$report_status $annotate_status"
}

# assert_told WHAT REGEX: each command has just one such line
assert_told() {
	local command

	for command in report annotate; do
		[ "$(grep -Ec -- "$2" $command.err)" = 1 ] ||
			fail "$1: $command should say once" "$2" "--- got" "$(cat $command.err)"
	done
}

# expect_clean WHAT FIELDS RECORDING [OPTION...]: the types, and no message
expect_clean() {
	local what=$1 expected=$2

	shift 2
	analyse "$what" "$@"
	assert_fields "$what" "$expected"
	assert_status "$what" 0
	assert_equal "$what: messages" "" "$(cat report.err annotate.err)"
}

# expect_told WHAT REGEX FIELDS RECORDING [OPTION...]: a message, and the other types
expect_told() {
	local what=$1 message=$2 expected=$3

	shift 3
	analyse "$what" "$@"
	assert_told "$what" "$message"
	assert_fields "$what" "$expected"
}

# assert_listed WHAT FIELD OPTION...: the listing of "perf annotate" has this field
assert_listed() {
	local listing

	listing=$(perf annotate --stdio --code-with-type "${@:3}" 2>&1) || true
	[[ $listing == *"data-type: $2"* ]] || fail "$1" "--- expected" "$2" "--- got" "$listing"
}

# build_id_of FILE
build_id_of() {
	"${cross:-}readelf" -n "$1" | sed -n 's/.*Build ID: //p'
}

# install_as FILE PATH
install_as() {
	mkdir -p "$(dirname "$2")"
	cp "$1" "$2"
}

# Write walk.c and main.c. Samples all over walk() give $walk_fields.
write_walk_program() {
	cat > types.h <<-EOF
	struct leaf { long weight; int hits; };
	struct node { long key; struct leaf *leaf; unsigned int depth : 3, colour : 13; };
	struct totals { long calls, sum; };
	EOF
	cat > walk.c <<-EOF
	#include "types.h"
	struct totals totals;
	long walk(struct node *node) { return node->leaf->hits + totals.sum; }
	EOF
	cat > main.c <<-EOF
	#include "types.h"
	struct node root;
	long walk(struct node *node);
	int main(void) { return walk(&root); }
	EOF
}

# shellcheck disable=SC2034
walk_fields='struct node +0x8 (leaf)
struct leaf +0x8 (hits)
struct totals +0x8 (sum)'
