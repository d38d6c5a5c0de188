#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: by address, and whose memory an address is

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
struct lock { int word; };
struct shard { long count, limit; };
struct cache { long mask, hits; struct lock lock; char name[12]; struct shard shards[2]; };
struct timer { long deadline, fired; };
struct cache the_cache;
long total;
struct leaf { long shift; void *slots[8]; unsigned long marks[2]; };

long mask(struct cache *c) { return c->mask; }
void hit(struct cache *c) { c->hits = 0; }
void pair(struct cache *c, long a, long b) { c->mask = a; c->hits = b; }
void lock(struct lock *l) { l->word = 0; }
void count(struct shard *s) { s->count = 0; }
long limit(struct cache *c, long i) { return c->shards[i].limit; }
long number(long *n) { return *n; }
long shift(struct leaf *l) { return l->shift; }
void *slot(void **s) { return *s; }
void take(void **s, struct leaf *l) { asm("ldr x2, [x0]" ::: "x2", "memory"); l->shift++; }
long deadline(struct timer *t) { return t->deadline; }
void fire(struct timer *t) { t->fired = 0; }
long either(void *p, int n) { struct timer *t; if (n) { t = p; deadline(t); } return *(long *)p; }
END
cat > bare.S <<'END'
	.macro function name, insn:vararg
	.globl \name
	.type \name, %function
\name:	\insn
	ret
	.size \name, . - \name
	.endm
	function bare, ldr x0, [x0]
	function free, str xzr, [x0]
END
cat > push.c <<'END'
void push(void (*f)(void)) { f(); f(); }
END
arm64_gcc -c bare.S
build prog prog.c push.c bare.o
heap=0x10000000

# spe [OPTION...] < SCRIPT
spe() {
	{ echo 'program prog'; cat; } | python3 "$lib/spe_recording.py" "$@" perf.data
}

# assert_named WHAT FUNCTION EXPECTED < SCRIPT: the answers for the samples of FUNCTION
assert_named() {
	spe
	assert_equal "$1" "$3" "$(rows sym,typeoff --itrace=M -i perf.data 2> /dev/null |
		sed -n "s/ \[.\] $2 / /p")"
}

test_names() {
	local proof="load mask addr=$heap" bare="load bare addr=$heap+8"
	local hits='1 struct cache +0x8 (hits)' none='1 (unknown)'

	assert_named "untyped" bare "$hits" <<< "$proof"$'\n'"$bare"
	assert_named "a bare number" number "$hits" <<< "$proof"$'\n'"load number addr=$heap+8"
	assert_named "a member" lock '1 struct cache +0x10 (lock.word)' \
		<<< "$proof"$'\n'"store lock addr=$heap+16"
	assert_named "an element" count '1 struct cache +0x20 (shards.count)' \
		<<< "$proof"$'\n'"store count addr=$heap+48"
	assert_named "an element, from an unknown index" bare '1 struct shard +0 (count)' \
		<<< "load limit+4 addr=$heap+56"$'\n'"load bare addr=$heap+48"
	assert_named "a variable, by its symbol" bare "$hits" <<< 'load bare addr=the_cache+8'
	assert_named "past the end" bare "$none" <<< "$proof"$'\n'"load bare addr=$heap+64"
	assert_named "in mid-field" bare "$none" <<< "$proof"$'\n'"load bare addr=$heap+4"

	assert_named "another thread" bare "$hits" <<< "$proof"$'\nthread 7 pid=1000\n'"$bare"
	assert_named "a forked process" bare "$none" <<< "$proof"$'\nfork 7\n'"$bare"
	assert_named "after an exec" bare "$none" <<-END
		$proof
		other mask
		exec next
		$bare
	END
	assert_named "a new mapping" bare "$none" <<-END
		memory $heap size=4096
		$proof
		other mask
		memory $heap size=8192
		$bare
	END
	assert_named "shared memory at another address" bare "$hits" <<-END
		memory $heap size=4096 name=/dev/shm/pool inode=5
		$proof
		fork 7
		memory 0x20000000 size=4096 name=/dev/shm/pool inode=5
		load bare addr=0x20000008
	END
	assert_named "after free()" bare "$none" \
		<<< "$proof"$'\n'"store free addr=$heap"$'\n'"$bare"
	assert_named "long after" bare "$none" <<< "$proof"$'\n'"$bare time=2000000000"
	assert_named "just reused" bare "$none" \
		<<< "$proof"$'\n'"load deadline addr=$heap"$'\n'"$bare"
	assert_named "reused and settled" bare '1 struct timer +0x8 (fired)' \
		<<< "$proof"$'\n'"load deadline addr=$heap count=4"$'\n'"$bare"
	assert_named "on a stack" bare "$none" \
		<<< "store push addr=$((heap - 64))"$'\n'"$proof"$'\n'"$bare"
	assert_named "in the main stack" bare "$none" \
		<<< "memory $heap size=4096 name=[stack]"$'\n'"$proof"$'\n'"$bare"

	spe <<< "$proof"$'\n'"$bare"
	assert_equal "in each event" "" "$(perf report --stdio -s typeoff | grep unknown)"
	echo $'[annotate]\ntype_guesses = false' > .perfconfig
	assert_match "with no guesses" unknown "$(rows typeoff --itrace=M)"
	rm .perfconfig
}

