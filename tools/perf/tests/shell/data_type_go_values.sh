#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: Go's slices, strings, maps and interfaces

set -e
# shellcheck source=lib/data_type_languages.sh
. "$(dirname "$0")/lib/data_type_languages.sh"
need_tools go

GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go build -o values "$sources/values.go"
sample_all values '<main\.in'

expect main.inSlice 'main\.Store \+0 \(items\.array\)' 'main\.Item \+0x8 \(price\)'
expect main.inString 'main\.Store \+0x18 \(name\.str\)' 'uint8 \+0 \(no field\)'
expect main.inMap '(hash|map)<string,\*main\.Item> \+0 \((count|used)\)'
expect main.inInterface 'main\.Pricer \+0x8 \(data\)' '(runtime\.itab|abi\.ITab) .*'
expect main.inFunc 'main\.Store \+0x40 \(hook\)' 'closure \+0 \(fn\)'
expect main.inUnnamed 'typeof\(main\.inbound\) \+0x8 \(bytes\)' \
	'typeof\(main\.outbound\) \+0 \(packets\)'
expect_no_gap main.Store
