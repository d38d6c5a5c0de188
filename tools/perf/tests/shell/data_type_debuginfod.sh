#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: debug files from debuginfod

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
# shellcheck source=lib/data_type_files.sh
. "$lib/data_type_files.sh"
need_feature debuginfod
need_tools dwz

export no_proxy=127.0.0.1 DEBUGINFOD_CACHE_PATH=$tmp/downloads
unset DEBUGINFOD_RETRY_LIMIT DEBUGINFOD_TIMEOUT DEBUGINFOD_PROGRESS DEBUGINFOD_VERBOSE

# publish FILE KIND
publish() {
	install_as "$1" "server/buildid/$(build_id_of "$1")/$2"
}

# start_server: it leaves its process ID in $server, and its port in $port
start_server() {
	(cd server && exec python3 "$lib/debuginfod_server.py" 2> /dev/null) &
	server=$!
	while [ ! -e server/port ]; do
		kill -0 $server
		sleep 0.1
	done
	port=$(cat server/port)
}

# use_server MANNER: with an empty cache
use_server() {
	export DEBUGINFOD_URLS=http://127.0.0.1:$port/$1
	rm -rf downloads
	: > server/requests
}

# Like a distribution's program: stripped, and its debug file shares a dwz file.
build() {
	write_walk_program
	arm64_gcc -O2 -g -Wl,--build-id walk.c main.c -o prog
	arm64_gcc -O1 -g -Wl,--build-id walk.c main.c -o other
	dwz -m common -M /nowhere/common.debug prog other
	publish common debuginfo
	arm64_gcc -O2 -g -Wl,--build-id -shared -Dwalk=cold walk.c -o cold.so
	for file in prog cold.so; do
		"${cross}objcopy" --only-keep-debug --compress-debug-sections $file $file.debug
		"${cross}objcopy" --strip-debug $file
		publish $file.debug debuginfo
		rm $file.debug
	done
	publish prog executable
	perf_recording perf.data <<-EOF
	program cold.so build_id=yes
	sample cold
	program prog build_id=yes
	sample_each walk
	sample walk count=200
	EOF
}

test_good_server() {
	use_server good
	analyse "good server" perf.data
	assert_fields "good server" "$walk_fields"
	assert_equal "each file once, and none for the cold library" \
		"$(printf 'buildid/%s/debuginfo\n' "$(build_id_of prog)" "$(build_id_of common)")" \
		"$(cat server/requests)"

	mv prog moved
	analyse "no program" perf.data
	assert_fields "no program" "$walk_fields"
	mv moved prog

	use_server good
	assert_match "perf script" 'struct ' "$(perf script --type-folded 2> /dev/null)"
	use_server good
	assert_match "perf diff" '^struct ' \
		"$(perf diff --data-type perf.data perf.data 2> /dev/null)"

	use_server good
	DEBUGINFOD_URLS='' analyse "no URL" perf.data
	perf report --stdio -s sym > /dev/null
	assert_equal "no URL, or no type key" "" "$(cat server/requests)"
}

test_bad_files() {
	use_server short
	expect_told "short file" "debuginfod.*/prog: the server's file is cut short" "" perf.data
	DEBUGINFOD_URLS=${DEBUGINFOD_URLS/short/good} analyse "after a short file" perf.data
	assert_fields "a short file is not kept" "$walk_fields"

	use_server cut
	analyse "connection closed early" perf.data
	assert_fields "connection closed early" ""
	assert_told "connection closed early" "/prog has no debug info"
}

# interrupt_at MESSAGE: Ctrl-C, once perf has said that
interrupt_at() {
	local perf

	: > err
	"$real_perf" report --stdio -s type -F sample,type > out 2> err &
	perf=$!
	until grep -q "^$1 .*/prog" err || ! kill -0 $perf; do
		sleep 0.1
	done
	kill -INT $perf
	wait $perf
	assert_match "$1" "^$1 .*/prog" "$(cat err)"
	assert_match "$1: Ctrl-C" "debuginfod.*/prog: the download was skipped" "$(cat err)"
	assert_match "$1: Ctrl-C leaves the samples" "^ *20[0-9] +\(unknown\)" "$(cat out)"
}

test_slow_server() {
	use_server slow
	DEBUGINFOD_MAXTIME=1 expect_told "slow server" "debuginfod.*took too long" "" perf.data

	use_server slow
	interrupt_at Downloading
}

test_silent_server() {
	use_server mute
	DEBUGINFOD_TIMEOUT=2 perf report --stdio -s type > out 2> err
	assert_match "no answer: the wait" "^Waiting for debuginfod .*/prog" "$(cat err)"
	assert_match "no answer: its end" "debuginfod.*/prog: the server took too long" "$(cat err)"
	assert_equal "no answer: one attempt" 1 "$(wc -l < server/requests)"

	DEBUGINFOD_URLS=${DEBUGINFOD_URLS/mute/good} analyse "after a timeout" perf.data
	assert_fields "a timeout is not remembered" "$walk_fields"

	use_server good
	DEBUGINFOD_URLS=http://127.0.0.1:$(cat server/full-port) interrupt_at "Waiting for"
}

build
start_server
trap 'status=$?; kill $server 2> /dev/null || true
      (exit $status) && clean_up || clean_up' EXIT
test_good_server
test_bad_files
test_slow_server
test_silent_server

kill $server
wait $server || true
use_server good
expect_told "server down" "debuginfod.*/prog: Connection refused" "" perf.data
assert_status "server down" 0