test_arrays() {
	local proof="load shift addr=$heap" slots='1 struct leaf +0x8 (slots)'

	assert_named "a void **" slot "$slots" <<< "$proof"$'\n'"load slot addr=$heap+32"
	assert_named "a long *" number '1 struct leaf +0x48 (marks)' \
		<<< "$proof"$'\n'"load number addr=$heap+80"

	perf_recording perf.data <<-END
		event cpu-clock
		program prog
		sample take+4 regs=x0:$((heap + 32)),x1:$heap
	END
	assert_equal "by a timer's registers" "$slots" "$(rows typeoff)"
}

# Each helper stands for an outline atomic.
test_call_sites() {
	cat > calls.c <<-'END'
		struct job { long step, total; } the_job;
		struct timer { long deadline, fired; };
		void agreed(void *), disputed(void *), muddled(void *), exported(void *);
		long deadline(struct timer *t) { return t->deadline; }
		int one(struct job *j) { agreed(&j->total); exported(&j->total); return 0; }
		int two(struct job *j) { agreed(&j->total); agreed(&the_job.step); return 0; }
		int hot(struct job *j) { disputed(&j->total); muddled(&j->total); return 0; }
		int cold(struct timer *t) { disputed(&t->fired); return 0; }
		int untyped(void *p) { muddled(p); return 0; }
	END
	for name in agreed disputed muddled exported; do
		[ $name = exported ] || echo ".hidden $name"
		echo ".globl $name; .type $name, %function"
		echo "$name: stadd x1, [x0]; ret; .size $name, 8"
	done | arm64_gcc -march=armv8.1-a -c -o helpers.o -x assembler -
	mkdir calls
	cd calls
	build prog ../calls.c ../helpers.o

	local total='1 struct job +0x8 (total)' none='1 (unknown)' at="addr=$heap+8"

	assert_named "all calls agree" agreed "$total" <<< "store agreed $at"
	assert_match "it is a guess" '1 : by_call_sites' \
		"$(perf annotate --stdio --data-type --type-stat)"
	assert_named "the address wins" agreed '1 struct timer +0x8 (fired)' \
		<<< "load deadline addr=$heap"$'\n'"store agreed $at"
	assert_named "a variable" agreed '1 struct job +0 (step)' <<< "store agreed addr=the_job"
	assert_named "two fields" disputed "$none" <<< "store disputed $at"
	assert_named "only one caller runs" disputed "$total" \
		<<< "store disputed $at"$'\n'"store hot addr=0x7000"
	assert_named "both run" disputed "$none" \
		<<< "store disputed $at"$'\n'"store hot addr=0x7000"$'\n'"store cold addr=0x7000"
	assert_named "a caller with no type" muddled "$none" <<< "store muddled $at"
	assert_named "callers in other files" exported "$none" <<< "store exported $at"
	cd ..
}

