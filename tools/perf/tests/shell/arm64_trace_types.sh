#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 trace: data types from CoreSight and Arm SPE

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
need_feature dwarf

arm64_gcc -g -O1 -nostdlib -static -Wl,-e,settle -xc -o program - <<'END'
struct account { long rate, balance; int dirty; long cold; };

void settle(volatile struct account *account, long days)
{
	do {
		account->balance += account->rate;
		account->dirty = 1;
	} while (--days);
}
END
arm64_gcc -g -O1 -nostdlib -static -Wl,-e,_text,-Ttext=0xffff800080000000 -xc -o image - <<'END'
volatile struct irq_stat { long unused, taken; } irq_stat;

void _text(void) {}

void vector(void)
{
	irq_stat.taken = 1;
	asm volatile("eret");
}
END

# address REGEX: of the first such instruction in the program
address() {
	"${cross}objdump" -d --no-show-raw-insn program |
		awk -v like="$1" '$0 ~ like { sub(":", "", $1); print "0x" $1; exit }'
}

# fields OPTION...: "samples type +offset (field)" from perf report
fields() {
	perf report -i perf.data --stdio -s type,typeoff -F sample,typeoff "$@" |
		squeeze | grep struct | cut -d' ' -f1-5 | sort -k2
}

# tables OPTION...: the headings of perf annotate, and "samples field" for the fields that have any
tables() {
	perf annotate -i perf.data --stdio --data-type --show-nr-samples "$@" |
		awk '/^Annotate type/ { keep = /struct/; if (keep) print $4 }
		     keep && /;$/ && $1 + 0 { print $1, $NF }' | tr -d "';"
}

test_spe() {
	python3 "$lib/spe_recording.py" "$@" perf.data <<-END
		program program
		load $(address 'ldr.*\[x0\]') count=5 weight=4
		load $(address 'ldr.*\[x0\]') cpu=1 weight=300 events=l1d-access,l1d-miss,llc-miss
		store $(address 'str.*#8\]') count=3 weight=6 events=
		store $(address 'str.*#16\]') weight=6 events=l1d-access,l1d-miss,remote-access
		other $(address 'add') count=7
		simd $(address 'add') count=7
	END

	local counts
	counts=$(printf '%s\n' "6 struct account +0 (rate)" "1 struct account +0x10 (dirty)" \
		"3 struct account +0x8 (balance)")

	assert_equal "SPE $*: one table, each record once" \
		"$(printf '%s\n' account "6 rate" "3 balance" "1 dirty")" "$(tables)"
	assert_equal "SPE $*: each table names its event" "$(printf '%s\n' l1d-miss l1d-access)" \
		"$(perf annotate -i perf.data --stdio --data-type --itrace=f |
			grep -o 'l1d-[a-z]*')"
	assert_equal "SPE $*: report --itrace=M" "$counts" "$(fields --itrace=M)"
	assert_equal "SPE $*: a report has one table, too" \
		"$(printf '%s\n' "60.00% (rate)" "30.00% (balance)" "10.00% (dirty)")" \
		"$(perf report -i perf.data --stdio -s type,typeoff |
			awk '/struct/ { print $1, $NF }')"
	assert_equal "SPE $*: a hierarchy" "100.00% 60.00% 30.00% 10.00%" \
		"$(perf report --stdio -H -s type,typeoff | squeeze | cut -d' ' -f1 | xargs)"
	! perf check feature -q libslang ||
		assert_match "SPE $*: the TUI opens on the accesses" "event 'memory'" \
			"$(python3 "$lib/on_terminal.py" 'struct account' q -- perf report -s type)"
	assert_equal "SPE $*: mem report" \
		"$(printf '%s\n' "1 struct account +0 (rate) RAM hit 300" \
			"5 struct account +0 (rate) L1 hit 4" \
			"3 struct account +0x8 (balance) N/A 6" \
			"1 struct account +0x10 (dirty) L1 miss 6")" \
		"$(perf mem report -i perf.data --stdio -s typeoff,mem,local_weight | squeeze |
			cut -d' ' -f2- | sed 's/Remote //')"
}

# A hundred laps of the loop, with an interrupt before each of its instructions in turn.
write_trace() {
	python3 - "$1" "$(address 'ldr')" "$(address 'b\.ne|cbnz')" <<'END'
import sys
from cs_etm_recording import DATA_ABORT, IRQ, CoreSightRecording, Setup, Trace

setup = Setup(ete=sys.argv[1] == "ETE")
first, last = (int(word, 0) for word in sys.argv[2:])
recording, trace = CoreSightRecording(setup), Trace(setup)
recording.program("program")
recording.kernel("image")
interrupts = dict(enumerate(range(first, last + 4, 4), start=50))
trace.start(recording.address("settle"))
for lap in range(1, 101):
    if lap in interrupts or lap == 1:
        kind, place = (IRQ, interrupts[lap]) if lap > 1 else (DATA_ABORT, first)
        trace.exception(kind, place, recording.address("vector"))
        trace.eret(place)
    trace.direct(first) if lap < 100 else trace.not_taken()
trace.indirect(0)
recording.buffer(bytes(trace.data))
recording.write("perf.data")
print(len(interrupts) + 1)
END
}

test_coresight() {
	local exceptions

	exceptions=$(write_trace "$1")
	assert_equal "$1: report" \
		"$(printf '%s\n' "100 struct account +0 (rate)" "100 struct account +0x10 (dirty)" \
			"200 struct account +0x8 (balance)" \
			"$exceptions struct irq_stat +0x8 (taken)")" \
		"$(fields --itrace=i1i -k image)"
	assert_equal "$1: annotate" \
		"$(printf '%s\n' account "100 rate" "200 balance" "100 dirty" \
			irq_stat "$exceptions taken")" \
		"$(tables --itrace=i1i -k image)"
	assert_same "$1: report by default" "$(fields --itrace=i1i -k image)" "$(fields -k image)"
	assert_same "$1: annotate by default" \
		"$(tables --itrace=i1i -k image)" "$(tables -k image)"

	head -c "$(($(wc -c < perf.data) - 400))" perf.data > cut.data
	assert_match "$1: samples from a file that is cut short" "hw int" \
		"$(perf script -i cut.data -k image --itrace=b -F ip,addr,flags 2> messages)"
	assert_match "$1: a message for it" "cut short" "$(cat messages)"
}

test_spe
test_spe --per-thread

need_feature libopencsd
test_coresight ETMv4
test_coresight ETE
