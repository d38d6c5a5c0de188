#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: verdicts on sharing, from a real timer on two CPUs

set -e
# shellcheck source=lib/data_type_record.sh
. "$(dirname "$0")/lib/data_type_record.sh"
need_feature dwarf
[ "$(uname -m)" = aarch64 ] || need_feature libLLVM
need_tools gcc
[ "$(nproc)" -ge 2 ] || skip "there is only one CPU"

# On a busy host the two threads seldom run at once, so each works only while the other runs.
cat > prog.c <<'END'
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS	16000
#define STEP	__attribute__((noipa)) static void

struct subject { long mask, lookups; };
static struct subject *objects;
static void (*steps[2])(struct subject *);
static int distance, takes_turns;
static pthread_barrier_t turn;
static struct { _Alignas(128) volatile long beat, together; } threads[2];

STEP look(struct subject *s) { (void)*(volatile long *)&s->mask; }
STEP count(struct subject *s) { __atomic_fetch_add(&s->lookups, 1, __ATOMIC_RELAXED); }

static void take_cpu(int nth)
{
	cpu_set_t cpus;
	int cpu = -1;

	sched_getaffinity(0, sizeof(cpus), &cpus);
	while (nth >= 0)
		nth -= CPU_ISSET(++cpu, &cpus);
	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

static void work(long me, int times)
{
	while (times--)
		steps[me](&objects[me * distance]);
}

static void *run(void *number)
{
	long me = (long)number, seen = 0, alone = 0;

	take_cpu(me);
	for (int i = 0; takes_turns && i < 16; i++) {
		work(me, i % 2 == me ? 3000000 : 0);
		pthread_barrier_wait(&turn);
	}
	while (!takes_turns && threads[0].together + threads[1].together < ROUNDS) {
		long beat = threads[!me].beat;

		alone = beat == seen ? alone + 1 : 0;
		seen = beat;
		threads[me].together += !alone;
		work(me, alone < 100 ? 2000 : 0);
		threads[me].beat++;
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t other;

	objects = memset(aligned_alloc(256, 512), 0, 512);
	for (int i = 0; i < 2; i++)
		steps[i] = strcmp(argv[1 + i], "look") ? count : look;
	distance = atoi(argv[3]);
	takes_turns = argc > 4;
	pthread_barrier_init(&turn, NULL, 2);
	pthread_create(&other, NULL, run, (void *)1);
	run(NULL);
	return pthread_join(other, NULL);
}
END
gcc -O2 -g -pthread prog.c -o prog
new_guest

# verdicts KEY
verdicts() {
	perf annotate --data-type=subject --type-json - | python3 -c 'import json, sys
for v in json.load(sys.stdin)[sys.argv[1]]:
    print(v["kind"], v["written"]["path"], v["disturbed"]["path"])' "$1"
}

# assert_verdicts WHAT EXPECTED STEP STEP DISTANCE [in-turns]
assert_verdicts() {
	record --all-user -c 100000 ./prog "${@:3}"
	assert_equal "$1" "$2" "$(verdicts sharing)"
}

assert_verdicts "a writer and a reader" "false lookups mask" count look 0
assert_verdicts "two writers" "true lookups lookups" count count 0
assert_verdicts "the next element" "neighbour lookups lookups" count count 1
assert_verdicts "objects in lines of their own" "" count look 16
assert_match "which is said" '^No (such )?fields were seen' \
	"$(perf annotate --data-type=subject --type-sharing)"
assert_verdicts "one thread at a time" "" count look 0 in-turns

perf record -q -N --no-bpf-event -e cpu-clock:u -c 100000 -o perf.data ./prog count look 0
assert_equal "no registers, no verdict" "" "$(verdicts sharing)"
assert_equal "but a guess" "false lookups mask" "$(verdicts sharing_guesses)"
assert_match "and how to settle it" 'perf record --data-type' "$(perf annotate --type-sharing)"