test_stat() {
	spe <<-END
		load mask addr=$heap
		store hit addr=$heap+8
		load bare addr=$heap+8 count=7
		store fire addr=$heap+8
	END
	local stat
	stat=$(perf annotate --stdio --data-type --type-stat)
	assert_match "it is counted" '^ +7 : by_address +70.0%' "$stat"
	assert_match "contradictions" '2 answers, of which 1 \(50.00%\) contradict' "$stat"
}

# c2c < SCRIPT: the column of types, and its heading
c2c() {
	spe
	perf c2c report --stdio --no-source 2> /dev/null |
		sed -n 's/.*  prog  *\(.*[^ ]\)  *0 *$/\1/p; s/.*Object  *\(Data Type\).*/\1/p'
}

test_c2c() {
	local wait="addr=$heap weight=100 source=peer"

	assert_equal "no type, no column" "" "$(c2c <<< "load bare $wait")"
	assert_equal "a row is not split, and goes by most of its samples" \
		$'Data Type\nstruct timer +0 (deadline) ? and others' \
		"$(c2c <<-END | grep 'Type\|?'
			load bare $wait
			load mask addr=$heap
			load bare $wait
			load deadline addr=$heap count=4
			load bare $wait count=2
		END
		)"
}

verdicts() {
	perf annotate -i perf.data --type-json - "$@" | python3 -c 'import json, sys
for v in json.load(sys.stdin)["sharing"]:
    print(v["kind"], *(v[side].get("path") or v[side]["variable"]
                       for side in ("written", "disturbed")))' | sort
}

# fight LINE...: all of them, twenty times over
fight() {
	for _ in {1..20}; do
		printf '%s\n' "$@"
	done
}

# assert_verdicts WHAT EXPECTED [OPTION...] < SCRIPT
assert_verdicts() {
	spe "${@:3}"
	assert_equal "$1" "$2" "$(verdicts)"
}

test_evidence() {
	local one='thread 1000' two='thread 7 pid=1000' child='thread 8' found='false hits mask'
	local write="store hit addr=$heap+8 weight=100"
	local read="load mask addr=$heap weight=100 source=peer"
	local shared="memory $heap size=4096 name=/dev/shm/pool"

	fight "$one" "$write" "$two" "$read cpu=1" | assert_verdicts "all the evidence" "$found"
	fight "$one" "$write" "$two" "$read" | assert_verdicts "one CPU" ""
	fight "$write" "$read cpu=1" | assert_verdicts "one thread" ""
	fight "$one" "$read" "$two" "$read cpu=1" | assert_verdicts "no write" ""
	fight "$one" "${write/100/4}" "$two" "load mask addr=$heap cpu=1 source=l1" |
		assert_verdicts "no cost" ""
	fight "$one" "${write/100/4}" "$two" "${read/peer/dram} cpu=1" |
		assert_verdicts "a miss to memory" ""
	{ fight "$write" && fight "$two" "$read cpu=1"; } | assert_verdicts "in turn" ""
	for n in {1..40}; do
		printf '%s\n' "$one" "$write time=${n}0000000" "$two" "$read cpu=1 time=${n}5000000"
	done | assert_verdicts "far apart in time" ""

	{ echo 'fork 8' && fight "$one" "$write" "$child" "$read cpu=1"; } |
		assert_verdicts "two processes" ""
	{
		printf '%s\n' "$shared inode=5" 'fork 8'
		fight "$one" "$write" "$child" "$read cpu=1"
	} | assert_verdicts "that share the memory" "$found"
	{
		printf '%s\n' "$shared inode=5" 'fork 8' "$shared inode=6"
		fight "$one" "$write" "$child" "$read cpu=1"
	} | assert_verdicts "that map files of one name" ""
	{
		echo 'fork 8'
		fight "$one" "$write physical=0x5008" "$child" "$read cpu=1 physical=0x5000"
	} | assert_verdicts "with one physical address" "$found"

	fight "$one" "$write" "$two" "load deadline addr=$heap weight=100 source=peer cpu=1" |
		assert_verdicts "two types at one address" ""
	fight "$one" "store pair addr=$heap weight=100" "$two" "$read cpu=1" |
		assert_verdicts "a pair" $'false hits mask\ntrue mask mask'
	fight "$one" "load mask addr=$heap source=l1" "store count addr=$heap+32 weight=100" \
		"$two" "store count addr=$heap+48 weight=100 cpu=1" |
		assert_verdicts "elements inside a struct" \
			$'false shards.count mask\nneighbour count count'

	fight "$one" "$write" "$two" "$read" | spe --per-thread
	assert_match "no timestamps" 'have no timestamps' "$(perf annotate --type-sharing)"
	record prog mask
	assert_match "no addresses" 'have no data addresses' "$(perf annotate --type-sharing)"
}

