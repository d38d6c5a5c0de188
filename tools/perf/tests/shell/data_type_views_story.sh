#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: from a hot field to its fix and a gate, on a simulated machine

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools patch qemu-aarch64 gcc "${cross}g++"

# run BUILD: build BUILD/server.cpp and record it, as BUILD.data
run() {
	ln -s "$(python3 "$lib/machine.py" record --folder "$1/machine" "$1/server.cpp")" "$1.data"
}

# gate OLD NEW: its status and what it says
gate() {
	local status=0

	perf diff --data-type=Server --type-threshold 5 "$@" > out || status=$?
	echo "$status" "$(grep '^FAIL\|^PASS' out)"
}

mkdir old new
cp "$lib/../data_type_views_story/server.cpp" old
run old

assert_match "the hot type" 'struct Server$' "$(rows type -i old.data | tail -1)"
assert_match "the field that costs" 'false sharing.*: requests disturbs mask' \
	"$(perf annotate -i old.data --data-type=Server --type-layout)"

line=$(grep -n fetch_add old/server.cpp | cut -d: -f1)
assert_match "the user's line that writes it" "^[0-9]+ server.cpp:$line \(atomic_base.h:[0-9]+\)$" \
	"$(rows srcline -i old.data --data-type=Server.requests)"
assert_equal "the threads that do" 4 "$(rows pid -i old.data --data-type=Server.requests | wc -l)"

cp old/server.cpp new
# The machine has built a copy of the source.
(cd old/machine/server && perf annotate -i "$tmp/old.data" --data-type=Server --type-patch -) |
	patch -s -d new -p1
run new

perf diff --data-type=Server old.data new.data > changes
assert_match "the verdict" '^ *went: false sharing: requests disturbs mask' "$(cat changes)"
assert_match "the field that was disturbed hits the cache" '^mask .* [0-9]{2} -> 4$' \
	"$(squeeze < changes)"
assert_equal "the program waits a third less" yes \
	"$(awk '/^# old/ { old = $NF } /^# new/ { print 1.5 * $NF < old ? "yes" : $NF }' changes)"
assert_match "nothing is left to move" "Leave it as it is: no other layout" \
	"$(perf annotate -i new.data --data-type=Server --type-advice)"

perf annotate -i new.data --type-json baseline.json
assert_match "the change passes the gate" '^0 PASS' "$(gate old.data new.data)"
assert_match "the new build passes" '^0 PASS' "$(gate baseline.json new.data)"
assert_match "the old build fails" '^1 FAIL: new false sharing: .*requests disturbs mask' \
	"$(gate baseline.json old.data)"
