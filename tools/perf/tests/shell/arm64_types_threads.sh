#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: threads give the answers of one thread

set -e
# shellcheck source=lib/arm64.sh
. "$(dirname "$0")/lib/arm64.sh"
# shellcheck source=lib/arm64_kernel_files.sh
. "$lib/arm64_kernel_files.sh"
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

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*run)(void *), void *arg)
{
	int log = open("threads", O_WRONLY | O_APPEND);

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

build
compare report report -k vmlinux --stdio -s symoff,typeoff
compare JSON annotate -k vmlinux --type-json -
