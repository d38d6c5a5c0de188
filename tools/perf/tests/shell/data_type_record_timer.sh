#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: perf record with a real timer, with and without privilege

set -e
# shellcheck source=lib/data_type_record.sh
. "$(dirname "$0")/lib/data_type_record.sh"
need_feature dwarf
[ "$(uname -m)" = aarch64 ] || need_feature libLLVM
need_tools gcc

# Every instruction of the inner loop but the count is an access to the struct, wherever the
# interrupt falls.
cat > prog.c <<'END'
#include <stdlib.h>
#include <time.h>
struct node { long key; struct node *next; };
#define TWICE(x) x x
__attribute__((noipa)) struct node *chase(struct node *node)
{
	for (int i = 0; i < 100000; i++) { TWICE(TWICE(TWICE(node = node->next;))) }
	return node;
}
int main(int argc, char **argv)
{
	struct node ring = { .next = &ring };

	while (clock() < atof(argv[1]) * CLOCKS_PER_SEC)
		chase(&ring);
}
END
# With -a, the programs of other tests are sampled too, so this one has a name of its own.
gcc -O2 -g prog.c -o ring
new_guest

# assert_hot WHAT [OPTION...]
assert_hot() {
	assert_match "$1: the hottest field" 'struct node \+0x8 \(next\)' "$(
		perf report --stdio --no-children -g none -s typeoff --comms ring "${@:2}" |
			squeeze | head -n1)"
}

test_targets() {
	local pid

	record ./ring 0.2
	assert_equal "one line" 1 "$(grep -c 'Sampling with a timer' <<< "$said")"
	assert_hot "a command"

	./ring 60 &
	pid=$!
	record -p $pid -- ./ring 0.2
	kill $pid
	assert_hot "-p" --pid $pid

	perf record --data-type -q -N -o - ./ring 0.2 > piped.data
	assert_hot "a pipe" -i piped.data
	: > empty.data
	perf record --data-type -q -N -o empty.data ./ring 0.2
	assert_hot "over an empty file" -i empty.data
}

test_kernel() {
	if ! perf record -q -N -a -e cpu-clock:k -o probe.data true 2> /dev/null; then
		echo "Not tested: the kernel and -a, which this user may not sample"
		return
	fi
	record -a ./ring 0.2
	assert_equal "-a leaves out idle time" cpu-clock:I "$events"
	assert_carries "the kernel" CALLCHAIN CPU REGS_INTR REGS_USER
	assert_hot "-a"
	if perf record -q -N --kcore -o probe.data true 2> /dev/null; then
		[ -s perf.data/kcore_dir/kcore ] || fail "the kernel's code is not kept"
	else
		assert_match "no kcore" "the kernel's types will need its vmlinux" "$said"
	fi
	record --no-kcore true
	[ -f perf.data ] || fail "--no-kcore makes a directory"
}

test_no_privilege() {
	local run=(perf)

	if [ "$(< /proc/sys/kernel/perf_event_paranoid)" != 2 ]; then
		echo "Not tested: an unprivileged user, as perf_event_paranoid is not 2"
		return
	fi
	mkdir -m 777 nobody
	if [ "$(id -u)" = 0 ]; then
		need_tools setpriv
		chmod -R a+rX "$tmp"
		install "$real_perf" nobody/perf
		run=(setpriv --reuid=65534 --regid=65534 --clear-groups nobody/perf)
	fi
	assert_match "no privilege" "Sampling with a timer.*; the kernel is not sampled" \
		"$("${run[@]}" record --data-type -N -o nobody/perf.data ./ring 0.2 2>&1)"
	attr=$(perf evlist -f -v -i nobody/perf.data)
	assert_carries "no privilege" CALLCHAIN CPU REGS_USER
	assert_hot "no privilege" -f -i nobody/perf.data
	"${run[@]}" record -q -g -N -o nobody/perf.data true || fail "-g alone, with no privilege"
	assert_refused "-a with no privilege" "perf_event_paranoid" \
		"${run[@]}" record --data-type -N -a -o nobody/perf.data true
}

test_targets
test_kernel
test_no_privilege