# As PEBS has them: an event each for loads and stores, HITM, no CPU and no latency for a store.
test_hitm() {
	local hitm=$((2 | 0x42 << 5 | 0x10 << 19)) store=$((4 | 0x0a << 5))

	{
		printf '%s\n' 'event loads' 'event stores' 'program prog'
		for n in {1..20}; do
			echo 'thread 1000'
			echo "sample hit event=stores addr=$heap+8 data_src=$store time=${n}000"
			echo 'thread 7 pid=1000'
			echo "sample mask event=loads addr=$heap data_src=$hitm" \
				"weight=90 time=${n}500"
		done
	} | perf_recording perf.data
	assert_equal "HITM" "false hits mask" "$(verdicts)"
}

# PEBS gives a store no latency, and IBS gives one that misses no level.
test_stores_only() {
	local event store no_snoop=$((1 << 19))

	for event in "cpu/mem-stores/P $((0x0c << 5))" "ibs_op// $((1 << 5))"; do
		store="data_src=$((4 | ${event#* } | no_snoop))"
		{
			printf '%s\n' "event ${event% *}" 'program prog'
			for n in {1..20}; do
				echo 'thread 1000'
				echo "sample hit addr=$heap+8 $store time=${n}000"
				echo 'thread 7 pid=1000'
				echo "sample lock addr=$heap+16 $store time=${n}500"
			done
		} | perf_recording perf.data
		assert_equal "${event% *}" $'false hits lock.word\nfalse lock.word hits' \
			"$(verdicts)"
	done
}

# On a Neoverse, loads that wait for the refill of a line are slow hits, and few come from a peer.
test_slow_hits() {
	local one='thread 1000' two='thread 7 pid=1000' slow="weight=45 source=l1 count=20"
	local read="load mask addr=$heap cpu=1" write="store hit addr=$heap+8"

	fight "$one" "$write weight=200" "$two" "$read $slow" | spe --min-latency 30
	assert_match "slow hits are its cost" '^false sharing: 100.0% of all latency' \
		"$(perf annotate --type-sharing)"
	fight "$one" "$write weight=4" "$two" "$read $slow" |
		assert_verdicts "but no evidence by themselves" ""
}

# A thread starts on its parent's CPU, and then moves.
test_migration() {
	assert_verdicts "a thread that has moved" 'false hits mask' <<-END
		thread 7 pid=1000
		load mask addr=$heap cpu=0
		$(fight 'thread 1000' "store hit addr=$heap+8 cpu=0" \
			'thread 7 pid=1000' "load mask addr=$heap cpu=1 source=peer weight=90")
	END
}

# A load that overwrites its base has no address when it stalls, but it has just before.
test_timer() {
	local share

	{
		printf '%s\n' 'event cpu-clock' 'program prog'
		for n in {1..400}; do
			echo 'thread 1000'
			echo "sample hit+4 regs=x0:$heap period=1000 cpu=0 time=${n}000"
			echo 'thread 7 pid=1000'
			if ((n % 50)); then
				echo "sample mask+4 regs=x0:7 period=1000 cpu=1 time=${n}500"
			else
				echo "sample mask regs=x0:$heap period=1000 cpu=1 time=${n}500"
			fi
		done
	} | perf_recording perf.data
	share=$(perf annotate --type-sharing | head -n1)
	assert_match "the stalls with no address count" '^false sharing: 9.\..% of all time' \
		"$share"
}

