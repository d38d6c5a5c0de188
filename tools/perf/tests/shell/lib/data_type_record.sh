# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests that record on the host, which they disguise with a made-up sysfs.

# shellcheck source-path=SCRIPTDIR/lib source=data_type.sh
. "$(dirname "${BASH_SOURCE[0]}")/data_type.sh"

perf record -q -N --no-bpf-event -e cpu-clock:u -o probe.data true 2> /dev/null ||
	skip "perf events are closed"

# The type of a PMU whose events open, as the kernel takes them for cpu-clock, and of one that is
# listed but refuses all, as in a guest.
WORKS=1 REFUSES=9999

# pmu NAME TYPE [FILE=TEXT]...: no term is put in config, so an event that works is cpu-clock
pmu() {
	local folder=$SYSFS_PATH/bus/event_source/devices/$1 file

	mkdir -p "$folder"/{caps,events,format}
	echo "$2" > "$folder/type"
	for file in "${@:3}"; do
		echo "${file#*=}" > "$folder/${file%%=*}"
	done
}

# core_pmu NAME TYPE [FILE=TEXT]...
core_pmu() {
	pmu "$1" "$2" cpus="$(< /sys/devices/system/cpu/online)" format/event=config2:0-7 \
		events/cycles=event=1 "${@:3}"
}

# A machine with no PMU but the kernel's own.
new_machine() {
	export SYSFS_PATH=${tmp:?}/sys
	rm -rf "$SYSFS_PATH"
	pmu software $WORKS
	ln -s /sys/{devices,kernel} "$SYSFS_PATH"
}

# record OPTION...: leaves what perf said in $said, the events in $events, and the first one's
# attributes in $attr
# shellcheck disable=SC2034
record() {
	rm -rf perf.data
	# The thread that follows BPF programs takes a second to end.
	said=$(perf record --data-type -N --no-bpf-event -o perf.data "$@" 2>&1) ||
		fail "perf record $*" "$said"
	said=$(grep Sampling <<< "$said" || true)
	events=$(perf evlist | grep -v '^dummy\|^#' | xargs)
	attr=$(perf evlist -v | grep -v '^dummy' | head -n1)
}

# assert_carries WHAT FIELD...: a sample has just these, of those that the type views care about
assert_carries() {
	assert_equal "$1: a sample's fields" "${*:2}" "$(
		grep -o 'sample_type: [A-Z_|]*' <<< "$attr" |
			grep -Eow 'ADDR|CALLCHAIN|CPU|REGS_[A-Z]+|DATA_SRC|WEIGHT\w*|PHYS_ADDR' |
			sed 's/_STRUCT//' | sort | xargs)"
}

# A machine whose counters are listed but do not work.
new_guest() {
	new_machine
	core_pmu cpu $REFUSES
}
