#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# x86 types: the views, on samples such as PEBS and IBS give, and the choice of tracker

set -e
# shellcheck source=lib/x86_answers.sh
. "$(dirname "$0")/lib/x86_answers.sh"

cat > table.c <<'END'
struct lock { int word; };
struct table { long mask, lookups; struct lock lock; char cold[108]; } table;
#define KEEP __attribute__((noipa))
KEEP long reader(struct table *t) { return t->mask; }
KEEP void writer(struct table *t) { __atomic_fetch_add(&t->lookups, 1, __ATOMIC_RELAXED); }
KEEP void counter(struct table *t) { t->lookups++; }
KEEP void acquire(struct lock *lock) { lock->word = 1; }
struct config { long limit, rest[63]; };
struct copy { long first, rest[63]; };
struct ops { long pad; void (*run)(void); };
KEEP void snapshot(struct copy *to, struct config *from) { asm("movsq"); }
KEEP void dispatch(struct ops *ops) { asm("call *8(%rdi)"); }
KEEP int owner(struct table *t) { acquire(&t->lock); return 0; }
END
x86_gcc -g -O2 -fcf-protection=none -static -nostdlib -Wl,-e,0 -o program table.c

# contended pebs|ibs: two CPUs take turns at one cache line
contended() {
	python3 - "$1" <<-'END'
		import sys
		from perf_recording import Recording

		LOAD, STORE = 2, 4
		L1_MISS, L3_HIT, CACHE_HIT = 0x0c << 5, 0x42 << 5, 0xb << 33 | 2 << 5
		HITM, NO_SNOOP = 0x10 << 19, 1 << 19

		recording = Recording("x86_64")
		recording.program("program")
		# Intel has an event for each, and neither has a latency or a snoop for a store.
		events, level = {"pebs": (["cpu/mem-loads/P", "cpu/mem-stores/P"], L3_HIT),
		                 "ibs": (["ibs_op//"], CACHE_HIT)}[sys.argv[1]]
		for event in events:
		    recording.event(event)
		for tid, place, address, event, source, weight in (
		        (1000, "reader", "table", events[0], LOAD | HITM | level, 120),
		        (1001, "counter", "table+8", events[-1], STORE | L1_MISS | NO_SNOOP, 0)):
		    recording.thread(tid, pid=1000)
		    for turn in range(1, 400):
		        recording.sample(place, event=event, addr=address, data_src=source,
		                         weight=weight, cpu=tid % 2, time=turn * 20000 + tid)
		recording.write("perf.data")
	END
}

test_kinds() {
	local layout

	perf_recording --arch x86_64 perf.data <<-END
		program program
		sample reader count=5
		sample counter count=3
		sample writer count=2
	END
	layout=$(perf annotate --data-type=table --type-layout)
	assert_match "a load" ' mask .* 5 +\. +\.$' "$layout"
	assert_match "read-modify-write is a store, or with lock an atomic" \
		' lookups .* \. +3 +2$' "$layout"
	perf annotate --type-json=out.json > /dev/null
	assert_match "the JSON" '"lookups"' "$(python3 -m json.tool out.json)"
}

test_callers() {
	local after_call

	after_call=$("${x86:?}objdump" -d --disassemble=owner program | grep -A1 call |
		     awk -F '[ :]+' 'END { print $2 }')
	printf 'program program\nsample acquire callers=0x%s\n' "$after_call" |
		perf_recording --arch x86_64 perf.data
	assert_equal "a lock has its owner" "struct table +0x10 (lock.word)" \
		"$(perf report --stdio -g none --no-children -F typeoff -s typeoff | squeeze)"
}

# sampled FUNCTION load|store|any: the row of a sample of its first instruction
sampled() {
	local -A operations=([any]=1 [load]=2 [store]=4)

	printf 'program program\nsample %s data_src=%s\n' "$1" "${operations[$2]}" |
		perf_recording --arch x86_64 perf.data
	perf report --stdio -F typeoff -s typeoff | squeeze
}

test_two_accesses() {
	assert_match "the load of movs" '^struct config \+0 ' "$(sampled snapshot load)"
	assert_match "the store of movs" '^struct copy \+0 ' "$(sampled snapshot store)"
	assert_match "either of movs" '^struct copy \+0 ' "$(sampled snapshot any)"
	assert_match "the load of a call" '^struct ops \+0x8 ' "$(sampled dispatch load)"
	assert_match "the store of a call" '^\(stack operation\)' "$(sampled dispatch store)"

	printf '%s\n' 'program program' 'sample snapshot data_src=2 count=5' |
		perf_recording --arch x86_64 perf.data
	assert_match "the source is only read" ' limit .* 5 +\. +\.$' \
		"$(perf annotate --data-type=config --type-layout)"
}

test_sharing() {
	local source verdicts

	for source in pebs ibs; do
		contended $source
		verdicts=$(perf annotate --type-sharing)
		assert_match "the verdict by $source" '^false sharing' "$verdicts"
		assert_match "the culprit by $source" 'written .*\(lookups\)' "$verdicts"
		assert_match "the victim by $source" 'disturbed .*\(mask\)' "$verdicts"
	done
}

# by_registers CPUID regs|intr_regs: the verdicts from precise cycles, which have no data address
by_registers() {
	python3 - "$@" <<-'END'
		import sys
		from perf_recording import Recording

		recording = Recording("x86_64")
		recording.cpuid(sys.argv[1])
		recording.program("program")
		recording.event("cpu/cycles/pp")
		for tid, place in (1000, "reader"), (1001, "writer"):
		    recording.thread(tid, pid=1000)
		    for turn in range(1, 400):
		        recording.sample(place, cpu=tid % 2, time=turn * 20000 + tid,
		                         **{sys.argv[2]: {"di": 0x10000000}})
		recording.write("perf.data")
	END
	perf annotate --type-json - | python3 -c 'if True:
		import json, sys
		for verdict in json.load(sys.stdin)["sharing"]:
		    print(verdict["kind"], verdict["written"]["path"],
		          verdict["disturbed"]["path"])'
}

test_precise_cycles() {
	assert_equal "the registers of PEBS" "false lookups mask" \
		"$(by_registers GenuineIntel,6,106,6 intr_regs)"
	assert_equal "those of the user may be later ones" "" \
		"$(by_registers GenuineIntel,6,106,6 regs)"
	assert_equal "those of IBS are later ones" "" \
		"$(by_registers AuthenticAMD,25,1,1 intr_regs)"
}

# Stock perf's tracker has no word for an instruction that touches no memory.
test_tracker() {
	printf 'program program\nsample reader\nsample owner\n' |
		perf_recording --arch x86_64 perf.data
	types() { perf report --stdio -F type -s type | squeeze | sort; }

	assert_equal "by default" $'(no memory access)\nstruct table' "$(types)"
	perf config annotate.data_type_tracker=stock
	assert_equal "with stock's" $'(unknown)\nstruct table' "$(types)"
	perf config annotate.data_type_tracker=other
	assert_match "with a wrong name" "neither 'flow' nor 'stock'" "$(types 2>&1)"
}

test_kinds
test_callers
test_two_accesses
test_sharing
test_precise_cycles
test_tracker
