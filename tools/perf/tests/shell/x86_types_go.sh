#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# x86 types: Go's calling convention

set -e
# shellcheck source=lib/x86_answers.sh
. "$(dirname "$0")/lib/x86_answers.sh"
need_tools go

GOOS=linux GOARCH=amd64 CGO_ENABLED=0 GOCACHE=$PWD/cache go build -o calls \
	"${lib:?}/../data_type_languages/calls.go"
{
	echo "program calls"
	"${x86:?}objdump" -d --no-show-raw-insn calls | awk -F '[ :]+' '
		/^[0-9a-f]+ </ { wanted = /<main\.in/ }
		wanted && /\(/ && !/\t(lea|nop|cs)/ { print "sample calls:0x" $2 }'
} | perf_recording --arch x86_64 perf.data
perf report --stdio -q -t '|' -F sym,typeoff -s sym,typeoff > answers

# expect FUNCTION ROW...: extended regular expressions.  No access may be unknown.
expect() {
	local rows row

	rows=$(sed -En "s/^ *\[\.\] main\.$1 *\|//p" answers | sed 's/ *$//')
	assert_no_match "$1" unknown "$rows"
	for row in "${@:2}"; do
		assert_match "$1" "^(struct )?$row\$" "$rows"
	done
}

expect inResults 'runtime\.g \+0x10 \(stackguard0\)' 'main\.Store \+0 \(count\)' \
	'main\.Item \+0x8 \(price\)'
expect inNew 'main\.Item \+0x8 \(price\)'
expect inBarrier 'main\.Item \+0x8 \(price\)' 'main\.Store \+0 \(count\)'
expect inCopy 'main\.Store \+0x8 \(first\)' 'main\.Item \+0 \(id\)'
expect inSwitch 'main\.Item \+0x8 \(price\)' 'main\.Store \+0 \(count\)'
expect inAssertion 'main\.Item \+0 \(id\)'
expect inMerged 'main\.Item \+0x8 \(price\)'
assert_match "a result that is spilled" 'inTemporary *\|main\.Header \+0x4 \(stream\)' \
	"$(< answers)"