# Two goroutines, each with a field of its own, swap their threads now and then.
test_moving_tasks() {
	local turn

	{
		printf '%s\n' 'event cpu-clock' 'program prog'
		for n in {1..400}; do
			turn=$((n / 40 % 2))
			echo "thread $((1000 + turn)) pid=1000"
			echo "sample hit+4 regs=x0:$heap period=1000 cpu=$turn time=${n}000"
			echo "thread $((1001 - turn)) pid=1000"
			echo "sample mask regs=x0:$heap period=1000 cpu=$((1 - turn)) time=${n}500"
		done
	} | perf_recording perf.data
	assert_equal "no true sharing" "false hits mask" "$(verdicts)"
}

# place FILE FUNCTION REGEX: of the first such instruction in it
place() {
	"${cross}objdump" --disassemble="$2" --no-show-raw-insn "$1" |
		awk -v like="$3" '$0 ~ like { sub(":", "", $1); print "0x" $1; exit }'
}

test_kernel() {
	cat > kernel.c <<-'END'
		struct stat { long limit, count; } stat __attribute__((section(".data..percpu")));
		struct pool { long size, used; };
		struct walk { long depth, steps; };
		struct queue { long length, head; };

		#define this_cpu(p) ({ unsigned long offset; \
			asm("mrs %0, tpidr_el1" : "=r"(offset)); \
			(volatile typeof(*(p)) *)((unsigned long)(p) + offset); })

		void in_stat(void) { this_cpu(&stat)->count = this_cpu(&stat)->limit; }
		void in_pool(struct pool *p) { this_cpu(p)->used = this_cpu(p)->size; }
		void in_queue(struct queue *q) { q->head = q->length; }
		void __attribute__((noipa)) in_walk(struct walk *w) { w->steps = w->depth; }
		long walker(void) { struct walk w; in_walk(&w); return w.depth; }
	END
	arm64_gcc -g -O2 -fno-pie -static -nostdlib -Wl,-e,_text,--no-warn-rwx-segments \
		-T "$lib/../arm64_types/vmlinux.lds" -o vmlinux kernel.c

	local all=('sample_each '{in_{stat,pool,queue,walk},walker}' count=20')

	printf '%s\n' 'kernel vmlinux' "${all[@]}" 'thread 8' "${all[@]/%/ cpu=1}" |
		perf_recording perf.data
	assert_equal "no candidate is on the stack or per-CPU" "head" \
		"$(perf annotate -k vmlinux --type-layout |
			sed -n 's/.*sharing, guessed .*: \(\w*\) .*/\1/p')"

	local store load copy=0xffff0000400 idle='thread 0 comm=swapper'
	store="store $(place vmlinux in_stat str) weight=100"
	load="load $(place vmlinux in_stat ldr) weight=100 source=peer"

	{ echo 'kernel vmlinux' && echo "$idle" &&
		fight "$store addr=${copy}00008" "$load addr=${copy}00000" \
			"$store addr=${copy}20008 cpu=1" "$load addr=${copy}20000 cpu=1"; } | spe
	assert_equal "each CPU in its own copy" "" "$(verdicts -k vmlinux)"

	{ echo 'kernel vmlinux' && echo 'fork 8' &&
		fight "$idle" "$store addr=${copy}00008" \
			'thread 8' "$load addr=${copy}00000 cpu=1"; } | spe
	assert_equal "one CPU in another's, from any process" "false count limit" \
		"$(verdicts -k vmlinux)"
}

test_names
test_arrays
test_call_sites
test_stat
test_c2c
test_evidence
test_hitm
test_stores_only
test_slow_hits
test_migration
test_timer
test_moving_tasks
test_kernel
