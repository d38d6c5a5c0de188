# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of a language's habits.  A library's code differs from one version to the next,
# so these ask for the rows that matter and for none that is wrong, not for a whole list.

# shellcheck source-path=SCRIPTDIR/lib source=data_type_views.sh
. "$(dirname "${BASH_SOURCE[0]}")/data_type_views.sh"

# shellcheck disable=SC2034
sources=${lib:?}/../data_type_languages

# sample_all PROGRAM [FUNCTION [FROM]]: a sample on each load and store, of the functions that
# match, from the first instruction that does
sample_all() {
	program=$1
	{
		echo "program $1"
		"${cross}objdump" -dC --no-show-raw-insn "$1" | awk -v file="$1" -v only="${2-}" \
			-v from="${3-}" '
			/^[0-9a-f]+ </ { wanted = $0 ~ only && !/[@.]plt|thunk/; is_on = 0 }
			$0 ~ from { is_on = 1 }
			wanted && is_on && /\[(x[0-9]+|sp)/ {
				print "sample " file ":0x" substr($1, 1, length($1) - 1)
			}'
	} | perf_recording perf.data
	perf report --stdio -t '|' -F sym,typeoff -s sym,typeoff > answers
}

# answers_of FUNCTION: a regular expression for the start of its name
answers_of() {
	sed -En "s/^ *\[\.\] ($1)([(<. ][^|]*)?\|//p" answers | sed 's/ *$//'
}

# expect FUNCTION ROW...: extended regular expressions, each for a whole typeoff row
expect() {
	local function=$1 row

	shift
	for row; do
		assert_match "$program: $function" "^($row)\$" "$(answers_of "$function")"
	done
}

# expect_none FUNCTION TEXT: an extended regular expression, for a part of a row
expect_none() {
	assert_no_match "$program: $1" "$2" "$(answers_of "$1")"
}

# layout TYPE [OPTION...]
layout() {
	perf annotate --type-layout --data-type="$1" "${@:2}"
}

# expect_no_gap TYPE...
expect_no_gap() {
	local type

	for type; do
		assert_no_match "$program: gaps in $type" 'hole|padding' "$(layout "$type")"
	done
}
