#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: Go's calling convention, runtime and type assertions

set -e
# shellcheck source=lib/data_type_languages.sh
. "$(dirname "$0")/lib/data_type_languages.sh"
need_tools go

for mode in exe pie; do
	GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go build -buildmode=$mode -o calls "$sources/calls.go"
	sample_all calls '<(main\.in|runtime\.wirep>|type.\.eq\.main)'
	assert_equal "a package with no variables" "" \
		"$(perf annotate --stdio --data-type 2>&1 > /dev/null)"

	expect_none 'main\.in(Results|New|Barrier|Copy|Switch|Assertion)' unknown
	expect main.inResults 'runtime\.g \+0x10 \(stackguard0\)' 'main\.Store \+0 \(count\)' \
		'main\.Item \+0x8 \(price\)'
	expect main.inNew 'main\.Item \+0x8 \(price\)'
	expect main.inBarrier 'main\.Item \+0x8 \(price\)' 'main\.Store \+0 \(count\)'
	expect main.inCopy 'main\.Store \+0x8 \(first\)' 'main\.Item \+0 \(id\)'
	expect main.inSwitch 'main\.Item \+0x8 \(price\)' 'main\.Store \+0 \(count\)'
	expect main.inAssertion 'main\.Item \+0 \(id\)'
	expect 'main.inClosure\.func1' 'closure.* \+0x8 \((captures|step)\)'
	expect main.inDefer 'closure \+0 \(fn\)'
	expect main.inSecond 'main\.Item \+0x8 \(price\)'
	expect main.inMerged 'main\.Item \+0x8 \(price\)'
	expect main.inTemporary 'main\.Header \+0 \(kind\)' 'main\.Header \+0x10 \(size\)'
	expect main.inConversion 'main\.Packet \+0x28 \(body\.len\)'
	expect main.inSpills 'int \+0 \(no field\)'
	expect runtime.wirep 'runtime\.p .* \(status\)'
done
