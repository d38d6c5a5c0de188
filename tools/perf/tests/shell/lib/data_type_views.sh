# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of what perf shows of data types.  Their functions are so small
# that the first instruction, which is the one sampled, makes the access.

# shellcheck source-path=SCRIPTDIR/lib source=data_type.sh
. "$(dirname "${BASH_SOURCE[0]}")/data_type.sh"
need_feature dwarf

# build OUTPUT SOURCE|FLAG...
build() {
	local output=$1

	shift
	arm64_gcc -g -O2 -march=armv8.1-a -mbranch-protection=none -fno-ipa-icf \
		-fno-stack-protector -static -nostdlib -Wl,-e,0 -o "$output" "$@"
}

# record PROGRAM FUNCTION...: one sample in the first function, two in the second, ...
record() {
	local program=$1 count=0 place

	shift
	{
		echo "program $program"
		for place; do
			echo "sample $place count=$((++count))"
		done
	} | perf_recording perf.data
}

# record_timer OUTPUT PROGRAM PLACE=X0,X1...: a timer finds a thread at each place, on its own CPU
record_timer() {
	python3 - "$@" <<-'END'
		import random, sys
		from perf_recording import Recording
		output, program, *places = sys.argv[1:]
		random.seed(1)
		recording = Recording(cpus=len(places))
		recording.event("cpu-clock")
		recording.program(program)
		for cpu, (place, values) in enumerate(each.split("=") for each in places):
		    recording.thread(1000 + cpu, pid=1000)
		    for tick in range(1, 1001):
		        recording.sample(place, cpu=cpu, period=100000,
		                         time=100000 * tick + random.randrange(100000),
		                         regs=dict(zip(("x0", "x1"), values.split(","))))
		recording.write(output)
	END
}

# rows KEYS [OPTION...]: the samples and keys of each row of perf report
rows() {
	local keys=$1

	shift
	perf report --stdio -g none -F "sample,$keys" -s "$keys" "$@" | squeeze | sort -n
}

# table [OPTION...]: perf annotate --data-type, in samples
# shellcheck disable=SC2120
table() {
	perf annotate --stdio --data-type -n "$@" | squeeze
}

# on_terminal [WAIT_FOR KEYS]... -- COMMAND...: what it writes to a terminal
on_terminal() {
	python3 "$lib/on_terminal.py" "$@"
}
