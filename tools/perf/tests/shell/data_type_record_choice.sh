#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: what perf record chooses on each kind of machine

set -e
# shellcheck source=lib/data_type_record.sh
. "$(dirname "$0")/lib/data_type_record.sh"

pebs=('format/ldlat=config1:0-15' 'events/mem-loads=event=2,ldlat=3' 'events/mem-stores=event=3')
spe=(format/load_filter=config1:0 format/store_filter=config1:1 format/jitter=config1:2
     format/ts_enable=config1:3 format/pa_enable=config1:4)

# expect WHAT SAMPLER EVENTS [OPTION...]
expect() {
	record --all-user "${@:4}" true
	assert_match "$1: the sampler" "perf record: Sampling with $2, which cannot show" "$said"
	assert_equal "$1: the events" "$3" "$events"
}

test_arm() {
	new_machine
	core_pmu armv8_pmuv3_0 $WORKS
	expect "an Arm guest, whose driver ignores pp" cycles armv8_pmuv3_0/cycles/u
	assert_carries "cycles" CALLCHAIN CPU REGS_USER

	pmu arm_spe_0 $REFUSES "${spe[@]}"
	expect "SPE that cannot be opened" cycles armv8_pmuv3_0/cycles/u

	# On arm64 perf would map the PMU's trace buffer, which a timer lacks.
	pmu arm_spe_0 $WORKS "${spe[@]}"
	assert_match "SPE" 'arm_spe_0/load_filter=1,store_filter=1,jitter=1/u can be opened' \
		"$(perf record --data-type --all-user --dry-run -v true 2>&1)"
	if [ "$(uname -m)" != aarch64 ]; then
		expect "SPE" "Arm SPE" arm_spe_0/load_filter=1,store_filter=1,jitter=1/u
		assert_carries "SPE" CPU
		assert_match "SPE's period" 'sample_freq \}: 65536,' "$attr"
		record --all-user -c 500000 true
		assert_match "SPE with -c" 'sample_freq \}: 500000,' "$attr"
	fi
	expect "SPE has no frequency" cycles armv8_pmuv3_0/cycles/u -F 100
}

test_intel() {
	new_machine
	core_pmu cpu $WORKS caps/max_precise=3 "${pebs[@]}"
	expect "PEBS" "Intel PEBS" "cpu/mem-loads,ldlat=3/ppu cpu/mem-stores/ppu"
	assert_carries "PEBS" ADDR CALLCHAIN CPU DATA_SRC WEIGHT
	record --all-user --no-data --no-weight true
	assert_carries "PEBS, less what is refused" CALLCHAIN CPU

	core_pmu cpu $WORKS caps/max_precise=0
	expect "a guest that lists mem-loads but has no PEBS" cycles cpu/cycles/u

	# Software event 200 does not exist.
	core_pmu cpu $WORKS caps/max_precise=3 format/bad=config:0-7 events/mem-loads=bad=200
	expect "a guest with PEBS but no load latency" "precise cycles" cpu/cycles/ppu
	assert_carries "precise cycles" CALLCHAIN CPU REGS_INTR REGS_USER

	new_machine
	core_pmu cpu_atom $WORKS caps/max_precise=3 "${pebs[@]}"
	core_pmu cpu_core $WORKS caps/max_precise=3 "${pebs[@]}" events/mem-loads-aux=event=4
	record --all-user true
	for event in cpu_{atom,core}/mem-{loads,stores} cpu_core/mem-loads-aux; do
		assert_match "a hybrid CPU" "${event}[,/]" "$events"
	done
	assert_match "the group of a load" '\{cpu_core/mem-loads-aux/,cpu_core/mem-loads,' \
		"$(perf evlist --group)"
}

test_amd() {
	new_machine
	core_pmu cpu $WORKS caps/max_precise=0
	pmu ibs_op $REFUSES format/cnt_ctl=config1:19
	expect "IBS that refuses to leave out the kernel" cycles cpu/cycles/u

	pmu ibs_op $WORKS format/swfilt=config2:0
	expect "IBS" "AMD IBS" ibs_op/cnt_ctl=1,swfilt=1/u
	assert_carries "IBS" ADDR CALLCHAIN CPU DATA_SRC WEIGHT
}

test_options_win() {
	new_guest
	expect "a guest with no counters" "a timer" cpu-clock:u
	assert_carries "a timer" CALLCHAIN CPU REGS_USER
	assert_match "the default rate" 'sample_freq \}: 701,.* mmap_data: 1' "$attr"

	expect "-F" "a timer" cpu-clock:u -F 77 --no-data-mmap
	assert_match "-F" 'sample_freq \}: 77,' "$attr"
	assert_no_match "--no-data-mmap" mmap_data "$attr"
	record --all-user -c 300000 true
	assert_match "-c" 'sample_freq \}: 300000,' "$attr"
	record --all-user --user-regs=sp true
	assert_match "--user-regs" 'sample_regs_user: 0x80+\b' "$attr"
	record --no-user-regs --no-call-graph --no-sample-cpu --no-kcore true
	assert_carries "--no-X"

	record -e task-clock:u true
	assert_equal "-e" task-clock:u "$events"
	assert_carries "-e" CALLCHAIN CPU REGS_USER
	assert_match "-e" "the events that you gave; the kernel is not sampled" "$said"

	assert_equal "-q" "" "$(perf record --data-type -N -q -o perf.data true 2>&1)"
	assert_no_match "DWARF unwinding" WARNING \
		"$(perf record --data-type -N -o perf.data --call-graph dwarf true 2>&1)"
}

test_arm
test_intel
test_amd
test_options_win
