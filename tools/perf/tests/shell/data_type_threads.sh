#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: threads give the answers of one thread

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
# shellcheck source=lib/data_type_kernel_files.sh
. "$lib/data_type_kernel_files.sh"
need_feature dwarf
need_tools gcc

# Enough accesses to repay four threads.
units=8 functions=40

# A library that gives perf a machine of $CPUS processors, and notes each thread that it starts.
gcc -shared -fPIC -o cpus.so -xc - <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define NEXT(function) ((typeof(function) *)dlsym(RTLD_NEXT, #function))

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
	CPU_ZERO_S(size, set);
	for (int cpu = 0; cpu < atoi(getenv("CPUS")); cpu++)
		CPU_SET_S(cpu, size, set);
	return 0;
}

static pid_t parent;

static __attribute__((constructor)) void start(void)
{
	parent = getpid();
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*run)(void *), void *arg)
{
	int log = open("threads", O_WRONLY | O_APPEND);

	/* ThreadSanitizer starts one of its own in a forked child. */
	if (getpid() == parent)
		write(log, "started\n", 8);
	close(log);
	return NEXT(pthread_create)(thread, attr, run, arg);
}
END

# write_unit N: its functions share types, globals and callees with the other units
write_unit() {
	local n

	cat <<-END
		#include "kernel.h"
		struct own$1 { long first[$1 + 1]; struct task *task; int count; };
		struct task *next_task(struct task *task);
	END
	for ((n = 0; n < functions; n++)); do
		cat <<-END
			long f$1_$n(struct own$1 *own, struct task *task)
			{
				for (struct task *t = task; t; t = next_task(t))
					own->count += t->mm->users + own->task->state;
				task->mm->pages = own->first[$1] + clock.ticks;
				return next_task(own->task)->mm->pages + clock.rate + $n;
			}
		END
	done
}

build() {
	local unit

	write_kernel_sources
	echo 'struct task *next_task(struct task *task) { return task; }' >> kernel.c
	for ((unit = 0; unit < units; unit++)); do
		write_unit $unit > unit$unit.c
	done
	kernel_cc -O0 kernel.c unit*.c
	link_kernel vmlinux "$link_address" kernel.o unit*.o
	{
		echo "kernel vmlinux"
		grep -ho 'f[0-9]*_[0-9]*' unit*.c | sed 's/^/sample_each /'
	} | perf_recording perf.data
}

# on_cpus COUNT ARGUMENT...
on_cpus() {
	: > threads
	CPUS=$1 LD_PRELOAD=./cpus.so perf "${@:2}"
}

# compare WHAT ARGUMENT...
compare() {
	on_cpus 1 "${@:2}" > one.out
	assert_equal "$1: threads on one CPU" 0 "$(wc -l < threads)"
	on_cpus 4 "${@:2}" > four.out
	[ "$(wc -l < threads)" -ge 3 ] || fail "$1: four CPUs start $(wc -l < threads) threads"
	grep -q "struct own$((units - 1))" one.out || fail "$1: no types" "$(head one.out)"
	cmp -s one.out four.out || fail "$1: the output differs" "$(diff one.out four.out | head)"
}

# program_script COMMAND: samples in every function of the same code, as a program
program_script() {
	echo "program prog"
	grep -ho 'f[0-9]*_[0-9]*' unit*.c | while read -r function; do
		printf '%s\n' "$1 $function+"{0,4,28,32,56,60,96,100}" $2"
	done
}

write_directory() {
	python3 - <<-END
		import os
		from perf_recording import Recording, u64s
		r = Recording()
		r.program("prog")
		r.event("cycles")
		r.features[24] = u64s(1)  # HEADER_DIR_FORMAT
		os.mkdir("directory")
		r.write("directory/data")
		places = [line.split()[1] for line in open("script") if line.startswith("sample")]
		for n in range(2):
		    r.records = []
		    for place in places[n::2]:
		        r.sample(place)
		    open(f"directory/data.{n}", "wb").write(b"".join(map(r._pack, r.records)))
	END
}

rows() {
	grep '^ *[0-9]' "$1" | squeeze | sort
}

# same_rows WHAT RECORDING: with threads, as those of the plain file with none
same_rows() {
	local input=$2

	[[ $2 != *.pipe ]] || input=-
	on_cpus 4 report -i "$input" --stdio -F sample,symoff,typeoff -s symoff,typeoff \
		< <(cat "$2" 2> /dev/null) > form.out
	[ "$(wc -l < threads)" -ge 3 ] || fail "$1: four CPUs start $(wc -l < threads) threads"
	assert_equal "$1" "$(rows plain.out)" "$(rows form.out)"
}

test_recording_forms() {
	arm64_gcc -nostdlib -static -Wl,-e,0,--unresolved-symbols=ignore-all \
		kernel.o unit*.o -o prog
	program_script sample > script
	perf_recording prog.data < script
	compare program report -i prog.data --stdio -F sample,symoff,typeoff -s symoff,typeoff
	mv one.out plain.out

	perf_recording --pipe prog.pipe < script
	same_rows pipe prog.pipe
	write_directory
	same_rows directory directory
	program_script load | python3 "$lib/spe_recording.py" spe.data
	same_rows SPE spe.data
	if perf check feature -q zstd; then
		perf_recording --compress compressed.data < script
		same_rows compressed compressed.data
	fi
}

# Without call chains only the sampled accesses are solved, until the advice asks for the rest.
test_partial_solutions() {
	program_script sample callers=0x10 | perf_recording chains.data
	assert_equal "all accesses solved" "$(rows plain.out)" \
		"$(rows <(perf report -i chains.data \
		--stdio --no-children -g none -F sample,symoff,typeoff -s symoff,typeoff))"
	assert_equal "advice" "$(perf annotate -i chains.data --type-advice)" \
		"$(perf annotate -i prog.data --type-advice)"
}

build
compare report report -k vmlinux --stdio -s symoff,typeoff
compare JSON annotate -k vmlinux --type-json -
test_recording_forms
test_partial_solutions
